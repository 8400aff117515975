"""Tables whose samples are in columns: turning them, and noticing them."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from model.data.cells import CellArray, Origin, Texts, as_text, name_key
from model.data.labels import MISSING_AMONG_NUMBERS
from model.data.readers.body import SAMPLED_COLUMNS, Row, is_quantity, row_at

FEWEST_SAMPLES = 6
_CLASS_NAME = re.compile(r"(?i)(class|label|group|target|outcome|diagnosis|status|condition|y)s?")
_UNITS_NAME = re.compile(r"(?i)\W*(units?|einheit(en)?|unités?|unidad(es)?|unità|eenheid)?\W*")


def table_lines(lines: list[list]) -> list[list]:
    """The file's lines from the first that is no title, without empty ones, and all of one length."""
    lines = [line for line in lines if any(cell != "" for cell in line)]
    start = next((at for at, line in enumerate(lines) if sum(cell != "" for cell in line) > 1), 0)
    lines = lines[start:]
    width = max(map(len, lines), default=0)
    if len(lines) > 1 and len(lines[0]) == width - 1 and all(len(line) == width and line[-1] for line in lines[1:]):
        # R leaves its column of row names without a heading.
        lines[0] = ["", *lines[0]]
    return [line + [""] * (width - len(line)) for line in lines]


def turned(lines: list[list]) -> list[list]:
    return list(map(list, zip(*table_lines(lines), strict=True)))


def class_rows(header: Row, columns: Sequence[Texts], rows: np.ndarray) -> tuple[str, ...]:
    """The names of rows that hold a few repeated labels, in a table whose other rows hold numbers throughout."""
    if len(columns) <= FEWEST_SAMPLES:
        return ()
    sample = [row_at(columns, index) for index in dict.fromkeys([*rows[:15], *rows[-5:]])]
    if len({row[0] for row in sample}) < len(sample) or not any(_share_of_numbers(row) > 0.9 for row in sample):
        return ()
    return tuple(row[0] for row in [header[:SAMPLED_COLUMNS], *sample] if _holds_classes(row))


def _share_of_numbers(row: Row) -> float:
    cells = [cell for cell in row[1:] if cell not in MISSING_AMONG_NUMBERS]
    return sum(map(is_quantity, cells)) / max(1, len(cells))


def _holds_classes(row: Row) -> bool:
    name, labels = row[0], [cell for cell in row[1:] if cell not in MISSING_AMONG_NUMBERS]
    if is_quantity(name) or _UNITS_NAME.fullmatch(name) or len(labels) < 0.8 * (len(row) - 1):
        return False
    # A row of a few different numbers is common in any table, so its name must speak for it.
    are_labels = _share_of_numbers(row) == 0 or bool(_CLASS_NAME.fullmatch(name))
    return are_labels and 2 <= len(set(labels)) <= len(labels) / 3


def names_a_row(wanted: str, origin: Origin, first_column: CellArray) -> bool:
    if name_key(wanted) in map(name_key, origin.class_rows):
        return True
    return pc.sum(pc.equal(pc.utf8_lower(as_text(first_column)), wanted.strip().lower())).as_py() == 1
