"""Fitting a classifier to a training part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from model.data.dataset import Dataset
from model.learn.catalogue import CATALOGUE
from model.learn.classifier import Ensemble, Estimator, Training
from model.learn.prepare import Form, Matrix, Preparation, best_features
from model.recipe import Frozen, Settings

PREDICTED_AT_ONCE = 20_000


class Options(Frozen, frozen=True):
    """The choices that hold for every classifier."""

    seed: int = 0
    class_weights: bool = False
    best_columns: int = 0


class TrainingSet:
    """Training rows, prepared once for all classifiers."""

    def __init__(self, dataset: Dataset, rows: np.ndarray, options: Options) -> None:
        self.dataset, self.rows, self.options = dataset, rows, options
        self.present, self.classes = np.unique(dataset.classes[rows], return_inverse=True)
        values = dataset.values[rows]
        self.preparation = Preparation(dataset.features, values, self.classes)
        if 0 < options.best_columns < len(dataset.features) and len(self.present) > 1:
            used = best_features(self.preparation, values, self.classes, options.best_columns)
            self.preparation = Preparation(dataset.features, values, self.classes, used)
        self._matrices: dict[Form, Matrix] = {}

    def training(self, form: Form, is_trial: bool = False) -> Training:
        if form == "sparse" and not self.preparation.needs_sparse:
            form = "scaled"
        if form not in self._matrices:
            self._matrices[form] = self.preparation.matrix(self.dataset.values[self.rows], form)
        sizes = np.bincount(self.classes)
        weights = (sizes.mean() / sizes)[self.classes] if self.options.class_weights else None
        groups = None if self.dataset.groups is None else self.dataset.groups[self.rows]
        level_counts = self.preparation.level_counts()
        return Training(self._matrices[form], self.classes, weights, groups, level_counts, self.options.seed, is_trial)


@dataclass(frozen=True, eq=False)
class Model:
    predict: Callable[[np.ndarray], np.ndarray]  # From feature values to a probability for every class.
    estimator: Estimator | None = None
    settings: Settings = field(default_factory=dict)


def fit(training_set: TrainingSet, key: str, settings: Settings, is_trial: bool = False) -> Model:
    classifier, class_count = CATALOGUE[key], training_set.dataset.class_count
    settings = classifier.complete(settings)
    if len(training_set.present) == 1 or classifier.fit is None:
        counts = np.bincount(training_set.dataset.classes[training_set.rows], minlength=class_count) + 1 / class_count
        return constant(counts / counts.sum())
    estimator = classifier.fit(training_set.training(classifier.form, is_trial), settings)
    preparation, present = training_set.preparation, training_set.present
    # A class that this part lacks is unlikely, but not impossible.
    floor = 0.0 if len(present) == class_count else 1 / (class_count * len(training_set.rows))

    def predict(values: np.ndarray) -> np.ndarray:
        probabilities = np.full((len(values), class_count), floor)
        for start in range(0, len(values), PREDICTED_AT_ONCE):
            rows = slice(start, start + PREDICTED_AT_ONCE)
            probabilities[rows, present] = estimator.predict(preparation.matrix(values[rows], classifier.form))
        if not np.isfinite(probabilities).all():
            raise ValueError("it gave probabilities that are not numbers")
        return probabilities / probabilities.sum(1, keepdims=True)

    return Model(predict, estimator, settings)


def constant(shares: np.ndarray) -> Model:
    return Model(lambda values: np.tile(shares, (len(values), 1)))


def combined(ensemble: Ensemble, members: Sequence[Model]) -> Model:
    return Model(lambda values: ensemble.combine([member.predict(values) for member in members]))
