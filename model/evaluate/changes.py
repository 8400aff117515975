"""Has the world changed? The columns in which new rows have moved, and whether the model relies on them."""

from collections.abc import Collection, Sequence

import numpy as np

from model.data.dataset import Dataset
from model.data.drift import Move, find_moves, independent_rows
from model.data.matching import Matching
from model.data.misfits import FEWEST_ROWS, tells_classes_apart
from model.data.table import Table
from model.evaluate.reliance import Trial
from model.words import counted, listed, quoted

MOST_TRIED = 20
MOST_TRIED_FEATURES = 20_000  # Each column that is tried takes a copy of some rows, with all their features.
MOST_DESCRIBED = 3


def rows_to_compare(known: Dataset, rows: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """New rows that do not name their subjects are taken to have as many rows for each as the training rows."""
    if known.groups is not None and np.isnan(subjects).all():
        return independent_rows(rows[:: round(len(known) / len(np.unique(known.groups)))], None)
    return independent_rows(rows, subjects[rows])


class Changes:
    """`trial_values` is for the model to classify along with the new rows. `judge` then takes its answers."""

    def __init__(
        self,
        first: Table,
        known: Dataset,
        matching: Matching,
        values: np.ndarray,
        new_rows: np.ndarray,
        used: Collection[str],
        misfits: Collection[str],
    ) -> None:
        """`new_rows` come from `rows_to_compare`. Columns in `misfits` have a message of their own."""
        rows = independent_rows(known.rows, known.groups)
        self._names = [name for name in known.columns if name in matching.columns and name not in misfits]
        self.compared = self._names if min(len(rows), len(new_rows)) >= FEWEST_ROWS else []
        self.moves = find_moves(first, rows, {name: matching.columns[name] for name in self.compared}, new_rows)
        self._known, self._used, self._has_misfits = known, set(used), bool(misfits)
        suspects = [move.column for move in self.moves if move.column in self._used]
        count = min(MOST_TRIED, max(1, MOST_TRIED_FEATURES // len(known.features)))
        tried, self._untried = suspects[:count], suspects[count:]
        self._trial = Trial(known, values[new_rows], tried, MOST_TRIED) if tried else None
        self.trial_values = self._trial.values if self._trial else values[:0]
        self.relied_on: set[str] = set()

    def judge(self, probabilities: np.ndarray) -> None:
        if self._trial:
            untried = (name for name in self._untried if tells_classes_apart(self._known, name))
            self.relied_on = {*self._trial.relied_on(probabilities), *untried}

    @property
    def warnings(self) -> list[str]:
        moves = [move for move in self.moves if move.column in self.relied_on]
        if not moves:
            return []
        it = "it" if len(moves) == 1 else "them"
        return [f"{_described(moves)} The classifier relies on {it}, so its tested scores may not hold for these rows."]

    @property
    def notes(self) -> list[str]:
        if self.compared and not self.moves and not self._has_misfits:
            return ["No column has clearly moved from the training rows."]
        moves = [move for move in self.moves if move.column not in self.relied_on]
        if not moves:
            return []
        verb = "hardly relies on" if any(move.column in self._used for move in moves) else "does not use"
        return [f"{_described(moves)} The classifier {verb} {'it' if len(moves) == 1 else 'them'}."]

    def by_column(self) -> dict[str, str]:
        verdicts = dict.fromkeys(self._names, "no clear move" if self.compared else "too few rows or subjects to tell")
        for move in self.moves:
            verdicts[move.column] = f"moved{', and relied on' if move.column in self.relied_on else ''}: {move.how}"
        return verdicts


def _described(moves: Sequence[Move]) -> str:
    sentences = [f"{quoted(move.column)} has moved: {move.how}." for move in moves[:MOST_DESCRIBED]]
    if others := [quoted(move.column) for move in moves[MOST_DESCRIBED:]]:
        sentences.append(f"The same goes for {counted(len(others), 'more column')}: {listed(others, 12)}.")
    return " ".join(sentences)
