"""Writing reports from the window."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PySide6.QtCore import QBuffer, QMarginsF, QObject, Signal
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QWidget

from gui import dialogs, places
from gui.document import Document
from model.evaluate.scorecard import Scorecard
from model.export.files import Writer, text_writer, write_files
from model.export.folder import dated_folder, report_files
from model.export.page import Figure, report_page
from model.export.workbook import workbook_writer
from model.watch import Watch

if TYPE_CHECKING:
    from gui.plots.base import Chart


class Exports(QObject):
    written = Signal(object)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self.window = document, window

    @staticmethod
    def of(widget: QWidget) -> "Exports":
        """The one that serves this widget's window."""
        top = widget
        while (parent := top.parentWidget()) is not None:
            top = parent
        found = top.findChild(Exports)
        assert found is not None
        return found

    @property
    def card(self) -> Scorecard | None:
        card = self.document.card
        return card if card and card.predictions and not card.result.is_running else None

    def save(
        self, title: str, name: str, writer: Callable[[Watch], Writer], protected: list[Path] | None = None
    ) -> None:
        """Asks where, and writes one file in the background."""
        if path := dialogs.file_to_save(self.window, title, name):
            self._write(path, lambda watch: {path: writer(watch)}, protected or [])

    def _write(self, place: Path, files: Callable[[Watch], dict[Path, Writer]], protected: list[Path]) -> None:
        protected = protected + (self.document.source.paths if self.document.source else [])

        def write(watch: Watch) -> Path:
            write_files(files(watch), protected, watch)
            return place

        self.document.jobs.start(f"export {place}", write, self.written.emit, must_finish=True)

    def reports(self) -> None:
        if (card := self.card) and (
            parent := dialogs.folder_to_fill(self.window, "Where should the new folder of CSV reports go?")
        ):
            folder, decimal = dated_folder(parent, card.study.draft.table.origin.name), places.decimal_mark()
            self._write(folder, lambda watch: report_files(card, folder, decimal), [])

    def workbook(self) -> None:
        if card := self.card:
            self.save("Export a workbook", _file_name(card, ".xlsx"), lambda watch: workbook_writer(card, watch))

    def page(self) -> None:
        self._illustrated("Export a web page", ".html", text_writer)

    def pdf(self) -> None:
        self._illustrated("Export a PDF", ".pdf", _pdf_writer)

    def _illustrated(self, title: str, suffix: str, writer: Callable[[str], Writer]) -> None:
        from gui.charts.report import report_charts
        from gui.plots.picture import image, png

        if not (card := self.card) or not (path := dialogs.file_to_save(self.window, title, _file_name(card, suffix))):
            return
        figures: list[tuple[Chart, QImage]] = []

        def files(watch: Watch) -> dict[Path, Writer]:
            pictures = [Figure(chart.title, chart.caption, png(picture)) for chart, picture in figures]
            return {path: writer(report_page(card, pictures, on_paper=suffix == ".pdf"))}

        def charts(watch: Watch) -> Iterator["Chart | None"]:
            for chart in report_charts(card):
                yield chart
                # Each is drawn on the window's thread, which needs turns of its own in between.
                time.sleep(0.1)
            yield None

        def drawn(chart: "Chart | None") -> None:
            if chart is not None:
                figures.append((chart, image(chart, titled=False, scale=2)))
            else:
                self._write(path, files, [])

        self.document.jobs.start(f"figures {path}", charts, drawn)


def _file_name(card: Scorecard, suffix: str) -> str:
    return f"{Path(card.study.draft.table.origin.name).stem} report{suffix}"


def _pdf_writer(html: str) -> Writer:
    def write(file: BinaryIO) -> None:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setCreator("Tenfold")
        pdf.setResolution(96)
        pdf.setPageLayout(
            QPageLayout(QPageSize(QPageSize.PageSizeId.A4), QPageLayout.Orientation.Portrait, QMarginsF())
        )
        text = QTextDocument()
        text.setHtml(html)
        # Without a page size of its own, the document gets margins and page numbers.
        text.print_(pdf)
        file.write(buffer.data().data())

    return write
