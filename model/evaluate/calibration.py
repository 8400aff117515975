"""Whether the probabilities of one class come true: slope, intercept, observed against expected, and a smooth curve."""

import numpy as np
import pandas as pd
import scipy

from model.evaluate.estimates import Estimate, margin
from model.evaluate.intervals import Z, share_with_interval
from model.evaluate.predictions import Predictions
from model.recipe import BASELINE

LEAST_PROBABILITY = 1e-8  # Keeps the log odds of 0 and 1 finite.
WIDEST_MARGIN = 20  # In log odds. Beyond it, the rows say nothing about the intercept.
CURVE_POINTS = 60
MANY_CASES = 100
_FEW_KNOTS, _MANY_KNOTS = (0.1, 0.5, 0.9), (0.05, 0.35, 0.65, 0.95)


def calibration_measures(predictions: Predictions, index: int) -> dict[str, Estimate]:
    is_case, stated = predictions.actual == index, predictions.probabilities[:, index].astype(float)
    log_odds = _log_odds(stated, LEAST_PROBABILITY)
    return {
        "calibration_slope": Estimate() if why_no_slope(predictions, index) else _slope(predictions, is_case, log_odds),
        "calibration_intercept": _intercept(predictions, is_case, log_odds),
        "observed_expected": _observed_expected(predictions, is_case, stated),
    }


def why_no_slope(predictions: Predictions, index: int) -> str:
    """Empty where the slope and the curve can be estimated."""
    is_case = predictions.actual == index
    log_odds = _log_odds(predictions.probabilities[:, index].astype(float), LEAST_PROBABILITY)
    cases, others = log_odds[is_case], log_odds[~is_case]
    if not len(cases) or not len(others):
        return "the tested rows do not hold both this class and others"
    if predictions.name == BASELINE or np.ptp(log_odds) < 1e-9:
        return "all rows get the same probability"
    if cases.min() >= others.max() or cases.max() <= others.min():
        return "the probabilities separate the classes without overlap"
    return ""


def smooth_curve(predictions: Predictions, index: int) -> pd.DataFrame:
    """A logistic regression on a restricted cubic spline of the log odds. Empty where there is no slope."""
    columns = ["probability", "share", "low", "high"]
    if why_no_slope(predictions, index):
        return pd.DataFrame(np.empty((0, len(columns))), columns=columns)
    is_case, stated = predictions.actual == index, predictions.probabilities[:, index].astype(float)
    # These rows cannot tell smaller probabilities apart, and the log odds of those would bend the whole curve.
    least = 0.5 * predictions.repeats / len(stated)
    log_odds = _log_odds(stated, least)
    has_many = min(is_case.sum(), (~is_case).sum()) >= MANY_CASES * predictions.repeats
    knots = np.unique(np.quantile(log_odds, _MANY_KNOTS if has_many else _FEW_KNOTS))
    fit = _LogisticFit(predictions, is_case, _spline(log_odds, knots))
    lowest, highest = np.quantile(stated, [0.005, 0.995])
    grid = np.unique(np.linspace(lowest, highest, CURVE_POINTS))
    points = [fit.estimate(terms) for terms in _spline(_log_odds(grid, least), knots)]
    return pd.DataFrame(np.column_stack([grid, scipy.special.expit(points)]), columns=columns)


def _log_odds(probabilities: np.ndarray, least: float) -> np.ndarray:
    return scipy.special.logit(np.clip(probabilities, least, 1 - least))


def _spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A constant, a line, and cubic terms that are straight beyond the outer knots."""

    def bend(knot: float) -> np.ndarray:
        return (np.maximum(x - knot, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3) / (knots[-1] - knot)

    cubic = [(bend(knot) - bend(knots[-2])) / (knots[-1] - knots[0]) for knot in knots[:-2]]
    return np.column_stack([np.ones_like(x), x, *cubic])


def _slope(predictions: Predictions, is_case: np.ndarray, log_odds: np.ndarray) -> Estimate:
    design = np.column_stack([np.ones_like(log_odds), log_odds])
    return _LogisticFit(predictions, is_case, design).estimate(np.array([0.0, 1.0]))


def _intercept(predictions: Predictions, is_case: np.ndarray, log_odds: np.ndarray) -> Estimate:
    """Calibration in the large: the slope is held at 1."""
    if is_case.all() or not is_case.any():
        return Estimate()
    intercept = _LogisticFit(predictions, is_case, np.ones((len(is_case), 1)), log_odds).estimate(np.ones(1))
    return Estimate() if intercept.high - intercept.value > WIDEST_MARGIN else intercept


def _observed_expected(predictions: Predictions, is_case: np.ndarray, stated: np.ndarray) -> Estimate:
    observed, expected = float(is_case.mean()), float(stated.mean())
    if expected == 0:
        return Estimate()
    if observed == 0:
        return Estimate(0.0, 0.0, share_with_interval(predictions, is_case, ~is_case)[2] / expected)
    # Even without a mistake, the count is not surer than to one case.
    one_case = predictions.repeats / is_case.sum()
    stretch = float(np.exp(np.maximum(margin(predictions, is_case / observed - stated / expected), Z * one_case)))
    return Estimate(observed / expected, observed / expected / stretch, observed / expected * stretch)


class _LogisticFit:
    """Maximum likelihood by a trust region, since plain Newton steps diverge on probabilities of 0 and 1."""

    def __init__(
        self, predictions: Predictions, is_case: np.ndarray, design: np.ndarray, offset: np.ndarray | float = 0.0
    ) -> None:
        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = design @ weights + offset
            gradient = design.T @ (scipy.special.expit(log_odds) - is_case) / len(design)
            return np.mean(np.logaddexp(0, log_odds) - is_case * log_odds), gradient

        def information(weights: np.ndarray) -> np.ndarray:
            fitted = scipy.special.expit(design @ weights + offset)
            # The small ridge keeps it invertible where a stretch of the curve has rows of only one class.
            return (design.T * (fitted * (1 - fitted))) @ design / len(design) + 1e-12 * np.eye(len(weights))

        start = np.zeros(design.shape[1])
        self.weights = scipy.optimize.minimize(
            loss, start, jac=True, hess=information, method="trust-exact", options={"gtol": 1e-8, "maxiter": 100}
        ).x
        self.predictions, self.inverse = predictions, np.linalg.inv(information(self.weights))
        residuals = is_case - scipy.special.expit(design @ self.weights + offset)
        self.influence = (design * residuals[:, None]) @ self.inverse

    def estimate(self, terms: np.ndarray) -> Estimate:
        """Of a weighted sum of the coefficients. Never narrower than Wald's, as a sandwich with few cases can be."""
        rows = len(self.influence) / self.predictions.repeats
        wald = Z * np.sqrt(abs(terms @ self.inverse @ terms) / rows)
        value = float(terms @ self.weights)
        half = float(np.maximum(wald, margin(self.predictions, self.influence @ terms)))
        return Estimate(value, value - half, value + half)
