"""What a worker does: fit one classifier to one fold. Nothing here may import pandas."""

import hashlib
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from model.data.dataset import Dataset
from model.decision import DecisionRule
from model.learn import fitting
from model.learn.catalogue import FITTABLE, usual_weights
from model.learn.classifier import Ensemble
from model.learn.fitting import Model, Options, TrainingSet
from model.learn.kept_columns import prepared_columns, split_columns, weighted_columns
from model.learn.tuning import tune
from model.recipe import BASELINE, Mixture, ModelSpec, Settings
from model.splits import SET_ASIDE, Folds, units_by_class

SCORED_TRAINING_ROWS = 200
ALL_ROWS = -1  # In place of a fold: the final model, for new rows.
BEST_COLUMNS = "best_columns"  # In place of a classifier's name, as what chose some columns.
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    probabilities: np.ndarray  # For the fold's test rows.
    train_probabilities: np.ndarray  # For `scored_training_rows`, so that an ensemble can be scored on them too.
    train_accuracy: float
    train_seconds: float
    predict_seconds: float
    note: str = ""
    settings: Settings = field(default_factory=dict)  # As tuning chose them.
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Those kept, by what chose them.


@dataclass(frozen=True, eq=False)
class SplitData:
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
        arrays = dataset.values.T, dataset.classes, dataset.groups, dataset.times
        for array in (*arrays, self.folds.assignment, self.folds.periods):
            digest.update(b"-" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def is_same_as(self, other: "SplitData") -> bool:
        dataset, other_dataset = self.dataset, other.dataset
        return (
            self.key == other.key
            and dataset.class_names == other_dataset.class_names
            and np.array_equal(dataset.rows, other_dataset.rows)
        )

    def train_rows(self, fold: int) -> np.ndarray:
        if fold != ALL_ROWS:
            return self.folds.train(fold)
        return (
            self.folds.train(0)
            if self.folds.scheme == "test"
            else np.flatnonzero(self.folds.assignment[0] != SET_ASIDE)
        )

    @cached_property
    def class_shares(self) -> np.ndarray:
        """In the table, without a test file."""
        counts = np.bincount(self.dataset.classes[self.train_rows(ALL_ROWS)], minlength=self.dataset.class_count)
        return counts / counts.sum()

    @cached_property
    def units_per_class(self) -> np.ndarray:
        return units_by_class(self.dataset.classes, self.dataset.units)

    def usual_rule(self, name: str = "") -> DecisionRule:
        """The one without a threshold. The baseline answers with the most common class, whatever the weights."""
        return DecisionRule(shares=self.class_shares if self.options.corrects_weights and name != BASELINE else None)

    def kept(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        if slot not in self._kept or self._kept[slot][0] != key:
            self._kept.pop(slot, None)
            self._kept[slot] = key, make()
        return self._kept[slot][1]

    def training_set(self, fold: int) -> TrainingSet:
        return self.kept("training_set", fold, lambda: self.prepared(self.train_rows(fold)))

    def prepared(self, rows: np.ndarray) -> TrainingSet:
        return TrainingSet(self.dataset, rows, self.options, self.folds.keeps_groups_apart)

    def model(self, spec: ModelSpec, fold: int) -> Model:
        return self.kept("model", (repr(spec), fold), lambda: self.fit(spec, self.training_set(fold)))

    def fit(self, spec: ModelSpec, training_set: TrainingSet) -> Model:
        if spec.key == BASELINE:
            # A training part's majority is its test part's minority, so its shares would score below chance.
            return fitting.constant(self.class_shares)
        if ensemble := FITTABLE[spec.key].ensemble:
            model = fitting.combined(ensemble, [self.fit(member, training_set) for member in spec.members])
        else:
            settings = tune(training_set, spec) if spec.tuned else spec.settings
            model = fitting.fit(training_set, spec.key, settings)
        return fitting.with_mixture(model, spec.mixture or self.usual_mixture(spec))

    def usual_mixture(self, spec: ModelSpec) -> Mixture | None:
        """The one to use where no held-out rows have a say."""
        weights = usual_weights(spec)
        return Mixture(weights, (0.0,) * self.dataset.class_count) if weights else None

    def training_accuracy(self, name: str, probabilities: np.ndarray, rows: np.ndarray) -> float:
        """`rows` are all that were learned from, and `probabilities` are for the scored ones."""
        return float(
            np.mean(self.usual_rule(name).decide(probabilities) == self.dataset.classes[scored_training_rows(rows)])
        )


def scored_training_rows(rows: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).choice(rows, min(len(rows), SCORED_TRAINING_ROWS), replace=False)


def fit_fold(spec: ModelSpec, fold: int, data: SplitData) -> Outcome:
    return fit_and_test(spec, data.training_set(fold), fold, data)


def fit_and_test(spec: ModelSpec, training_set: TrainingSet, fold: int, data: SplitData) -> Outcome:
    dataset, classifier = data.dataset, FITTABLE[spec.key]
    if classifier.fit:
        # Preparation serves all classifiers, so it counts in the time of none.
        training_set.training(classifier.form)
    started = time.perf_counter()
    model = data.fit(spec, training_set)
    trained = time.perf_counter()
    probabilities = model.predict(dataset.values[data.folds.test(fold)])
    predicted = time.perf_counter()
    on_training = model.predict(dataset.values[scored_training_rows(training_set.rows)])
    return Outcome(
        probabilities.astype(np.float32) if classifier.readings else probabilities,
        on_training.astype(np.float32),
        data.training_accuracy(spec.name, on_training, training_set.rows),
        trained - started,
        predicted - trained,
        model.estimator.note if model.estimator else "",
        model.settings if spec.tuned else {},
        _chosen_columns(spec, model, training_set),
    )


def _chosen_columns(spec: ModelSpec, model: Model, training_set: TrainingSet) -> dict[str, tuple[str, ...]]:
    classifier, columns = FITTABLE[spec.key], {}
    if classifier.chooses_columns:
        columns[spec.name] = weighted_columns(model, training_set, classifier.form)
    # They are the same for all classifiers, and every run has a baseline.
    if spec.key == BASELINE and 0 < training_set.options.best_columns < len(training_set.dataset.features):
        columns[BEST_COLUMNS] = prepared_columns(training_set)
    return columns


def final_columns(spec: ModelSpec | None, data: SplitData) -> tuple[str, ...]:
    """Those that a classifier keeps for new rows, or without one, the best columns of all rows."""
    training_set = data.training_set(ALL_ROWS)
    if spec is None:
        return prepared_columns(training_set)
    return weighted_columns(data.model(spec, ALL_ROWS), training_set, FITTABLE[spec.key].form)


def columns_read(spec: ModelSpec, data: SplitData) -> set[str]:
    """All that can change an answer of the model for new rows."""
    classifier, training_set = FITTABLE[spec.key], data.training_set(ALL_ROWS)
    if classifier.chooses_columns:
        return set(weighted_columns(data.model(spec, ALL_ROWS), training_set, classifier.form))
    if classifier.shows == "rules":
        return set(split_columns(data.model(spec, ALL_ROWS), training_set, classifier.form))
    return {data.dataset.features[term.feature].column for term in training_set.preparation.terms("sparse")}


def combined_outcome(ensemble: Ensemble, outcomes: Sequence[Outcome], fold: int, data: SplitData) -> Outcome:
    on_training = ensemble.combine([outcome.train_probabilities for outcome in outcomes])
    # Standard members have their own lines, where their notes stand.
    notes = (outcome.note for outcome in outcomes if outcome.probabilities.ndim == 3)
    return Outcome(
        ensemble.combine([outcome.probabilities for outcome in outcomes]),
        on_training,
        data.training_accuracy("", on_training, data.train_rows(fold)),
        sum(outcome.train_seconds for outcome in outcomes),
        sum(outcome.predict_seconds for outcome in outcomes),
        max(notes, key=len, default=""),
    )


def predict_rows(spec: ModelSpec, fold: int, values: np.ndarray, data: SplitData) -> np.ndarray:
    return data.model(spec, fold).predict(values)
