"""Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from collections.abc import Collection
from itertools import islice

from python_calamine import CalamineWorkbook

from model.data import limits, stored
from model.data.cells import CellArray, Cells, Origin, name_key
from model.data.readers.layout import HEAD_ROWS, crop, find_layout
from model.errors import InputError
from model.recipe import Reading
from model.watch import Watch
from model.words import listed, number_label, quoted

_OPEN_DOCUMENT = b"opendocument"  # Stands near the start of an ODS file, whose merged cells cannot be asked for.


def read_workbook(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_size(origin.name, sum(member.file_size for member in archive.infolist()))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [name for name in book.sheet_names if not reading.sheet or name_key(name) == name_key(reading.sheet)]
    if not names:
        raise InputError(
            f"{origin.name} has no sheet {quoted(reading.sheet or '')}. "
            f"Its sheets are {listed(map(quoted, book.sheet_names), 20)}."
        )
    sheets, knows_merges = {}, _OPEN_DOCUMENT not in data[:100]
    for name in names:
        watch.step(0.0, f"Reading sheet {quoted(name)} of {origin.name}")
        sheets[name] = book.get_sheet_by_name(name, load_merged_cells=knows_merges)

    def size(name: str) -> float:
        """Judged by filled cells, so that a sheet with a far-off note does not count as large."""
        top = list(islice(sheets[name].iter_rows(), HEAD_ROWS)) if sheets[name].height else []
        return sum(cell != "" for row in top for cell in row) * max(1, sheets[name].height / HEAD_ROWS)

    name = max(names, key=size)
    rows = sheets[name].to_python(skip_empty_area=False)
    if knows_merges:
        _fill_merged(rows, sheets[name].merged_cell_ranges or [])
    head = [list(map(_text, row)) for row in rows[: max(HEAD_ROWS, reading.header_row or 0)]]
    layout = find_layout(head, reading, origin.name, known)
    columns: list[CellArray] = []
    for values in zip(*rows[layout.start :], strict=True):
        watch.step(0.5 * len(columns) / len(rows[0]), f"Reading {origin.name}")
        columns.append(stored.mixed_cells(values, list(map(_text, values))))
    return crop(origin.but(sheet=name, sheets=tuple(book.sheet_names)), layout, columns)


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A label in a cell that is merged down a column holds for all of its rows."""
    for (top, left), (bottom, right) in ranges:
        if left == right and rows and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return number_label(cell)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell)
