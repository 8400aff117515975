"""Warm worker processes. Each has its own pipe and tending thread, so one that dies costs only its task."""

import multiprocessing
import os
import pickle
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from model.experiment.worker import Failure, Undelivered, cause, serve
from model.watch import Watch

POLL_SECONDS = 0.02
# A new worker takes about this long to start, so an abandoned short fit is better left to end.
URGENT_GRACE_SECONDS = 1.5
_DIED = Failure("Its worker process ended unexpectedly, perhaps for lack of memory.")


class Shared(Protocol):
    """Large data that a worker receives once, for any number of calls."""

    @property
    def key(self) -> str: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class _Batch:
    shared: Shared
    waiting: deque[tuple[int, Callable[[Any], Any]]]
    width: int
    finished: queue.SimpleQueue[tuple[int, Any]] = field(default_factory=queue.SimpleQueue)
    kill_at: float = float("inf")


class Pool:
    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(usable_cores(), 16)
        self._batches: list[_Batch] = []
        self._change = threading.Condition()
        self._closed = False
        self._workers = [_Worker() for _ in range(self.size)]
        self._threads = [threading.Thread(target=self._tend, args=(at,), daemon=True) for at in range(self.size)]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def process_ids(self) -> list[int]:
        return [worker.process.pid for worker in self._workers if worker.process.pid]

    @property
    def is_warm(self) -> bool:
        return all(worker.is_ready for worker in self._workers)

    def run(
        self,
        shared: Shared,
        calls: Sequence[Callable[[Any], Any]],
        watch: Watch,
        urgent: bool = False,
        width: int | None = None,
    ) -> Iterator[tuple[int, Any]]:
        """Each call's position with its answer or `Failure`, as they finish, until the watch is stopped.

        Urgent calls go ahead of the others. At most `width` workers take part.
        """
        batch = _Batch(shared, deque(enumerate(calls)), width or self.size)
        with self._change:
            self._batches.insert(0 if urgent else len(self._batches), batch)
            self._change.notify_all()
        try:
            remaining = len(calls)
            while remaining and not self._closed and not (watch.stopped and batch.finished.empty()):
                if watch.stopped:
                    with self._change:
                        batch.waiting.clear()
                try:
                    yield batch.finished.get(timeout=POLL_SECONDS)
                    remaining -= 1
                except queue.Empty:
                    pass
        finally:
            with self._change:
                self._batches.remove(batch)
                batch.kill_at = time.monotonic() + (URGENT_GRACE_SECONDS if urgent else 0)

    def close(self) -> None:
        with self._change:
            self._closed = True
            for worker in self._workers:
                worker.process.kill()
            self._change.notify_all()
        for thread in self._threads:
            thread.join()

    def _tend(self, position: int) -> None:
        self._workers[position].await_start()
        while self._do_next_task(position):
            pass
        self._workers[position].end()

    def _do_next_task(self, position: int) -> bool:
        def offering() -> _Batch | None:
            return next((batch for batch in self._batches if batch.waiting and position < batch.width), None)

        with self._change:
            self._change.wait_for(lambda: self._closed or offering())
            if self._closed or (batch := offering()) is None:
                return False
            index, call = batch.waiting.popleft()
        if not self._workers[position].process.is_alive():
            self._replace(position)
        answer = self._workers[position].answer(batch, call)
        batch.finished.put((index, answer))
        if answer is _DIED:
            self._replace(position)
        return True

    def _replace(self, position: int) -> None:
        with self._change:
            if self._closed:
                return
            self._workers[position].end()
            self._workers[position] = _Worker()
        self._workers[position].await_start()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.holds: str | None = None
        self.is_ready = False

    def await_start(self) -> None:
        try:
            self.connection.recv()
        except (EOFError, OSError):
            return
        self.is_ready = True

    def answer(self, batch: _Batch, call: Callable[[Any], Any]) -> Any:
        try:
            answer = self._send(batch.shared, call) or self._receive(batch)
        except (EOFError, OSError, MemoryError):
            return _DIED
        if not isinstance(answer, Undelivered):
            self.holds = batch.shared.key
        return answer

    def _send(self, shared: Shared, call: Callable[[Any], Any]) -> Undelivered | None:
        # Apart from the sending, so that an error in pickling is not taken for a dead worker.
        try:
            message = pickle.dumps((None if self.holds == shared.key else shared, call))
        except Exception as error:
            return Undelivered(f"The task could not be sent to a worker process: {cause(error)}")
        self.connection.send_bytes(message)
        return None

    def _receive(self, batch: _Batch) -> Any:
        while not self.connection.poll(POLL_SECONDS):
            if time.monotonic() > batch.kill_at:
                return _DIED
        message = self.connection.recv_bytes()
        try:
            return pickle.loads(message)
        except Exception as error:
            return Failure(f"The answer of its worker process could not be read: {cause(error)}")

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()
