"""XLSX workbooks: plain sheets, in which text stays text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pandas as pd

from model.errors import InputError
from model.export.files import Writer
from model.watch import Watch

# Excel's own limits, and beyond this many cells it is too slow to be of use.
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_048_575, 16_384, 5_000_000


def sheet_writer(frame: pd.DataFrame, watch: Watch) -> Writer:
    if not fits_a_sheet(frame):
        raise InputError(
            f"{len(frame):,} rows of {frame.shape[1]:,} columns are too many for a sheet. Save them as .csv."
        )

    def write(file: BinaryIO) -> None:
        with workbook(file) as book:
            add_sheet(book, "table", frame, watch)

    return write


def fits_a_sheet(frame: pd.DataFrame) -> bool:
    return len(frame) <= MOST_ROWS and frame.shape[1] <= MOST_COLUMNS and frame.size <= MOST_CELLS


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    import xlsxwriter

    # In memory, since the library would otherwise leave the rows in temporary files.
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True})
    yield book
    book.close()
    file.write(content.getbuffer())


def add_sheet(book: Any, name: str, frame: pd.DataFrame, watch: Watch) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, (heading, cells) in enumerate(frame.items()):
        watch.step(column / frame.shape[1], "Writing the workbook")
        sheet.set_column(column, column, max(12, min(40, len(str(heading)) + 2)))
        write_text(sheet, 0, column, str(heading), bold)
        for row, cell in enumerate(cells.tolist(), 1):
            if isinstance(cell, str):
                write_text(sheet, row, column, cell)
            elif not pd.isna(cell):
                sheet.write_number(row, column, cell)


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    # The library would pass text of this shape into the file as markup.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
