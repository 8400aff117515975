"""The difference between two models that were tested on the same rows and folds."""

from dataclasses import dataclass

import numpy as np

from model.evaluate.bootstrap import Bootstrap
from model.evaluate.comparisons import two_sided
from model.evaluate.intervals import corrected_error, sharing_factor, t_quantile
from model.evaluate.predictions import Predictions
from model.metrics import Metric
from model.splits import units_by_class

Spread = tuple[float, int]  # A standard error, and its degrees of freedom.


@dataclass(frozen=True)
class Difference:
    """The second model's score less the first's, with its 95% interval."""

    value: float
    low: float
    high: float
    p_value: float


def paired_difference(first: Predictions, second: Predictions, metric: Metric, bootstrap: Bootstrap) -> Difference:
    """As for a single score, the wider of two intervals counts: one over the folds, and one over the rows."""
    value = second.scores[metric.key] - first.scores[metric.key]
    if np.isnan(value):
        return Difference(np.nan, np.nan, np.nan, np.nan)
    if np.array_equal(first.probabilities, second.probabilities) and value == 0:
        return Difference(0.0, 0.0, 0.0, 1.0)
    spreads = [_over_rows(first, second, metric, bootstrap), *_over_folds(first, second, metric)]
    margin = max(t_quantile(degrees) * error for error, degrees in spreads)
    p_value = max(two_sided(value, error, degrees) for error, degrees in spreads)
    widest = metric.high - metric.low
    return Difference(value, max(-widest, value - margin), min(widest, value + margin), p_value)


def _over_folds(first: Predictions, second: Predictions, metric: Metric) -> list[Spread]:
    if not first.has_fold_scores:
        return []
    gaps = second.fold_scores[metric.key] - first.fold_scores[metric.key]
    gaps = gaps[~np.isnan(gaps)]
    return [(corrected_error(gaps, first.study.folds.overlap), len(gaps) - 1)] if len(gaps) > 1 else []


def _over_rows(first: Predictions, second: Predictions, metric: Metric, bootstrap: Bootstrap) -> Spread:
    gaps = bootstrap.scores(second, metric) - bootstrap.scores(first, metric)
    gaps, unit_count = gaps[~np.isnan(gaps)], int(first.units.max()) + 1
    # A column's luck in the table is shared by all folds. A loss feels that most, and the rows alone do not show it.
    factor = 2.0 if metric.of_rows and first.has_fold_scores else sharing_factor(first)
    variance = factor * gaps.var() if len(gaps) else 0.0
    if metric.of_counts or variance < 1e-20:
        # Models that seldom disagree would look certain, so each is granted one more disagreement.
        sizes = units_by_class(first.actual, first.units)
        variance += 2 / (unit_count if metric.key == "accuracy" else sizes[sizes > 0].min()) ** 2
    return float(np.sqrt(variance)), max(1, unit_count - 1)
