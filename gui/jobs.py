"""Work off the GUI thread. Each channel has one current job, and what a superseded job sends is dropped."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from model.watch import StoppedError, Watch

Work = Callable[[Watch], Any]  # Gives one item, or a generator of items.


class Job(QThread):
    produced = Signal(int, object)
    raised = Signal(int, object)
    ended = Signal(int)

    def __init__(self, run_id: int, work: Work, parent: QObject) -> None:
        super().__init__(parent)
        self.run_id, self.work = run_id, work
        self.started_at = time.monotonic()
        self.progress = (0.0, "")
        self.watch = Watch(self._note_progress)

    def _note_progress(self, share: float, text: str) -> None:
        self.progress = (share, text)

    def run(self) -> None:
        try:
            outcome = self.work(self.watch)
            for item in outcome if isinstance(outcome, Generator) else [outcome]:
                self.produced.emit(self.run_id, item)
        except StoppedError:
            pass
        except Exception as error:
            self.raised.emit(self.run_id, error)
        self.ended.emit(self.run_id)


@dataclass(frozen=True)
class _Running:
    job: Job
    channel: str
    on_item: Callable[[Any], object]
    on_error: Callable[[Exception], object]
    on_end: Callable[[], object] | None
    can_stop: bool
    must_finish: bool


class Jobs(QObject):
    changed = Signal()

    def __init__(self, on_error: Callable[[Exception], object], parent: QObject) -> None:
        super().__init__(parent)
        self._on_error, self._ids = on_error, count(1)
        self._running: dict[int, _Running] = {}
        self._current: dict[str, int] = {}
        self._closed = False

    def start(
        self,
        channel: str,
        work: Work,
        on_item: Callable[[Any], object],
        on_error: Callable[[Exception], object] | None = None,
        on_end: Callable[[], object] | None = None,
        *,
        can_stop: bool = True,
        must_finish: bool = False,
    ) -> None:
        """A job that must finish, such as a save, keeps the window open until it has."""
        if self._closed:
            return
        self.cancel(channel)
        job = Job(next(self._ids), work, self)
        self._running[job.run_id] = _Running(
            job, channel, on_item, on_error or self._on_error, on_end, can_stop, must_finish
        )
        self._current[channel] = job.run_id
        job.produced.connect(self._deliver)
        job.raised.connect(self._report)
        job.ended.connect(self._retire)
        job.start()
        self.changed.emit()

    def is_busy(self, channel: str | None = None) -> bool:
        return bool(self._running) if channel is None else channel in self._current

    @property
    def is_writing(self) -> bool:
        return any(running.must_finish for running in self._running.values())

    def cancel(self, channel: str) -> None:
        if (run_id := self._current.pop(channel, None)) is not None:
            self._running[run_id].job.watch.stop()

    def stop(self) -> None:
        """The user's Stop. What the jobs have finished still arrives."""
        for running in self._running.values():
            if running.can_stop:
                running.job.watch.stop()

    def shown(self) -> tuple[Job, bool] | None:
        """The oldest job that reports progress, and whether it can be stopped."""
        reporting = (self._running[run_id] for run_id in sorted(self._current.values()))
        return next(((own.job, own.can_stop) for own in reporting if own.job.progress[1]), None)

    def close(self) -> None:
        self._closed = True
        self._current.clear()
        for running in self._running.values():
            if not running.must_finish:
                running.job.watch.stop()
        for running in self._running.values():
            running.job.wait()

    def _if_current(self, run_id: int) -> _Running | None:
        return self._running[run_id] if run_id in self._current.values() else None

    def _deliver(self, run_id: int, item: object) -> None:
        if running := self._if_current(run_id):
            running.on_item(item)

    def _report(self, run_id: int, error: Exception) -> None:
        if running := self._if_current(run_id):
            running.on_error(error)

    def _retire(self, run_id: int) -> None:
        was_current, running = self._if_current(run_id), self._running.pop(run_id)
        running.job.wait()
        del running.job.work, running.job.watch
        running.job.deleteLater()
        if was_current:
            del self._current[running.channel]
            if running.on_end:
                running.on_end()
        self.changed.emit()
