"""Which columns the lasso keeps, and how steadily."""

from collections import Counter
from functools import partial

import pandas as pd

from model.errors import InputError
from model.experiment import probes
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS
from model.learn.catalogue import entry_of
from model.learn.classifiers.lasso import LASSO
from model.watch import Watch


def chooses_columns(name: str) -> bool:
    return entry_of(name) is LASSO


def chosen_columns(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """`in_final_model` speaks of the model for new rows, which learns from all rows."""
    if not chooses_columns(name):
        raise InputError("Only the lasso chooses columns. Tick it on the Compare page.")
    study, folds = result.study, result.scored_folds(name)
    calls = [partial(probes.weighted_columns, result.spec_for_fold(name, fold), fold) for fold in folds]
    calls.append(partial(probes.weighted_columns, study.specs[name], ALL_ROWS))
    *by_fold, final = gather(study.data, calls, pool, watch, "Refitting")
    times = Counter(column for columns in by_fold for column in columns)
    lines = [
        (name, column, times[column] / len(by_fold), column in final)
        for column in study.dataset.columns
        if times[column] or column in final
    ]
    if not lines:
        raise InputError("The lasso kept no column.")
    frame = pd.DataFrame(lines, columns=["classifier", "column", "share_of_folds", "in_final_model"])
    return frame.sort_values(["in_final_model", "share_of_folds"], ascending=False, kind="stable", ignore_index=True)
