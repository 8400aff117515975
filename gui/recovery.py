"""A copy of unsaved work that outlives a crash. Only the user can read it."""

import logging
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gui import places
from gui.document import Topic
from gui.storage import Storage
from gui.widgets.notice import Notice
from model.export.files import remove_leftovers, write_files
from model.export.project import SUFFIX, Project, open_project, project_writer
from model.watch import StoppedError, Watch

AFTER_EDIT_MS, DURING_RUN_MS = 2_000, 30_000


class Recovery(QObject):
    """A running program holds the lock beside its copy, so a copy without a held lock was left by a crash."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage)
        self.storage, self.document = storage, storage.document
        self.path = places.home() / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}"
        # A notice of its own, which stays until it is answered.
        self.offer = Notice(storage.window)
        self._lock, self._copied_revision = _lock_of(self.path), 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy)
        self.document.changed.connect(self._on_change)
        remove_leftovers(self.path.parent)
        with suppress(OSError):
            self.path.parent.chmod(0o700)

    def offer_orphan(self) -> None:
        """Offers the latest copy that a crash left."""
        self.offer.hide()
        for path in sorted(self.path.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            if path != self.path and (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
                actions: dict[str, Callable[[], object]] = {
                    "Recover it": partial(self._recover, path),
                    "Discard it": partial(self._discard_orphan, path),
                    "Ask next time": self.offer.hide,
                }
                self.offer.ask("Tenfold was not closed properly last time. Your unsaved work was kept.", actions)
                return

    def _recover(self, orphan: Path) -> None:
        def adopted() -> None:
            self.storage.saved_revision = -1
            with suppress(OSError):
                self._lock.tryLock(0)
                orphan.replace(self.path)
            self.offer_orphan()
            self.document.changed.emit(Topic.RECIPE)

        def opened(project: Project) -> None:
            self.storage.replace(project, None, then=adopted)

        self.document.jobs.start("open", partial(open_project, orphan), opened)

    def _discard_orphan(self, orphan: Path) -> None:
        _remove(orphan)
        self.offer_orphan()

    def close(self) -> None:
        self._timer.stop()
        _remove(self.path)
        self._lock.unlock()

    def _on_change(self, topics: Topic) -> None:
        session = self.document.session
        if session is None or not self.storage.has_unsaved_work:
            if topics & (Topic.TABLE | Topic.SAVED):
                self.document.jobs.cancel("recovery")
                self._copied_revision = 0
                _remove(self.path)
        elif (is_edited := session.revision != self._copied_revision) or session.is_running:
            # A large table takes long to write, so it is written less often.
            table = session.source.table
            delay = (AFTER_EDIT_MS if is_edited else DURING_RUN_MS) + len(table) * len(table.columns) // 500
            if not self._timer.isActive() or self._timer.remainingTime() > delay:
                self._timer.start(delay)

    def _copy(self) -> None:
        if (session := self.document.session) is None or not self.storage.has_unsaved_work:
            return
        if self.document.jobs.is_busy("recovery"):
            self._timer.start()
            return
        project, path, self._copied_revision = session.as_project(), self.path, session.revision
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

        def write(watch: Watch) -> None:
            write_files({path: project_writer(project, Watch())}, private=True)
            if watch.stopped:
                _remove(path)
                raise StoppedError

        self.document.jobs.start("recovery", write, lambda _: None, logging.warning, can_stop=False)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock
