"""A quick score of one reading of the table, on a sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from model import metrics, splits
from model.data.encode import build_dataset
from model.experiment.audit.probe_fit import MEMBERS, probe_fold
from model.experiment.audit.suspect import Scene
from model.experiment.tasks import SplitData
from model.learn.fitting import Options
from model.recipe import Validation

MOST_ROWS, FEWEST_ROWS, MOST_ROWS_TIMES_CLASSES = 6_000, 1_500, 24_000
MOST_FEATURES = 200
FOLDS, FEW_ROWS_TIMES_CLASSES = 5, 2_000
FEWEST_GROUPS, FEW_ROWS = 30, 400
# Runs calls on shared data, in workers or on the spot, and gives their answers in order.
Runner = Callable[[SplitData, Sequence[Callable[[SplitData], Any]]], list[Any]]


@dataclass(frozen=True)
class Score:
    auc: float
    error: float  # Its standard error.
    leading: tuple[str, ...] = ()  # The columns that boosting relied on, most of all the first.


class Probe:
    """It draws one sample, so that its scores differ only by the reading."""

    def __init__(self, scene: Scene, runner: Runner, enough_tested: float = np.inf) -> None:
        """The sample keeps this scene's groups whole. No more folds are fitted than test `enough_tested` rows."""
        self._runner, self._is_drawn, self._enough_tested = runner, _sample(scene), enough_tested

    def score(self, scene: Scene, enough: float | None = None, shuffle_times: bool = False) -> Score:
        """That of the best member, or of boosting if that is `enough`. An untestable reading is an `InputError`."""
        scene = scene.only(self._is_drawn[scene.target.rows])
        if not scene.features:
            return Score(0.5, 0.0)
        dataset, validation = build_dataset(scene.table, scene.recipe, scene.review), Validation(folds=FOLDS)
        if len(dataset) * dataset.class_count < FEW_ROWS_TIMES_CLASSES and dataset.groups is not None:
            # With few groups, much depends on how they are dealt.
            validation = validation.but(repeats=3 if len(dataset) > FEW_ROWS else 6)
        if dataset.times is None:
            folds = splits.split(dataset.classes, dataset.groups, validation)
        else:
            times = np.random.default_rng(0).permutation(dataset.times) if shuffle_times else dataset.times
            folds = splits.forward(times, validation, None if scene.recipe.shaping.same_subjects else dataset.groups)
        data = SplitData(dataset, folds, Options(best_columns=MOST_FEATURES))
        if enough is None:
            return self._best(data, tuple(MEMBERS))
        first, *others = MEMBERS
        score = self._best(data, (first,))
        if score.auc >= enough or not (other := self._best(data, tuple(others))).auc > np.nan_to_num(score.auc):
            return score
        return replace(other, leading=score.leading)

    def _best(self, data: SplitData, keys: tuple[str, ...]) -> Score:
        dataset, folds = data.dataset, data.folds
        actual = [dataset.classes[folds.test(fold)] for fold in range(len(folds))]
        # Rows of the largest class say little about an AUC.
        telling = np.cumsum([2 * (len(own) - np.bincount(own).max(initial=0)) for own in actual])
        actual = actual[: max(2, int(np.searchsorted(telling, self._enough_tested)) + 1)]
        answers = self._runner(data, [partial(probe_fold, keys, fold) for fold in range(len(actual))])
        areas = [_mean_auc(actual, [probabilities[key] for probabilities, _ in answers]) for key in answers[0][0]]
        area, counts = float(np.fmax.reduce([np.nan, *areas])), np.bincount(np.concatenate(actual)) / folds.repeats
        cases = counts[counts > 0]
        error = np.sqrt(metrics.auc_variance(np.array(area), cases, np.maximum(cases.sum() - cases, 1)).mean())
        gains = np.sum([gains for _, gains in answers], axis=0)
        leading = (dataset.features[index].column for index in np.argsort(-gains, kind="stable") if gains[index])
        return Score(area, float(error), tuple(dict.fromkeys(leading)))


def _mean_auc(actual: list[np.ndarray], probabilities: list[np.ndarray]) -> float:
    by_fold = np.array([metrics.class_aucs(*fold) for fold in zip(actual, probabilities, strict=True)])
    return float(metrics.defined_mean(metrics.defined_mean(by_fold, 0)))


def _sample(scene: Scene) -> np.ndarray:
    """A mask of the table's rows. Rare classes are drawn more often, which leaves the AUC as it is."""
    target, groups, random = scene.target, scene.review.groups, np.random.default_rng(0)
    most = int(np.clip(MOST_ROWS_TIMES_CLASSES // len(target.names), FEWEST_ROWS, MOST_ROWS))
    if len(target.rows) <= most:
        return np.ones(len(scene.table), bool)
    share = most / len(target.rows)
    is_drawn = random.random(len(scene.table)) < share
    if groups is None or (groups.max() + 1) * share < FEWEST_GROUPS:
        groups = np.arange(len(target.rows))
    chances = np.zeros(groups.max() + 1)
    np.maximum.at(
        chances,
        groups,
        np.maximum(share, most / (4 * len(target.names)) / np.maximum(target.counts, 1))[target.classes],
    )
    is_drawn[target.rows] = (random.random(len(chances)) < chances)[groups]
    return is_drawn
