"""The search for good settings, wholly inside one training part."""

import math

import numpy as np

from model import metrics
from model.learn.catalogue import CATALOGUE
from model.learn.fitting import TrainingSet, fit
from model.recipe import ModelSpec, Settings
from model.splits import search_folds, stratified_sample

INNER_FOLDS = 5
MOST_SEARCHED_ROWS = 20_000


def tune(training_set: TrainingSet, spec: ModelSpec) -> Settings:
    """Successive halving over inner folds: all candidates meet the first, and only the best meet them all.

    They are judged by the Brier score, which is steadier than accuracy on a few rows.
    """
    candidates = _candidates(spec, spec.trials, training_set.options.seed)
    alive, errors = list(range(len(candidates))), np.zeros(len(candidates))
    dataset = training_set.dataset
    for (train, test), survivors in zip(_inner_folds(training_set), race(len(candidates)), strict=False):
        # The untuned settings always stay in, so that one unlucky fold cannot lose them.
        alive = [0, *sorted(alive[1:], key=errors.__getitem__)[: survivors - 1]]
        inner = TrainingSet(dataset, train, training_set.options, training_set.groups_apart)
        weights = (
            1 / np.bincount(dataset.classes[test])[dataset.classes[test]]
            if training_set.options.class_weights
            else None
        )
        for index in alive:
            predicted = fit(inner, spec.key, candidates[index], is_trial=True).predict(dataset.values[test])
            errors[index] += np.average(metrics.squared_errors(dataset.classes[test], predicted), weights=weights)
    return candidates[min(alive, key=errors.__getitem__)]


def race(candidates: int) -> list[int]:
    """How many candidates meet each inner fold."""
    return [min(candidates, max(2, math.ceil(candidates / 2.5**fold) + 1)) for fold in range(INNER_FOLDS)]


def candidate_count(spec: ModelSpec, trials: int) -> int:
    return min(trials, math.prod(len(values) for values in _ranges(spec).values()))


def _ranges(spec: ModelSpec) -> dict[str, tuple]:
    return {setting.key: setting.tuning for setting in CATALOGUE[spec.key].settings if setting.tuning}


def _candidates(spec: ModelSpec, trials: int, seed: int) -> list[Settings]:
    from sklearn.model_selection import ParameterSampler

    untuned = CATALOGUE[spec.key].complete(spec.settings)
    drawn = ParameterSampler(_ranges(spec), candidate_count(spec, trials), random_state=seed)
    return [untuned, *(untuned | settings for settings in drawn if untuned | settings != untuned)][:trials]


def _inner_folds(training_set: TrainingSet) -> list[tuple[np.ndarray, np.ndarray]]:
    dataset, seed = training_set.dataset, training_set.options.seed
    rows = training_set.rows[stratified_sample(training_set.classes, MOST_SEARCHED_ROWS, seed)]
    groups, times = (None if part is None else part[rows] for part in (dataset.groups, dataset.times))
    folds = search_folds(dataset.classes[rows], groups, times, training_set.groups_apart, INNER_FOLDS, seed)
    return [(rows[train], rows[test]) for train, test in folds]
