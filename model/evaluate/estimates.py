"""Figures of one class against the rest, with 95% intervals that are made like those of the leaderboard."""

from typing import NamedTuple

import numpy as np

from model.evaluate import intervals
from model.evaluate.predictions import Predictions


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


def reported_classes(predictions: Predictions) -> list[int]:
    """The positive one of two classes, or else all."""
    return list(range(predictions.class_count)) if predictions.positive is None else [predictions.positive]


def margin(predictions: Predictions, values: np.ndarray) -> float:
    """Half the interval of the mean of these values, one for each prediction. A group, with its repeats, counts once.

    A figure that is no mean gives each row's influence on it, which makes this the cluster-robust (sandwich) interval.
    """
    sums = np.bincount(predictions.units, values - values.mean())
    if (count := len(sums)) < 2:
        return np.nan
    variance = (sums**2).sum() * count / (count - 1) * intervals.sharing_factor(predictions)
    over_units = intervals.t_quantile(count - 1) * np.sqrt(variance) / len(values)
    by_fold = np.bincount(predictions.fold_of_row, values) / predictions.sizes
    return float(max(over_units, intervals.margin_over_folds(predictions, by_fold)))


def quotient(top: Estimate, bottom: Estimate) -> Estimate:
    """The ratio of two shares, with an interval made from theirs (MOVER-R), which also holds where one is zero."""
    if np.isnan(top.value + bottom.value) or top.value == bottom.value == 0:
        return Estimate()
    value = top.value / bottom.value if bottom.value else np.inf
    lowest_inverse = _lowest_quotient(bottom, top)
    return Estimate(value, _lowest_quotient(top, bottom), 1 / lowest_inverse if lowest_inverse else np.inf)


def _lowest_quotient(top: Estimate, bottom: Estimate) -> float:
    """The ratio r at which the interval of top - r * bottom starts at zero."""
    product, constant = top.value * bottom.value, top.low * (2 * top.value - top.low)
    if constant <= 0:
        return 0.0
    leading = bottom.high * (2 * bottom.value - bottom.high)
    return float(constant / (product + np.sqrt(max(product**2 - leading * constant, 0))))
