"""All reports in one XLSX workbook."""

import io
from typing import Any, BinaryIO

import pandas as pd

from model.evaluate.methods import methods
from model.evaluate.scorecard import Scorecard
from model.evaluate.verdict import verdict
from model.export.delimited import pieces
from model.export.files import Writer
from model.export.reports import standard_reports
from model.watch import Watch

# Excel's own limits, and beyond this many cells it is too slow to be of use.
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_048_575, 16_384, 5_000_000


def workbook_writer(card: Scorecard, watch: Watch) -> Writer:
    def write(file: BinaryIO) -> None:
        import xlsxwriter

        content = io.BytesIO()
        book = xlsxwriter.Workbook(content, {"in_memory": True})
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
        first, texts = book.add_worksheet("verdict"), {"Verdict": verdict(card), "Methods": methods(card)}
        reports = standard_reports(card)
        for position, (name, frames) in enumerate(reports.items()):
            frame = pd.concat(pieces(frames))
            if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS or frame.size > MOST_CELLS:
                texts[name] = (
                    f"Left out: its {len(frame):,} rows are too many for a sheet. Export the CSV reports to get it."
                )
                continue
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, (heading, cells) in enumerate(frame.items()):
                watch.step(position / len(reports), "Writing the workbook")
                sheet.set_column(column, column, max(12, min(40, len(str(heading)) + 2)))
                _write_text(sheet, 0, column, str(heading), bold)
                for row, cell in enumerate(cells.tolist(), 1):
                    if isinstance(cell, str):
                        _write_text(sheet, row, column, cell)
                    elif not pd.isna(cell):
                        sheet.write_number(row, column, cell)
        first.set_column(0, 0, 14)
        first.set_column(1, 1, 110)
        for row, (heading, text) in enumerate(texts.items()):
            _write_text(first, row, 0, heading, wrapped)
            _write_text(first, row, 1, text, wrapped)
        book.close()
        file.write(content.getbuffer())

    return write


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    # The library would pass text of this shape into the file as markup.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
