"""Fitting a classifier to a training part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from model.data.dataset import Dataset
from model.learn.catalogue import CATALOGUE, FITTABLE
from model.learn.classifier import Ensemble, Estimator, Training
from model.learn.correction import class_factors
from model.learn.mixing import mixed
from model.learn.prepare import Form, Lesson, Matrix, Preparation, best_features
from model.recipe import Frozen, Mixture, Settings
from model.splits import inner_folds, stratified_sample

PREDICTED_AT_ONCE = 20_000
CORRECTION_FOLDS = 4
ENOUGH_HELD_OUT = 50  # Rows of every class.
MOST_HELD_OUT = 20_000


class Options(Frozen, frozen=True):
    """The choices that hold for every classifier."""

    seed: int = 0
    class_weights: bool = False
    best_columns: int = 0
    uncorrected_weights: bool = False  # Only for a run that was saved with them.
    plain_levels: bool = False  # Only for a run of 0.1.0, in which no category was shrunk and text was a category.
    scale_numbers: bool = True

    @property
    def corrects_weights(self) -> bool:
        return self.class_weights and not self.uncorrected_weights


class TrainingSet:
    """Training rows, prepared once for all classifiers."""

    def __init__(self, dataset: Dataset, rows: np.ndarray, options: Options, groups_apart: bool = True) -> None:
        self.dataset, self.rows, self.options, self.groups_apart = dataset, rows, options, groups_apart
        self.present, self.classes = np.unique(dataset.classes[rows], return_inverse=True)
        values = dataset.values[rows]
        groups = None if dataset.groups is None else dataset.groups[rows]
        names = tuple(dataset.class_names[index] for index in self.present)
        lesson = Lesson(self.classes, names, groups, options.plain_levels, options.scale_numbers)
        self.preparation = Preparation(dataset.features, values, lesson)
        if 0 < options.best_columns < len(dataset.features) and len(self.present) > 1:
            used = best_features(self.preparation, values, self.classes, options.best_columns)
            self.preparation = Preparation(dataset.features, values, lesson, used)
        self._matrices: dict[Form, Matrix] = {}

    def training(self, form: Form, is_trial: bool = False) -> Training:
        if form == "sparse" and not self.preparation.needs_sparse:
            form = "scaled"
        if form not in self._matrices:
            self._matrices[form] = self.preparation.matrix(self.dataset.values[self.rows], form, is_training=True)
        sizes = np.bincount(self.classes)
        weights = (sizes.mean() / sizes)[self.classes] if self.options.class_weights else None
        groups = None if self.dataset.groups is None else self.dataset.groups[self.rows]
        level_counts = self.preparation.level_counts()
        times = None if self.dataset.times is None else self.dataset.times[self.rows]
        matrix, seed = self._matrices[form], self.options.seed
        made = Training(matrix, self.classes, weights, groups, level_counts, seed, is_trial, times, self.groups_apart)
        return replace(made, has_words=form == "sparse" and self.preparation.has_words)

    @property
    def floor(self) -> float:
        """The probability of a class that this part lacks, which is unlikely but not impossible."""
        class_count = self.dataset.class_count
        return 0.0 if len(self.present) == class_count else 1 / (class_count * len(self.rows))

    @cached_property
    def inner_splits(self) -> list[tuple["TrainingSet", np.ndarray]]:
        """Smaller training sets with every class, each with the places among `rows` that it holds out."""
        groups = None if self.dataset.groups is None else self.dataset.groups[self.rows]
        splits, held_out = [], np.zeros(len(self.present), int)
        for train, test in inner_folds(self.classes, groups, CORRECTION_FOLDS, self.options.seed):
            # A class with a single row or group has to stay in training.
            lacking = ~np.isin(self.classes[test], self.classes[train])
            train, test = np.union1d(train, test[lacking]), test[~lacking]
            if len(test):
                held_out += np.bincount(self.classes[test], minlength=len(held_out))
                test = test[stratified_sample(self.classes[test], MOST_HELD_OUT, self.options.seed)]
                splits.append((TrainingSet(self.dataset, self.rows[train], self.options, self.groups_apart), test))
            if held_out.min() >= ENOUGH_HELD_OUT or held_out.sum() >= MOST_HELD_OUT:
                break
        return splits


@dataclass(frozen=True, eq=False)
class Model:
    predict: Callable[[np.ndarray], np.ndarray]  # From feature values to a probability for every class.
    estimator: Estimator | None = None
    settings: Settings = field(default_factory=dict)
    factors: np.ndarray | None = None  # What the estimator's probabilities are multiplied by, to undo class weights.
    mixture: Mixture | None = None  # What is then made of them.


def fit(training_set: TrainingSet, key: str, settings: Settings, is_trial: bool = False) -> Model:
    """A trial's probabilities stay as the weights make them, since it is judged by a score with the same weights."""
    corrects = training_set.options.corrects_weights and not is_trial and key in CATALOGUE
    return _fit(training_set, key, settings, is_trial, corrects)


def _fit(training_set: TrainingSet, key: str, settings: Settings, is_trial: bool, corrects: bool) -> Model:
    classifier, class_count = FITTABLE[key], training_set.dataset.class_count
    settings = classifier.complete(settings)
    if len(training_set.present) == 1 or classifier.fit is None:
        counts = np.bincount(training_set.dataset.classes[training_set.rows], minlength=class_count) + 1 / class_count
        return constant(counts / counts.sum(), classifier.readings)
    estimator = classifier.fit(training_set.training(classifier.form, is_trial), settings)
    preparation, present = training_set.preparation, training_set.present
    factors = _correction(training_set, key, settings) if corrects else None
    floor = training_set.floor

    def predict(values: np.ndarray) -> np.ndarray:
        probabilities = np.full((*classifier.readings, len(values), class_count), floor)
        for start in range(0, len(values), PREDICTED_AT_ONCE):
            rows = slice(start, start + PREDICTED_AT_ONCE)
            known = estimator.predict(preparation.matrix(values[rows], classifier.form)).astype(float)
            known = known if factors is None else known * factors
            probabilities[..., rows, present] = known / known.sum(-1, keepdims=True)
        if not np.isfinite(probabilities).all():
            raise ValueError("it gave probabilities that are not numbers")
        # One divisor for all rows, or rounding errors would rank them for a class that was never learned.
        return probabilities / (1 + floor * (class_count - len(present)))

    return Model(predict, estimator, settings, factors)


def _correction(training_set: TrainingSet, key: str, settings: Settings) -> np.ndarray:
    """Measured on rows that a smaller fit did not learn from, since a flexible model knows its own rows by heart."""
    shares, splits = np.bincount(training_set.classes) / len(training_set.rows), training_set.inner_splits
    if not splits:
        return shares
    values, probabilities = training_set.dataset.values, []
    for inner, test in splits:
        model = _fit(inner, key, settings, is_trial=True, corrects=False)
        probabilities.append(model.predict(values[training_set.rows[test]])[:, training_set.present])
    classes = np.concatenate([training_set.classes[test] for _, test in splits])
    return class_factors(np.concatenate(probabilities), classes, shares)


def constant(shares: np.ndarray, readings: tuple[int, ...] = ()) -> Model:
    return Model(lambda values: np.tile(shares, (*readings, len(values), 1)))


def with_mixture(model: Model, mixture: Mixture | None) -> Model:
    return replace(model, predict=lambda values: mixed(model.predict(values), mixture), mixture=mixture)


def combined(ensemble: Ensemble, members: Sequence[Model]) -> Model:
    return Model(lambda values: ensemble.combine([member.predict(values) for member in members]))
