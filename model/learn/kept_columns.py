"""The table's columns that a fit keeps, the most telling first."""

from collections.abc import Iterable

import numpy as np

from model.learn.fitting import Model, TrainingSet
from model.learn.prepare import Form, feature_merits


def prepared_columns(training_set: TrainingSet) -> tuple[str, ...]:
    """Those that classifiers get to see. With one class to learn from, they see none."""
    preparation, values = training_set.preparation, training_set.dataset.values[training_set.rows]
    if len(training_set.present) == 1:
        return ()
    merits = feature_merits(preparation, values, training_set.classes)
    features = sorted({term.feature for term in preparation.terms("coded")})
    return _columns(training_set, sorted(features, key=lambda feature: -merits[feature]))


def weighted_columns(model: Model, training_set: TrainingSet, form: Form) -> tuple[str, ...]:
    """Those to which a linear model gives any weight."""
    if model.estimator is None or model.estimator.linear is None:
        return ()
    terms, sizes = training_set.preparation.terms(form), np.abs(model.estimator.linear[0]).max(0)
    return _columns(training_set, (terms[place].feature for place in np.argsort(-sizes)[: np.count_nonzero(sizes)]))


def split_columns(model: Model, training_set: TrainingSet, form: Form) -> tuple[str, ...]:
    """Those that a tree asks about."""
    if model.estimator is None:
        return ()
    terms, tree = training_set.preparation.terms(form), model.estimator.tree
    return _columns(training_set, (terms[place].feature for place in tree.feature[tree.children_left >= 0]))


def _columns(training_set: TrainingSet, features: Iterable[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(training_set.dataset.features[feature].column for feature in features))
