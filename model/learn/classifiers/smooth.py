"""The ensemble's own smooth models. Small boosted trees go first, and tell the others which columns matter."""

from collections.abc import Callable
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Training
from model.learn.classifiers.boosters import STAGES, staged, within_budget
from model.learn.nearest import squared_distances

SMALL_TREES = {"num_leaves": 4, "learning_rate": 0.1, "bagging_fraction": 0.7, "bagging_freq": 1}
PLAIN_FREEDOM, SPLINE_FREEDOMS = 0.03, (0.1, 1.0)
PIECES, RANK_POINTS = 5, 101
MOST_LINEAR_ROWS_TIMES_CLASSES = 100_000
KERNEL_ROWS, MOST_KERNELS, KERNEL_RIDGE = 2_300, 4, 0.1
# The small trees' stages, the plain model, the splines, and the kernel.
TRUST = (*(0.5,) * len(STAGES), 1.0, 1.0, 1.0, 2.0)
Predict = Callable[[np.ndarray], np.ndarray]


class _Views:
    """The scaled columns, in shapes that neither outliers nor lopsided values can upset."""

    def __init__(self, matrix: np.ndarray, gains: np.ndarray) -> None:
        low, high = matrix.min(0), matrix.max(0)
        self.is_measure = ((matrix > low) & (matrix < high)).any(0)
        # Standardised, the rare side of a yes-or-no column would count as an outlier.
        self.scales = np.where(self.is_measure, 1, 1 / np.maximum(high - low, 1)).astype(np.float32)
        shares = gains / gains.sum() if gains.any() else np.full(len(gains), 1 / len(gains))
        self.weights = np.sqrt(shares / (shares @ shares)).astype(np.float32)
        ordered = np.sort(matrix[:, self.is_measure], axis=0)
        self.marks = []
        for points in ordered[np.linspace(0, len(matrix) - 1, RANK_POINTS).astype(int)].T:
            values, counts = np.unique(points, return_counts=True)
            self.marks.append((values, (np.cumsum(counts) - counts / 2) / RANK_POINTS))

    def of(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For the plain model, for the splines, and for the kernel."""
        plain = 1.5 * np.arcsinh(matrix * self.scales / 1.5)
        ranks = matrix[:, self.is_measure]
        for column, marks in zip(ranks.T, self.marks, strict=True):
            column[:] = np.interp(column, *marks)
        ramps = [np.clip(PIECES * ranks - piece, 0, 1) * 0.8 * self.weights[self.is_measure] for piece in range(PIECES)]
        points = plain.copy()
        points[:, self.is_measure] = (plain[:, self.is_measure] + 3.4 * (ranks - 0.5)) / 2
        return plain, np.hstack([plain * self.weights, *ramps]), points * self.weights


def _logistic(matrix: np.ndarray, classes: np.ndarray, freedom: float) -> Predict:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=freedom, tol=1e-3, max_iter=100).fit(matrix, classes).predict_proba


def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = squared_distances(points, others)
    return np.sqrt(squares, out=squares)


def _kernel_ridge(points: np.ndarray, targets: np.ndarray) -> Predict:
    """With Laplace's kernel, which suits tables better than the bell curve of the support vector machine."""
    from scipy.linalg import cho_factor, cho_solve

    kernel = _distances(points, points)
    reach = float(kernel.mean()) or 1.0
    np.exp(np.divide(kernel, -reach, out=kernel), out=kernel)
    np.fill_diagonal(kernel, 1 + KERNEL_RIDGE)
    weights = cho_solve(cho_factor(kernel.T, overwrite_a=True, check_finite=False), targets, check_finite=False)

    def predict(new: np.ndarray) -> np.ndarray:
        parts = np.array_split(new, 1 + len(new) // 200)
        return np.concatenate([np.exp(_distances(part, points) / -reach) @ weights for part in parts])

    return predict


def _kernels(points: np.ndarray, training: Training) -> Predict:
    """A kernel's cost grows with the cube of its rows, so a large table gets the mean of several small ones."""
    from scipy.special import softmax

    targets = np.eye(training.class_count, dtype=np.float32)[training.classes]
    shares = targets.mean(0)
    drawn = np.random.default_rng(training.seed).permutation(len(points))[
        : KERNEL_ROWS * min(training.class_count, MOST_KERNELS)
    ]
    blocks = np.array_split(drawn, -(-len(drawn) // KERNEL_ROWS))
    kernels = [_kernel_ridge(points[block], targets[block] - shares) for block in blocks]
    # It estimates shares, and this spreads them about as widely as log odds.
    sharpness = 2.5 + 1.5 * np.log(training.class_count)
    return lambda new: softmax(sharpness * (np.mean([kernel(new) for kernel in kernels], axis=0) + shares), axis=1)


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    training, columns, note = within_budget(training)
    rows, width = training.matrix.shape
    sizes = {"min_data_in_leaf": int(np.clip(rows // 40, 3, 20)), "feature_fraction": np.clip(6 / width, 0.25, 0.7)}
    trees, gains = staged(training, 160, SMALL_TREES | sizes)
    training = training.at_most(max(5_000, MOST_LINEAR_ROWS_TIMES_CLASSES // training.class_count))[0]
    views = _Views(training.matrix, gains)
    plain, ramps, points = views.of(training.matrix)
    straight = _logistic(plain, training.classes, PLAIN_FREEDOM)
    curved = [_logistic(ramps, training.classes, freedom) for freedom in SPLINE_FREEDOMS]
    kernels = _kernels(points, training)

    def predict(matrix: np.ndarray) -> np.ndarray:
        matrix = matrix[:, columns]
        plain, ramps, points = views.of(matrix)
        return np.array([*trees(matrix), straight(plain), *(curve(ramps) for curve in curved), kernels(points)])

    return Estimator(predict, note)


SMOOTH = Classifier("smooth", "Smooth models", "", "hard", "scaled", _fit, cost=10, readings=(len(TRUST),))
