"""One classifier's predictions for all tested rows, and the scores that follow from them."""

from functools import cached_property

import numpy as np

from model import metrics
from model.decision import DecisionRule
from model.evaluate import thresholds
from model.evaluate.curves import Sweep
from model.experiment.result import Result
from model.metrics import METRICS, Metric
from model.recipe import BASELINE, Threshold


class Predictions:
    """Arrays with an entry for each time that a row was tested, fold after fold."""

    def __init__(self, result: Result, name: str) -> None:
        study = self.study = result.study
        self.name, self.positive, self.class_count = name, study.positive, study.dataset.class_count
        self.folds = result.scored_folds(name)
        self.outcomes = [result.outcomes[name][fold] for fold in self.folds]
        tested = [study.folds.test(fold) for fold in self.folds]
        self.sizes = np.array([len(rows) for rows in tested])
        self.rows = np.concatenate(tested)
        self.fold_of_row = np.repeat(np.arange(len(tested)), self.sizes)
        self.actual = study.dataset.classes[self.rows]
        self.probabilities = np.concatenate([outcome.probabilities for outcome in self.outcomes])
        self.repeat_of_fold = np.array(self.folds) // study.folds.per_repeat
        self.selection = result.selection
        self._sweeps: dict[int, Sweep] = {}

    @cached_property
    def slices(self) -> list[slice]:
        ends = np.cumsum(self.sizes)
        return [slice(start, end) for start, end in zip(ends - self.sizes, ends, strict=True)]

    @cached_property
    def units(self) -> np.ndarray:
        return np.unique(self.study.dataset.units[self.rows], return_inverse=True)[1]

    @cached_property
    def repeats(self) -> int:
        return len(np.unique(self.repeat_of_fold))

    @property
    def has_fold_scores(self) -> bool:
        """Whether the folds are several, and large enough for their scores to vary meaningfully."""
        return len(self.folds) > 1 and not self.study.has_small_folds

    @property
    def _wish(self) -> Threshold | None:
        """The baseline gives all rows one probability, so it has no threshold to seek."""
        wish = self.study.recipe.viewing.threshold
        return None if self.positive is None or (wish and self.name == BASELINE and wish.is_goal) else wish

    @cached_property
    def threshold(self) -> float | None:
        """The one for new rows. A goal is met on all predictions, or with a test file on those of the table."""
        if (wish := self._wish) is None:
            return None
        if wish.is_goal and (selection := self.selection):
            return Predictions(selection, self.name).threshold if selection.scored_folds(self.name) else 0.5
        return thresholds.meeting(wish, self.actual == self.positive, self.probabilities[:, self.positive])

    @property
    def rule(self) -> DecisionRule:
        """The one for new rows."""
        return DecisionRule(self.positive, self.threshold, self.study.data.usual_rule(self.name).shares)

    @cached_property
    def _row_thresholds(self) -> np.ndarray | None:
        """Where a goal is met on the tested rows, each row's threshold is chosen by others."""
        if (wish := self._wish) is None or not wish.is_goal or self.selection:
            return None
        is_case, scores = self.actual == self.positive, self.probabilities[:, self.positive]
        blocks = self.fold_of_row if self.has_fold_scores else self.units % 10
        return thresholds.from_other_blocks(wish, is_case, scores, blocks, self.repeat_of_fold[self.fold_of_row])

    def rule_for_fold(self, fold: int) -> DecisionRule:
        if self._row_thresholds is None or not self.has_fold_scores or fold not in self.folds:
            return self.rule
        return DecisionRule(self.positive, float(self._row_thresholds[self.slices[self.folds.index(fold)].start]))

    @cached_property
    def predicted(self) -> np.ndarray:
        rule = self.rule if self._row_thresholds is None else DecisionRule(self.positive, self._row_thresholds)
        return rule.decide(self.probabilities)

    def confusions(self, blocks: np.ndarray) -> np.ndarray:
        return metrics.confusion_by_block(self.actual, self.predicted, self.class_count, blocks, int(blocks.max()) + 1)

    @cached_property
    def repeat_confusions(self) -> np.ndarray:
        return self.confusions(np.unique(self.repeat_of_fold, return_inverse=True)[1][self.fold_of_row])

    @property
    def confusion(self) -> np.ndarray:
        """With repeats, the mean over them."""
        return self.repeat_confusions.mean(0)

    @cached_property
    def fold_aucs(self) -> np.ndarray:
        """Folds by classes, NaN where undefined."""
        return np.array([metrics.class_aucs(self.actual[own], self.probabilities[own]) for own in self.slices])

    @cached_property
    def pools_auc(self) -> bool:
        """Pooling mixes differently scaled models, so it is the last resort."""
        return self.study.has_small_folds or bool(np.isnan(self.fold_aucs).all())

    @property
    def auc_slices(self) -> list[slice]:
        return [slice(0, len(self.rows))] if self.pools_auc else self.slices

    @cached_property
    def slice_aucs(self) -> np.ndarray:
        return metrics.class_aucs(self.actual, self.probabilities)[None] if self.pools_auc else self.fold_aucs

    @cached_property
    def class_scores(self) -> dict[str, np.ndarray]:
        counted = metrics.class_scores(self.repeat_confusions)
        scores = {key: metrics.defined_mean(values, 0) for key, values in counted.items()}
        return scores | {"auc": metrics.defined_mean(self.slice_aucs, 0)}

    def row_values(self, metric: Metric) -> np.ndarray:
        assert metric.of_rows is not None
        return metric.of_rows(self.actual, self.probabilities, self.positive)

    @cached_property
    def scores(self) -> dict[str, float]:
        def score(metric: Metric) -> np.ndarray:
            if metric.of_counts:
                return metrics.defined_mean(metric.of_counts(self.repeat_confusions, self.positive))
            if metric.of_rows:
                return self.row_values(metric).mean()
            return metrics.overall(self.class_scores["auc"], self.positive)

        return {key: float(score(metric)) for key, metric in METRICS.items()}

    @cached_property
    def fold_scores(self) -> dict[str, np.ndarray]:
        def scores(metric: Metric) -> np.ndarray:
            if metric.of_counts:
                by_fold = metric.of_counts(confusions, self.positive)
                return by_fold if metric.key == "accuracy" else np.where(lacks_class, np.nan, by_fold)
            if metric.of_rows:
                return np.bincount(self.fold_of_row, self.row_values(metric)) / self.sizes
            return metrics.overall(self.fold_aucs, self.positive)

        confusions = self.confusions(self.fold_of_row)
        # Without a class, a score such as balanced accuracy measures something else, and would mislead the tests.
        is_tested = confusions.sum(-1) > 0
        lacks_class = (is_tested != is_tested.any(0)).any(1) & self.study.is_unstratified
        return {key: scores(metric) for key, metric in METRICS.items()}

    @cached_property
    def plain_accuracy(self) -> float:
        """Without any threshold, as the training accuracy is measured."""
        return float(np.mean(self.study.data.usual_rule(self.name).decide(self.probabilities) == self.actual))

    def mean(self, field: str) -> float:
        """Of a field of the outcomes, over the folds."""
        return float(np.mean([getattr(outcome, field) for outcome in self.outcomes]))

    def sweep(self, index: int) -> Sweep:
        """Pooled over the folds, for one class against the rest."""
        if index not in self._sweeps:
            self._sweeps[index] = Sweep.of(self.actual == index, self.probabilities[:, index])
        return self._sweeps[index]

    def fold_sweeps(self, index: int) -> list[Sweep]:
        sweeps = (Sweep.of(self.actual[own] == index, self.probabilities[own, index]) for own in self.slices)
        return [sweep for sweep in sweeps if sweep.is_defined]

    @property
    def scored_classes(self) -> list[int]:
        """Those that the overall AUC is made of."""
        defined = np.flatnonzero(~np.isnan(self.class_scores["auc"])).tolist()
        return [index for index in defined if self.positive in (None, index)]

    @cached_property
    def auc_by_row(self) -> np.ndarray:
        """Values whose mean is the AUC, and whose spread is DeLong's. They let it be resampled like any mean."""
        return self.scores["auc"] + self.auc_influence(self.scored_classes)

    def auc_influence(self, classes: list[int]) -> np.ndarray:
        """How far each row moves the mean AUC of these classes."""
        influence = np.zeros(len(self.rows))
        for index in classes:
            areas = self.slice_aucs[:, index]
            for own, area in zip(self.auc_slices, areas, strict=True):
                if not np.isnan(area):
                    is_case, scores = self.actual[own] == index, self.probabilities[own, index]
                    cases, others = scores[is_case], scores[~is_case]
                    weight = len(self.rows) / (len(classes) * np.count_nonzero(~np.isnan(areas)))
                    influence[own][is_case] += weight * (metrics.placements(cases, others) - area) / len(cases)
                    influence[own][~is_case] += weight * (1 - metrics.placements(others, cases) - area) / len(others)
        return influence
