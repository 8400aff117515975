"""Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from collections.abc import Collection, Sequence
from itertools import islice

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from model.data import limits, stored
from model.data.cells import CellArray, Cells, Origin, name_key, trimmed
from model.data.readers.body import HEAD_ROWS
from model.data.readers.layout import crop, find_layout
from model.data.readers.sheet_xml import Place, Survey, cell_name, column_letters, surveyed
from model.data.readers.turning import turned
from model.errors import AmbiguousError, InputError
from model.recipe import Reading
from model.watch import Watch
from model.words import counted, listed, quoted

_OPEN_DOCUMENT = b"opendocument"  # Stands near the start of an ODS file, whose merged cells cannot be asked for.
_DAY_ZERO = datetime.datetime(1899, 12, 31)
_LONGEST_CLOCK = datetime.timedelta(days=59)  # Excel's calendar has a 29 February 1900, so later days are ambiguous.
_MOST_COLUMNS_NOTED = 10


def read_workbook(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    knows_merges = _OPEN_DOCUMENT not in data[:100]
    book, surveys = _open(data, origin.name)
    name, sheet, notes = _choose_sheet(book, surveys, origin.name, reading, watch, knows_merges)
    survey = surveys.get(name, Survey())
    if survey.out_of_reach:
        raise InputError(
            f"Sheet {quoted(name)} of {origin.name} reaches out to cell {cell_name(survey.out_of_reach)}, across "
            "too many empty cells to read. Delete the far cells, or copy the table to the top of a new sheet."
        )
    if survey.strays:
        cells = listed(map(cell_name, survey.strays))
        notes.append(f"{counted(len(survey.strays), 'stray cell')} far from the table left out: {cells}.")
    rows: list[list] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    errors = _empty_failed_cells(rows, survey.without_value)
    if survey.without_value and sum(row.count("") < len(row) for row in rows) < 2:
        raise InputError(
            f"Sheet {quoted(name)} of {origin.name} holds formulas, but none of their values. "
            "Open the file in a spreadsheet program and save it again."
        )
    if knows_merges:
        _fill_merged(rows, sheet.merged_cell_ranges or [])
    if reading.transpose:
        rows = turned(rows)
    top = sheet.start[0] if sheet.start else 0
    head = [list(map(stored.shown, row)) for row in rows[: max(top + HEAD_ROWS, reading.header_row or 0)]]
    layout = find_layout(head, reading, origin.name, known)
    # Failed cells are named by their places in the sheet, which a turned table's names do not fit.
    names, start = ([], 0) if reading.transpose else (layout.names or [], layout.start)
    notes += _notes_on_failed_cells(errors, survey.without_value, names, start)
    origin = origin.but(notes=(*origin.notes, *notes))
    columns: list[CellArray] = []
    body = rows[layout.start :]
    for position in range(len(body[0]) if body else 0):
        watch.step(0.5 * len(columns) / len(rows[0]), f"Reading {origin.name}")
        columns.append(_column([row[position] for row in body]))
    return crop(origin.but(sheet=name, sheets=tuple(book.sheet_names)), layout, columns)


def _open(data: bytes, file: str) -> tuple[CalamineWorkbook, dict[str, Survey]]:
    surveys: dict[str, Survey] = {}
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_size(file, sum(member.file_size for member in archive.infolist()))
            members = archive.namelist()
            is_open_document = "mimetype" in members and b"spreadsheet" in archive.read("mimetype")
        if not is_open_document and not any(member.lower().startswith("xl") for member in members):
            raise InputError(
                f"{file} is a ZIP archive or a document, not a workbook: it holds {listed(map(quoted, members), 3)}. "
                "Unpack the table, or save it as CSV or XLSX, and open that."
            )
        data, surveys = surveyed(data)
    elif not any(stream.encode("utf-16-le") in data for stream in ("Workbook", "WORKBOOK", "Book", "BOOK", "Encrypt")):
        raise InputError(f"{file} is an Office document, not a workbook. Save the table as CSV or XLSX, and open that.")
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data)), surveys
    except PasswordError:
        raise InputError(f"{file} is protected by a password. Save a copy without one, and open that.") from None


def _choose_sheet(
    book: CalamineWorkbook, surveys: dict[str, Survey], file: str, reading: Reading, watch: Watch, knows_merges: bool
) -> tuple[str, CalamineSheet, list[str]]:
    """The sheet that was asked for, or the visible one with the largest table, and notes on the choice."""
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if not reading.sheet or name_key(sheet.name) == name_key(reading.sheet)]
    if not names:
        raise AmbiguousError(
            f"{file} has no sheet {quoted(reading.sheet) if reading.sheet else 'of cells'}. "
            f"Its sheets are {listed(map(quoted, book.sheet_names), 20)}."
        )
    sheets, sizes = {}, {}
    for name in names:
        watch.step(0.0, f"Reading sheet {quoted(name)} of {file}")
        sheets[name] = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
        sizes[name] = _size(sheets[name]) + surveys.get(name, Survey()).filled
    hidden = {sheet.name for sheet in worksheets if sheet.visible != SheetVisibleEnum.Visible and not reading.sheet}
    largest = max(names, key=sizes.__getitem__)
    name = max(names, key=lambda name: (name not in hidden, sizes[name]))
    if sizes[largest] and (name in hidden or not sizes[name]):
        raise AmbiguousError(
            f"In {file}, only hidden sheets hold anything, such as {quoted(largest)}. "
            "To read one, choose it in the reading options.",
            "--sheet",
        )
    note = f"The hidden sheet {quoted(largest)} is larger, and was passed over. The reading options can choose it."
    return name, sheets[name], [note] if sizes[largest] > sizes[name] else []


def _size(sheet: CalamineSheet) -> float:
    """Judged by filled cells, so that a sheet with a far-off note does not count as large."""
    top = list(islice(sheet.iter_rows(), HEAD_ROWS)) if sheet.height else []
    return sum(cell != "" for row in top for cell in row) * max(1, sheet.height / HEAD_ROWS)


def _empty_failed_cells(rows: list[list], without_value: list[Place]) -> dict[Place, str]:
    """Empties errors and formulas without a value, and gives what each error was."""
    errors = {
        (top, left): cell.value
        for top, row in enumerate(rows)
        if CellError in map(type, row)
        for left, cell in enumerate(row)
        if isinstance(cell, CellError)
    }
    for top, left in (*errors, *without_value):
        if top < len(rows) and left < len(rows[top]):
            rows[top][left] = ""
    return errors


def _notes_on_failed_cells(
    errors: dict[Place, str], without_value: list[Place], names: Sequence[str], start: int
) -> list[str]:
    def where(places: Collection[Place]) -> str:
        columns: dict[int, list[Place]] = {}
        for place in places:
            columns.setdefault(place[1], []).append(place)
        parts = []
        for left, own in sorted(columns.items()):
            name = quoted(names[left]) if left < len(names) and names[left] else f"column {column_letters(left)}"
            parts.append(f"{len(own):,} in {name} (first in {cell_name(own[0])})")
        return listed(parts, _MOST_COLUMNS_NOTED)

    notes = []
    if errors := {place: error for place, error in errors.items() if place[0] >= start}:
        kinds = listed(dict.fromkeys(errors.values()), 4)
        notes.append(f"{counted(len(errors), 'cell')} with an error ({kinds}) taken as missing: {where(errors)}.")
    if without_value := [place for place in without_value if place[0] >= start]:
        notes.append(
            f"{counted(len(without_value), 'formula')} with no stored value taken as missing: {where(without_value)}. "
            "To get the values, open the file in a spreadsheet program and save it again."
        )
    return notes


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A label in a cell that is merged down a column holds for all of its rows."""
    for (top, left), (bottom, right) in ranges:
        if left == right and rows and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _column(values: Sequence[object]) -> CellArray:
    """In a format such as `h:mm`, a duration over 24 hours arrives as a day in January 1900."""
    types = set(map(type, values))
    if types == {float}:
        return stored.number_cells(values)
    if types == {str}:
        return trimmed(pa.array(values, pa.string()))
    if datetime.datetime in types or {datetime.date, datetime.time} <= types:
        days = {value for value in values if isinstance(value, datetime.date)}
        spans = {day: datetime.datetime.fromisoformat(day.isoformat()) - _DAY_ZERO for day in days if day.year == 1900}
        if len(spans) == len(days) and max(spans.values()) < _LONGEST_CLOCK:
            values = [spans[value] if isinstance(value, datetime.date) else value for value in values]
    return stored.mixed_cells(values, list(map(stored.shown, values)))
