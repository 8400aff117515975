"""95% intervals. Each is the union of a corrected t interval over the folds, and one over the rows."""

import numpy as np
import scipy

from model import metrics
from model.evaluate.predictions import Predictions
from model.metrics import METRICS, Metric

Z = 1.959963984540054
Interval = tuple[float, float]
UNDEFINED = (np.nan, np.nan)


def t_quantile(degrees: float) -> float:
    return float(scipy.special.stdtrit(max(degrees, 1), 0.975))


def corrected_error(scores: np.ndarray, overlap: float) -> float:
    """Folds share training rows, so the plain variance is too small (Nadeau & Bengio)."""
    return float(np.sqrt((1 / len(scores) + overlap) * scores.var(ddof=1)))


def wilson(share: float, count: float) -> Interval:
    middle = (share + Z**2 / (2 * count)) / (1 + Z**2 / count)
    half = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
    return middle - half, middle + half


def auc_interval(area: float, cases: np.ndarray, others: np.ndarray) -> Interval:
    """All true values that the observed one is compatible with. Like Wilson's, it stays open at 1."""
    truths = np.linspace(0, 1, 4_001)
    # One class's mistakes are another's false alarms, so K classes are worth about K / 2 independent areas.
    variance = metrics.auc_variance(truths[:, None], cases, others).mean(1) / max(1, len(cases) / 2)
    compatible = truths[np.abs(truths - area) <= Z * np.sqrt(variance) + truths[1]]
    return compatible[0], compatible[-1]


def design_effect(values: np.ndarray, units: np.ndarray) -> float:
    """How many of these rows are worth one independent one: from 1 up to the size of a group."""
    sizes = np.bincount(units)
    groups, most = int(np.count_nonzero(sizes)), float((sizes.astype(float) ** 2).sum() / len(units))
    if most == 1:
        return 1.0
    deviations = values - values.mean()
    sums = np.bincount(units, deviations)
    # With hardly any group on one side of the mean, nothing shows how alike the rows of a group are.
    if min(np.count_nonzero(np.bincount(units, side)) for side in (deviations > 0, deviations < 0)) < min(5, groups):
        return most
    measured = (sums**2).sum() / (deviations**2).sum() * groups / max(1, groups - 1)
    return float(np.clip(measured * (t_quantile(groups - 1) / Z) ** 2, 1, most))


def intervals(predictions: Predictions) -> dict[str, Interval]:
    resampled = _resampled_confusions(predictions)
    return {key: _interval(predictions, metric, resampled) for key, metric in METRICS.items()}


def _interval(predictions: Predictions, metric: Metric, resampled: np.ndarray) -> Interval:
    score = predictions.scores[metric.key]
    if np.isnan(score):
        return UNDEFINED
    ends = [score, *_over_rows(predictions, metric, resampled)]
    if predictions.has_fold_scores:
        ends += _over_folds(predictions, score, predictions.fold_scores[metric.key])
    high = 1.0 if metric.key == "brier" and predictions.positive is not None else metric.high
    return max(metric.low, float(np.nanmin(ends))), min(high, float(np.nanmax(ends)))


def class_auc_interval(predictions: Predictions, index: int) -> Interval:
    """For one class against the rest."""
    area = float(predictions.class_scores["auc"][index])
    ends = [area, *auc_interval(area, *_cases_and_others(predictions, [index]))]
    if predictions.has_fold_scores:
        ends += _over_folds(predictions, area, predictions.fold_aucs[:, index])
    return max(0.0, float(min(ends))), min(1.0, float(max(ends)))


def _over_folds(predictions: Predictions, score: float, by_fold: np.ndarray) -> list[float]:
    half = margin_over_folds(predictions, by_fold)
    return [score - half, score + half]


def margin_over_folds(predictions: Predictions, by_fold: np.ndarray) -> float:
    """Half the corrected t interval, or zero where the folds give none."""
    by_fold = by_fold[~np.isnan(by_fold)]
    if not predictions.has_fold_scores or len(by_fold) < 2:
        return 0.0
    return t_quantile(len(by_fold) - 1) * corrected_error(by_fold, predictions.study.folds.overlap)


def share_with_interval(predictions: Predictions, hits: np.ndarray, among: np.ndarray) -> tuple[float, float, float]:
    """The share of hits among some of the predictions, with an interval like that of recall or precision."""
    if not among.any():
        return np.nan, *UNDEFINED

    def shares(blocks: np.ndarray) -> np.ndarray:
        return metrics.ratio(np.bincount(blocks, hits & among), np.bincount(blocks, among))

    share = float(metrics.defined_mean(shares(predictions.repeat_of_fold[predictions.fold_of_row])))
    low, high = wilson(hits[among].mean(), _worth(predictions, hits, among))
    half = margin_over_folds(predictions, shares(predictions.fold_of_row))
    return share, max(0.0, float(min(low, share - half))), min(1.0, float(max(high, share + half)))


def sharing_factor(predictions: Predictions) -> float:
    """Very small folds have no scores to correct. As folds shrink, the correction tends to a factor of 2."""
    return 2.0 if len(predictions.folds) > 1 and not predictions.has_fold_scores else 1.0


def _worth(predictions: Predictions, values: np.ndarray, among: np.ndarray | slice = slice(None)) -> float:
    """The number of independent rows that these are worth. Repeats add none."""
    effect = max(predictions.repeats, design_effect(values[among], predictions.units[among]))
    return len(values[among]) / (effect * sharing_factor(predictions))


def _over_rows(predictions: Predictions, metric: Metric, resampled: np.ndarray) -> Interval:
    score, actual = predictions.scores[metric.key], predictions.actual
    if metric.of_rows:
        values = predictions.row_values(metric)
        worth = _worth(predictions, values)
        half = t_quantile(worth - 1) * values.std() / np.sqrt(max(worth - 1, 1))
        # Losses are skewed: most are small and a few are large, so the interval is taken on the log scale.
        stretch = np.exp(min(half / score, 3)) if score > 0 else 1
        return score - half, score * stretch
    if not metric.of_counts:
        return _auc_over_rows(predictions)
    if (among := _denominator(predictions, metric.key)) is not None:
        right = actual == predictions.predicted
        low, high = wilson(right[among].mean(), _worth(predictions, right, among))
        # F1 is 2J / (1 + J), where J is the share found among all rows that are cases or alarms.
        return (2 * low / (1 + low), 2 * high / (1 + high)) if metric.key == "f1" else (low, high)
    low, high = np.nanquantile(metric.of_counts(resampled, predictions.positive), [0.025, 0.975])
    return low, high


def _cases_and_others(predictions: Predictions, classes: list[int]) -> np.ndarray:
    """What the rows inside and outside each of these classes are worth for their AUC."""
    actual = predictions.actual
    # Copies and repeats leave the ranks as they are, so they count through the rows' parts in the AUC.
    values = actual
    if predictions.units.max() + 1 < len(actual):
        values = predictions.class_scores["auc"][classes].mean() + predictions.auc_influence(classes)
    sides = [[_worth(predictions, values, side) for side in (actual == at, actual != at)] for at in classes]
    if predictions.study.is_unstratified:
        return np.maximum(np.array(sides) * [_evenness(predictions, at) for at in classes], 1).T
    return np.maximum(np.array(sides), 1).T


def _evenness(predictions: Predictions, index: int) -> np.ndarray:
    """The share of their worth that the rows inside and outside a class keep in a mean of the folds' AUCs.

    A fold with one case counts as much as one with five, and a fold with none wastes its other rows.
    """
    is_case = predictions.actual == index
    counts = np.array([(is_case[own].sum(), (~is_case[own]).sum()) for own in predictions.auc_slices])
    scored = counts[counts.all(1)]
    return len(scored) ** 2 / (1 / scored).sum(0) / counts.sum(0) if len(scored) else np.ones(2)


def _auc_over_rows(predictions: Predictions) -> Interval:
    classes = predictions.scored_classes
    cases, others = _cases_and_others(predictions, classes)
    low, high = auc_interval(predictions.scores["auc"], cases, others)
    # A class of one row or group is tested only by a model that never met it. Its area owes nothing to luck, and
    # must not cast doubt on what the other classes show.
    is_learned = predictions.study.data.units_per_class[classes] > 1
    if is_learned.any() and not is_learned.all():
        areas = predictions.class_scores["auc"][classes]
        learned_low, _ = auc_interval(areas[is_learned].mean(), cases[is_learned], others[is_learned])
        low = np.where(is_learned, learned_low, np.minimum(areas, 0.5)).mean()
    return low, high


def _denominator(predictions: Predictions, key: str) -> np.ndarray | None:
    """The rows among which this metric is the share of right answers, if it is such a share."""
    if key == "accuracy":
        return np.ones(len(predictions.actual), bool)
    if predictions.positive is None:
        return None
    case, alarm = predictions.actual == predictions.positive, predictions.predicted == predictions.positive
    return {"recall": case, "precision": alarm, "specificity": ~case, "f1": case | alarm}.get(key)


def _resampled_confusions(predictions: Predictions) -> np.ndarray:
    """A Bayesian bootstrap. Half a right and half a wrong row to a class keep a perfect score from looking certain."""
    count = predictions.class_count
    counts = metrics.confusion_matrix(predictions.actual, predictions.predicted, count).astype(float)
    counts *= _worth(predictions, predictions.actual == predictions.predicted) / counts.sum()
    prior = (np.eye(count) + np.roll(np.eye(count), 1, axis=1)) * (counts.sum(1, keepdims=True) > 0)
    counts += prior * min(0.5, 2 / count)
    draws = np.zeros((int(np.clip(2_000_000 // count**2, 40, 1_000)), count, count))
    draws[:, counts > 0] = np.random.default_rng(0).gamma(counts[counts > 0], size=(len(draws), (counts > 0).sum()))
    return draws
