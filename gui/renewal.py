"""Bringing other files to the open table: a newer version, another file for the same setup, or one to join."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from gui import dialogs
from gui.document import Topic
from gui.storage import Storage, read_or_ask
from gui.widgets.join_dialog import ask_join
from model.data.read import read_table
from model.data.shaping.join import reading_for_join
from model.data.shaping.renewal import changed_files, with_differences, with_joins
from model.data.table import Table
from model.recipe import Reading
from model.watch import Watch
from model.words import listed


class Renewal(QObject):
    file_changed = Signal(str)
    renewed = Signal()

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage)
        self.document, self.window = storage.document, storage.window
        self._offered: dict[str, str] = {}
        self.document.changed.connect(self._on_change)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._on_return)

    @property
    def _table(self) -> Table | None:
        return self.document.source.table if self.document.source else None

    def path(self) -> Path | None:
        return Path(self._table.origin.path) if self._table and self._table.origin.path else None

    def other_sheets(self) -> list[str]:
        origin = self._table.origin if self._table and self.path() else None
        return [name for name in origin.sheets if name != origin.sheet] if origin else []

    def _on_change(self, topics: Topic) -> None:
        if Topic.TABLE in topics:
            self._offered = {}
            self._look_for_changes()

    def _on_return(self, state: Qt.ApplicationState) -> None:
        # The user has been in another program, which is where a file gets changed.
        if state == Qt.ApplicationState.ApplicationActive:
            self._look_for_changes()

    def _look_for_changes(self) -> None:
        if (table := self._table) is None or not any(origin.path for origin in table.origin.with_joined):
            return

        def offer(changed: dict[str, str]) -> None:
            if changed and changed != self._offered and self._table is table and self.path():
                self._offered = changed
                self.file_changed.emit(listed(changed))

        self.document.jobs.start("changes", lambda watch: changed_files(table.origin), offer)

    def reload(self) -> None:
        if (path := self.path()) and self._table:
            # Another sheet may have become the largest.
            self._replace_by(path, self.document.recipe.reading.but(sheet=self._table.origin.sheet))

    def apply_to_other(self) -> None:
        if path := dialogs.file_to_open(self.window, "Apply this setup to a table", dialogs.TABLES):
            self._replace_by(path, self.document.recipe.reading)

    def _replace_by(self, path: Path, reading: Reading) -> None:
        if (before := self._table) is None:
            return
        reader = with_joins(partial(read_table, path), before.origin)

        def read(reading: Reading, watch: Watch) -> Table:
            return with_differences(before, reader(reading, watch))

        read_or_ask(self.window, self.document, read, partial(self._use, before), reading)

    def _use(self, before: Table, table: Table, reading: Reading) -> None:
        if self._table is before:
            self.document.act(lambda session: session.use_table(table, reading))
            self.renewed.emit()

    def join_file(self) -> None:
        if path := dialogs.file_to_open(self.window, "Choose the table to join", dialogs.TABLES):
            self._join(path, None)

    def join_sheet(self) -> None:
        if (path := self.path()) and (sheets := self.other_sheets()):
            self._join(path, sheets[0])

    def _join(self, path: Path, sheet: str | None) -> None:
        if (before := self._table) is None:
            return
        reading = self.document.recipe.reading

        def accept(other: Table, own: Reading) -> None:
            use = partial(self._use, before, reading=reading)
            ask_join(self.window, self.document, before, other, own, use, partial(self._join, path))

        own = reading_for_join(reading, sheet)
        read_or_ask(self.window, self.document, partial(read_table, path), accept, own)
