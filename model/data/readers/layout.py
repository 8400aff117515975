"""Finding the table in a grid of cells: below its titles, beside empty columns, and above its totals."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from model.data import limits
from model.data.cells import CellArray, Cells, Origin, Texts, as_text, name_key, trimmed, unique_names
from model.data.readers import headings, totals
from model.data.readers.body import HEAD_ROWS, SAMPLED_COLUMNS, Body, Row, filled, row_at
from model.data.readers.legend import legend_columns
from model.data.readers.turning import class_rows
from model.data.threads import column_map
from model.errors import InputError
from model.recipe import Reading
from model.words import counted, listed, quoted

_RULE = re.compile(r"[-=_*: ]*")
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    names: Row | None
    start: int  # The first row of data, from 0.
    depth: int = 1  # How many rows of headings stand above it.
    notes: tuple[str, ...] = ()
    reading: Reading = Reading()  # noqa: RUF009 - frozen
    known: Collection[str] = ()


def find_layout(head: Sequence[Row], reading: Reading, name: str, known: Collection[str] = ()) -> Layout:
    """`head` is the top of the grid. `known` holds the column names to expect, as keys."""
    return replace(_find_names(head, reading, name, known), reading=reading, known=known)


def _find_names(head: Sequence[Row], reading: Reading, name: str, known: Collection[str]) -> Layout:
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
    if known and (layout := _with_known_names(head, rows, known)):
        return layout
    order = list(rows)
    body = Body([rows[index] for index in order[len(order) // 2 :]])
    first = next((at for at, index in enumerate(order) if body.is_spanned_by(rows[index])), 0)

    def is_header(at: int) -> bool:
        below = [rows[index] for index in order[at + 1 :] if rows[index] != rows[order[at]]]
        return Body(below).is_named_by(rows[order[at]])

    # A title with commas in it, or a row of headings over groups of columns, stands above a fuller header.
    while first + 2 < len(order) and filled(rows[order[first + 1]]) > filled(rows[order[first]]):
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
    for top in order[max(0, first - 2) : first + 1]:
        if (depth := headings.depth_at(rows, top)) > 1:
            return _below_headings(headings.names_of(head[top : top + depth]), top, depth)
    # Beside a table without names, a few rows have none either, unless words stand above numbers.
    nameless = bool(known) and all(key.startswith("column_") for key in known)
    if body.has_words_above_numbers(rows[order[first]]) if nameless else is_header(first):
        return Layout(list(head[order[first]]), order[first] + 1)
    while first and body.could_hold(rows[order[first - 1]]):
        first -= 1
    return Layout(None, order[first])


def _with_known_names(head: Sequence[Row], rows: dict[int, Row], known: Collection[str]) -> Layout | None:
    """The headings that give most of the expected names, since a few new rows say little about their layout."""
    expected = set(known)
    choices = {(top, 1): row for top, row in rows.items()}
    for depth in range(2, headings.MOST_ROWS + 1):
        for top in list(rows)[:_MOST_TITLE_ROWS]:
            if all(index in rows for index in range(top, top + depth)):
                choices[top, depth] = headings.names_of([rows[index] for index in range(top, top + depth)])
    shared = {place: len(set(map(name_key, names)) & expected) for place, names in choices.items()}
    fitting = [place for place, names in choices.items() if 2 * shared[place] > min(len(expected), filled(names))]
    if not fitting:
        return None
    top, depth = max(fitting, key=shared.__getitem__)
    return _below_headings(headings.names_of(head[top : top + depth]), top, max(depth, headings.depth_at(rows, top)))


def _below_headings(names: Row, top: int, depth: int) -> Layout:
    if depth == 1:
        return Layout(names, top + 1)
    joined = [name for name in names if headings.JOINER in name]
    note = (
        f"Rows {listed(range(top + 1, top + depth + 1))} are read as headings, which give names such as "
        f"{quoted(min(joined, key=len) if joined else next(filter(None, names[::-1])))}. "
        "To take the names from one row alone, set that row in the reading options."
    )
    return Layout(names, top + depth, depth, (note,))


def crop(origin: Origin, layout: Layout, columns: list[CellArray]) -> Cells:
    """`columns` start at the first row of data. Empty rows, and empty columns without a name, go."""
    header = [cell.strip() for cell in layout.names or []]
    header += [""] * (len(columns) - len(header))
    height = len(columns[0]) if columns else 0
    cells_in_row = np.zeros(height, np.int32)

    def has_text(position: int) -> np.ndarray:
        return pc.binary_length(as_text(columns[position])).to_numpy() > 0

    def trim(position: int) -> np.ndarray:
        # In place, so that a large file is never held twice.
        columns[position] = trimmed(columns[position])
        return has_text(position)

    counts = {}
    for position, is_filled in enumerate(column_map(trim, range(len(columns)), height)):
        cells_in_row += is_filled
        if (count := int(np.count_nonzero(is_filled))) or header[position]:
            counts[position] = count
    notes, sets_aside = [*origin.notes, *layout.notes], not layout.reading.keep_lines
    if sets_aside and (legend := legend_columns(header, columns, counts, cells_in_row, layout.known)):
        first = header[legend[0]] or as_text(columns[legend[0]])[int(has_text(legend[0]).argmax())].as_py()
        notes.append(f"{counted(len(legend), 'column')} of a legend beside the table left out: {quoted(first)}.")
        for position in legend:
            cells_in_row -= has_text(position)
            del counts[position]
    header, columns = [header[position] for position in counts], [columns[position] for position in counts]
    keep = cells_in_row > 0
    if keep.any() and len(columns) > 1:
        texts = list(map(as_text, columns[:SAMPLED_COLUMNS]))
        if not layout.reading.transpose:
            origin = origin.but(class_rows=class_rows(header, texts, np.flatnonzero(keep)))
        for reason, rows in (_not_data(header, texts, keep) if sets_aside else {}).items():
            if rows:
                keep[rows] = False
                notes.append(f"{counted(len(rows), 'line')} {reason} left out: {_quote_lines(columns, rows)}.")
        del texts
    if not keep.any():
        raise InputError(f"{origin.name} is empty" + (" apart from its column names." if any(header) else "."))
    if not keep.all():
        for position in range(len(columns)):
            columns[position] = columns[position].filter(keep)
    limits.check_shape(origin.name, int(keep.sum()), len(columns))
    has_header = layout.names is not None
    header_row = layout.start - layout.depth + 1 if has_header else 0
    origin = origin.but(has_header=has_header, header_row=header_row, notes=tuple(notes))
    return Cells(origin.but(is_turned=layout.reading.transpose), unique_names(header), columns)


def _not_data(header: Row, columns: list[Texts], has_cells: np.ndarray) -> dict[str, list[int]]:
    rows = np.flatnonzero(has_cells)
    body = Body([row_at(columns, index) for index in rows[1:-1][:HEAD_ROWS]])
    starts = pc.or_(pc.equal(columns[0], header[0]), pc.starts_with(columns[0], "---")).to_numpy(zero_copy_only=False)
    suspects = {at: row_at(columns, at) for at in np.flatnonzero(starts & has_cells)[:1_000].tolist()}
    repeated = [at for at, row in suspects.items() if row == header[:SAMPLED_COLUMNS] or _RULE.fullmatch("".join(row))]
    has_units = (
        any(header) and len(rows) > 5 and rows[0] not in repeated and body.has_units_in(row_at(columns, rows[0]))
    )
    units = rows[:1].tolist() if has_units else []
    if repeated or units:
        rows = rows[~np.isin(rows, repeated + units)]
    subtotals, footer = totals.find(columns[:SAMPLED_COLUMNS], rows, body)
    return {
        "of subtotals": subtotals,
        "of totals or notes below the table": footer,
        "of repeated column names or rules": repeated,
        "of units below the column names": units,
    }


def _quote_lines(columns: list[CellArray], rows: list[int]) -> str:
    lines = (" ".join(as_text(column)[row].as_py() for column in columns[:4]) for row in rows[:3])
    return listed(map(quoted, lines))
