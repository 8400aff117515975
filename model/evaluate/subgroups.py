"""Scores within subgroups of the tested rows. The model and its threshold are those of all rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.evaluate.intervals import UNDEFINED, Interval, intervals
from model.evaluate.predictions import Predictions
from model.experiment.study import Study
from model.experiment.subgroups import MOST_SUBGROUPS, Subgroups
from model.metrics import METRICS, Metric
from model.splits import are_large_groups

NEED_TWO_CLASSES = ("auc", "balanced_accuracy", "mcc", "kappa")


class _Part(Predictions):
    """Some rows of a classifier's predictions, with the answers that they got there."""

    def __init__(self, whole: Predictions, inside: np.ndarray, is_one_group: bool, positive: int | None) -> None:
        self.study, self.name, self.selection = whole.study, whole.name, whole.selection
        self.positive, self.class_count = positive, whole.class_count
        self.rows, self.actual = whole.rows[inside], whole.actual[inside]
        self.probabilities, self.predicted = whole.probabilities[inside], whole.predicted[inside]
        met, self.fold_of_row = np.unique(whole.fold_of_row[inside], return_inverse=True)
        self.folds, self.repeat_of_fold = [whole.folds[at] for at in met], whole.repeat_of_fold[met]
        self.sizes = np.bincount(self.fold_of_row)
        self._spans_sites = len(met) > 1 and not is_one_group and has_sites_as_folds(whole)
        if not self._spans_sites:
            # Few of a subgroup's rows share a fold, so only pairs across folds give a steady AUC.
            self.pools_auc = True
        if is_one_group:
            # A site's score speaks of that site alone, so its rows are the observations.
            self.units = np.unique(self.rows, return_inverse=True)[1]

    @property
    def has_fold_scores(self) -> bool:
        return self._spans_sites


def has_sites_as_folds(whole: Predictions) -> bool:
    """Each fold's model has then met another share of cases, so that pairs across folds would bias an AUC."""
    dataset = whole.study.dataset
    if not whole.has_fold_scores or dataset.groups is None or dataset.groups.max() >= MOST_SUBGROUPS:
        return False
    return are_large_groups(dataset.classes, dataset.groups)


@dataclass(frozen=True)
class SubgroupScores:
    column: str
    value: str
    rows: int
    cases: int  # Rows of the class of interest.
    scores: dict[str, float]
    intervals: dict[str, Interval]
    has_one_class: bool = False
    note: str = ""

    def estimate(self, key: str) -> tuple[float, float, float]:
        return self.scores[key], *self.intervals[key]


def plotted_metric(study: Study) -> Metric:
    return METRICS[study.recipe.viewing.subgroup_metric or "auc"]


def overall_scores(whole: Predictions) -> SubgroupScores:
    return SubgroupScores("", "All rows", *_counts(whole), whole.scores, intervals(whole))


def subgroup_scores(whole: Predictions, subgroups: Subgroups, against_rest: int | None = None) -> list[SubgroupScores]:
    """With more than two classes the scores are means over them, unless one is taken `against_rest`."""
    codes, positive = subgroups.codes[whole.rows], whole.positive if against_rest is None else against_rest
    parts = {code: _Part(whole, codes == code, subgroups.are_groups, positive) for code in np.unique(codes)}
    return [_scored(part, subgroups.column, subgroups.values[code]) for code, part in parts.items()]


def _counts(predictions: Predictions) -> tuple[int, int]:
    """Repeats test a row again, and it still counts once."""
    classes = predictions.study.dataset.classes[np.unique(predictions.rows)]
    return len(classes), int(np.count_nonzero(classes == predictions.study.of_interest))


def _scored(part: _Part, column: str, value: str) -> SubgroupScores:
    notes = []
    if has_one_class := len(np.unique(part.actual)) == 1:
        part.scores = part.scores | dict.fromkeys(NEED_TWO_CLASSES, np.nan)
        notes.append("All its rows have one class, so it has no AUC, balanced accuracy, MCC or kappa.")
    if is_one_unit := part.units.max() == 0:
        notes.append("It has only one row or group of rows, so it has no intervals.")
    ends = dict.fromkeys(METRICS, UNDEFINED) if is_one_unit else intervals(part)
    return SubgroupScores(column, value, *_counts(part), part.scores, ends, has_one_class, " ".join(notes))


def scores_frame(lines: Sequence[SubgroupScores]) -> pd.DataFrame:
    scores = [key + end for key in METRICS for end in ("", "_low", "_high")]
    cells = [
        (own.column, own.value, own.rows, own.cases, *(at for key in METRICS for at in own.estimate(key)), own.note)
        for own in lines
    ]
    return pd.DataFrame(cells, columns=["column", "value", "rows", "cases", *scores, "note"])


def subgroup_table(whole: Predictions, columns: Sequence[Subgroups]) -> pd.DataFrame:
    return scores_frame([line for subgroups in columns for line in subgroup_scores(whole, subgroups)])
