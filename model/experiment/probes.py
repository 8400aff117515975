"""Worker calls that look inside a classifier, or refit it in other conditions. Nothing here may import pandas."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from model.decision import DecisionRule
from model.experiment.tasks import ALL_ROWS, Outcome, SplitData, fit_and_test, scored_training_rows
from model.learn.catalogue import CATALOGUE
from model.learn.fitting import Model, TrainingSet
from model.learn.mixing import mixed
from model.learn.prepare import Term, feature_merits
from model.metrics import METRICS
from model.recipe import ModelSpec
from model.splits import inner_folds, stratified_sample

MOST_ROUNDS, FEWEST_ROUNDS = 10, 4
ENOUGH_TEST_ROWS = 2_000
MOST_TEST_ROWS = 2_000
MOST_PROBED_SETS = 100
SHUFFLES = 5


def rounds(data: SplitData) -> int:
    """How many splits an analysis uses."""
    return min(data.folds.per_repeat, MOST_ROUNDS)


def scored_rounds(spec: ModelSpec, data: SplitData) -> int:
    """An ensemble is slow to fit, so an analysis of it makes do with the splits that test enough rows."""
    if not spec.members or data.folds.scheme == "loo":
        return rounds(data)
    return min(rounds(data), max(FEWEST_ROUNDS, -(-ENOUGH_TEST_ROWS // len(data.folds.test(0)))))


def split_rows(data: SplitData, index: int) -> tuple[np.ndarray, np.ndarray]:
    """A single left-out row cannot be scored or drawn, so leave-one-out lends ordinary folds."""
    dataset, folds = data.dataset, data.folds
    if folds.scheme == "loo":
        pairs = inner_folds(dataset.classes, dataset.groups, rounds(data), data.options.seed)
        train, test = pairs[index % len(pairs)]
    else:
        train, test = folds.train(index), folds.test(index)
    return train, test[stratified_sample(dataset.classes[test], MOST_TEST_ROWS, index)]


def refit(spec: ModelSpec, fold: int, share: float, data: SplitData) -> tuple[Outcome, int, np.ndarray]:
    """Fits to a share of a fold's training rows. Also gives their number, and the classes of those that were scored."""
    classes, rows = data.dataset.classes, data.train_rows(fold)
    rows = rows[stratified_sample(classes[rows], max(2, round(share * len(rows))), fold)]
    training_set = data.training_set(fold) if share == 1 else data.prepared(rows)
    return fit_and_test(spec, training_set, fold, data), len(rows), classes[scored_training_rows(rows)]


def _probed(training_set: TrainingSet, sets: Sequence[tuple[str, ...]]) -> dict[tuple[str, ...], np.ndarray]:
    """The features of each set of columns. Of very many sets, only the most promising in the training part."""
    dataset, columns = training_set.dataset, dict[str, list[int]]()
    for index, feature in enumerate(dataset.features):
        columns.setdefault(feature.column, []).append(index)
    features = {names: np.concatenate([columns[name] for name in names]) for names in sets}
    if len(sets) <= MOST_PROBED_SETS:
        return features
    merits = feature_merits(training_set.preparation, dataset.values[training_set.rows], training_set.classes)
    best = sorted(sets, key=lambda names: -merits[features[names]].max())[:MOST_PROBED_SETS]
    return {names: features[names] for names in best}


def shuffled_losses(
    spec: ModelSpec, index: int, metric: str, rule: DecisionRule, sets: Sequence[tuple[str, ...]], data: SplitData
) -> dict[tuple[str, ...], list[float]]:
    """For each set of columns, what the score loses when its values are swapped for those of random rows."""
    dataset, (train, test) = data.dataset, split_rows(data, index)
    test = test[stratified_sample(dataset.classes[test], 600, index)]
    training_set, random = data.prepared(train), np.random.default_rng(index)
    model, actual, score = data.fit(spec, training_set), dataset.classes[test], METRICS[metric].score
    intact = score(actual, model.predict(dataset.values[test]), rule)
    shuffles = SHUFFLES if rounds(data) == 1 or len(test) < 100 else 2
    values, losses = np.tile(dataset.values[test], (shuffles, 1)), {}
    for names, features in _probed(training_set, sets).items():
        own = values[:, features]
        values[:, features] = dataset.values[np.ix_(random.choice(train, len(values)), features)]
        parts = np.split(model.predict(values), shuffles)
        losses[names] = [METRICS[metric].direction * (intact - score(actual, each, rule)) for each in parts]
        values[:, features] = own
    return losses


def mean_probabilities(spec: ModelSpec, feature: int, grid: np.ndarray, data: SplitData) -> np.ndarray:
    """For each value of the grid, the mean prediction if all rows had it (partial dependence)."""
    rows, model = data.train_rows(ALL_ROWS), data.model(spec, ALL_ROWS)
    values = data.dataset.values[rows[stratified_sample(data.dataset.classes[rows], 200, 0)]]
    means = []
    for value in grid:
        values[:, feature] = value
        means.append(model.predict(values).mean(0))
    return np.array(means)


@dataclass(frozen=True, eq=False)
class ModelParameters:
    """What can be read off a model that learned from all rows."""

    terms: list[Term]
    classes: np.ndarray  # The dataset's index of each class that the model knows.
    linear: tuple[np.ndarray, np.ndarray] | None
    tree: dict[str, np.ndarray] | None


def parameters(spec: ModelSpec, data: SplitData) -> ModelParameters:
    model, training_set = data.model(spec, ALL_ROWS), data.training_set(ALL_ROWS)
    fitted = model.estimator
    tree = _nodes(fitted.tree, model, data) if fitted and fitted.tree else None
    terms = training_set.preparation.terms(CATALOGUE[spec.key].form)
    linear = fitted.linear if fitted else None
    if linear is not None:
        # Single words and letter groups mean little alone, so they have a report of their own.
        is_kept = [not term.is_word for term in terms]
        terms, linear = list(compress(terms, is_kept)), (linear[0][:, is_kept], linear[1])
    return ModelParameters(terms, training_set.present, linear, tree)


def _nodes(tree: Any, model: Model, data: SplitData) -> dict[str, np.ndarray]:
    """The tree's structure, with each node's `answer` among the present classes, and the `shares` of its rows."""
    fields = ("children_left", "children_right", "feature", "threshold", "n_node_samples")
    nodes, votes = {name: np.array(getattr(tree, name)) for name in fields}, np.array(tree.value[:, 0])
    if model.factors is None and model.mixture is None:
        return nodes | {"answer": votes.argmax(1), "shares": votes}
    training_set = data.training_set(ALL_ROWS)
    known = training_set.training("coded").smoothed(votes, tree.n_node_samples[:, None])
    if model.factors is not None:
        known, votes = known * model.factors, votes * np.bincount(training_set.classes)
    probabilities = np.zeros((len(votes), data.dataset.class_count))
    probabilities[:, training_set.present] = known / known.sum(1, keepdims=True)
    # Only leaves give answers, so only they follow the calibration.
    is_leaf = nodes["children_left"] < 0
    probabilities[is_leaf] = mixed(probabilities[is_leaf], model.mixture)
    answers = data.usual_rule().decide(probabilities)
    return nodes | {
        "answer": np.searchsorted(training_set.present, answers),
        "shares": votes / votes.sum(1, keepdims=True),
    }
