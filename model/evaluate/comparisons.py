"""Which differences are more than luck: between classifiers, and between each of them and guessing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import scipy

from model import metrics
from model.evaluate.bootstrap import Bootstrap
from model.evaluate.intervals import Z, corrected_error, design_effect, sharing_factor, t_quantile
from model.evaluate.predictions import Predictions
from model.metrics import Metric
from model.recipe import BASELINE

LEVEL = 0.05
CLEAR_OF_GUESSING = 0.505  # An AUC up to here is shown as 50%.


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    metric: str
    difference: float  # The first's score less the second's.
    p_value: float
    margin: float = np.nan  # Half the width of the difference's 95% interval.
    p_adjusted: float = np.nan

    @property
    def verdict(self) -> str:
        if not self.p_adjusted < LEVEL:
            return "unclear"
        return "better" if self.difference * metrics.METRICS[self.metric].direction > 0 else "worse"


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)))
    return adjusted


def _family(comparisons: list[Comparison]) -> list[Comparison]:
    adjusted = holm(np.array([comparison.p_value for comparison in comparisons]))
    return [replace(comparison, p_adjusted=float(p)) for comparison, p in zip(comparisons, adjusted, strict=True)]


def two_sided(difference: float, error: float, degrees: float) -> float:
    if not abs(difference) > 1e-12 or np.isnan(error):
        return 1.0
    return float(2 * scipy.special.stdtr(degrees, -abs(difference) / max(error, 1e-300)))


def corrected_t_test(differences: np.ndarray, overlap: float) -> tuple[float, float]:
    """The p value, and the margin of the mean difference."""
    error, degrees = corrected_error(differences, overlap), len(differences) - 1
    return two_sided(differences.mean(), error, degrees), t_quantile(degrees) * error


def mcnemar(first_only: int, second_only: int) -> float:
    """Exact, from the rows that only one of two classifiers gets right."""
    return float(min(1, 2 * scipy.special.bdtr(min(first_only, second_only), first_only + second_only, 0.5)))


def between(rivals: Sequence[Predictions], metric: Metric) -> list[Comparison]:
    resampled: dict[str, np.ndarray] = {}

    def compare(first: Predictions, second: Predictions) -> Comparison:
        difference = first.scores[metric.key] - second.scores[metric.key]
        by_fold = (
            first.fold_scores[metric.key] - second.fold_scores[metric.key] if first.has_fold_scores else np.empty(0)
        )
        by_fold = by_fold[~np.isnan(by_fold)]
        # The same gap in each of a few small folds shows no variance, and proves nothing.
        if len(by_fold) > 1 and np.ptp(by_fold) > 1e-12:
            p_value, margin = corrected_t_test(by_fold, first.study.folds.overlap)
            return Comparison(first.name, second.name, metric.key, difference, p_value, margin)
        if not resampled:
            bootstrap = Bootstrap(first)
            resampled.update({rival.name: bootstrap.scores(rival, metric) for rival in rivals})
        gaps, degrees = resampled[first.name] - resampled[second.name], max(1, int(first.units.max()))
        factor = 2.0 if first.has_fold_scores else sharing_factor(first)
        error = float(np.sqrt(factor * np.nanvar(gaps))) if not np.isnan(gaps).all() else np.nan
        p_value = two_sided(difference, error, degrees)
        if metric.key == "accuracy" and factor == 1 and degrees + 1 == len(first.rows):
            right, also_right = first.predicted == first.actual, second.predicted == second.actual
            p_value = mcnemar(int((right & ~also_right).sum()), int((also_right & ~right).sum()))
        return Comparison(first.name, second.name, metric.key, difference, p_value, t_quantile(degrees) * error)

    return _family([compare(first, second) for first, second in combinations(rivals, 2)])


def against_guessing(rivals: Sequence[Predictions], lowest_aucs: Mapping[str, float]) -> list[Comparison]:
    """A classifier must pass the test, and the lower end of its AUC's interval must be clear of guessing.

    The test alone trusts a normal curve, which a class of a few rows does not follow.
    """

    def compare(rival: Predictions) -> Comparison:
        auc, low, p_value = rival.scores["auc"], lowest_aucs[rival.name], guessing_p_value(rival)
        if low <= CLEAR_OF_GUESSING:
            p_value = max(p_value, _p_value_of_interval(auc, low))
        return Comparison(rival.name, BASELINE, "auc", auc - 0.5, p_value)

    return _family([compare(rival) for rival in rivals])


def _p_value_of_interval(auc: float, low: float) -> float:
    """What an interval that reaches guessing implies, with its standard error read off its lower half."""
    return max(LEVEL, two_sided(auc - 0.5, (auc - low) / Z, np.inf))


def guessing_p_value(predictions: Predictions) -> float:
    """One-sided, for the AUC. Its variance under guessing is known exactly (the Mann-Whitney test's), which gives
    more power than estimating it from ten folds. It is widened for shared training rows, and for groups.
    """
    if np.isnan(predictions.scores["auc"]):
        return 1.0
    variance, shares = _variance_when_guessing(predictions)
    folds = predictions.study.folds
    variance *= 1 + folds.per_repeat * folds.overlap if predictions.has_fold_scores else sharing_factor(predictions)
    effect = float(predictions.repeats)
    if predictions.study.dataset.groups is not None:
        effect = max(effect, design_effect(shares, predictions.units))
    z = (predictions.scores["auc"] - 0.5) / np.sqrt(variance * effect) if variance > 0 else 0.0
    return float(scipy.special.ndtr(-z))


def _variance_when_guessing(predictions: Predictions) -> tuple[float, np.ndarray]:
    """The variance of the AUC when labels are shuffled within folds, and each row's share of its excess over 0.5."""
    classes = np.array(predictions.scored_classes)
    defined = ~np.isnan(predictions.slice_aucs[:, classes])
    variance, shares = 0.0, np.zeros(len(predictions.rows))
    for own, usable in zip(predictions.auc_slices, defined, strict=True):
        if not usable.any():
            continue
        actual, size = predictions.actual[own], own.stop - own.start
        sizes = np.bincount(actual, minlength=predictions.class_count)
        # What a row would add to the AUC if it had each label.
        gains = np.zeros((size, predictions.class_count))
        for index, fold_count in zip(classes[usable], defined.sum(0)[usable], strict=True):
            scores = predictions.probabilities[own, index]
            weight = size / (sizes[index] * (size - sizes[index]) * fold_count * len(classes))
            gains[:, index] = weight * (metrics.placements(scores, scores) - 0.5)
        gains -= (gains @ sizes / size)[:, None]
        variance += float((gains**2).sum(0) @ sizes) / (size - 1)
        shares[own] = gains[np.arange(size), actual]
    return variance, shares
