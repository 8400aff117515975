"""XLSX workbooks: one table, or all reports."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pandas as pd

from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.export.delimited import pieces
from model.export.files import Writer
from model.export.reports import standard_reports
from model.text.methods import methods
from model.text.verdict import verdict
from model.watch import Watch

# Excel's own limits, and beyond this many cells it is too slow to be of use.
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_048_575, 16_384, 5_000_000


def sheet_writer(frame: pd.DataFrame, watch: Watch) -> Writer:
    if not _fits(frame):
        raise InputError(
            f"{len(frame):,} rows of {frame.shape[1]:,} columns are too many for a sheet. Save them as .csv."
        )

    def write(file: BinaryIO) -> None:
        with _workbook(file) as book:
            _add_sheet(book, "table", frame, watch)

    return write


def workbook_writer(card: Scorecard, watch: Watch) -> Writer:
    def write(file: BinaryIO) -> None:
        with _workbook(file) as book:
            first, texts = book.add_worksheet("verdict"), {"Verdict": verdict(card), "Methods": methods(card)}
            for name, frames in standard_reports(card).items():
                frame = pd.concat(pieces(frames))
                if _fits(frame):
                    _add_sheet(book, name, frame, watch)
                else:
                    texts[name] = (
                        f"Left out: its {len(frame):,} rows are too many for a sheet. Export the CSV reports to get it."
                    )
            wrapped = book.add_format({"text_wrap": True, "valign": "top"})
            first.set_column(0, 0, 14)
            first.set_column(1, 1, 110)
            for row, (heading, text) in enumerate(texts.items()):
                _write_text(first, row, 0, heading, wrapped)
                _write_text(first, row, 1, text, wrapped)

    return write


def _fits(frame: pd.DataFrame) -> bool:
    return len(frame) <= MOST_ROWS and frame.shape[1] <= MOST_COLUMNS and frame.size <= MOST_CELLS


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[Any]:
    import xlsxwriter

    # In memory, since the library would otherwise leave the rows in temporary files.
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True})
    yield book
    book.close()
    file.write(content.getbuffer())


def _add_sheet(book: Any, name: str, frame: pd.DataFrame, watch: Watch) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, (heading, cells) in enumerate(frame.items()):
        watch.step(column / frame.shape[1], "Writing the workbook")
        sheet.set_column(column, column, max(12, min(40, len(str(heading)) + 2)))
        _write_text(sheet, 0, column, str(heading), bold)
        for row, cell in enumerate(cells.tolist(), 1):
            if isinstance(cell, str):
                _write_text(sheet, row, column, cell)
            elif not pd.isna(cell):
                sheet.write_number(row, column, cell)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    # The library would pass text of this shape into the file as markup.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
