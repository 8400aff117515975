"""Logistic regression for sparse matrices with far more columns than rows, as texts give.

The weights are a combination of the rows, so the search needs a number for each row and class only. scikit-learn's
solvers keep many copies of a number for each column and class, and take ten times as long.
"""

import numpy as np

from model.learn.steps.step import Matrix

TOLERANCE = 1e-4  # The share of the loss that a step must gain.


def softmax(scores: np.ndarray) -> np.ndarray:
    # The floor keeps float32 clear of subnormal numbers, which are very slow.
    shares = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -30))
    return shares / shares.sum(1, keepdims=True)


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean(0, dtype=float).astype(np.float32)


def fit_wide(
    matrix: Matrix, classes: np.ndarray, class_count: int, weights: np.ndarray | None, freedom: float, most_steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (columns by classes) and intercepts under the ridge penalty, by conjugate gradients."""
    rows = np.arange(len(classes))
    shares = np.ones((len(rows), 1), np.float32) if weights is None else weights[:, None].astype(np.float32)
    sizes = np.bincount(classes, shares[:, 0], class_count) + 0.5
    prior = np.log(sizes / sizes.sum()).astype(np.float32)
    # Centred columns leave the intercept little to do, and spare the search its steepest direction.
    by_column, mean = matrix.T, np.asarray(matrix.mean(0), np.float32).ravel()

    # The mean of the amounts sets the intercept, which bears no penalty. This sets the pace at which it moves.
    ones = np.float32(float(matrix.data @ matrix.data) / 200 + 30 / freedom)

    def combined(amounts: np.ndarray) -> np.ndarray:
        return by_column @ _centred(amounts)

    def scores_of(amounts: np.ndarray) -> np.ndarray:
        scores = matrix @ combined(amounts)
        return _centred(scores) + amounts.mean(0) * ones

    amounts, scores = np.zeros((2, len(rows), class_count), np.float32)
    direction, moved, last_slope = np.zeros((3, *amounts.shape), np.float32)
    last_size, probabilities = np.inf, softmax(scores + prior)

    def errors(probabilities: np.ndarray) -> np.ndarray:
        found = probabilities * shares
        found[rows, classes] -= shares[:, 0]
        return found

    for _ in range(most_steps):
        slope = errors(probabilities) + _centred(amounts) / freedom
        slope_scores = scores_of(slope)
        size = float(np.vdot(slope, slope_scores))
        if size <= 1e-9:
            break
        kept = max(0.0, (size - float(np.vdot(last_slope, slope_scores))) / last_size)  # Polak and Ribière.
        direction, moved = kept * direction - slope, kept * moved - slope_scores
        last_slope, last_size = slope, size
        stiffness, gain = float(np.vdot(_centred(direction), moved)) / freedom, 0.0
        for _ in range(6):
            rate = float(np.vdot(errors(probabilities) + _centred(amounts) / freedom, moved))
            weighted = probabilities * moved
            bend = float(np.vdot(weighted * shares, moved) - (shares[:, 0] * weighted.sum(1) ** 2).sum()) + stiffness
            # Where probabilities are near 0 or 1, Newton's step can be far too long.
            limit = 3 / max(float(np.abs(moved).max()), 1e-9)
            step = float(np.clip(-rate / max(bend, 1e-12), -limit, limit))
            amounts += step * direction
            scores += step * moved
            probabilities, gain = softmax(scores + prior), gain - rate * step / 2
            if -rate * step / 2 <= 0.05 * gain:
                break
        penalty = np.vdot(_centred(amounts), scores) / freedom / 2
        loss = penalty - float(shares[:, 0] @ np.log(probabilities[rows, classes]))
        if gain < TOLERANCE * loss and size * freedom / 2 < 100 * TOLERANCE * loss:
            break
    found = combined(amounts)
    return found, prior + amounts.mean(0) * ones - mean @ found
