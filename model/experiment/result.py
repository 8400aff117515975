"""Out-of-fold probabilities. Every score, curve and report is a function of these."""

from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata

from model import VERSION
from model.experiment.study import Study
from model.experiment.tasks import Outcome
from model.recipe import BASELINE, Recipe


@cache
def installed_versions() -> dict[str, str]:
    libraries = ("scikit-learn", "lightgbm", "numpy", "scipy", "pandas")
    return {"tenfold": VERSION} | {name: metadata.version(name) for name in libraries}


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    outcomes: dict[str, dict[int, Outcome]]  # By classifier name and fold.
    failures: dict[str, str]
    is_running: bool = False
    versions: dict[str, str] = field(default_factory=installed_versions)

    def status(self, name: str) -> str:
        if name in self.failures:
            return "failed"
        if len(self.outcomes[name]) == len(self.study.folds):
            return "ok"
        return "running" if self.is_running else "stopped"

    @property
    def is_complete(self) -> bool:
        return all(self.status(name) in ("ok", "failed") for name in self.outcomes)

    def scored_folds(self, name: str) -> list[int]:
        """A stopped run is scored on the folds that all classifiers finished, so that it stays fair."""
        if name in self.failures:
            return []
        own = self.outcomes[name].keys()
        if self.is_running:
            return sorted(own)
        started = [folds.keys() for other, folds in self.outcomes.items() if folds and other not in self.failures]
        return sorted(set(own).intersection(*started) or own)

    def answers(self, study: Study) -> bool:
        """Whether running `study` would fit the same models."""
        return study.data.key == self.study.data.key and study.specs == self.study.specs

    def lacks_only_classifiers(self, study: Study) -> bool:
        """Whether `study` differs from this finished run in nothing but its classifiers."""
        return self.is_complete and study.data.key == self.study.data.key and not self.answers(study)

    def is_stopped_addition_to(self, earlier: "Result") -> bool:
        adds = all(self.study.specs.get(name) == spec for name, spec in earlier.study.specs.items())
        return adds and earlier.lacks_only_classifiers(self.study) and not (self.is_running or self.is_complete)

    @property
    def has_curves(self) -> bool:
        return any(folds for name, folds in self.outcomes.items() if name != BASELINE)

    def viewed_as(self, recipe: Recipe) -> "Result":
        study = self.study.viewed_as(recipe)
        return self if study is self.study else replace(self, study=study)
