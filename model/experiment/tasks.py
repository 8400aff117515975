"""What a worker does: fit one classifier to one fold. Nothing here may import pandas."""

import hashlib
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from model.data.dataset import Dataset
from model.learn import fitting
from model.learn.catalogue import BLEND, CATALOGUE
from model.learn.fitting import Model, Options, Part
from model.learn.tuning import tune
from model.recipe import BASELINE, Choice, Frozen, Settings
from model.splits import Folds

SCORED_TRAINING_ROWS = 200
ALL_ROWS = -1  # In place of a fold: the final model, for new rows.
T = TypeVar("T")


class Learner(Frozen, frozen=True):
    """All that a fit depends on, beside the rows."""

    choice: Choice
    trials: int = 0
    members: tuple["Learner", ...] = ()  # Of a blend.


@dataclass(frozen=True, eq=False)
class Outcome:
    probabilities: np.ndarray  # For the fold's test rows.
    train_probabilities: np.ndarray  # For `scored_training_rows`, so that a blend can be scored on them too.
    train_accuracy: float
    train_seconds: float
    predict_seconds: float
    note: str = ""
    settings: Settings = field(default_factory=dict)  # As tuning chose them.


@dataclass(frozen=True, eq=False)
class Bench:
    """What all tasks of a study share. A worker also keeps its latest preparations and models here."""

    dataset: Dataset
    folds: Folds
    options: Options
    _kept: dict[str, tuple[Hashable, Any]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def key(self) -> str:
        """Equal for benches that give equal fits."""
        dataset = self.dataset
        digest = hashlib.sha1(repr((dataset.features, self.options, self.folds.scheme)).encode(), usedforsecurity=False)
        for array in (dataset.values.T, dataset.classes, dataset.groups, dataset.times, self.folds.assignment):
            digest.update(b"-" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def is_same_as(self, other: "Bench") -> bool:
        own, theirs = self.dataset, other.dataset
        return self.key == other.key and own.class_names == theirs.class_names and np.array_equal(own.rows, theirs.rows)

    def train_rows(self, fold: int) -> np.ndarray:
        if fold != ALL_ROWS:
            return self.folds.train(fold)
        return self.folds.train(0) if self.folds.scheme == "test" else np.arange(len(self.dataset))

    def kept(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        if slot not in self._kept or self._kept[slot][0] != key:
            self._kept.pop(slot, None)
            self._kept[slot] = key, make()
        return self._kept[slot][1]

    def part(self, fold: int) -> Part:
        return self.kept("part", fold, lambda: Part(self.dataset, self.train_rows(fold), self.options))

    def model(self, learner: Learner, fold: int) -> Model:
        return self.kept("model", (repr(learner), fold), lambda: self.fit(learner, self.part(fold)))

    def fit(self, learner: Learner, part: Part) -> Model:
        choice = learner.choice
        if choice.key == BASELINE:
            # A training part's majority is its test part's minority, so its shares would score below chance.
            counts = np.bincount(self.dataset.classes[self.train_rows(ALL_ROWS)], minlength=self.dataset.class_count)
            return fitting.constant(counts / counts.sum())
        if choice.key == BLEND:
            return fitting.averaged([self.fit(member, part) for member in learner.members])
        return fitting.fit(part, choice.key, tune(part, choice, learner.trials) if choice.tuned else choice.settings)


def scored_training_rows(rows: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).choice(rows, min(len(rows), SCORED_TRAINING_ROWS), replace=False)


def fit_fold(learner: Learner, fold: int, bench: Bench) -> Outcome:
    dataset, part, classifier = bench.dataset, bench.part(fold), CATALOGUE[learner.choice.key]
    if classifier.fit:
        # Preparation serves all classifiers, so it counts in the time of none.
        part.training(classifier.form)
    started = time.perf_counter()
    model = bench.fit(learner, part)
    trained = time.perf_counter()
    probabilities = model.predict(dataset.values[bench.folds.test(fold)])
    predicted = time.perf_counter()
    scored = scored_training_rows(part.rows)
    on_training = model.predict(dataset.values[scored])
    return Outcome(
        probabilities,
        on_training.astype(np.float32),
        float(np.mean(on_training.argmax(1) == dataset.classes[scored])),
        trained - started,
        predicted - trained,
        model.fitted.note if model.fitted else "",
        model.settings if learner.choice.tuned else {},
    )


def blended(outcomes: Sequence[Outcome], fold: int, bench: Bench) -> Outcome:
    on_training = np.mean([outcome.train_probabilities for outcome in outcomes], axis=0)
    actual = bench.dataset.classes[scored_training_rows(bench.train_rows(fold))]
    return Outcome(
        np.mean([outcome.probabilities for outcome in outcomes], axis=0),
        on_training,
        float(np.mean(on_training.argmax(1) == actual)),
        sum(outcome.train_seconds for outcome in outcomes),
        sum(outcome.predict_seconds for outcome in outcomes),
    )


def predict_rows(learner: Learner, fold: int, values: np.ndarray, bench: Bench) -> np.ndarray:
    return bench.model(learner, fold).predict(values)
