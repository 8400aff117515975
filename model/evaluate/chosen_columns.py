"""Which columns are kept, by the lasso or as the best columns, how steadily, and what each number scores."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from model.evaluate.overfitting import setting_curve
from model.experiment.final_columns import choosers
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.tasks import BEST_COLUMNS
from model.learn.catalogue import entry_of
from model.watch import Watch


@dataclass(frozen=True)
class Choice:
    chooser: str  # A lasso's name, or BEST_COLUMNS.
    final: list[str]  # The columns of the model for new rows, which learns from all rows. The steadiest come first.
    times: Counter[str]  # How many folds chose each column.
    folds: int

    def frame(self) -> pd.DataFrame:
        final = dict.fromkeys(self.final)
        lines = [
            (self.chooser, column, column in final, self.times[column], self.times[column] / self.folds)
            for column in final | dict(self.times.most_common())
        ]
        return pd.DataFrame(lines, columns=["chosen_by", "column", "in_final_model", "folds", "share_of_folds"])


def chooses_columns(name: str) -> bool:
    return entry_of(name).chooses_columns


def choices(result: Result) -> dict[str, Choice]:
    """By chooser. A run that was stopped, or saved before columns were recorded, has none."""
    found = {}
    for chooser, name in choosers(result).items():
        if chooser in result.final_columns:
            folds = result.scored_folds(name)
            times = Counter(column for fold in folds for column in result.outcomes[name][fold].columns[chooser])
            final = sorted(result.final_columns[chooser], key=times.__getitem__, reverse=True)
            found[chooser] = Choice(chooser, final, times, len(folds))
    return found


def choice_for(result: Result, name: str | None) -> Choice | None:
    """The one that decides this classifier's columns, or else any."""
    found = choices(result)
    return next((found[chooser] for chooser in (name, BEST_COLUMNS, *found) if chooser in found), None)


def score_by_columns(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """A lasso's score for each limit on its columns. Every fold chooses its own, without its test rows."""
    frame = setting_curve(result, name, "columns", pool, watch)
    return frame.drop(columns=["setting", "rows"]).rename(columns={"value": "columns_at_most"})
