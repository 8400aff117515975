"""The fits of one run: those taken over from earlier runs, those still to do, and the result that they add up to."""

from collections.abc import Iterable, Sequence

from model.experiment.result import FitKey, Result, fit_key, installed_versions
from model.experiment.study import Study
from model.experiment.tasks import Outcome, SplitData, combined_outcome
from model.experiment.weighing import Fits, enough_rows, mixed_outcome, mixtures
from model.experiment.worker import Failure
from model.learn.catalogue import FITTABLE, usual_weights
from model.recipe import Mixture, ModelSpec

Task = tuple[ModelSpec, int]  # With its fold.
Closed = tuple[dict[int, Outcome], dict[int, Mixture]]
MEMBER_FAILED = "One of the classifiers that it is made of failed. {reason}"


class Ledger:
    """A single split has an inner study too: folds of its training rows, on which weights and thresholds are chosen."""

    def __init__(self, study: Study, earlier: Sequence[Result]) -> None:
        self.study = study
        self.inner = study.on_training_rows() if len(study.folds) == 1 else None
        self.selection = self.inner if study.folds.scheme == "test" else None
        self._raw: dict[FitKey, dict[int, Outcome]] = {}
        self._failures: dict[FitKey, str] = {}
        self._closed: dict[tuple[str, str], Closed] = {}  # By the data's key and the classifier's name.
        for result in earlier:
            if result.study.data.key == study.data.key and result.versions == installed_versions():
                self._take_over(result)

    def _take_over(self, result: Result) -> None:
        for key, outcomes in result.raw_fits().items():
            self._raw[key] = self._raw.get(key, {}) | outcomes
        parts = [result, result.selection] if result.selection else [result]
        for name, spec in self.study.specs.items():
            is_same = result.study.specs.get(name) == spec and bool(result.selection) == bool(self.selection)
            if is_same and all(name in part.mixtures and part.status(name) == "ok" for part in parts):
                for part in parts:
                    self._closed[part.study.data.key, name] = part.outcomes[name], part.mixtures[name]

    def lacking(self, names: Iterable[str]) -> list[tuple[SplitData, list[Task]]]:
        specs = [self.study.specs[name] for name in names if (self.study.data.key, name) not in self._closed]
        batches = [(self.study.data, self._tasks(self.study.data, specs, len(self.study.folds)))]
        if self.inner:
            wanted = [spec for spec in specs if self.selection or spec.calibrated or usual_weights(spec)]
            batches.append((self.inner.data, self._tasks(self.inner.data, wanted, self._inner_fold_count())))
        return batches

    def _inner_fold_count(self) -> int:
        """A large hold-out needs only as many as give enough rows to weigh on."""
        assert self.inner is not None
        folds = self.inner.folds
        if self.selection or not len(folds):
            return len(folds)
        return min(len(folds), -(-enough_rows(self.inner.data) // len(folds.test(0))))

    def _tasks(self, data: SplitData, specs: Sequence[ModelSpec], fold_count: int) -> list[Task]:
        """Fold by fold, so that a worker prepares each once and a stopped run has whole folds.

        Within a fold the longest go first, which keeps all cores busy to the end. The first fold starts with the
        quickest, so that something shows at once.
        """
        fitted = {fit_key(data, own): own for spec in specs for own in spec.members or [spec]}

        def cost(key: FitKey) -> float:
            return FITTABLE[fitted[key].key].cost * (20 if fitted[key].tuned else 1)

        return [
            (fitted[key], fold)
            for fold in range(fold_count)
            for key in sorted(fitted, key=cost, reverse=fold > 0 or fold_count == 1)
            if fold not in self._raw.get(key, {}) and key not in self._failures
        ]

    def enter(self, data: SplitData, spec: ModelSpec, fold: int, answer: Outcome | Failure) -> None:
        if isinstance(answer, Failure):
            reason = f"Fold {fold + 1}: {answer.reason}" if len(data.folds) > 1 else answer.reason
            self._failures.setdefault(fit_key(data, spec), reason)
        else:
            self._raw.setdefault(fit_key(data, spec), {})[fold] = answer

    def _fits(self, data: SplitData, spec: ModelSpec) -> Fits:
        outcomes = self._raw.setdefault(fit_key(data, spec), {})
        if ensemble := FITTABLE[spec.key].ensemble:
            members = [self._raw.get(fit_key(data, member), {}) for member in spec.members]
            for fold in set(members[0]).intersection(*members) - outcomes.keys():
                outcomes[fold] = combined_outcome(ensemble, [member[fold] for member in members], fold, data)
        return Fits(data, dict(outcomes))

    def close(self, names: Iterable[str]) -> None:
        """Works out the mixtures. A stopped ensemble shows no folds, so that the others keep all of theirs."""
        for name in names:
            spec = self.study.specs[name]
            is_cut_short = usual_weights(spec) and any(tasks for _, tasks in self.lacking([name]))
            if (self.study.data.key, name) not in self._closed and not is_cut_short:
                inner = self._fits(self.inner.data, spec) if self.inner else None
                self._close(spec, self._fits(self.study.data, spec), inner)
                if self.selection and inner:
                    self._close(spec, inner, None)

    def _close(self, spec: ModelSpec, fits: Fits, inner: Fits | None) -> None:
        found = mixtures(spec, fits, inner)
        outcomes = {
            fold: mixed_outcome(spec.name, outcome, found.get(fold), fold, fits.data)
            for fold, outcome in fits.outcomes.items()
        }
        self._closed[fits.data.key, spec.name] = outcomes, found

    def result(self, is_running: bool) -> Result:
        selection = self._result(self.selection, is_running, None) if self.selection else None
        return self._result(self.study, is_running, selection)

    def _result(self, study: Study, is_running: bool, selection: Result | None) -> Result:
        data, outcomes, found, failures = study.data, {}, {}, {}
        for name, spec in study.specs.items():
            if closed := self._closed.get((data.key, name)):
                outcomes[name], found[name] = closed
            else:
                outcomes[name] = {} if usual_weights(spec) else self._fits(data, spec).outcomes
            for own in spec.members or [spec]:
                if reason := self._failures.get(fit_key(data, own)):
                    failures[name] = MEMBER_FAILED.format(reason=reason) if spec.members else reason
        raw = {key: dict(self._raw[key]) for key in self._worth_keeping() if key in self._raw}
        return Result(study, outcomes, failures, is_running, selection=selection, mixtures=found, raw=raw)

    def _worth_keeping(self) -> list[FitKey]:
        """The readings of the ensemble's own members are large, and of no use once they are mixed."""
        studies = [self.study, self.inner] if self.inner else [self.study]
        specs = list(self.study.specs.values())
        specs += [own for spec in specs if (self.study.data.key, spec.name) not in self._closed for own in spec.members]
        return [fit_key(study.data, spec) for study in studies for spec in specs if not spec.members]
