"""Finding the table in a grid of cells: below its titles, beside empty columns, and above its totals."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from model.data import dates, limits, numbers
from model.data.cells import CellArray, Cells, Origin, Texts, as_text, as_texts, name_key, trimmed, unique_names
from model.data.labels import MISSING_AMONG_NUMBERS
from model.data.threads import column_map
from model.errors import InputError
from model.recipe import Reading
from model.words import counted, listed, quoted

HEAD_ROWS = 100
SAMPLED_COLUMNS = 200
_TOTAL = re.compile(
    r"(?i)(grand )?(totals?|sum|summe|gesamt|totale|totaal|итого|mean|average|median|min(imum)?|max(imum)?|count|sd"
    r"|st(an)?d(ard)?\.? ?dev(iation)?\.?)\s?:?"
)
_RULE = re.compile(r"[-=_*: ]*")
Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: Row | None
    start: int  # The first row of data, from 0.


def find_layout(head: Sequence[Row], reading: Reading, name: str, known: Collection[str] = ()) -> Layout:
    """`head` is the top of the grid. `known` holds the column names to expect, as keys."""
    if reading.header_row == 0:
        return Layout(None, 0)
    if reading.header_row is not None:
        if not 0 < reading.header_row <= len(head):
            raise InputError(f"{name} has no row {reading.header_row} to take the column names from.")
        return Layout(list(head[reading.header_row - 1]), reading.header_row)
    rows = {index: [cell.strip() for cell in row[:SAMPLED_COLUMNS]] for index, row in enumerate(head)}
    rows = {index: row for index, row in rows.items() if any(row)}
    if not rows:
        raise InputError(f"{name} is empty.")
    for index, row in rows.items():
        if known and 2 * len(set(map(name_key, row)) & set(known)) > min(len(known), _filled(row)):
            return Layout(list(head[index]), index + 1)
    order = list(rows)
    body = _Body([rows[index] for index in order[len(order) // 2 :]])
    first = next((at for at, index in enumerate(order) if body.is_spanned_by(rows[index])), 0)

    def is_header(at: int) -> bool:
        below = [rows[index] for index in order[at + 1 :] if rows[index] != rows[order[at]]]
        return _Body(below).is_named_by(rows[order[at]])

    # A title with commas in it, or a row of headings over groups of columns, stands above a fuller header.
    while first + 2 < len(order) and _filled(rows[order[first + 1]]) > _filled(rows[order[first]]):
        if not (body.has_quantities and is_header(first + 1)):
            break
        first += 1
    if (
        first + 2 < len(order)
        and rows[order[first]][0].startswith("# ")
        and body.has_quantities
        and is_header(first + 1)
    ):
        first += 1
    # Beside a table without names, a few rows have none either, unless words stand above numbers.
    nameless = bool(known) and all(key.startswith("column_") for key in known)
    if body.has_words_above_numbers(rows[order[first]]) if nameless else is_header(first):
        return Layout(list(head[order[first]]), order[first] + 1)
    while first and body.could_hold(rows[order[first - 1]]):
        first -= 1
    return Layout(None, order[first])


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_quantity(cell: str) -> bool:
    return numbers.looks_numeric(cell) or dates.looks_like_date(cell) or numbers.has_unit(cell)


class _Body:
    """What the rows of data look like, to tell from them whether another row is data too."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.tallies: dict[int, Counter[str]] = {}
        for row in rows:
            for position, cell in enumerate(row):
                if cell:
                    self.tallies.setdefault(position, Counter())[cell] += 1
        self.quantities = set()
        for position, tally in self.tallies.items():
            values = [cell for cell in tally.elements() if cell not in MISSING_AMONG_NUMBERS]
            if sum(map(_is_quantity, values)) > 0.6 * len(values):
                self.quantities.add(position)

    @property
    def has_quantities(self) -> bool:
        return bool(self.quantities)

    def is_spanned_by(self, row: Row) -> bool:
        return 2 * _filled(row) > len(self.tallies)

    def could_hold(self, row: Row) -> bool:
        return all(
            _is_quantity(cell) if position in self.quantities else cell in self.tallies.get(position, ())
            for position, cell in enumerate(row)
            if cell not in MISSING_AMONG_NUMBERS
        )

    def is_ended_by(self, row: Row) -> bool:
        """Whether this last row is a total, or a note alone in the first column."""
        first = next(filter(None, row), "")
        if _is_quantity(first) or any(tally[first] > 1 for tally in self.tallies.values()):
            return False
        reads_as_sentence = first.endswith(".") or ": " in first
        is_unlike = 0 in self.quantities or (" " in first and not any(" " in cell for cell in self.tallies.get(0, ())))
        is_note = bool(row[0]) and _filled(row) == 1 and len(row) > 2 and (reads_as_sentence or is_unlike)
        return is_note or bool(_TOTAL.fullmatch(first))

    def has_units_in(self, row: Row) -> bool:
        cells = {position: cell for position, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        has_words = bool(self.quantities & cells.keys()) or set(row) - {""} == {"-"}
        return has_words and not any(
            _is_quantity(cell) or (position not in self.quantities and cell in self.tallies.get(position, ()))
            for position, cell in cells.items()
        )

    def has_words_above_numbers(self, row: Row) -> bool:
        above = [
            cell
            for position, cell in enumerate(row)
            if position in self.quantities and cell not in MISSING_AMONG_NUMBERS
        ]
        return bool(above) and not any(map(_is_quantity, above))

    def is_named_by(self, row: Row) -> bool:
        if self.has_words_above_numbers(row) or (len(row) > 2 and row == list(map(str, range(len(row))))):
            return True
        cells = {position: cell for position, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        above = {position: cell for position, cell in cells.items() if position in self.quantities}
        is_level = [
            cell in tally
            for position, cell in cells.items()
            if position not in above
            and (tally := self.tallies.get(position))
            and len(tally) <= max(2, tally.total() / 3)
        ]
        if not above:
            return 2 * sum(is_level) <= len(is_level)
        if any(is_level):
            return False
        words = sum(not _is_quantity(cell) for cell in above.values())
        return 2 * words >= len(above) or (bool(is_level) and (words > 0 or self._are_names(above)))

    def _are_names(self, above: dict[int, str]) -> bool:
        """Years or wavelengths can be names too: they run in order, or lie outside their columns' values."""

        def floats(cells: Iterable[str]) -> np.ndarray:
            return numbers.parse(as_texts([cell.replace(",", ".") for cell in cells]), ".")

        names = floats(above.values())
        if len(names) > 3 and abs(np.sign(np.diff(names)).sum()) == len(names) - 1:
            return True
        below = [floats(self.tallies[position]) for position in above]
        spans = np.array([(np.fmin.reduce(own), np.fmax.reduce(own)) for own in below])
        return bool((np.abs(names - spans.mean(1)) > 2 * np.ptp(spans, axis=1)).all())


def crop(origin: Origin, layout: Layout, columns: list[CellArray]) -> Cells:
    """`columns` start at the first row of data. Empty rows, and empty columns without a name, go."""
    header = [cell.strip() for cell in layout.names or []]
    header += [""] * (len(columns) - len(header))
    filled = np.zeros(len(columns[0]) if columns else 0, np.int32)

    def trim(position: int) -> np.ndarray:
        # In place, so that a large file is never held twice.
        columns[position] = trimmed(columns[position])
        return pc.binary_length(as_text(columns[position])).to_numpy() > 0

    kept = []
    for position, has_text in enumerate(column_map(trim, range(len(columns)), len(filled))):
        filled += has_text
        if header[position] or has_text.any():
            kept.append(position)
    header, columns = [header[position] for position in kept], [columns[position] for position in kept]
    keep, notes = filled > 0, list(origin.notes)
    if keep.any() and len(columns) > 1:
        for reason, rows in _not_data(header, list(map(as_text, columns)), filled).items():
            if rows:
                keep[rows] = False
                notes.append(f"{counted(len(rows), 'line')} {reason} left out: {_quote_lines(columns, rows)}.")
    if not keep.any():
        raise InputError(f"{origin.name} is empty" + (" apart from its column names." if any(header) else "."))
    if not keep.all():
        for position in range(len(columns)):
            columns[position] = columns[position].filter(keep)
    limits.check_shape(origin.name, int(keep.sum()), len(columns))
    has_header = layout.names is not None
    origin = origin.but(has_header=has_header, header_row=layout.start if has_header else 0, notes=tuple(notes))
    return Cells(origin, unique_names(header), columns)


def _not_data(header: Row, columns: list[Texts], filled: np.ndarray) -> dict[str, list[int]]:
    def row(index: int) -> Row:
        return [column[index].as_py() for column in columns[:SAMPLED_COLUMNS]]

    rows = np.flatnonzero(filled)
    body = _Body([row(index) for index in rows[1:-1][:HEAD_ROWS]])
    footer = list(takewhile(lambda index: body.is_ended_by(row(index)), rows[5:][::-1][:HEAD_ROWS].tolist()))
    starts = pc.or_(pc.equal(columns[0], header[0]), pc.starts_with(columns[0], "---")).to_numpy(zero_copy_only=False)
    suspects = np.flatnonzero(starts & (filled > 0))[:1_000].tolist()
    repeated = [at for at in suspects if row(at) == header[:SAMPLED_COLUMNS] or _RULE.fullmatch("".join(row(at)))]
    has_units = any(header) and len(rows) > 5 and rows[0] not in repeated and body.has_units_in(row(rows[0]))
    return {
        "of totals or notes below the table": footer,
        "of repeated column names or rules": repeated,
        "of units below the column names": rows[:1].tolist() * has_units,
    }


def _quote_lines(columns: list[CellArray], rows: list[int]) -> str:
    lines = (" ".join(as_text(column)[row].as_py() for column in columns[:4]) for row in rows[:3])
    return listed(map(quoted, lines))
