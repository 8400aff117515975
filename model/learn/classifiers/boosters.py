"""The ensemble's own boosted trees. Each is read at several lengths, which costs no further fit."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Training
from model.learn.classifiers.trees import boosted, both_classes
from model.learn.prepare import f_statistics, places_of_best

STAGES = (0.25, 0.5, 1.0)
MOST_COLUMNS = 150
MOST_ROWS_TIMES_CLASSES = 400_000
FEW_CLASSES = 3
# Random cuts give smooth borders. Fine bins with small leaves find sharp ones.
RANDOM_CUTS = {"num_leaves": 12, "learning_rate": 0.1, "extra_trees": True, "min_data_in_leaf": 5}
FINE_CUTS = {"num_leaves": 16, "learning_rate": 0.08, "max_bin": 255, "min_data_in_leaf": 2}
TRUST = (0.5,) * 2 * len(STAGES)
Staged = Callable[[np.ndarray], list[np.ndarray]]


def staged(training: Training, rounds: int, parameters: dict[str, Any]) -> tuple[Staged, np.ndarray]:
    """A booster's probabilities after each stage, and the gain of each column."""
    from scipy.special import expit, softmax

    # Every round grows a tree for each class, so with many classes it takes fewer and longer steps.
    shortening = max(0.15, min(1, FEW_CLASSES / training.class_count))
    rounds = round(rounds * shortening)
    parameters = parameters | {"learning_rate": parameters["learning_rate"] / shortening**0.6}
    booster = boosted(training, rounds, {"lambda_l2": 1.0, "max_delta_step": 4.0, "max_bin": 63} | parameters)
    ends = booster.current_iteration() * np.array(STAGES)

    def predict(matrix: np.ndarray) -> list[np.ndarray]:
        readings, scores, start = list[np.ndarray](), np.zeros(()), 0
        for end in np.ceil(ends).astype(int).tolist():
            if end > start or not readings:
                scores = scores + booster.predict(matrix, start, end - start, raw_score=True, num_threads=1)
            readings.append(both_classes(expit(scores)) if scores.ndim == 1 else softmax(scores, axis=1))
            start = end
        return readings

    return predict, booster.feature_importance("gain")


def within_budget(training: Training) -> tuple[Training, np.ndarray, str]:
    """Fewer rows and columns where all would take too long, with the columns kept and the note that says so."""
    # The ensemble estimates true chances. Class weights come in when those are turned into answers.
    training = replace(training, weights=None)
    most_rows = max(10_000, MOST_ROWS_TIMES_CLASSES // training.class_count)
    columns, limits = np.arange(training.matrix.shape[1]), []
    if len(training) > most_rows:
        training = training.at_most(most_rows)[0]
        limits.append(f"a sample of {most_rows:,} rows")
    if len(columns) > MOST_COLUMNS:
        columns = places_of_best(f_statistics(training.matrix, training.classes), MOST_COLUMNS)
        limits.append(f"the {MOST_COLUMNS} most telling columns")
    note = f"Scaled down: some members learned from {' and '.join(limits)}." if limits else ""
    return training.with_columns(columns), columns, note


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    training, columns, note = within_budget(training)
    rows, width = training.matrix.shape
    # More rows bear larger trees.
    growth = float(np.clip(np.sqrt(rows / 4_000), 1, 4))
    shares = float(np.clip(12 / width, 0.3, 0.7)), float(np.clip(16 / width, 0.25, 0.8))
    members = [
        staged(training, rounds, cuts | {"num_leaves": round(cuts["num_leaves"] * growth), "feature_fraction": share})
        for rounds, cuts, share in zip((160, 120), (RANDOM_CUTS, FINE_CUTS), shares, strict=True)
    ]
    if training.class_count > 2 * FEW_CLASSES:
        note = f"{note} Scaled down for many classes: its boosted trees took fewer rounds.".strip()

    def predict(matrix: np.ndarray) -> np.ndarray:
        return np.array([reading for member, _ in members for reading in member(matrix[:, columns])])

    return Estimator(predict, note)


BOOSTERS = Classifier("boosters", "Boosted trees", "", "hard", "coded", _fit, cost=12, readings=(len(TRUST),))
