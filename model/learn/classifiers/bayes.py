"""Naive Bayes, with numbers as bell curves and categories as categories."""

from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Fitted, Setting, Training


def _fit(training: Training, settings: dict[str, Any]) -> Fitted:
    from scipy.special import softmax
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    is_number = training.level_counts == 0
    spread = training.matrix[:, is_number].std(0, dtype=float)
    spread[spread == 0] = 1
    models = []
    if spread.size and np.ptp(training.matrix[:, is_number], axis=0).any():
        gaussian = GaussianNB(var_smoothing=settings["smoothing"] * 1e-4)
        models.append((gaussian, lambda matrix: matrix[:, is_number] / spread))
    if not is_number.all():
        categorical = CategoricalNB(alpha=settings["smoothing"], min_categories=training.level_counts[~is_number])
        models.append((categorical, lambda matrix: matrix[:, ~is_number].astype(np.int32)))
    for model, view in models:
        model.fit(view(training.matrix), training.classes, training.weights)
    prior = np.log(np.bincount(training.classes, training.weights))

    def predict(matrix: np.ndarray) -> np.ndarray:
        # Each model's figure includes the prior, which must count once.
        evidence = sum(model.predict_joint_log_proba(view(matrix)) - prior for model, view in models)
        return training.smoothed(softmax(np.tile(prior, (len(matrix), 1)) + evidence, axis=1), len(training))

    return Fitted(predict)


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
