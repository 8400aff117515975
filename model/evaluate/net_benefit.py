"""Decision curves: what is gained by acting on one class from each probability up."""

import numpy as np
import pandas as pd

from model.evaluate.estimates import margin
from model.evaluate.intervals import Z
from model.evaluate.predictions import Predictions

RARE = 0.05
_PERCENTS, _THOUSANDTHS = np.arange(1, 100) / 100, np.arange(1, 10) / 1_000


def net_benefit(predictions: Predictions, index: int) -> pd.DataFrame:
    """`is_better` says that the interval of the gain over the better of treating all and none lies above zero."""
    is_case, stated = predictions.actual == index, predictions.probabilities[:, index]
    # A costly mistake that did not happen leaves no trace in the spread, so each lower end allows for at least one.
    one_row = Z * predictions.repeats / len(is_case)
    lines = []
    for threshold in np.concatenate([_THOUSANDTHS, _PERCENTS]) if is_case.mean() < RARE else _PERCENTS:
        odds, is_treated = threshold / (1 - threshold), stated >= threshold
        if_treated = np.where(is_case, 1, -odds)
        benefits = if_treated * is_treated
        value, half, treat_all = benefits.mean(), margin(predictions, benefits), if_treated.mean()
        low = value - np.maximum(half, one_row * odds if is_treated.any() else 0)
        is_better = low > 0 and value - treat_all > max(margin(predictions, benefits - if_treated), one_row)
        lines.append((threshold, value, low, value + half, treat_all, bool(is_better)))
    return pd.DataFrame(lines, columns=["threshold", "net_benefit", "low", "high", "treat_all", "is_better"])


def useful_range(curve: pd.DataFrame) -> tuple[float, float] | None:
    """The longest unbroken stretch of thresholds at which the classifier beats treating all and none."""
    starts, ends = np.flatnonzero(np.diff(curve["is_better"].to_numpy(int), prepend=0, append=0)).reshape(-1, 2).T
    if not len(starts):
        return None
    longest, thresholds = np.argmax(ends - starts), curve["threshold"].to_numpy()
    return float(thresholds[starts[longest]]), float(thresholds[ends[longest] - 1])
