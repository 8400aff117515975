"""What a table's rows of data look like, judged from a sample of them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from model.data import dates, numbers
from model.data.cells import Texts, as_texts
from model.data.labels import MISSING_AMONG_NUMBERS

HEAD_ROWS = 100
SAMPLED_COLUMNS = 200
_FOOTNOTE_MARKS = ("*", "†", "‡", "¹", "²", "³")
Row = list[str]


def row_at(columns: Sequence[Texts], index: int) -> Row:
    return [column[index].as_py() for column in columns[:SAMPLED_COLUMNS]]


def filled(row: Row) -> int:
    return sum(map(bool, row))


def is_quantity(cell: str) -> bool:
    return numbers.looks_numeric(cell) or dates.looks_like_date(cell) or numbers.has_unit(cell)


class Body:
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
            if sum(map(is_quantity, values)) > 0.6 * len(values):
                self.quantities.add(position)

    @property
    def has_quantities(self) -> bool:
        return bool(self.quantities)

    def is_spanned_by(self, row: Row) -> bool:
        return 2 * filled(row) > len(self.tallies)

    def could_hold(self, row: Row) -> bool:
        return all(
            is_quantity(cell) if position in self.quantities else cell in self.tallies.get(position, ())
            for position, cell in enumerate(row)
            if cell not in MISSING_AMONG_NUMBERS
        )

    def has_levels_at(self, position: int) -> bool:
        tally = self.tallies.get(position)
        return tally is not None and len(tally) <= max(2, tally.total() / 3)

    def has_note_in(self, row: Row) -> bool:
        """Whether this row below the table is a note, alone in the first column."""
        first = row[0]
        if not first or filled(row) > 1 or len(row) < 3:
            return False
        if is_quantity(first) or any(tally[first] > 1 for tally in self.tallies.values()):
            return False
        reads_as_note = first.endswith(".") or ": " in first or first.startswith(_FOOTNOTE_MARKS)
        is_unlike = 0 in self.quantities or (" " in first and not any(" " in cell for cell in self.tallies.get(0, ())))
        return reads_as_note or is_unlike

    def has_units_in(self, row: Row) -> bool:
        cells = {position: cell for position, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        has_words = bool(self.quantities & cells.keys()) or set(row) - {""} == {"-"}
        return has_words and not any(
            is_quantity(cell) or (position not in self.quantities and cell in self.tallies.get(position, ()))
            for position, cell in cells.items()
        )

    def has_words_above_numbers(self, row: Row) -> bool:
        above = [
            cell
            for position, cell in enumerate(row)
            if position in self.quantities and cell not in MISSING_AMONG_NUMBERS
        ]
        return bool(above) and not any(map(is_quantity, above))

    def is_named_by(self, row: Row) -> bool:
        if self.has_words_above_numbers(row) or (len(row) > 2 and row == list(map(str, range(len(row))))):
            return True
        cells = {position: cell for position, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        above = {position: cell for position, cell in cells.items() if position in self.quantities}
        is_level = [
            cell in self.tallies[position]
            for position, cell in cells.items()
            if position not in above and self.has_levels_at(position)
        ]
        if not above:
            return 2 * sum(is_level) <= len(is_level)
        if any(is_level):
            return False
        words = sum(not is_quantity(cell) for cell in above.values())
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
