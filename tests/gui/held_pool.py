"""Real workers behind a gate, so that a test can keep a run in progress for as long as it needs."""

import threading


class HeldPool:
    def __init__(self, pool, is_lent=True):
        self._is_lent = is_lent
        self._pool, self._allowed, self._released = pool, None, threading.Event()

    def __getattr__(self, name):
        return getattr(self._pool, name)

    def hold(self, after):
        """Each comparison fits this many models, and then waits to be released or stopped."""
        self._allowed = after
        self._released.clear()

    def release(self):
        self._allowed = None
        self._released.set()

    def close(self):
        if not self._is_lent:
            self._pool.close()

    def run(self, shared, calls, watch, urgent=False, width=None):
        first = len(calls) if urgent or self._allowed is None else self._allowed
        yield from self._pool.run(shared, calls[:first], watch, urgent, width)
        while calls[first:] and not watch.stopped:
            if self._released.wait(0.01):
                for index, answer in self._pool.run(shared, calls[first:], watch, urgent, width):
                    yield first + index, answer
                return
