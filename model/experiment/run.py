"""Running an experiment: every classifier on every fold, except for what earlier runs have fitted."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from model.errors import InputError
from model.experiment.pool import Pool
from model.experiment.result import Result, installed_versions
from model.experiment.study import Study
from model.experiment.tasks import Outcome, SplitData, combined_outcome, fit_fold
from model.experiment.worker import Failure
from model.learn import tuning
from model.learn.catalogue import CATALOGUE
from model.watch import StoppedError, Watch
from model.words import duration


def run(study: Study, pool: Pool, watch: Watch, earlier: Sequence[Result] = ()) -> Iterator[Result]:
    """Yields the result so far after each finished fit, and last the final or stopped one."""
    main, selection = _Fits(study, earlier), None
    if study.folds.scheme == "test":
        selection = _Fits(study.on_training_rows(), [result.selection for result in earlier if result.selection])
    stages = [main, selection] if selection else [main]

    def snapshot(is_running: bool) -> Result:
        return main.result(is_running, selection.result(is_running) if selection else None)

    yield snapshot(is_running=True)
    started, done, total = time.monotonic(), 0, sum(len(stage.tasks) for stage in stages)
    watch.report(0.0, f"0 of {total} models fitted")
    for stage in stages:
        for _ in stage.fit(pool, watch):
            done += 1
            left = (time.monotonic() - started) * (total - done) / done
            estimate = f" · about {duration(left)} left" if done >= len(study.specs) else ""
            watch.report(done / total, f"{done} of {total} models fitted{estimate}")
            yield snapshot(is_running=True)
    yield snapshot(is_running=False)


def finish(study: Study, pool: Pool, watch: Watch | None = None, earlier: Sequence[Result] = ()) -> Result:
    for result in run(study, pool, watch or Watch(), earlier):  # noqa: B007 - the last one is wanted
        pass
    return result


class _Fits:
    """The fits of one study: those taken over, those to do, and those that have failed."""

    def __init__(self, study: Study, earlier: Sequence[Result]) -> None:
        self.study, self.failures = study, dict[str, str]()
        self.outcomes: dict[str, dict[int, Outcome]] = {name: {} for name in study.specs}
        for result in earlier:
            if result.study.data.key == study.data.key and result.versions == installed_versions():
                for name, spec in study.specs.items():
                    if result.study.specs.get(name) == spec and not spec.members:
                        self.outcomes[name] |= result.outcomes[name]
        self.tasks = self._lacking()

    def _lacking(self) -> list[tuple[str, int]]:
        """Fold by fold, so that a worker prepares each once and a stopped run has whole folds.

        Within a fold the longest go first, which keeps all cores busy to the end. The first fold starts with the
        quickest, so that something shows at once.
        """
        specs, fold_count = self.study.specs, len(self.study.folds)
        costs = {
            name: CATALOGUE[spec.key].cost * (20 if spec.tuned else 1)
            for name, spec in specs.items()
            if not spec.members
        }
        return [
            (name, fold)
            for fold in range(fold_count)
            for name in sorted(costs, key=costs.__getitem__, reverse=fold > 0 or fold_count == 1)
            if fold not in self.outcomes[name]
        ]

    def fit(self, pool: Pool, watch: Watch) -> Iterator[None]:
        """Yields after each answer."""
        study = self.study
        if watch.stopped:
            return
        calls = [partial(fit_fold, study.specs[name], fold) for name, fold in self.tasks]
        for index, answer in pool.run(study.data, calls, watch, width=affordable_workers(study.data)):
            name, fold = self.tasks[index]
            if isinstance(answer, Failure):
                reason = f"Fold {fold + 1}: {answer.reason}" if len(study.folds) > 1 else answer.reason
                self.failures.setdefault(name, reason)
            else:
                self.outcomes[name][fold] = answer
            yield

    def result(self, is_running: bool, selection: Result | None = None) -> Result:
        self._combine_ensembles()
        outcomes = {name: dict(folds) for name, folds in self.outcomes.items()}
        return Result(self.study, outcomes, dict(self.failures), is_running, selection=selection)

    def _combine_ensembles(self) -> None:
        for name, spec in self.study.specs.items():
            if ensemble := CATALOGUE[spec.key].ensemble:
                members = [self.outcomes[member.name] for member in spec.members]
                for fold in set(members[0]).intersection(*members) - self.outcomes[name].keys():
                    outcomes = [member[fold] for member in members]
                    self.outcomes[name][fold] = combined_outcome(ensemble, outcomes, fold, self.study.data)
                if any(member.name in self.failures for member in spec.members):
                    self.failures[name] = "One of the classifiers that it is made of failed. Leave that one out."


def affordable_workers(data: SplitData) -> int:
    """A worker holds the data, a fold's matrices and a model: about seven times the data, beside its libraries."""
    import psutil

    needed = 250 * 1024**2 + 7 * data.dataset.values.nbytes
    return max(1, psutil.virtual_memory().available // needed)


def attempt(
    data: SplitData, calls: Sequence[Callable[[SplitData], Any]], pool: Pool, watch: Watch, text: str
) -> list[Any]:
    """The answer or `Failure` of each of an analysis's calls, in order. They go ahead of a running experiment."""
    answers = {}
    watch.report(0.0, text)
    for index, answer in pool.run(data, calls, watch, urgent=True, width=affordable_workers(data)):
        answers[index] = answer
        watch.report(len(answers) / len(calls), text)
    if len(answers) < len(calls):
        raise StoppedError
    return [answers[index] for index in range(len(calls))]


def gather(
    data: SplitData, calls: Sequence[Callable[[SplitData], Any]], pool: Pool, watch: Watch, text: str = ""
) -> list[Any]:
    """The answers of an analysis that needs all of its calls."""
    answers = attempt(data, calls, pool, watch, text)
    for answer in answers:
        if isinstance(answer, Failure):
            raise InputError(answer.reason)
    return answers


def tuning_seconds(result: Result, names: Iterable[str], trials: int, workers: int) -> float:
    """An estimate, from how long the untuned classifiers took."""
    seconds, fold_count = 0.0, len(result.study.folds) + (len(result.selection.study.folds) if result.selection else 0)
    for name in names:
        fits = 1 + 0.7 * sum(tuning.race(tuning.candidate_count(result.study.specs[name], trials)))
        times = [outcome.train_seconds + outcome.predict_seconds for outcome in result.outcomes[name].values()]
        seconds += fits * fold_count * sum(times) / max(1, len(times))
    return seconds / min(workers, fold_count)
