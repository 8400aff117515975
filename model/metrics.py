"""Scores as functions of plain arrays, and their catalogue.

A confusion matrix has actual classes in rows. Functions of one accept any number of leading axes, so that
folds and resamples are scored in one call. `positive` is a class index with two classes, and else `None`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from model.decision import DecisionRule

SMALLEST_PROBABILITY = 1e-15


def confusion_matrix(actual: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    return confusion_by_block(actual, predicted, class_count, np.zeros(len(actual), int), 1)[0]


def confusion_by_block(
    actual: np.ndarray, predicted: np.ndarray, class_count: int, blocks: np.ndarray, block_count: int
) -> np.ndarray:
    cells = (blocks.astype(np.int64) * class_count + actual) * class_count + predicted
    return np.bincount(cells, minlength=block_count * class_count**2).reshape(block_count, class_count, class_count)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Undefined, as NaN, where the whole is zero."""
    return part / np.where(whole > 0, whole, np.nan)


def _margins(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts = np.asarray(confusion, float)
    return np.diagonal(counts, axis1=-2, axis2=-1), counts.sum(-1), counts.sum(-2)


def class_scores(confusion: np.ndarray) -> dict[str, np.ndarray]:
    right, actual, predicted = _margins(confusion)
    others = actual.sum(-1, keepdims=True) - actual
    return {
        "precision": ratio(right, predicted),
        "recall": ratio(right, actual),
        "f1": ratio(2 * right, actual + predicted),
        "specificity": ratio(others - (predicted - right), others),
    }


def _class_score(key: str, confusion: np.ndarray, positive: int | None) -> np.ndarray:
    scores = class_scores(confusion)[key]
    if positive is not None:
        return scores[..., positive]
    tested = confusion.sum(-1) > 0
    return ratio((np.nan_to_num(scores) * tested).sum(-1), tested.sum(-1))


def accuracy(confusion: np.ndarray, positive: int | None = None) -> np.ndarray:
    right, actual, _ = _margins(confusion)
    return ratio(right.sum(-1), actual.sum(-1))


def balanced_accuracy(confusion: np.ndarray, positive: int | None = None) -> np.ndarray:
    return _class_score("recall", confusion, None)


def _beyond_chance(confusion: np.ndarray) -> np.ndarray:
    right, actual, predicted = _margins(confusion)
    return right.sum(-1) * actual.sum(-1) - (actual * predicted).sum(-1)


def mcc(confusion: np.ndarray, positive: int | None = None) -> np.ndarray:
    _, actual, predicted = _margins(confusion)
    first, second = (np.maximum(side.sum(-1) ** 2 - (side**2).sum(-1), 0) for side in (actual, predicted))
    return np.nan_to_num(ratio(_beyond_chance(confusion), np.sqrt(first * second)))


def kappa(confusion: np.ndarray, positive: int | None = None) -> np.ndarray:
    _, actual, predicted = _margins(confusion)
    return np.nan_to_num(ratio(_beyond_chance(confusion), actual.sum(-1) ** 2 - (actual * predicted).sum(-1)))


def log_losses(actual: np.ndarray, probabilities: np.ndarray, positive: int | None = None) -> np.ndarray:
    return -np.log(np.maximum(probabilities[np.arange(len(actual)), actual], SMALLEST_PROBABILITY))


def squared_errors(actual: np.ndarray, probabilities: np.ndarray, positive: int | None = None) -> np.ndarray:
    if positive is not None:
        return (probabilities[:, positive] - (actual == positive)) ** 2
    own = probabilities[np.arange(len(actual)), actual]
    return np.einsum("ij,ij->i", probabilities, probabilities) - own**2 + (1 - own) ** 2


def placements(scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """For each score, the share of the reference that lies below it. A tie counts half."""
    ordered, order = np.sort(reference), np.argsort(scores)
    # Searching in order is several times faster, since it stays in the cache.
    rising, below = scores[order], np.empty(len(scores))
    below[order] = np.searchsorted(ordered, rising, "left") + np.searchsorted(ordered, rising, "right")
    return below / (2 * len(ordered))


def auc(is_case: np.ndarray, scores: np.ndarray) -> float:
    if is_case.all() or not is_case.any():
        return np.nan
    return float(placements(scores[is_case], scores[~is_case]).mean())


def auc_variance(area: np.ndarray, cases: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Hanley and McNeil's, made symmetric by using the mean of the two class sizes."""
    return (
        area
        * (1 - area)
        * (1 + ((cases + others) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area)))
        / (cases * others)
    )


def class_aucs(actual: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return np.array([auc(actual == index, scores) for index, scores in enumerate(probabilities.T)])


def defined_mean(values: np.ndarray, axis: int = -1) -> np.ndarray:
    """The mean of what is not NaN, without numpy's warning where nothing is."""
    return ratio(np.nansum(values, axis), (~np.isnan(values)).sum(axis))


def overall(class_values: np.ndarray, positive: int | None) -> np.ndarray:
    return defined_mean(class_values) if positive is None else class_values[..., positive]


@dataclass(frozen=True)
class Metric:
    """AUC alone has neither function: it is no count, and no mean over rows."""

    key: str
    term: str
    plain: str
    sentence: str  # `{case}` stands for the class of interest.
    of_counts: Callable[[np.ndarray, int | None], np.ndarray] | None = None
    of_rows: Callable[[np.ndarray, np.ndarray, int | None], np.ndarray] | None = None
    direction: int = 1  # -1 where lower is better.
    low: float = 0.0
    high: float = 1.0
    clinical_term: str = ""  # Where medicine has a word of its own.

    @property
    def name(self) -> str:
        terms = f"{self.clinical_term}, {self.in_text}" if self.clinical_term else self.in_text
        return f"{self.plain} ({terms})"

    @property
    def in_text(self) -> str:
        return self.term if self.term[1:] != self.term[1:].lower() or self.key in ("f1", "brier") else self.term.lower()

    def explained(self, positive: str | None = None) -> str:
        return self.sentence.format(case=f'"{positive}"' if positive else "a class")

    def score(self, actual: np.ndarray, probabilities: np.ndarray, rule: DecisionRule) -> float:
        """Scores one set of rows."""
        positive = rule.positive
        if self.of_counts:
            confusion = confusion_matrix(actual, rule.decide(probabilities), probabilities.shape[1])
            return float(self.of_counts(confusion, positive))
        if self.of_rows:
            return float(self.of_rows(actual, probabilities, positive).mean())
        return float(overall(class_aucs(actual, probabilities), positive))


METRICS = {
    metric.key: metric
    for metric in (
        Metric("accuracy", "Accuracy", "Right answers", "The share of all rows that get the right class.", accuracy),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "Right answers, classes equal",
            "The share found of each class, averaged, so that a rare class counts as much as a common one.",
            balanced_accuracy,
        ),
        Metric(
            "precision",
            "Precision",
            "Alarms that are right",
            "Of the rows predicted to be {case}, the share that really are; also called positive predictive value.",
            partial(_class_score, "precision"),
            clinical_term="PPV",
        ),
        Metric(
            "recall",
            "Recall",
            "Cases found",
            "Of the rows that really are {case}, the share that are found; also called sensitivity.",
            partial(_class_score, "recall"),
            clinical_term="sensitivity",
        ),
        Metric(
            "f1",
            "F1 score",
            "Found and right",
            "High only when most rows of {case} are found, and few other rows are mistaken for it.",
            partial(_class_score, "f1"),
        ),
        Metric(
            "specificity",
            "Specificity",
            "Others cleared",
            "Of the rows that are not {case}, the share that are rightly left alone.",
            partial(_class_score, "specificity"),
        ),
        Metric(
            "auc",
            "AUC",
            "Ranking skill",
            "How often a row of {case} is rated as more likely than another row: 0.5 is guessing, and 1 is perfect.",
        ),
        Metric(
            "log_loss",
            "Log loss",
            "Penalty for confident mistakes",
            "Grows steeply when the true class was given a low probability; lower is better.",
            of_rows=log_losses,
            direction=-1,
            high=np.inf,
        ),
        Metric(
            "brier",
            "Brier score",
            "Error of the probabilities",
            "The mean squared gap between the probabilities and what happened; lower is better.",
            of_rows=squared_errors,
            direction=-1,
            high=2.0,
        ),
        Metric(
            "mcc",
            "MCC",
            "Match with the truth",
            "Matthews' correlation between predicted and actual classes: 0 is guessing, and 1 is perfect.",
            mcc,
            low=-1.0,
        ),
        Metric(
            "kappa",
            "Kappa",
            "Agreement beyond chance",
            "How much of the way from lucky guesses to all right the predictions get: 0 is none, and 1 is all.",
            kappa,
            low=-1.0,
        ),
    )
}
