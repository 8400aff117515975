"""Scores on training rows against scores on new rows: by classifier, by number of rows, and over one setting."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment import probes
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import gather, spec_for_split
from model.learn.catalogue import entry_of, title
from model.learn.classifier import Setting
from model.metrics import defined_mean
from model.recipe import ModelSpec
from model.watch import Watch

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)
MOST_ROUNDS = 5


def gaps(card: Scorecard) -> pd.DataFrame:
    lines = [
        (name, predictions.mean("train_accuracy"), predictions.plain_accuracy, card.overfitting(name))
        for name, predictions in card.predictions.items()
    ]
    return pd.DataFrame(lines, columns=["classifier", "train", "test", "remark"])


def learning_curve(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    points = [(lambda spec: spec, share) for share in SHARES]
    return _curve(result, name, points, pool, watch).drop_duplicates("rows")


def varied_settings(name: str) -> list[Setting]:
    return [setting for setting in entry_of(name).settings if setting.tuning and not setting.options]


def setting_curve(result: Result, name: str, key: str | None, pool: Pool, watch: Watch) -> pd.DataFrame:
    """`key` is by default the classifier's main setting."""
    setting = next((setting for setting in varied_settings(name) if key in (None, setting.key)), None)
    if setting is None:
        raise InputError(f"{title(name)} has no setting to vary. Choose another classifier.")

    def changed(value: float, spec: ModelSpec) -> ModelSpec:
        return spec.with_settings({setting.key: value})

    frame = _curve(result, name, [(partial(changed, float(value)), 1.0) for value in setting.tuning], pool, watch)
    frame.insert(1, "setting", setting.key)
    frame.insert(2, "value", setting.tuning)
    return frame


def _curve(
    result: Result,
    name: str,
    points: Sequence[tuple[Callable[[ModelSpec], ModelSpec], float]],
    pool: Pool,
    watch: Watch,
) -> pd.DataFrame:
    study = result.study
    rounds = min(probes.rounds(study.data), MOST_ROUNDS)
    calls = [
        partial(
            probes.train_and_test_score,
            change(spec_for_split(result, name, at)),
            at,
            share,
            study.metric.key,
            study.positive,
        )
        for change, share in points
        for at in range(rounds)
    ]
    answers = np.array(gather(study, calls, pool, watch, "Refitting")).reshape(len(points), rounds, 3)
    rows, train, test = defined_mean(answers, 1).T
    spread = np.sqrt(defined_mean((answers[:, :, 2] - test[:, None]) ** 2))
    columns = {"rows": rows.round().astype(int), "metric": study.metric.key, "train": train, "test": test}
    return pd.DataFrame({"classifier": name} | columns | {"spread": spread})
