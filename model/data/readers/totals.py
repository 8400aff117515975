"""Lines of totals inside and below a table. A word such as "Max" only raises the question, and the numbers answer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from model.data import numbers
from model.data.cells import Texts, as_texts
from model.data.labels import MISSING_AMONG_NUMBERS
from model.data.readers.body import HEAD_ROWS, Body, Row, is_quantity, row_at

SCREENED_ROWS = 500  # At each end of the table.
CHECKED_LINES, CHECKED_COLUMNS, CHECKED_ROWS = 20, 12, 20_000
MOST_LINES = 50_000
_Function = Callable[[np.ndarray], Any]


class _Statistic(NamedTuple):
    words: str
    functions: tuple[_Function, ...]


_STATISTICS = {
    # These words are hardly ever a name, unlike all the others. Excel also puts them before counts and means.
    "total": _Statistic(
        r"(?:grand |sub[- ]?|sous[- ]|sotto|eind)?(?:totals?|totale|totaal|totalt|totaux|totales)"
        r"(?: général| general| geral| generale| complessivo)?|(?:gesamt|zwischen|teil)(?:summe|ergebnis)|summe"
        r"|(?:ins)?gesamt|(?:общий )?итого?|всего|razem|celkem|yhteensä|(?:genel |ara )?toplam|összesen|σύνολο"
        r"|[小合总總][计計]|汇总|集計|総計|합계|소계",
        (np.sum, np.mean, len),
    ),
    "sum": _Statistic(r"sum|somme|suma|soma|somma|summa|som|ergebnis|сумма", (np.sum,)),
    "mean": _Statistic(
        r"(?:grand )?(?:mean|average)|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均",
        (np.mean,),
    ),
    "median": _Statistic(r"median|médiane|mediana", (np.median,)),
    "min": _Statistic(r"min(?:imum)?|m[ií]nimo", (np.min,)),
    "max": _Statistic(r"max(?:imum)?|m[aá]ximo", (np.max,)),
    "count": _Statistic(r"(?:grand )?count|anzahl", (len,)),
    "sd": _Statistic(
        r"sd|st(?:an)?d(?:ard)?\.? ?dev(?:iation)?|standardabweichung|écart[- ]type", (np.std, partial(np.std, ddof=1))
    ),
}
_WORDS = "|".join(statistic.words for statistic in _STATISTICS.values())
_SCREEN = rf"(?i)^(?:{_WORDS})(?:[ .:(]|$)| (?:{_WORDS})[ .:]*$"
_FORMS = (r"(?:{})()", r"(.+?)[ :-]+(?:{})", r"(?:{})[ .:(-]+(?:(?:for|of|für|de) )?(.+?)\)?")
_LABELS = [
    (name, re.compile(rf"(?is){form.format(statistic.words)}[ .:]*"))
    for form in _FORMS
    for name, statistic in _STATISTICS.items()
]


class _Label(NamedTuple):
    statistic: str
    group: str  # "Amber" in "Amber Total".


def find(columns: Sequence[Texts], rows: np.ndarray, body: Body) -> tuple[list[int], list[int]]:
    """Among `rows`, the subtotals, and the totals and notes below the table."""
    if len(rows) < 4:
        return [], []
    lines = _Lines(columns, rows, body)
    subtotals = lines.subtotals()
    if subtotals:
        rows = rows[~np.isin(rows, subtotals)]
        lines = _Lines(columns, rows, Body([row_at(columns, index) for index in rows[1:-1][:HEAD_ROWS]]))
    footer = lines.footer()
    last_data = rows[-len(footer) - 1] if len(rows) > len(footer) else -1
    if all(index > last_data for index in subtotals):
        return [], sorted(subtotals + footer)
    return subtotals, sorted(footer)


def _label(cell: str) -> _Label | None:
    for statistic, pattern in _LABELS:
        if match := pattern.fullmatch(cell):
            return _Label(statistic, match[1])
    return None


class _Lines:
    def __init__(self, columns: Sequence[Texts], rows: np.ndarray, body: Body) -> None:
        self.columns, self.rows, self.body = columns, rows, body
        self._numbers: dict[tuple[int, int], list[np.ndarray]] = {}

    def subtotals(self) -> list[int]:
        """Lines with like labels are judged together, so that chance cannot make a total of one row of a category."""
        families: dict[tuple[int, str, str], list[int]] = {}
        for position in range(len(self.columns)):
            for index, statistic, form in self._labelled(position):
                families.setdefault((position, statistic, form), []).append(index)
        found: set[int] = set()
        for (position, statistic, form), family in families.items():
            # Reading every number of a long table would be slow, and `footer` seldom needs to.
            ends_long_table = len(self.rows) > CHECKED_ROWS and form == "alone" and family[0] > self.rows[-HEAD_ROWS]
            if 2 * len(family) > len(self.rows) or ends_long_table:
                continue
            others = [lines for key, lines in families.items() if key[0] == position or key[1] == "total"]
            marks = np.unique(np.concatenate(others))
            checked = family[:CHECKED_LINES]
            end = max(CHECKED_ROWS, family[: CHECKED_LINES + 1][-1] + 1)
            agreeing = sum(
                self._adds_up(index, position, statistic, self._blocks(index, family, marks, end), end)
                for index in checked
            )
            are_bare = statistic == "total" and form != "other" and all(self._is_bare(at, position) for at in checked)
            if agreeing >= 0.6 * len(checked) or (are_bare and 4 * len(family) < len(self.rows)):
                found.update(family)
        return sorted(found) if len(found) < len(self.rows) else []

    def footer(self) -> list[int]:
        """The last lines, up to the highest one that is surely a total or a note."""
        labelled: dict[int, tuple[int, _Label] | None] = {}
        for index in self.rows[5:][::-1][:HEAD_ROWS].tolist():
            row = row_at(self.columns, index)
            position = next(position for position, cell in enumerate([*row, "end"]) if cell)
            label = _label(row[position]) if position < len(row) else None
            if self.body.has_note_in(row):
                labelled[index] = None
            elif label and not label.group and self.body.tallies.get(position, Counter())[row[position]] < 2:
                if self._has_labels(row, position) and position not in self.body.quantities:
                    break
                labelled[index] = position, label
            else:
                break
        above = self.rows[: len(self.rows) - len(labelled)]
        sure = [index for index, found in labelled.items() if not found or self._closes(index, *found, above)]
        return [index for index in labelled if sure and index >= min(sure)]

    def _closes(self, index: int, position: int, label: _Label, above: np.ndarray) -> bool:
        row = row_at(self.columns, index)
        if label.statistic == "total" or position in self.body.quantities or not any(row[position + 1 :]):
            return True
        return self._adds_up(index, position, label.statistic, [above], index + 1)

    def _labelled(self, position: int) -> Iterator[tuple[int, str, str]]:
        """Each line whose cell in this column reads like a total, with its statistic and the label's form."""
        column = self.columns[position]
        ends = (column[:SCREENED_ROWS], column[max(0, int(self.rows[-1]) - SCREENED_ROWS) :][: 2 * SCREENED_ROWS])
        if not any(pc.any(pc.match_substring_regex(part, _SCREEN)).as_py() for part in ends):
            return
        hits = self.rows[pc.match_substring_regex(column, _SCREEN).to_numpy(zero_copy_only=False)[self.rows]]
        if len(hits) > MOST_LINES:
            return
        cells = column.take(hits).to_pylist()
        labels = {cell: label for cell in set(cells) if (label := _label(cell))}
        groups = as_texts([label.group for label in labels.values() if label.group])
        present = set(column.filter(pc.is_in(column, groups)).unique().to_pylist()) if len(groups) else set()
        for index, cell in zip(hits.tolist(), cells, strict=True):
            if label := labels.get(cell):
                form = "alone" if not label.group else "of a group" if label.group in present else "other"
                # "Max Weber" is no maximum, but "Total of week 3" may be a total.
                if form != "other" or label.statistic in ("total", "sum"):
                    yield index, label.statistic, form

    def _blocks(self, index: int, family: list[int], marks: np.ndarray, end: int) -> list[np.ndarray]:
        """The rows that a line may sum up: those up to the next such line on either side, all above, or all."""
        rows = self.rows[: np.searchsorted(self.rows, end)]
        rows = rows[~np.isin(rows, marks)]
        here = np.searchsorted(rows, index)
        blocks = [rows[:here], rows]
        for stops in (marks, np.array(family)):
            before, after = stops[stops < index].max(initial=-1), stops[stops > index].min(initial=end)
            blocks += [rows[np.searchsorted(rows, before) : here], rows[here : np.searchsorted(rows, after)]]
        return blocks

    def _has_labels(self, row: Row, position: int) -> bool:
        """Whether the line has words of its own beside the label, as a row of data has its class."""
        return any(
            cell not in MISSING_AMONG_NUMBERS and not is_quantity(cell) and not _label(cell)
            for at, cell in enumerate(row)
            if at != position and at not in self.body.quantities
        )

    def _has_gaps(self, row: Row) -> bool:
        """Whether the line is empty where nearly all rows have a value."""
        most = max((tally.total() for tally in self.body.tallies.values()), default=0)
        return any(not row[at] and tally.total() > 0.7 * most for at, tally in self.body.tallies.items())

    def _is_bare(self, index: int, position: int) -> bool:
        row = row_at(self.columns, index)
        gaps = [at for at in self.body.tallies if not row[at] and at not in self.body.quantities]
        return bool(gaps) and self._has_gaps(row) and not self._has_labels(row, position)

    def _adds_up(self, index: int, position: int, statistic: str, blocks: list[np.ndarray], end: int) -> bool:
        row = row_at(self.columns, index)
        places = [at for at in sorted(self.body.quantities) if at != position and numbers.looks_numeric(row[at])]
        places = places[:CHECKED_COLUMNS]
        if statistic in ("total", "sum"):
            # Zeros add up by chance.
            places = [at for at in places if re.search("[1-9]", row[at])]
        # A row of data can hold a column's largest or middle value, so the more it looks like one, the more must agree.
        by_chance = max(len(places), 3 if self._has_labels(row, position) else 1 if self._has_gaps(row) else 2)
        for function in _STATISTICS[statistic].functions:
            needed = max(1, (len(places) + 1) // 2) if function is np.sum else by_chance
            for block in blocks:
                if len(block) > 1 and sum(self._agrees(at, index, block, function, end) for at in places) >= needed:
                    return True
        return False

    def _agrees(self, position: int, index: int, block: np.ndarray, function: _Function, end: int) -> bool:
        """Whether the cell is this function of the block, to its last digit and with either decimal mark."""
        if (position, end) not in self._numbers:
            texts = numbers.bare(self.columns[position][:end])
            marks = ".," if pc.any(pc.match_substring(texts, ",")).as_py() else "."
            self._numbers[position, end] = [numbers.parse(texts, mark) for mark in marks]
        for column in self._numbers[position, end]:
            written, values = column[index], column[block]
            values = values[np.isfinite(values)]
            if len(values) > 1 and np.isfinite(written):
                decimals = len(np.format_float_positional(written).partition(".")[2])
                # A sum may be of values that had more digits than the file shows.
                slack = 0.001 * abs(written) if function is np.sum else 0.501 * 10.0**-decimals
                if abs(function(values) - written) <= slack + 1e-9 * abs(written):
                    return True
        return False
