"""Naive Bayes, with numbers as bell curves or ranges, and categories as categories."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training

MOST_SKEW, RANGES, FEWEST_ROWS_FOR_RANGES = 2, 8, 100


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    from scipy.special import softmax
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    training, codes_of = _with_ranges(training)
    is_number = training.level_counts == 0
    spread = training.matrix[:, is_number].std(0, dtype=float)
    spread[spread == 0] = 1
    models = []
    if spread.size and np.ptp(training.matrix[:, is_number], axis=0).any():
        gaussian = GaussianNB(var_smoothing=settings["smoothing"] * 1e-4)
        models.append((gaussian, lambda matrix: matrix[:, is_number] / spread))
    if not is_number.all():
        categorical = CategoricalNB(alpha=settings["smoothing"], min_categories=training.level_counts[~is_number])
        models.append((categorical, lambda matrix: codes_of(matrix)[:, ~is_number].astype(np.int32)))
    for model, view in models:
        model.fit(view(training.matrix), training.classes, training.weights)
    prior = np.log(np.bincount(training.classes, training.weights))

    def predict(matrix: np.ndarray) -> np.ndarray:
        # Each model's figure includes the prior, which must count once.
        evidence = sum(model.predict_joint_log_proba(view(matrix)) - prior for model, view in models)
        return training.smoothed(softmax(np.tile(prior, (len(matrix), 1)) + evidence, axis=1), len(training))

    return Estimator(predict)


def _with_ranges(training: Training) -> tuple[Training, Callable[[np.ndarray], np.ndarray]]:
    """No bell curve fits a lopsided number, such as a count that is mostly zero. Its ranges become categories."""
    deviations = training.matrix - training.matrix.mean(0, dtype=float)
    squares = deviations**2
    # `scipy.stats` has this too, and is slow to import.
    skews = (squares * deviations).mean(0) / np.maximum(squares.mean(0) ** 1.5, 1e-100)
    is_lopsided = (training.level_counts == 0) & (np.abs(skews) > MOST_SKEW) & (len(training) >= FEWEST_ROWS_FOR_RANGES)
    # With the long tail turned to the right, a pile of equal values gets a range of its own.
    signs, shares = np.sign(skews), np.arange(1, RANGES) / RANGES
    edges = {
        at: np.unique(np.quantile(signs[at] * training.matrix[:, at], shares)) for at in np.flatnonzero(is_lopsided)
    }

    def codes_of(matrix: np.ndarray) -> np.ndarray:
        codes = matrix.copy()
        for at, own in edges.items():
            codes[:, at] = np.searchsorted(own, signs[at] * matrix[:, at])
        return codes

    level_counts = training.level_counts.copy()
    level_counts[list(edges)] = [len(own) + 1 for own in edges.values()]
    return replace(training, level_counts=level_counts), codes_of


NAIVE_BAYES = Classifier(
    "naive_bayes",
    "Naive Bayes",
    "Multiplies the evidence of each column, as if the columns had nothing to do with each other.",
    "fair",
    "coded",
    _fit,
    (
        Setting(
            "smoothing",
            "Smoothing",
            "Higher values make rarely seen values count for less.",
            1.0,
            0.001,
            10_000,
            tuning=(0.01, 0.1, 1.0, 10.0, 100.0, 1_000.0),
        ),
    ),
)
