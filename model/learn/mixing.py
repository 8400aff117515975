"""Weighing predictions by how they did on held-out rows. With one classifier, that is its calibration.

Readings are probabilities with the shape (rows, classes), or for an ensemble (members, rows, classes).
"""

from collections.abc import Sequence

import numpy as np

from model.recipe import Mixture

FLOOR = 1e-6  # So that no single confident mistake decides the weights.
# A calibration weighs the log probabilities and the plain ones. The second bends the curve, as votes need.
UNCALIBRATED = (1.0, 0.0)
PLAIN_SCALE = 3
# Ridge penalties, in units of log likelihood: on the members' shares, on their sum, and on the classes' offsets.
SHARE_PULL, SUM_PULL, OFFSET_PULL = 30.0, 2.0, 3.0
RIGID = 1e6  # A pull that leaves only the sum free.
BEYOND_LUCK = 2.0  # The log likelihood that other shares than the usual ones must gain.
LEAST_SHARE = 0.01  # Of its usual weight. Above zero, bad luck cannot erase or reverse a ranking.
MOST_STEPS = 30


def _terms(readings: np.ndarray) -> np.ndarray:
    logs = np.log(readings + FLOOR, dtype=float)
    return np.array([logs, PLAIN_SCALE * readings]) if readings.ndim == 2 else logs


def _log_softmax(scores: np.ndarray, axis: int) -> np.ndarray:
    """SciPy's would cost the main process a slow import."""
    scores = scores - scores.max(axis, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis, keepdims=True))


def mixed(readings: np.ndarray, mixture: Mixture | None) -> np.ndarray:
    if mixture is None:
        return readings
    scores, unlearned = np.tensordot(mixture.weights, _terms(readings), 1) + mixture.offsets, list(mixture.unlearned)
    scores[:, unlearned] = -np.inf
    # A class that was never learned keeps its one small probability, so that no row ranks above another for it.
    kept = (readings if readings.ndim == 2 else readings[0])[:, unlearned].astype(float)
    probabilities = np.exp(_log_softmax(scores, 1)) * (1 - kept.sum(1, keepdims=True))
    probabilities[:, unlearned] = kept
    return probabilities


def ensemble_weights(readings: np.ndarray, classes: np.ndarray, usual: Sequence[float]) -> Mixture:
    """Weights that are not negative, and stay near the usual ones unless the rows speak against them."""
    plain, plain_gain = _Likelihood(readings, classes, np.array(usual), RIGID).best()
    free, free_gain = _Likelihood(readings, classes, np.array(usual), SHARE_PULL).best()
    # The other folds' models have learned from this fold. On noise, a member's luck there is partly its luck here.
    return free if free_gain - plain_gain > BEYOND_LUCK else plain


def calibration(probabilities: np.ndarray, classes: np.ndarray) -> Mixture | None:
    """`None` where the probabilities hold as they are: a likelihood ratio test at about 1% decides."""
    mixture, gain = _Likelihood(probabilities, classes, np.array(UNCALIBRATED), 0.5).best()
    degrees = probabilities.shape[1] + 1
    # The chi-squared quantile, after Wilson and Hilferty.
    critical = degrees * (1 - 2 / (9 * degrees) + 2.326 * np.sqrt(2 / (9 * degrees))) ** 3
    return mixture if 2 * gain > critical else None


class _Likelihood:
    """The penalised log loss of a mixture. Its parameters are the weights, and then the offsets."""

    def __init__(self, readings: np.ndarray, classes: np.ndarray, usual: np.ndarray, pull: float) -> None:
        # With the classes first, sums over them run along whole rows of memory.
        self.terms = np.ascontiguousarray(_terms(readings).transpose(0, 2, 1))
        count, class_count, rows = self.terms.shape
        self.is_actual = np.arange(class_count)[:, None] == classes
        self.cells = classes * rows + np.arange(rows)
        self.usual = np.concatenate([usual, np.zeros(class_count)])
        self.lowest = np.concatenate([LEAST_SHARE * usual, np.full(class_count, -np.inf)])
        off_share = np.eye(count) - usual[:, None]
        self.penalty = np.diag(np.repeat([0, OFFSET_PULL], [count, class_count]))
        self.penalty[:count, :count] = pull * off_share.T @ off_share + SUM_PULL

    def _loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """With the probabilities that the point gives."""
        count, strayed = len(self.terms), point - self.usual
        logs = _log_softmax(np.tensordot(point[:count], self.terms, 1) + point[count:, None], 0)
        return strayed @ self.penalty @ strayed - logs.ravel()[self.cells].sum(), np.exp(logs)

    def _slope_and_curvature(self, point: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flat, errors = self.terms.reshape(len(self.terms), -1), shares - self.is_actual
        weighted = self.terms * shares
        means = np.concatenate([weighted.sum(1), shares])
        across = weighted.sum(2)
        squares = np.block([[weighted.reshape(flat.shape) @ flat.T, across], [across.T, np.diag(shares.sum(1))]])
        slope = np.concatenate([flat @ errors.ravel(), errors.sum(1)]) + 2 * self.penalty @ (point - self.usual)
        return slope, squares - means @ means.T + 2 * self.penalty

    def best(self) -> tuple[Mixture, float]:
        """By Newton's method within the bounds, with what it gains over the usual weights."""
        point = self.usual
        first_loss, shares = self._loss(point)
        loss = first_loss
        for _ in range(MOST_STEPS):
            step = self._step(point, *self._slope_and_curvature(point, shares))
            for size in 0.5 ** np.arange(12):
                trial = np.maximum(point + size * step, self.lowest)
                trial_loss, trial_shares = self._loss(trial)
                if trial_loss < loss:
                    break
            else:
                break
            gain, point, loss, shares = loss - trial_loss, trial, trial_loss, trial_shares
            if gain < 0.02:
                break
        weights, offsets = np.split(point, [len(self.terms)])
        return Mixture(tuple(weights.tolist()), tuple(offsets.tolist())), first_loss - loss

    def _step(self, point: np.ndarray, slope: np.ndarray, curvature: np.ndarray) -> np.ndarray:
        """Weights that would cross their bound go to it, and the step of the others is worked out again."""
        is_free, step = (point > self.lowest) | (slope < 0), np.zeros(len(point))
        while True:
            pull = slope[is_free] + curvature[np.ix_(is_free, ~is_free)] @ step[~is_free]
            step[is_free] = -np.linalg.solve(curvature[np.ix_(is_free, is_free)], pull)
            crosses = is_free & (point + step < self.lowest)
            if not crosses.any():
                return step
            first = np.flatnonzero(crosses)[np.argmin((self.lowest - point)[crosses] / step[crosses])]
            is_free[first], step[first] = False, self.lowest[first] - point[first]
