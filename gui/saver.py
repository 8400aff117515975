"""Asking where a file should go, and writing it in the background."""

from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui import dialogs, places
from gui.document import Document
from model.data.cells import Origin
from model.export.files import Writer, write_files
from model.export.tables import table_writer
from model.watch import Watch


class Saver(QObject):
    written = Signal(object)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self.window = document, window

    @staticmethod
    def of(widget: QWidget) -> "Saver":
        """The one that serves this widget's window."""
        top = widget
        while (parent := top.parentWidget()) is not None:
            top = parent
        found = top.findChild(Saver)
        assert found is not None
        return found

    def save(self, title: str, name: str, writer: Callable[[Watch], Writer]) -> None:
        if path := dialogs.file_to_save(self.window, title, name):
            self.write(path, writer)

    def save_table(
        self, title: str, stem: str, frame: Callable[[Path], pd.DataFrame], protected: Collection[Origin] = ()
    ) -> None:
        if path := dialogs.file_to_save(self.window, title, f"{stem}.csv", (".xlsx", ".tsv")):
            decimal = places.decimal_mark()
            self.write(path, lambda watch: table_writer(path, frame(path), decimal, watch), protected)

    def write(self, path: Path, writer: Callable[[Watch], Writer], protected: Collection[Origin] = ()) -> None:
        origins = [*protected, *self.document.origins]
        self.start(path, lambda watch: write_files({path: writer(watch)}, origins, watch))

    def start(self, place: Path, write: Callable[[Watch], object]) -> None:
        self.document.jobs.start(f"export {place}", write, lambda _: self.written.emit(place), must_finish=True)
