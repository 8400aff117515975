"""XLSX workbooks: plain sheets, in which text stays text."""

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pandas as pd

from model.errors import InputError
from model.export.files import Writer
from model.watch import Watch

# Excel's own limits, and beyond this many cells it is too slow to be of use.
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_048_575, 16_384, 5_000_000
MEASURED_ROWS, WIDEST, CELLS_PER_STEP = 200, 50, 20_000


def sheet_writer(frame: pd.DataFrame, watch: Watch, shares: Collection[str] = ()) -> Writer:
    """The columns named in `shares` show as percentages."""
    if not fits_a_sheet(frame):
        raise InputError(
            f"{len(frame):,} rows of {frame.shape[1]:,} columns are too many for a sheet. Save them as .csv."
        )

    def write(file: BinaryIO) -> None:
        with workbook(file) as book:
            add_sheet(book, "table", frame, watch, shares)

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


def add_sheet(book: Any, name: str, frame: pd.DataFrame, watch: Watch, shares: Collection[str] = ()) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    sheet.freeze_panes(1, 0)
    for column, (heading, cells) in enumerate(frame.items()):
        pattern = "0.0%" if heading in shares else _number_pattern(cells)
        style = book.add_format({"num_format": pattern})
        sheet.set_column(column, column, _width(str(heading), cells, pattern))
        write_text(sheet, 0, column, str(heading), bold)
        write_value = sheet.write_datetime if cells.dtype.kind == "M" else sheet.write_number
        for row, cell in enumerate(cells.tolist()):
            if row % CELLS_PER_STEP == 0:
                watch.step((column + row / len(cells)) / frame.shape[1], "Writing the workbook")
            if isinstance(cell, str):
                write_text(sheet, row + 1, column, cell, style)
            elif not pd.isna(cell):
                write_value(row + 1, column, cell, style)
    if frame.size:
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)


def _number_pattern(cells: pd.Series) -> str:
    filled = cells.dropna()
    if cells.dtype.kind == "M":
        return "yyyy-mm-dd" if (filled == filled.dt.normalize()).all() else "yyyy-mm-dd hh:mm:ss"
    if cells.dtype.kind in "iuf":
        return "0" if (filled == filled.round()).all() else "General"
    # Marked as text, a code keeps its leading zeros when someone edits the cell.
    return "@" if isinstance(cells.dtype, pd.StringDtype) else "General"


def _width(heading: str, cells: pd.Series, pattern: str) -> int:
    """In letters, with room for the filter's arrow beside the heading."""
    if cells.dtype.kind == "M":
        letters = len(pattern)
    elif pattern == "0":
        letters = len(f"{cells.abs().max():.0f}") + 1
    elif cells.dtype.kind == "f":
        letters = 10
    else:
        letters = max((len(str(cell)) for cell in cells.iloc[:MEASURED_ROWS]), default=0)
    return min(WIDEST, max(len(heading) + 4, letters + 2))


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    # The library would pass text of this shape into the file as markup.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)
