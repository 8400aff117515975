"""Classifiers that add up weighted columns."""

from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training
from model.learn.steps.wide_logistic import fit_wide, softmax

WORK_ON_WORDS, FEWEST_STEPS, MOST_STEPS = 2e9, 25, 200


def _fit_on_words(training: Training, freedom: float) -> Estimator:
    is_binary = training.class_count == 2
    # Two opposite sets of weights bear half the penalty of their difference.
    freedom = freedom / 2 if is_binary else freedom
    # Each step passes over all cells for each class. On many rows, late steps no longer change the score.
    steps = int(np.clip(WORK_ON_WORDS / (training.matrix.nnz * training.class_count), FEWEST_STEPS, MOST_STEPS))
    weights, intercepts = fit_wide(
        training.matrix, training.classes, training.class_count, training.weights, freedom, steps
    )
    linear = (np.diff(weights).T, np.diff(intercepts)) if is_binary else (weights.T, intercepts)
    return Estimator(lambda matrix: softmax((matrix @ weights + intercepts).astype(float)), linear=linear)


def _fit_logistic(training: Training, settings: dict[str, Any]) -> Estimator:
    from sklearn.linear_model import LogisticRegression

    if training.has_words:
        return _fit_on_words(training, settings["c"])
    model = LogisticRegression(C=settings["c"], max_iter=5_000)
    model.fit(training.matrix, training.classes, training.weights)
    note = "Stopped before it had fully converged." if model.n_iter_.max() >= model.max_iter else ""
    return Estimator(model.predict_proba, note, linear=(model.coef_, model.intercept_))


def _fit_lda(training: Training, settings: dict[str, Any]) -> Estimator:
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    training, note = training.at_most(200_000)
    matrix, sizes = training.matrix.astype(float), np.bincount(training.classes, training.weights)
    # The covariance of very many columns would not fit in memory, and the rows span fewer directions anyway.
    axes = PCA(min(len(matrix), 500), random_state=0).fit(matrix).components_ if matrix.shape[1] > 1_000 else None

    def reduced(rows: np.ndarray) -> np.ndarray:
        return rows if axes is None else rows @ axes.T

    model = LinearDiscriminantAnalysis("lsqr", settings["shrinkage"], sizes / sizes.sum())
    model.fit(reduced(matrix), training.classes)
    weights = model.coef_ if axes is None else model.coef_ @ axes
    return Estimator(lambda rows: model.predict_proba(reduced(rows)), note, linear=(weights, model.intercept_))


LOGISTIC = Classifier(
    "logistic",
    "Logistic regression",
    "Gives each column a weight, and turns the weighted sum into a probability.",
    "easy",
    "sparse",
    _fit_logistic,
    (
        Setting(
            "c",
            "Freedom (C)",
            "Lower values keep the weights small, which guards against overfitting.",
            1.0,
            0.0001,
            10_000,
            tuning=(0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0),
            symbol="C",
        ),
    ),
    shows="weights",
    cost=2,
    method="penalised by ridge",
)

LDA = Classifier(
    "lda",
    "Linear discriminant",
    "Treats each class as a bell-shaped cloud of one common shape, and draws straight borders between them.",
    "easy",
    "scaled",
    _fit_lda,
    (
        Setting(
            "shrinkage",
            "Shrinkage",
            "Higher values trust the correlations between columns less, which helps with few rows.",
            0.05,
            0.0001,
            1,
            tuning=(0.001, 0.01, 0.05, 0.2, 0.5, 0.9),
        ),
    ),
    shows="weights",
    takes_article=True,
)
