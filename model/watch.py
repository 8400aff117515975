"""How long work reports its progress and learns that it should stop."""

import threading
from collections.abc import Callable


class StoppedError(Exception):
    """The user stopped work that has no partial result."""


class Watch:
    def __init__(self, on_progress: Callable[[float, str], None] | None = None) -> None:
        self._stop = threading.Event()
        self._on_progress = on_progress

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        self._stop.set()

    def pause(self, seconds: float) -> None:
        """Waits that long, or until it is stopped."""
        self._stop.wait(seconds)

    def report(self, share: float, text: str) -> None:
        if self._on_progress:
            self._on_progress(share, text)

    def step(self, share: float, text: str) -> None:
        """Report, at a point where the work can be abandoned."""
        self.raise_if_stopped()
        self.report(share, text)

    def raise_if_stopped(self) -> None:
        if self.stopped:
            raise StoppedError
