"""Writing reports from the window."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from gui import dialogs, places
from gui.saver import Saver
from model.charts.shapes import Chart
from model.evaluate.scorecard import Scorecard
from model.export.files import Writer, text_writer, write_files
from model.export.folder import dated_folder, report_files
from model.export.page import Picture, report_page
from model.export.workbook import workbook_writer
from model.watch import Watch


class Reports:
    def __init__(self, saver: Saver) -> None:
        self.saver, self.document, self.window = saver, saver.document, saver.window

    @property
    def card(self) -> Scorecard | None:
        card = self.document.card
        return card if card and card.predictions and not card.result.is_running else None

    def folder(self) -> None:
        if (card := self.card) and (
            parent := dialogs.folder_to_fill(self.window, "Where should the new folder of CSV reports go?")
        ):
            folder, decimal = dated_folder(parent, card.study.draft.table.origin.name), places.decimal_mark()
            self.saver.start(folder, lambda watch: write_files(report_files(card, folder, decimal), (), watch))

    def workbook(self) -> None:
        if card := self.card:
            self.saver.save("Export a workbook", _file_name(card, ".xlsx"), lambda watch: workbook_writer(card, watch))

    def page(self) -> None:
        self._illustrated("Export a web page", ".html", text_writer)

    def pdf(self) -> None:
        self._illustrated("Export a PDF", ".pdf", _pdf_writer)

    def _illustrated(self, title: str, suffix: str, writer: Callable[[str], Writer]) -> None:
        from gui.plots.picture import image, png
        from model.charts.report import report_charts

        if not (card := self.card) or not (path := dialogs.file_to_save(self.window, title, _file_name(card, suffix))):
            return
        figures: list[tuple[Chart, QImage]] = []

        def report(watch: Watch) -> Writer:
            pictures = [Picture(chart.title, chart.caption, png(picture)) for chart, picture in figures]
            return writer(report_page(card, pictures, on_paper=suffix == ".pdf"))

        def charts(watch: Watch) -> Iterator[Chart | None]:
            for chart in report_charts(card):
                yield chart
                # Each is drawn on the window's thread, which needs turns of its own in between.
                time.sleep(0.1)
            yield None

        def drawn(chart: Chart | None) -> None:
            if chart is not None:
                figures.append((chart, image(chart, titled=False, scale=2)))
            else:
                self.saver.write(path, report)

        self.document.jobs.start(f"figures {path}", charts, drawn, must_finish=True)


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
