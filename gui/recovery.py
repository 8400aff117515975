"""A copy of unsaved work that outlives a crash."""

import logging
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gui import places
from gui.document import Topic
from gui.storage import Storage
from model.export.files import write_files
from model.export.project import SUFFIX, Project, open_project, project_writer
from model.watch import StoppedError, Watch


class Recovery(QObject):
    """A running program holds the lock beside its copy, so a copy without a held lock was left by a crash."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage)
        self.storage, self.document = storage, storage.document
        self.path = places.home() / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock, self._copied_revision = _lock_of(self.path), 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy)
        self.document.changed.connect(self._on_change)

    def orphan(self) -> Path | None:
        """The latest copy that a crash left."""
        for path in sorted(self.path.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            if path != self.path and (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
                return path
        return None

    def recover(self, orphan: Path) -> None:
        def adopted() -> None:
            self.storage.saved_revision = -1
            with suppress(OSError):
                self._lock.tryLock(0)
                orphan.replace(self.path)
            self.document.changed.emit(Topic.RECIPE)

        def opened(project: Project) -> None:
            self.storage.replace(project, None, then=adopted)

        self.document.jobs.start("open", partial(open_project, orphan), opened)

    def discard(self, path: Path | None = None) -> None:
        with suppress(OSError):
            (path or self.path).unlink()

    def close(self) -> None:
        self._timer.stop()
        self.discard()
        self._lock.unlock()

    def _on_change(self, topics: Topic) -> None:
        table = self.document.table
        if table is None or not self.storage.has_unsaved_work:
            if topics & (Topic.TABLE | Topic.SAVED):
                self.document.jobs.cancel("recovery")
                self._copied_revision = 0
                self.discard()
        elif self.document.revision != self._copied_revision and not self._timer.isActive():
            # A large table takes long to write, so it is written less often.
            self._timer.start(2_000 + len(table) * len(table.columns) // 500)

    def _copy(self) -> None:
        if self.document.source is None or not self.storage.has_unsaved_work:
            return
        if self.document.jobs.is_busy("recovery"):
            self._timer.start()
            return
        project, self._copied_revision = self.document.as_project(), self.document.revision
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

        def write(watch: Watch) -> None:
            write_files({self.path: project_writer(project, Watch())})
            if watch.stopped:
                self.discard()
                raise StoppedError

        self.document.jobs.start("recovery", write, lambda _: None, logging.warning, can_stop=False)


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock
