"""Out-of-fold probabilities. Every score, curve and report is a function of these."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto
from functools import cache
from importlib import metadata

import numpy as np

from model import VERSION
from model.data.check.doubt import Doubt
from model.experiment.study import Study
from model.experiment.tasks import ALL_ROWS, Outcome, SplitData
from model.metrics import class_aucs, defined_mean
from model.recipe import BASELINE, ENSEMBLE, Mixture, ModelSpec

HIGH_AUC = 0.88
FitKey = tuple[str, str]


def fit_key(data: SplitData, spec: ModelSpec) -> FitKey:
    """Equal where the workers would give equal outcomes."""
    return data.key, repr(spec.but(calibrated=False))


@cache
def installed_versions() -> dict[str, str]:
    libraries = ("scikit-learn", "lightgbm", "numpy", "scipy", "pandas")
    return {"tenfold": VERSION} | {name: metadata.version(name) for name in libraries}


class Refit(Enum):
    """What a result lacks for a study."""

    NOTHING = auto()
    CLASSIFIERS = auto()
    EVERYTHING = auto()


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    outcomes: dict[str, dict[int, Outcome]]  # By classifier name and fold.
    failures: dict[str, str]
    is_running: bool = False
    versions: dict[str, str] = field(default_factory=installed_versions)
    # With a test file: the same classifiers within the table, where the winner and a threshold are chosen.
    selection: "Result | None" = None
    further_doubts: tuple[Doubt, ...] | None = None  # Those tried after the fits; `None` if they were not.
    final_columns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Kept for new rows, by what chose them.
    # By name and fold. A classifier is missing until they are worked out, and a fold if it needs none.
    mixtures: dict[str, dict[int, Mixture]] = field(default_factory=dict)
    raw: dict[FitKey, dict[int, Outcome]] = field(default_factory=dict)  # Before any mixture. Not stored.
    awaits_ensemble: bool = False  # It is running, and all other classifiers are done.
    name: str = ""  # In History. Runs of older projects have neither name nor date.
    date: datetime | None = None

    def raw_fits(self) -> dict[FitKey, dict[int, Outcome]]:
        """What another run can take over."""
        fits = self.selection.raw_fits() if self.selection else {}
        for name, spec in self.study.specs.items():
            mixed = self.mixtures.get(name, {})
            if not spec.members:
                unmixed = {fold: outcome for fold, outcome in self.outcomes[name].items() if fold not in mixed}
                fits[fit_key(self.study.data, spec)] = unmixed
        return fits | self.raw

    def status(self, name: str) -> str:
        if name in self.failures:
            return "failed"
        if len(self.outcomes[name]) == len(self.study.folds):
            return "ok"
        return "running" if self.is_running else "stopped"

    @property
    def is_complete(self) -> bool:
        return not self.unfinished

    @property
    def unfinished(self) -> set[str]:
        names = {name for name in self.outcomes if self.status(name) not in ("ok", "failed")}
        return names | self.selection.unfinished if self.selection else names

    @property
    def is_live(self) -> bool:
        """Whether scores that it shows may still change."""
        return self.is_running and not self.awaits_ensemble

    @property
    def can_be_judged(self) -> bool:
        """The ensemble comes last, and the others need not wait for it."""
        return not self.is_live and all(self.study.specs[name].key == ENSEMBLE for name in self.unfinished)

    def scored_folds(self, name: str) -> list[int]:
        """A stopped run is scored on the folds that all classifiers finished, so that it stays fair."""
        if name in self.failures:
            return []
        own = self.outcomes[name].keys()
        if self.is_running:
            return sorted(own)
        started = [folds.keys() for other, folds in self.outcomes.items() if folds and other not in self.failures]
        return sorted(set(own).intersection(*started) or own)

    @property
    def doubts(self) -> list[Doubt]:
        """Those that the user has not answered."""
        raised = (*self.study.draft.review.doubts, *(self.further_doubts or ()))
        return [doubt for doubt in raised if doubt.is_open(self.study.recipe)]

    def is_high(self) -> bool:
        """Whether some classifier's AUC may be near 1, by a glance at a few folds."""
        for outcomes in self.outcomes.values():
            areas = [
                class_aucs(
                    self.study.dataset.classes[self.study.folds.test(fold)[:: 1 + len(fit.probabilities) // 2_000]],
                    fit.probabilities[:: 1 + len(fit.probabilities) // 2_000],
                )
                for fold, fit in sorted(outcomes.items())[:5]
            ]
            if areas and not defined_mean(np.ravel(areas)) < HIGH_AUC:
                return True
        return False

    @property
    def has_curves(self) -> bool:
        return any(folds for name, folds in self.outcomes.items() if name != BASELINE)

    def refit_for(self, study: Study) -> Refit:
        if study.data.key != self.study.data.key:
            return Refit.EVERYTHING
        # A run from before `selection` existed keeps its own threshold, but cannot meet a new goal.
        goal, stored_goal = study.recipe.viewing.threshold, self.study.recipe.viewing.threshold
        if study.folds.scheme == "test" and not self.selection and goal and goal.is_goal and goal != stored_goal:
            return Refit.CLASSIFIERS
        return Refit.NOTHING if study.specs == self.study.specs else Refit.CLASSIFIERS

    def is_stopped_addition_to(self, earlier: "Result") -> bool:
        keeps_all = all(self.study.specs.get(name) == spec for name, spec in earlier.study.specs.items())
        adds = keeps_all and earlier.refit_for(self.study) is Refit.CLASSIFIERS
        return adds and earlier.is_complete and not (self.is_running or self.is_complete)

    def for_study(self, study: Study) -> "Result":
        """The same fits under a study that needs no others, such as one with another metric or other class names."""
        if study is self.study:
            return self
        selection = self.selection and replace(self.selection, study=replace(study, data=self.selection.study.data))
        return replace(self, study=study, selection=selection)

    def stopped(self) -> "Result":
        return replace(
            self, is_running=False, awaits_ensemble=False, selection=self.selection and self.selection.stopped()
        )

    def spec_for_fold(self, name: str, fold: int) -> ModelSpec:
        """With the mixture of this fold, or of `ALL_ROWS`, and the settings that tuning chose for it."""

        def as_tuned(spec: ModelSpec) -> ModelSpec:
            outcome = self.outcomes[spec.name].get(fold) if spec.tuned else None
            return spec.with_settings(outcome.settings) if outcome else spec

        spec = self.study.specs[name]
        members = tuple(map(as_tuned, spec.members))
        return as_tuned(spec).but(members=members, mixture=self.mixtures.get(name, {}).get(fold))

    def spec_for_split(self, name: str, index: int) -> ModelSpec:
        """For an analysis's split. Leave-one-out lends other splits, whose test rows its tuning has seen."""
        return self.spec_for_fold(name, ALL_ROWS if self.study.folds.scheme == "loo" else index)

    def final_spec(self, name: str) -> ModelSpec:
        """The model for new rows."""
        return self.spec_for_fold(name, ALL_ROWS)
