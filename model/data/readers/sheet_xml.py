"""A look at a workbook's XML, for what calamine cannot tell or cannot bear.

It holds every cell up to a sheet's last one, so a stray cell in the far corner would abort the program. And it gives a
formula without a stored value as an empty cell. The size that a sheet declares is often wrong, and is not used.
"""

import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree

import numpy as np

from model.data import limits

FAR_ROWS, FAR_COLUMNS = 1_000, 100  # So many empty ones part a cell from the table.
FAR_COLUMNS_BESIDE_LONG_TABLE = 10
MOST_STRAYS = 20
SPARSE = 30  # Cells that a sheet spans for each one that is filled.
AFFORDABLE_CELLS = 5_000_000
_BYTES_PER_CELL = 40
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(?:row\b([^>]*)>|c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>))", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)\b[^>/]*>(?!</)([^<]*)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")
_ODS_SHEET = re.compile(rb'<table:table\s[^>]*?table:name="([^"]*)"[^>]*(?<!/)>(.*?)</table:table>', re.DOTALL)
_ODS_ROW_OR_CELL = re.compile(
    rb"<table:(?:table-row(?=[\s/>])([^>]*)>|((?:covered-)?table-cell)([^>]*?)(?:/>|>.*?</table:\2>))", re.DOTALL
)
Place = tuple[int, int]  # Row and column, from 0.
Filled = tuple[int, int, int, int]  # A cell's place, and where its XML starts and ends.


@dataclass
class Survey:
    """What was found in one sheet."""

    strays: list[Place] = field(default_factory=list)
    without_value: list[Place] = field(default_factory=list)  # Formulas that were never computed.
    out_of_reach: Place | None = None  # The cell that makes the sheet too large to load. The sheet is then emptied.
    filled: int = 0  # The number of cells of such a sheet.


def cell_name(place: Place) -> str:
    return f"{column_letters(place[1])}{place[0] + 1}"


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@cache
def _column_number(letters: bytes) -> int:
    return sum(26**power * (letter - ord("A") + 1) for power, letter in enumerate(reversed(letters))) - 1


def surveyed(data: bytes) -> tuple[bytes, dict[str, Survey]]:
    """The zipped workbook without its far cells, and each sheet's survey."""
    surveys: dict[str, Survey] = {}
    changed: dict[str, bytes] = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        if "xl/workbook.xml" in members:
            awaits_computing = bool(re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read("xl/workbook.xml")))
            for name, member in _sheet_members(archive):
                xml = archive.read(member)
                survey = surveys[name] = Survey(without_value=_formulas_without_value(xml, awaits_computing))
                if _may_be_sparse(xml) and (cells := _far_cells(_excel_cells(xml), survey)):
                    changed[member] = _emptied(xml, cells, b"<c/>")
        elif "content.xml" in members:
            xml, cells = archive.read("content.xml"), []
            for sheet in _ODS_SHEET.finditer(xml):
                survey = surveys[html.unescape(sheet[1].decode())] = Survey()
                cells += _far_cells(_open_document_cells(xml, *sheet.span(2)), survey)
            if cells:
                changed["content.xml"] = _emptied(xml, cells, b"<table:table-cell/>")
        if not changed:
            return data, surveys
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as repacked:
            for member in members:
                repacked.writestr(member, changed.get(member) or archive.read(member))
    return copy.getvalue(), surveys


def _sheet_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    members = {member.lower(): member for member in archive.namelist()}
    links = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        target = targets.get(link, "").lower()
        if member := members.get(target.lstrip("/")) or members.get(posixpath.join("xl", target)):
            yield sheet.get("name", ""), member


def _may_be_sparse(xml: bytes) -> bool:
    """A quick screen by the rows' numbers and the columns past Z, which spares most sheets a walk over their cells."""
    marks = re.findall(rb' r="(\d+|[A-Z]{2,3})', xml)
    rows = list(map(int, filter(bytes.isdigit, marks)))
    columns = sorted([_column_number(b"Z"), *map(_column_number, set(filter(bytes.isalpha, marks)))])
    if not rows or max(rows) - len(rows) > FAR_ROWS:
        return True
    if np.diff(columns).max(initial=0) > _far_columns(len(rows)):
        return True
    # Counting takes a while, and the start of most sheets has cells enough.
    needed = max(rows) * (columns[-1] + 1) / SPARSE
    return all(xml.count(b"v>", 0, end) + xml.count(b"is>", 0, end) < 2 * needed for end in (len(xml) // 4, len(xml)))


def _far_columns(rows: int) -> int:
    """The longer the table, the more each empty column costs."""
    return min(FAR_COLUMNS, max(FAR_COLUMNS_BESIDE_LONG_TABLE, AFFORDABLE_CELLS // rows))


def _excel_cells(xml: bytes) -> Iterator[Filled]:
    row = column = -1
    for match in _ROW_OR_CELL.finditer(xml):
        is_row = match[1] is not None
        # Without a reference, a row or a cell follows the one before.
        reference = _REFERENCE.search(match[1] if is_row else match[2])
        if is_row:
            row, column = int(reference[2]) - 1 if reference else row + 1, -1
            continue
        column = _column_number(reference[1]) if reference else column + 1
        if match[3]:
            yield int(reference[2]) - 1 if reference else row, column, *match.span()


def _open_document_cells(xml: bytes, start: int, end: int) -> Iterator[Filled]:
    """A repeated row or cell is given once, at its last place."""
    row = column = -1
    for match in _ODS_ROW_OR_CELL.finditer(xml, start, end):
        is_row = match[1] is not None
        attributes = match[1] if is_row else match[3]
        repeats = re.search(rb'-repeated="(\d+)"', attributes)
        count = int(repeats[1]) if repeats else 1
        row, column = (row + count, -1) if is_row else (row, column + count)
        if not is_row and (b"value-type" in attributes or b"formula" in attributes):
            yield row, column, *match.span()


def _formulas_without_value(xml: bytes, awaits_computing: bool) -> list[Place]:
    if b"f>" not in xml:
        return []
    empty, zeros, has_results = [], [], False
    for formula in _FORMULA.finditer(xml):
        start = formula.start()
        cell = _ROW_OR_CELL.match(xml, xml.rfind(b"<", 0, start))
        if not cell or not cell[3] or not (reference := _REFERENCE.search(cell[2])):
            continue
        place, value = (int(reference[2]) - 1, _column_number(reference[1])), _VALUE.search(cell[3])
        if value and value[1] == b"0":
            zeros.append(place)
        elif value or (b't="str"' in cell[2] and re.search(rb"<(?:\w+:)?v\b", cell[3])):
            has_results = True  # Empty text is a result too.
        else:
            empty.append(place)
    # Some libraries store 0 for every formula, and ask the spreadsheet program to compute them on opening.
    return sorted(empty + zeros) if awaits_computing and not has_results else empty


def _far_cells(filled: Iterator[Filled], survey: Survey) -> list[Filled]:
    """The cells to take out, so that the sheet can be loaded. The survey is told of them."""
    cells = np.fromiter(filled, np.dtype((np.int64, 4)))
    if not len(cells):
        return []
    rows, columns = cells[:, :2].T
    in_columns = _in_largest_run(columns, _far_columns(len(np.unique(rows))))
    is_far = ~(in_columns & _in_largest_run(rows, FAR_ROWS))
    # A row that fills most of the table's columns is data, however far down it stands.
    _, row_of, per_row = np.unique(np.where(in_columns, rows, -1), return_inverse=True, return_counts=True)
    is_data = in_columns & (per_row[row_of] > max(1, len(np.unique(columns[in_columns])) / 2))
    is_stray = is_far & ~is_data
    if is_stray.sum() > MOST_STRAYS or is_stray.all():
        is_stray[:] = False
    kept = np.flatnonzero(~is_stray)
    area = (int(rows[kept].max()) + 1) * (int(columns[kept].max()) + 1)
    is_spread = is_far[kept].any() or rows[kept].min() > FAR_ROWS or columns[kept].min() > FAR_COLUMNS
    if area > SPARSE * len(kept) and area > (AFFORDABLE_CELLS if is_spread else limits.BYTES // _BYTES_PER_CELL):
        suspects = kept[is_far[kept]] if is_far[kept].any() else kept
        farthest = suspects[np.argmax((rows[suspects] + 1) * (columns[suspects] + 1))]
        survey.out_of_reach, survey.filled = (int(rows[farthest]), int(columns[farthest])), len(cells)
        return list(map(tuple, cells.tolist()))
    strays: list[Filled] = list(map(tuple, cells[is_stray].tolist()))
    survey.strays = [cell[:2] for cell in strays]
    return strays


def _in_largest_run(positions: np.ndarray, gap: int) -> np.ndarray:
    """Which positions lie in the fullest stretch that has no such gap."""
    used, place = np.unique(positions, return_inverse=True)
    runs = np.cumsum(np.diff(used, prepend=used[0]) > gap)[place]
    return runs == np.bincount(runs).argmax()


def _emptied(xml: bytes, cells: list[Filled], empty_cell: bytes) -> bytes:
    starts, ends = [0, *(cell[3] for cell in cells)], [*(cell[2] for cell in cells), len(xml)]
    return empty_cell.join(xml[start:end] for start, end in zip(starts, ends, strict=True))
