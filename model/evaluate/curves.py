"""Curves of one class against the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.metrics import ratio

MOST_POINTS = 1_000


@dataclass(frozen=True, eq=False)
class Sweep:
    """What happens at every threshold, from one that finds nothing down to one that finds all."""

    thresholds: np.ndarray
    found: np.ndarray
    false_alarms: np.ndarray

    @classmethod
    def of(cls, is_case: np.ndarray, scores: np.ndarray) -> "Sweep":
        ordered = np.sort(scores)
        starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf))[::-1]
        thresholds = ordered[starts]
        found = is_case.sum() - np.searchsorted(np.sort(scores[is_case]), thresholds)
        false_alarms = len(scores) - starts - found
        return cls(np.append(np.inf, thresholds), np.append(0, found), np.append(0, false_alarms))

    @property
    def is_defined(self) -> bool:
        return bool(self.found[-1] and self.false_alarms[-1])

    @cached_property
    def recall(self) -> np.ndarray:
        return ratio(self.found, self.found[-1])

    @cached_property
    def false_alarm_rate(self) -> np.ndarray:
        return ratio(self.false_alarms, self.false_alarms[-1])

    @cached_property
    def precision(self) -> np.ndarray:
        return ratio(self.found, self.found + self.false_alarms)

    @cached_property
    def share_flagged(self) -> np.ndarray:
        return (self.found + self.false_alarms) / (self.found[-1] + self.false_alarms[-1])

    @cached_property
    def shown(self) -> np.ndarray:
        """Points spread evenly along the ROC curve: few enough to draw, and close enough to keep its area."""
        if len(self.found) <= MOST_POINTS:
            return np.arange(len(self.found))
        travelled = np.nan_to_num(self.recall) + np.nan_to_num(self.false_alarm_rate)
        after = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_POINTS // 2))
        return np.unique(np.concatenate([after, np.maximum(after - 1, 0), [len(travelled) - 1]]))

    def roc(self) -> tuple[np.ndarray, np.ndarray]:
        """Without the points that lie on a level or upright stretch."""
        x, y = self.false_alarm_rate[self.shown], self.recall[self.shown]
        corner = np.concatenate([[True], (x[:-2] != x[2:]) & (y[:-2] != y[2:]), [True]])
        return x[corner], y[corner]

    def index_at(self, threshold: float) -> int:
        return len(self.thresholds) - 1 - int(np.searchsorted(self.thresholds[::-1], threshold))

    def threshold_at(self, index: int) -> float:
        """Midway to the next lower score, where new rows are least likely to tip over."""
        high = min(self.thresholds[index], 1.0)
        low = self.thresholds[index + 1] if index + 1 < len(self.thresholds) else 0.0
        return float((high + low) / 2 if (high + low) / 2 > low else high)

    def confusion(self, index: int, positive: int) -> np.ndarray:
        found, alarms = self.found[index], self.false_alarms[index]
        counts = np.array([[self.false_alarms[-1] - alarms, alarms], [self.found[-1] - found, found]])
        return counts if positive == 1 else counts[::-1, ::-1]


def roc_band(sweeps: list[Sweep]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False-alarm rates, with the mean of the folds' curves less and plus one standard deviation."""
    grid = np.linspace(0, 1, 201)
    heights = np.array([np.interp(grid, *sweep.roc()) for sweep in sweeps])
    mean, spread = heights.mean(0), heights.std(0)
    return grid, np.clip(mean - spread, 0, 1), np.clip(mean + spread, 0, 1)


def calibration(is_case: np.ndarray, scores: np.ndarray, bins: int = 10) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each bin of probability: the mean probability, the share that were cases, and the rows."""
    places = np.minimum((scores * bins).astype(int), bins - 1)
    rows = np.bincount(places, minlength=bins)
    return ratio(np.bincount(places, scores, bins), rows), ratio(np.bincount(places, is_case, bins), rows), rows
