"""Logistic regression that keeps few columns. Its penalty is chosen from the training rows alone."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training
from model.learn.l1_logistic import Problem, Solution
from model.learn.prepare import Matrix
from model.splits import search_folds

INNER_FOLDS = 5
MOST_ROWS, MOST_SEARCHED_ROWS, ENOUGH_HELD_OUT = 100_000, 20_000, 800
# Shares of the penalty at which the first weight leaves zero.
STRENGTHS = np.geomspace(0.75, 0.001, 13)
RELAXATION = 0.4
LEAST_CHANCE = 1e-12
ROUGH, FINE = 0.1, 0.02  # The solver's tolerances: for the search, and for the model.


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    training, note = training.at_most(MOST_ROWS)
    width, distinct = training.matrix.shape[1], _distinct_columns(training.matrix)
    training = replace(training, matrix=training.matrix[:, distinct])
    problem = Problem(training.matrix, training.classes, training.weights)
    if settings["columns"]:
        strength, kept = _leading_columns(problem, settings["columns"])
        # The penalty that keeps the other columns out also stunts these, so they get a weaker one (the relaxed lasso).
        if len(kept):
            distinct, problem = distinct[kept], Problem(training.matrix[:, kept], training.classes, training.weights)
            strength = max(strength * RELAXATION, STRENGTHS[-1])
    else:
        strength = _validated_strength(training)
    solution = problem.solve(strength, problem.empty, FINE)
    weights, intercepts = np.zeros((training.class_count, width), np.float32), solution.intercepts
    weights[:, distinct] = solution.weights
    model = Solution(weights, intercepts)
    linear = (weights[1:], intercepts[1:] - intercepts[0]) if len(weights) == 2 else (weights, intercepts)
    return Estimator(lambda matrix: model.probabilities(matrix).clip(LEAST_CHANCE).T, note, linear=linear)


def _distinct_columns(matrix: Matrix) -> np.ndarray:
    """The first of any columns that differ only by sign or shift, such as the two values of a yes-or-no column.

    They would share one weight between them. They are found by their products with random, centred vectors.
    """
    vectors = np.random.default_rng(0).normal(size=(4, matrix.shape[0]))
    vectors = (vectors - vectors.mean(1, keepdims=True)) / np.sqrt(matrix.shape[0])
    return np.sort(np.unique(np.abs(vectors @ matrix).round(5), axis=1, return_index=True)[1])


def _validated_strength(training: Training) -> float:
    """The highest whose log loss on inner folds is within a standard error of the best."""
    paths = [_held_out_losses(train, test) for train, test in _inner_splits(training.at_most(MOST_SEARCHED_ROWS)[0])]
    if not paths:
        return float(np.median(STRENGTHS))
    losses: list[np.ndarray] = []
    for by_fold in zip(*paths, strict=True):
        losses.append(np.concatenate(by_fold))
        best = int(np.argmin(np.mean(losses, 1)))
        excess = np.array(losses) - losses[best]
        chosen = int(np.argmax(excess.mean(1) <= excess.std(1) / np.sqrt(excess.shape[1])))
        # Weaker penalties are slower to fit, and seldom recover.
        if best < len(losses) - 2 or chosen < len(losses) - 3:
            break
    return float(STRENGTHS[chosen])


def _inner_splits(training: Training) -> Iterator[tuple[Training, Training]]:
    """As many as it takes to hold out enough rows. Each has only the classes that its training side knows."""
    classes, held_out = training.classes, 0
    folds = search_folds(classes, training.groups, training.times, training.groups_apart, INNER_FOLDS, training.seed)
    for train, test in folds:
        known = np.unique(classes[train])
        test = test[np.isin(classes[test], known)]
        if len(known) > 1 and len(test) and held_out < ENOUGH_HELD_OUT:
            held_out += len(test)
            renumbered = replace(training, classes=np.searchsorted(known, classes))
            yield renumbered.subset(train), renumbered.subset(test)


def _held_out_losses(train: Training, test: Training) -> Iterator[np.ndarray]:
    """Each test row's log loss, for one strength after another."""
    problem = Problem(train.matrix, train.classes, train.weights)
    solution = problem.empty
    for strength in STRENGTHS:
        solution = problem.solve(strength, solution, ROUGH)
        losses = -np.log(solution.probabilities(test.matrix)[test.classes, np.arange(len(test))].clip(LEAST_CHANCE))
        yield losses if test.weights is None else losses * test.weights


def _leading_columns(problem: Problem, count: int) -> tuple[float, np.ndarray]:
    """The first strength that lets in this many columns, and at most this many, by the size of their weights."""
    solution = problem.empty
    for strength in STRENGTHS:
        solution = problem.solve(strength, solution, FINE)
        sizes = np.abs(solution.weights).max(0)
        if np.count_nonzero(sizes) >= count:
            break
    return float(strength), np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]


LASSO = Classifier(
    "lasso",
    "Lasso",
    "Logistic regression that gives most columns no weight at all, to find the few that matter.",
    "easy",
    "sparse",
    _fit,
    (
        Setting(
            "columns",
            "Columns kept, at most",
            "Each value of a category counts as one. With 0, inner folds of the training rows decide.",
            0,
            0,
            10_000,
            tuning=(1, 2, 3, 5, 8, 12, 20, 40),
        ),
    ),
    shows="weights",
    takes_article=True,
    cost=3,
    chooses_columns=True,
    method="multinomial logistic, with the L1 penalty set within each training part",
)
