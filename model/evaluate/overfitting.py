"""Scores on training rows against scores on new rows: by classifier, by number of rows, and over one setting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from model.errors import InputError
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.experiment import probes
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import attempt
from model.experiment.tasks import Outcome, scored_training_rows
from model.experiment.weighing import Fits, mixed_outcome, mixtures
from model.experiment.worker import Failure
from model.learn.catalogue import entry_of, title
from model.learn.classifier import Setting
from model.metrics import defined_mean
from model.recipe import ModelSpec, Settings
from model.watch import Watch

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)
Point = tuple[Settings, float]  # The settings to change, and the share of the training rows to learn from.
AS_COMPARED: Point = ({}, 1.0)


def gaps(card: Scorecard) -> pd.DataFrame:
    lines = [
        (name, predictions.mean("train_accuracy"), predictions.plain_accuracy, card.overfitting(name))
        for name, predictions in card.predictions.items()
    ]
    return pd.DataFrame(lines, columns=["classifier", "train", "test", "remark"])


def learning_curve(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    points: list[Point] = [({}, share) for share in SHARES]
    return _curve(result, name, points, pool, watch).drop_duplicates("rows")


def varied_settings(name: str) -> list[Setting]:
    return [setting for setting in entry_of(name).settings if setting.tuning and not setting.options]


def main_setting(name: str) -> Setting | None:
    return next(iter(varied_settings(name)), None)


def setting_curve(result: Result, name: str, key: str | None, pool: Pool, watch: Watch) -> pd.DataFrame:
    """`key` is by default the classifier's main setting."""
    setting = next((setting for setting in varied_settings(name) if key in (None, setting.key)), None)
    if setting is None:
        raise InputError(f"{title(name)} has no setting to vary. Choose another classifier.")

    frame = _curve(result, name, [({setting.key: value}, 1.0) for value in setting.shown_values], pool, watch)
    frame.insert(1, "setting", setting.key)
    frame.insert(2, "value", [setting.shown_values[position] for position in frame.index])
    return frame


def _curve(result: Result, name: str, points: Sequence[Point], pool: Pool, watch: Watch) -> pd.DataFrame:
    """Each point is a comparison of its own, on the same folds and scored in the same way as the leaderboard's."""
    study, goal = result.study, result.study.recipe.viewing.threshold
    selections: Sequence[Result | None] = [None] * len(points)
    if result.selection and goal and goal.is_goal:
        inner = _refits(result.selection, name, points, pool, watch)
        selections = [_as_result(result.selection, name, fits) for fits in inner]
    lines, failures = {}, []
    for position, fits in enumerate(_refits(result, name, points, pool, watch)):
        # Some classifiers cannot learn from very few rows. That costs the point, not the curve.
        if failed := [fit for fit in fits.values() if isinstance(fit, Failure)]:
            failures += failed
            continue
        predictions = Predictions(replace(_as_result(result, name, fits), selection=selections[position]), name)
        on_training = [
            study.metric.score(classes, outcome.train_probabilities, predictions.rule_for_fold(fold))
            for fold, (outcome, _, classes) in fits.items()
        ]
        by_fold = predictions.fold_scores[study.metric.key] if predictions.has_fold_scores else np.zeros(1)
        lines[position] = {
            "classifier": name,
            "rows": round(np.mean([row_count for _, row_count, _ in fits.values()])),
            "metric": study.metric.key,
            "train": float(defined_mean(np.array(on_training))),
            "test": predictions.scores[study.metric.key],
            "spread": float(np.sqrt(defined_mean((by_fold - defined_mean(by_fold)) ** 2))),
        }
    if not lines:
        raise InputError(failures[0].reason)
    return pd.DataFrame.from_dict(lines, orient="index")


def _refits(result: Result, name: str, points: Sequence[Point], pool: Pool, watch: Watch) -> list[dict[int, Any]]:
    """For each point and fold, the answer of `probes.refit` or its failure."""
    folds = result.scored_folds(name)
    data, new = result.study.data, [point for point in points if point != AS_COMPARED]
    calls = [
        partial(probes.refit, _varied(result.spec_for_fold(name, fold), settings), fold, share)
        for fold in folds
        for settings, share in new
    ]
    answers = attempt(data, calls, pool, watch, "Refitting")

    def as_compared(fold: int) -> tuple[Outcome, int, np.ndarray]:
        rows = data.train_rows(fold)
        return result.outcomes[name][fold], len(rows), data.dataset.classes[scored_training_rows(rows)]

    def fits_of(point: Point) -> dict[int, Any]:
        if point == AS_COMPARED:
            return {fold: as_compared(fold) for fold in folds}
        fits = dict(zip(folds, answers[new.index(point) :: len(new)], strict=True))
        return _calibrated(result, name, fits) if point[0] else fits

    return list(map(fits_of, points))


def _calibrated(result: Result, name: str, fits: dict[int, Any]) -> dict[int, Any]:
    data, outcomes = result.study.data, _as_result(result, name, fits).outcomes[name]
    found = mixtures(result.study.specs[name], Fits(data, outcomes))
    return fits | {
        fold: (mixed_outcome(name, outcome, found.get(fold), fold, data), *fits[fold][1:])
        for fold, outcome in outcomes.items()
    }


def _varied(spec: ModelSpec, settings: Settings) -> ModelSpec:
    """A calibration holds for the settings that it was measured on, so others get their own."""
    return spec.with_settings(settings).but(mixture=None) if settings else spec


def _as_result(result: Result, name: str, fits: dict[int, Any]) -> Result:
    return Result(
        result.study, {name: {fold: fit[0] for fold, fit in fits.items() if not isinstance(fit, Failure)}}, {}
    )
