"""A result, scored and ranked. The window and the reports both read this, so they cannot disagree."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from model.evaluate import bootstrap, comparisons, intervals
from model.evaluate.comparisons import Comparison
from model.evaluate.predictions import Predictions
from model.evaluate.worth import Worth
from model.experiment.result import Result
from model.learn.catalogue import CATALOGUE, entry_of
from model.recipe import BASELINE, ModelName
from model.watch import Watch
from model.words import percent

LARGE_GAP = 0.1


class Scorecard:
    def __init__(self, result: Result) -> None:
        self.result, self.study, self.metric = result, result.study, result.study.metric
        scored = {name: Predictions(result, name) for name in result.outcomes if result.scored_folds(name)}

        def standing(name: str) -> tuple[float, int]:
            score = np.nan_to_num(scored[name].scores[self.metric.key] * self.metric.direction, nan=-1e9)
            return -round(score, 12), simplicity(name)

        self.predictions = {name: scored[name] for name in sorted(scored, key=standing)}
        self.names = [*self.predictions, *(name for name in result.outcomes if name not in scored)]
        self._worths: dict[str, Worth] = {}

    def precomputed(self, watch: Watch) -> "Scorecard":
        """With all that a window reads at once already computed, so that it can be done in the background."""
        for position, predictions in enumerate(self.predictions.values()):
            if not self.result.is_live:
                watch.step(position / len(self.predictions), "Working out the scores")
            _ = predictions.sweep(self.study.of_interest).shown, predictions.threshold, predictions.plain_accuracy
        _ = self.intervals, self.against_guessing, self.between, self.corrected_score, self.recommended
        if self.is_final and self.chosen and self.study.recipe.viewing.stakes.is_given:
            _ = self.worth(self.chosen).plan
        return self

    def worth(self, name: str) -> Worth:
        if name not in self._worths:
            self._worths[name] = Worth(self.predictions[name], self.study.recipe.viewing.stakes)
        return self._worths[name]

    @property
    def rivals(self) -> list[Predictions]:
        """Best first, without the baseline."""
        return [predictions for name, predictions in self.predictions.items() if name != BASELINE]

    @property
    def best(self) -> str | None:
        return self.rivals[0].name if self.rivals else None

    @cached_property
    def recommended(self) -> str | None:
        """The default for new rows: the best probabilities among those that cannot be told from the leader.

        A test file only tests, so with one the table's own rows decide.
        """
        if self.study.pinned_classifier in self.predictions:
            return self.study.pinned_classifier
        if not self.rivals:
            return None
        if (selection := self.result.selection) is None:
            return min(self.as_good, key=lambda name: self.predictions[name].scores["log_loss"])
        within = Scorecard(replace(selection, awaits_ensemble=self.result.awaits_ensemble))
        finished = sorted((rival.name for rival in self.rivals), key=simplicity)
        return next((name for name in (within.recommended, *within.predictions) if name in finished), finished[0])

    @property
    def as_good(self) -> list[str]:
        """The leader, and those that cannot be told from it."""
        close = (pair.second for pair in self.between if pair.first == self.best and pair.verdict == "unclear")
        return [self.best, *close] if self.best else []

    @property
    def chosen(self) -> str | None:
        """The classifier for new rows."""
        wanted = self.study.recipe.viewing.chosen
        return wanted if wanted in self.predictions else self.recommended

    @property
    def is_final(self) -> bool:
        """Only a run that was not stopped gets tests and a verdict."""
        return self.result.can_be_judged and self.best is not None

    @cached_property
    def intervals(self) -> dict[str, dict[str, intervals.Interval]]:
        if self.result.is_live:
            return {}
        return {name: intervals.intervals(predictions) for name, predictions in self.predictions.items()}

    @cached_property
    def against_guessing(self) -> list[Comparison]:
        if not self.is_final:
            return []
        # Where the verdict gives the winner's AUC, no lower scorer counts as surer than the winner.
        ceiling = self.expected_interval[0] if self.metric.key == "auc" else 1.0
        lowest_aucs = {rival.name: min(self.intervals[rival.name]["auc"][0], ceiling) for rival in self.rivals}
        return comparisons.against_guessing(self.rivals, lowest_aucs)

    @cached_property
    def between(self) -> list[Comparison]:
        return comparisons.between(self.rivals, self.metric) if self.is_final else []

    @property
    def beats_guessing(self) -> list[str]:
        return [comparison.first for comparison in self.against_guessing if comparison.verdict == "better"]

    @cached_property
    def corrected_score(self) -> float:
        return bootstrap.corrected_best(self.rivals, self.metric) if self.is_final else np.nan

    @property
    def expected_interval(self) -> tuple[float, float]:
        """The winner's interval, stretched to cover the corrected score as far as the metric's range allows."""
        winner, metric = self.rivals[0], self.metric
        low, high = self.intervals[winner.name][metric.key]
        if np.isnan(correction := self.corrected_score - winner.scores[metric.key]):
            return low, high
        return max(metric.low, min(low, low + correction)), min(metric.high, max(high, high + correction))

    def overfitting(self, name: str) -> str:
        predictions = self.predictions[name]
        train, test = predictions.mean("train_accuracy"), predictions.plain_accuracy
        if train - test < LARGE_GAP or name == BASELINE:
            return ""
        usual = " (without your threshold)" * (self.study.recipe.viewing.threshold is not None)
        return (
            f"Overfits: right on {percent(train)} of the rows that it learned from, "
            f"but {percent(test)} of new ones{usual}."
        )

    def tuned_settings(self, name: str) -> str:
        """The most often chosen value of each setting, and how much the folds agree."""
        # In the order of the folds, so that a tie does not depend on which finished first.
        chosen = [outcome.settings for _, outcome in sorted(self.result.outcomes[name].items()) if outcome.settings]
        parts = []
        for setting in entry_of(name).settings if chosen else ():
            if setting.tuning:
                tally = Counter(settings[setting.key] for settings in chosen)
                (value, times), values = tally.most_common(1)[0], sorted(tally)
                spread = f", {values[0]} to {values[-1]} in all" if len(values) > 1 and not setting.options else ""
                parts.append(f"{setting.key} = {value} ({times} of {len(chosen)} folds{spread})")
        return f"Chose {'; '.join(parts)}." if parts else ""

    def is_recalibrated(self, name: str) -> bool:
        return self.study.specs[name].calibrated and bool(self.result.mixtures.get(name))

    def note(self, name: str) -> str:
        if name not in self.predictions:
            return self.result.failures.get(name, "")
        predictions = self.predictions[name]
        notes = [*dict.fromkeys(outcome.note for outcome in predictions.outcomes), self.tuned_settings(name)]
        if self.is_recalibrated(name):
            notes.append("Its own probabilities were off, and have been corrected.")
        if self.result.status(name) != "running" and len(predictions.folds) < len(self.study.folds):
            notes.append(f"Scored on {len(predictions.folds)} of {len(self.study.folds)} folds.")
        return " ".join(filter(None, [*notes, self.overfitting(name)]))


def simplicity(name: str) -> int:
    """Lower is simpler."""
    key, _, tuned = ModelName.parse(name)
    return 2 * list(CATALOGUE).index(key) + tuned
