"""Named models side by side on the same rows: one classifier on sets of columns, or two runs."""

from collections.abc import Mapping
from dataclasses import astuple
from functools import cached_property
from itertools import combinations

import pandas as pd

from model.errors import InputError
from model.evaluate.bootstrap import Bootstrap
from model.evaluate.intervals import intervals
from model.evaluate.paired import Difference, paired_difference
from model.evaluate.predictions import Predictions
from model.experiment.column_sets import fit_sets
from model.experiment.pool import Pool
from model.experiment.resolve import viewed_under
from model.experiment.result import Result
from model.experiment.run_differences import check_comparable, have_same_folds
from model.learn.catalogue import title
from model.metrics import METRICS
from model.recipe import BASELINE
from model.watch import Watch
from model.words import quoted

CLASS_AUC = "class_auc"  # In place of a metric: the AUC of one class against the rest.


class Contest:
    def __init__(
        self, entries: Mapping[str, tuple[Result, str]], of_interest: int | None = None, is_paired: bool = True
    ) -> None:
        """Each entry is a result and one of its classifiers. `of_interest` scores that class against the rest.

        Only models that were tested on the same folds are paired, and have differences.
        """
        self._entries, self.is_paired = entries, is_paired
        self.models: dict[str, Predictions] = {}
        for label, (result, name) in entries.items():
            if result.status(name) != "ok":
                reason = result.failures.get(name, "It was stopped before it had finished all folds.")
                raise InputError(f"{title(name)} has no results for {quoted(label)}. {reason}")
            self.models[label] = Predictions(result, name)
            if of_interest is not None:
                self.models[label].positive = of_interest
        self._first = next(iter(self.models.values()))
        self.study = self._first.study
        self.pairs = list(combinations(self.models, 2)) if is_paired else []

    @cached_property
    def _intervals(self) -> dict[str, dict[str, tuple[float, float]]]:
        return {label: intervals(model) for label, model in self.models.items()}

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self._first)

    def score(self, label: str, key: str) -> tuple[float, float, float]:
        """With the ends of its interval."""
        return self.models[label].scores[key], *self._intervals[label][key]

    def difference(self, first: str, second: str, key: str) -> Difference:
        return paired_difference(self.models[first], self.models[second], METRICS[key], self._bootstrap)

    @cached_property
    def by_class(self) -> dict[str, "Contest"]:
        """With more than two classes, each against the rest."""
        names = self.study.dataset.class_names if self.study.positive is None else ()
        return {name: Contest(self._entries, index, self.is_paired) for index, name in enumerate(names)}


def of_sets(result: Result, name: str, pool: Pool, watch: Watch) -> Contest:
    if name == BASELINE:
        raise InputError("The baseline uses no columns, so none can add anything. Choose another classifier.")
    return Contest({label: (own, name) for label, own in fit_sets(result, name, pool, watch).items()})


def of_runs(entries: Mapping[str, tuple[Result, str]]) -> Contest:
    """Both are scored with the second's metric, threshold and class to look for."""
    (first, _), (second, _) = entries.values()
    check_comparable(first.study, second.study)
    recipe = second.study.recipe.but(positive=second.study.dataset.class_names[second.study.of_interest])
    return Contest(
        {
            label: (run.for_study(viewed_under(run.study, recipe.but(target=run.study.recipe.target))), name)
            for label, (run, name) in entries.items()
        },
        is_paired=have_same_folds(first.study, second.study),
    )


def _measures(contest: Contest) -> list[tuple[Contest, str, str, str]]:
    """The contest and metric to read, and the metric's and class's names in a report."""
    overall = [(contest, key, key, "") for key in METRICS]
    return overall + [(own, "auc", CLASS_AUC, name) for name, own in contest.by_class.items()]


def differences_frame(contest: Contest) -> pd.DataFrame:
    lines = [
        (first, second, own.models[second].name, metric, *astuple(own.difference(first, second, key)), class_name)
        for first, second in contest.pairs
        for own, key, metric, class_name in _measures(contest)
    ]
    return pd.DataFrame(
        lines, columns=["set_a", "set_b", "classifier", "metric", "difference", "low", "high", "p_value", "class"]
    )


def scores_frame(contest: Contest) -> pd.DataFrame:
    lines = [
        (label, model.name, metric, *own.score(label, key), class_name, "; ".join(model.study.dataset.columns))
        for label, model in contest.models.items()
        for own, key, metric, class_name in _measures(contest)
    ]
    return pd.DataFrame(lines, columns=["set", "classifier", "metric", "value", "low", "high", "class", "columns"])
