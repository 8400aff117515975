"""The vote of the nearest neighbours."""

from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training
from model.learn.nearest import NearestRows

MOST_ROWS = 50_000


def vote_weights(distances: np.ndarray, voting: str, training_rows: int) -> np.ndarray:
    """The weight of each neighbour's vote, for neighbours in order of distance."""
    if voting == "distance":
        return 1 / np.maximum(distances, 1e-9)
    if distances.shape[-1] == training_rows:
        # Every case gets the same votes, so a tie-break would decide alone and pass for skill of the vote.
        return np.ones_like(distances, float)
    # The nearer neighbours break a tie.
    return np.ones_like(distances, float) + 1e-4 / np.arange(1, distances.shape[-1] + 1)


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    training, note = training.at_most(MOST_ROWS)
    k = min(settings["k"], len(training))
    if k < settings["k"]:
        note = "There are fewer training rows than k, so all of them vote."
    search = NearestRows(training.matrix, k)

    def predict(matrix: np.ndarray) -> np.ndarray:
        distances, nearest = search.of(matrix)
        weights = vote_weights(distances, settings["voting"], len(training))
        if training.weights is not None:
            weights *= training.weights[nearest]
        cells = np.arange(len(matrix))[:, None] * training.class_count + training.classes[nearest]
        votes = np.bincount(cells.ravel(), weights.ravel(), len(matrix) * training.class_count).reshape(len(matrix), -1)
        return training.smoothed(votes / votes.sum(1, keepdims=True), k)

    return Estimator(predict, note, neighbours=training)


KNN = Classifier(
    "knn",
    "Nearest neighbours",
    "Finds the k most similar known rows, and lets them vote.",
    "fair",
    "scaled",
    _fit,
    (
        Setting(
            "k",
            "Neighbours (k)",
            "How many similar rows vote. Few follow every detail; many give smooth borders.",
            5,
            1,
            500,
            tuning=(1, 3, 5, 7, 11, 15, 21, 31, 51),
            excessive=(101, 201),
        ),
        Setting(
            "voting",
            "Voting",
            "By majority, every neighbour has one vote. By distance, nearer ones count more.",
            "majority",
            options=("majority", "distance"),
            tuning=("majority", "distance"),
        ),
    ),
    cost=3,
)
