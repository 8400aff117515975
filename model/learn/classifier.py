"""What a catalogue entry declares, what its `fit` is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from model.errors import InputError
from model.learn.prepare import Form, Matrix
from model.recipe import ModelSpec, Settings, Value
from model.splits import stratified_sample
from model.words import listed

CLARITIES = ("easy", "fair", "hard")


@dataclass(frozen=True)
class Setting:
    """A number between `low` and `high`, of the default's type, or one of `options`."""

    key: str
    name: str
    help: str
    default: Value
    low: float = 0
    high: float = 0
    options: tuple[str, ...] = ()
    tuning: tuple[Value, ...] = ()  # The values that tuning and the overfitting view try, in order.
    symbol: str = ""  # What papers call it, if not by its key.
    excessive: tuple[Value, ...] = ()  # Beyond those worth tuning: they show what too much does.

    @property
    def shown_values(self) -> tuple[Value, ...]:
        return *self.tuning, *self.excessive

    def parse(self, value: Value, owner: str) -> Value:
        if self.options:
            if value in self.options:
                return value
            raise InputError(f"{owner}.{self.key} must be one of {listed(self.options)}, not {value!r}.")
        try:
            number = type(self.default)(value)
        except ValueError:
            number = None
        if isinstance(number, int | float) and self.low <= number <= self.high:
            return number
        what = "whole number" if isinstance(self.default, int) else "number"
        raise InputError(f"{owner}.{self.key} must be a {what} from {self.low:g} to {self.high:g}, not {value!r}.")


@dataclass(frozen=True, eq=False)
class Training:
    """Classes count from 0 without gaps, and there are at least two."""

    matrix: Matrix
    classes: np.ndarray
    weights: np.ndarray | None
    groups: np.ndarray | None
    level_counts: np.ndarray  # Of the coded matrix's columns; 0 for a number.
    seed: int
    is_trial: bool = False  # Only compared with other settings, so a cheaper fit will do.
    times: np.ndarray | None = None
    groups_apart: bool = True  # Whether folds that go forward in time keep groups apart.
    has_words: bool = False  # The matrix is sparse, with a column for each word of a text.

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    def subset(self, rows: np.ndarray) -> "Training":
        parts = {name: getattr(self, name) for name in ("matrix", "classes", "weights", "groups", "times")}
        return replace(self, **{name: part[rows] for name, part in parts.items() if part is not None})

    def with_columns(self, columns: np.ndarray) -> "Training":
        return self if len(columns) == self.matrix.shape[1] else replace(self, matrix=self.matrix[:, columns])

    def at_most(self, rows: int) -> tuple["Training", str]:
        """A sample for a learner that could not take all rows in time, with the note that says so."""
        if len(self) <= rows:
            return self, ""
        return self.subset(stratified_sample(self.classes, rows, self.seed)), f"Learned from a sample of {rows:,} rows."

    def smoothed(self, shares: np.ndarray, votes: np.ndarray | float) -> np.ndarray:
        """One more vote, split by class size, keeps a unanimous mistake from deciding the log loss."""
        sizes = np.bincount(self.classes, self.weights)
        return (shares * votes + sizes / sizes.sum()) / (votes + 1)


@dataclass(frozen=True, eq=False)
class Estimator:
    predict: Callable[[Matrix], np.ndarray]
    note: str = ""
    linear: tuple[np.ndarray, np.ndarray] | None = None  # Weights and intercepts; one row with two classes.
    tree: Any = None
    gains: np.ndarray | None = None  # How much each column of the matrix improved the fit.
    neighbours: "Training | None" = None


@dataclass(frozen=True)
class Ensemble:
    """How an entry that fits nothing itself is made of other entries."""

    members: Callable[[Sequence[ModelSpec]], tuple[ModelSpec, ...]]  # From the chosen classifiers that learn.
    combine: Callable[[Sequence[np.ndarray]], np.ndarray]  # From each member's probabilities.
    # If it has these, `combine` gives a stack of readings, and held-out rows decide how far to depart from them.
    usual_weights: tuple[float, ...] = ()


@dataclass(frozen=True)
class Classifier:
    key: str
    name: str
    sentence: str
    clarity: Literal["easy", "fair", "hard"]  # How hard it is to see why it answers as it does.
    form: Form = "scaled"
    fit: Callable[[Training, dict[str, Any]], Estimator] | None = None  # The baseline and ensembles have none.
    settings: tuple[Setting, ...] = ()
    shows: Literal["weights", "rules"] | None = None  # What its fitted model has to show for itself.
    takes_article: bool = False
    cost: float = 1  # Rough time relative to the others, to start long tasks first.
    ensemble: Ensemble | None = None
    readings: tuple[int, ...] = ()  # For an ensemble's own member: the size of a first axis of its probabilities.
    method: str = ""  # What a paper must say of the fit, beyond the name and the settings.
    chooses_columns: bool = False  # Its `linear` weights leave most columns out.

    @property
    def noun(self) -> str:
        """Its name inside a sentence."""
        return self.name[0].lower() + self.name[1:]

    def complete(self, given: Settings) -> Settings:
        known = {setting.key: setting for setting in self.settings}
        if unknown := given.keys() - known.keys():
            others = f"Its settings are {listed(known)}." if known else "It has none."
            raise InputError(f"{self.key} has no setting {min(unknown)!r}. {others}")
        return {key: own.parse(given[key], self.key) if key in given else own.default for key, own in known.items()}
