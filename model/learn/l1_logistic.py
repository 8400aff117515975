"""Multinomial logistic regression under an L1 penalty, solved so that each fit starts from the last.

scikit-learn's liblinear has neither warm starts nor more than two classes, and its SAGA is slow on wide tables. Here
SciPy's L-BFGS-B works on the few weights that are, or want to be, other than zero. With their signs held, the penalty
is linear and the problem is smooth.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.learn.prepare import Matrix

MOST_ROUNDS, STEPS_IN_A_ROUND = 30, 50
FEWEST_ENTERING = 50
Product = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Solution:
    weights: np.ndarray  # Classes by columns. Of two classes, the first has only zeros.
    intercepts: np.ndarray

    def probabilities(self, matrix: Matrix) -> np.ndarray:
        """Classes by rows."""
        used = np.flatnonzero(self.weights.any(0))
        return _softmax(np.add((matrix[:, used] @ self.weights[:, used].T).T, self.intercepts[:, None], order="C"))


class Problem:
    """The mean log loss, plus the penalty times the sum of the weights' sizes. Classes count from 0 without gaps."""

    def __init__(self, matrix: Matrix, classes: np.ndarray, row_weights: np.ndarray | None) -> None:
        self.matrix = np.asfortranarray(matrix) if isinstance(matrix, np.ndarray) else matrix.tocsc()
        self.shares = (
            np.full(len(classes), 1 / len(classes)) if row_weights is None else row_weights / row_weights.sum()
        )
        self.actual = classes, np.arange(len(classes))
        priors = np.bincount(classes, self.shares)
        self.empty = Solution(np.zeros((len(priors), matrix.shape[1]), np.float32), np.log(priors))
        slopes = self._slopes(self.empty.probabilities(self.matrix))
        # The penalty at which the first weight leaves zero.
        self.highest_penalty = max(float(np.abs(slopes).max(initial=0)), 1e-6)

    def solve(self, strength: float, start: Solution, tolerance: float) -> Solution:
        """`strength` is a share of the highest penalty, and `tolerance` the share of it by which a slope may be off."""
        penalty, solution = strength * self.highest_penalty, start
        for _ in range(MOST_ROUNDS):
            probabilities = solution.probabilities(self.matrix)
            slopes, weights = self._slopes(probabilities).ravel(), solution.weights.ravel()
            # At the optimum, the penalty balances the slope of each weight in use, and outweighs all others.
            used = np.flatnonzero(weights != 0)
            wanting = np.setdiff1d(np.flatnonzero(np.abs(slopes) > penalty * (1 + tolerance)), used, assume_unique=True)
            imbalance = np.abs(slopes[used] + penalty * np.sign(weights[used])).max(initial=0)
            if not len(wanting) and imbalance <= penalty * tolerance:
                break
            room = max(FEWEST_ENTERING, 5 * len(probabilities), 2 * len(used))
            entering = wanting[np.argsort(-np.abs(slopes[wanting]))[:room]]
            places, signs = np.r_[used, entering], np.sign(np.r_[weights[used], -slopes[entering]])
            solution = self._descend(solution, probabilities, places, signs, penalty, tolerance)
        return solution

    def _residuals(self, probabilities: np.ndarray) -> np.ndarray:
        residuals = probabilities * self.shares
        residuals[self.actual] -= self.shares
        return residuals

    def _slopes(self, probabilities: np.ndarray) -> np.ndarray:
        slopes = self._residuals(probabilities).astype(np.float32) @ self.matrix
        if len(slopes) == 2:
            slopes[0] = 0
        return slopes

    def _descend(
        self,
        start: Solution,
        probabilities: np.ndarray,
        places: np.ndarray,
        signs: np.ndarray,
        penalty: float,
        tolerance: float,
    ) -> Solution:
        """Improves the intercepts, and the weights at these flat places, each on its sign's side of zero."""
        from scipy.optimize import Bounds, minimize

        classes, columns = np.unravel_index(places, start.weights.shape)
        count, class_count = len(places), len(probabilities)
        scores_of, slopes_of, squares_of = _products(self.matrix, classes, columns, class_count)
        # Steps are measured against the curvature, or a rare word would take far more of them than a number.
        variances = (probabilities * (1 - probabilities) + 1e-4) * self.shares
        units = np.r_[signs, np.ones(class_count)] / np.sqrt(np.r_[squares_of(variances), variances.sum(1)])

        def loss_and_slopes(point: np.ndarray) -> tuple[float, np.ndarray]:
            values = point * units
            chances = _softmax(scores_of(values[:count]) + values[count:, None])
            loss = penalty * (signs @ values[:count]) - np.log(chances[self.actual]) @ self.shares
            residuals = self._residuals(chances)
            return loss, np.concatenate([slopes_of(residuals) + penalty * signs, residuals.sum(1)]) * units

        found = minimize(
            loss_and_slopes,
            np.r_[start.weights[classes, columns], start.intercepts] / units,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(np.r_[np.zeros(count), np.full(class_count, -np.inf)], np.inf),
            options={"maxiter": STEPS_IN_A_ROUND, "ftol": 0, "gtol": penalty * tolerance * np.abs(units).min() / 2},
        )
        values, weights = found.x * units, np.zeros_like(start.weights)
        weights[classes, columns] = values[:count]
        return Solution(weights, values[count:])


def _softmax(scores: np.ndarray) -> np.ndarray:
    """In place, since most of the time goes here. No probability is so small that its logarithm fails."""
    scores -= scores.max(0)
    np.exp(np.maximum(scores, -700, out=scores), out=scores)
    scores *= 1 / scores.sum(0)
    return scores


def _products(matrix: Matrix, classes: np.ndarray, columns: np.ndarray, count: int) -> tuple[Product, Product, Product]:
    """For weights at these classes and columns: their scores, the transposed product, and that with squared values."""
    from scipy import sparse

    if sparse.issparse(matrix):
        # Each weight gets a column that reaches only its own class's scores, so many classes cost no more than two.
        picked, rows = matrix[:, columns], matrix.shape[0]
        places = picked.indices + np.repeat(classes * rows, np.diff(picked.indptr))
        design = sparse.csc_array((picked.data.astype(float), places, picked.indptr), (count * rows, len(columns)))
        transposed = design.T
        return (
            lambda weights: (design @ weights).reshape(count, rows),
            lambda by_row: transposed @ by_row.ravel(),
            lambda by_row: transposed.power(2) @ by_row.ravel(),
        )
    used, places = np.unique(columns, return_inverse=True)
    block = matrix[:, used]

    def scores(weights: np.ndarray) -> np.ndarray:
        table = np.zeros((count, len(used)), np.float32)
        table[classes, places] = weights
        return table @ block.T

    return (
        scores,
        lambda by_row: (by_row.astype(np.float32) @ block)[classes, places],
        lambda by_row: (by_row.astype(np.float32) @ block**2)[classes, places],
    )
