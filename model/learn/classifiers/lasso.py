"""Logistic regression that keeps few columns. Its penalty is chosen from the training rows alone."""

from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training
from model.learn.prepare import Matrix
from model.splits import inner_folds

INNER_FOLDS = 5
MOST_ROWS, MOST_SEARCHED_ROWS = 100_000, 5_000
# In multiples of the freedom at which the first weight leaves zero.
FREEDOMS = np.geomspace(1.3, 300, 12)
HALVINGS = 10
# The solver penalises the intercept too, and this much less.
INTERCEPT_SCALING = 30
Linear = tuple[np.ndarray, np.ndarray]


def _solved(training: Training, freedom: float) -> Linear:
    """With more than two classes, each stands against the rest."""
    from sklearn.linear_model import LogisticRegression

    wanted = [1] if training.class_count == 2 else range(training.class_count)
    targets = training.classes[:, None] == np.array(wanted)
    weights = np.ones(len(training)) if training.weights is None else training.weights
    residuals = (targets - np.average(targets, 0, weights)) * weights[:, None]
    steepest = max(float(np.abs(training.matrix.T @ residuals).max(initial=0)), 1e-3)
    models = [
        LogisticRegression(
            C=freedom / steepest,
            l1_ratio=1,
            solver="liblinear",
            intercept_scaling=INTERCEPT_SCALING,
            random_state=training.seed,
        ).fit(training.matrix, target, weights)
        for target in targets.T
    ]
    return np.vstack([model.coef_ for model in models]), np.concatenate([model.intercept_ for model in models])


def _probabilities(linear: Linear, matrix: Matrix) -> np.ndarray:
    from scipy.special import expit

    chances = expit(np.clip(matrix @ linear[0].T + linear[1], -30, 30))
    return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances / chances.sum(1, keepdims=True)


def _validated_freedom(training: Training) -> float:
    """The lowest whose log loss on inner folds is within a standard error of the best."""
    training = training.at_most(MOST_SEARCHED_ROWS)[0]
    splits = [
        (training.subset(train), training.subset(test))
        for train, test in inner_folds(training.classes, training.groups, INNER_FOLDS, training.seed)
        if len(np.unique(training.classes[train])) == training.class_count
    ]
    if not splits:
        return float(np.median(FREEDOMS))
    losses: list[np.ndarray] = []
    for freedom in FREEDOMS:
        losses.append(np.concatenate([_losses(_solved(train, freedom), test) for train, test in splits]))
        best = int(np.argmin(np.mean(losses, 1)))
        # Fits with more freedom are slower, and seldom recover.
        if best < len(losses) - 2:
            break
    excess = np.array(losses) - losses[best]
    return float(FREEDOMS[np.argmax(excess.mean(1) <= excess.std(1) / np.sqrt(excess.shape[1]))])


def _losses(linear: Linear, test: Training) -> np.ndarray:
    losses = -np.log(_probabilities(linear, test.matrix)[np.arange(len(test)), test.classes])
    return losses if test.weights is None else losses * test.weights


def _with_at_most(training: Training, count: int) -> Linear:
    low, high = 0.9, float(FREEDOMS[-1])
    best = _solved(training, low)
    for _ in range(HALVINGS):
        middle = (low * high) ** 0.5
        linear = _solved(training, middle)
        if np.count_nonzero(linear[0].any(0)) <= count:
            low, best = middle, linear
        else:
            high = middle
    return best


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    training, note = training.at_most(MOST_ROWS)
    count = settings["columns"]
    linear = _with_at_most(training, count) if count else _solved(training, _validated_freedom(training))
    return Estimator(lambda matrix: _probabilities(linear, matrix), note, linear=linear)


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
    cost=6,
    method="logistic, with the L1 penalty set within each training part",
)
