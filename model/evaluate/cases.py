"""Classified rows, with all that it takes to ask their model about them again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from typing import TypeVar

import numpy as np

from model.data import dates
from model.data.column import Column
from model.data.dataset import Dataset, Feature
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.batches import batch_call
from model.experiment.tasks import ALL_ROWS, SplitData
from model.recipe import ModelSpec
from model.words import rounded_label

T = TypeVar("T")


def value_label(feature: Feature, value: float, digits: int = 5) -> str:
    if np.isnan(value):
        return "(missing)"
    if feature.levels is not None:
        return feature.levels[int(value)] if value < len(feature.levels) else "(unseen)"
    return dates.label(round(value)) if feature.is_date else rounded_label(value, digits)


@dataclass(frozen=True, eq=False)
class Cases:
    card: Scorecard
    classifier: str
    values: np.ndarray
    probabilities: np.ndarray
    rows: np.ndarray  # Each one's place in its file, from 0.
    folds: np.ndarray  # Whose model answered.
    actual: np.ndarray | None = None  # The classes of tested rows.
    columns: Mapping[str, Column] = field(default_factory=dict)  # Those used of new rows, with their further levels.
    new_texts: Mapping[int, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def tested(cls, card: Scorecard, name: str, rows: np.ndarray) -> "Cases":
        """Rows of the dataset, each with the first model that was tested on it."""
        dataset, predictions = card.study.dataset, card.predictions[name]
        folds = card.study.folds.assignment[0, rows]
        if len(untested := dataset.rows[rows[~np.isin(folds, predictions.folds)]]):
            raise InputError(f"Row {untested[0] + 1:,} was not tested before the run stopped. Choose another.")
        known, first = np.unique(predictions.rows, return_index=True)
        probabilities = predictions.probabilities[first[np.searchsorted(known, rows)]]
        return cls(card, name, dataset.values[rows], probabilities, dataset.rows[rows], folds, dataset.classes[rows])

    @classmethod
    def new(
        cls,
        card: Scorecard,
        name: str,
        values: np.ndarray,
        probabilities: np.ndarray,
        columns: Mapping[str, Column],
        new_texts: Mapping[int, Sequence[str]],
    ) -> "Cases":
        """Rows that the model of all rows answered."""
        rows = np.arange(len(values))
        return cls(card, name, values, probabilities, rows, np.full_like(rows, ALL_ROWS), None, columns, new_texts)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def dataset(self) -> Dataset:
        return self.card.study.dataset

    @property
    def predicted(self) -> np.ndarray:
        predictions, answers = self.card.predictions[self.classifier], np.zeros(len(self), int)
        for fold in np.unique(self.folds).tolist():
            rule = predictions.rule if fold == ALL_ROWS else predictions.rule_for_fold(fold)
            answers[self.folds == fold] = rule.decide(self.probabilities[self.folds == fold])
        return answers

    def uses(self, column: str) -> bool:
        return not self.columns or column in self.columns

    def take(self, places: np.ndarray) -> "Cases":
        parts = {name: getattr(self, name) for name in ("values", "probabilities", "rows", "folds", "actual")}
        return replace(self, **{name: part[places] for name, part in parts.items() if part is not None})

    def ask(self, function: Callable[..., T], fold: int, *arguments: object) -> Callable[[SplitData], T]:
        """A worker call of a function that takes a spec, a fold and these values."""
        of_model = partial(function, self.spec(fold), fold)
        return batch_call(self.card.study.data, of_model, self.values, self.new_texts, *arguments)

    def spec(self, fold: int) -> ModelSpec:
        result = self.card.result
        return result.final_spec(self.classifier) if fold == ALL_ROWS else result.spec_for_fold(self.classifier, fold)

    def label(self, case: int, place: int) -> str:
        """A case's value of a feature. Whole numbers keep all their digits."""
        feature, value = self.dataset.features[place], self.values[case, place]
        if feature.levels is None or not value >= len(feature.levels):
            return value_label(feature, value, 15 if abs(value) >= 1_000 and value == value.round(2) else 5)
        if feature.is_text:
            return self.new_texts[place][int(value) - len(feature.levels)]
        return self.columns[feature.column].levels[int(value)]

    def column_label(self, case: int, place: int) -> str:
        """A case's value of the whole column that starts with this feature."""
        ticks = self.card.study.draft.table[self.dataset.features[place].column].ticks
        if ticks is None or np.isnan(self.values[case, place]):
            return self.label(case, place)
        return "; ".join(compress(ticks.options, self.values[case, place:])) or "(nothing ticked)"

    def texts(self, case: int) -> dict[int, str]:
        """By feature."""
        return {
            place: self.label(case, place)
            for place, feature in enumerate(self.dataset.features)
            if feature.is_text and self.uses(feature.column) and not np.isnan(self.values[case, place])
        }
