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
from model.recipe import ModelSpec
from model.watch import StoppedError, Watch
from model.words import duration


def run(study: Study, pool: Pool, watch: Watch, earlier: Iterable[Result] = ()) -> Iterator[Result]:
    """The result so far after each finished fit, and last the final or stopped one."""
    outcomes, failures = _reused(study, earlier), dict[str, str]()
    tasks = _tasks(study, outcomes)
    calls = [partial(fit_fold, study.specs[name], fold) for name, fold in tasks]

    def snapshot(is_running: bool) -> Result:
        _combine_ensembles(study, outcomes, failures)
        return Result(study, {name: dict(folds) for name, folds in outcomes.items()}, dict(failures), is_running)

    yield snapshot(is_running=True)
    started = time.monotonic()
    watch.report(0.0, f"0 of {len(tasks)} models fitted")
    for done, (index, answer) in enumerate(pool.run(study.data, calls, watch, width=affordable_workers(study)), 1):
        name, fold = tasks[index]
        if isinstance(answer, Failure):
            failures.setdefault(name, f"Fold {fold + 1}: {answer.reason}" if len(study.folds) > 1 else answer.reason)
        else:
            outcomes[name][fold] = answer
        left = (time.monotonic() - started) * (len(tasks) - done) / done
        estimate = f" · about {duration(left)} left" if done >= len(outcomes) else ""
        watch.report(done / len(tasks), f"{done} of {len(tasks)} models fitted{estimate}")
        yield snapshot(is_running=True)
    yield snapshot(is_running=False)


def finish(study: Study, pool: Pool, watch: Watch | None = None, earlier: Iterable[Result] = ()) -> Result:
    for result in run(study, pool, watch or Watch(), earlier):  # noqa: B007 - the last one is wanted
        pass
    return result


def _reused(study: Study, earlier: Iterable[Result]) -> dict[str, dict[int, Outcome]]:
    outcomes: dict[str, dict[int, Outcome]] = {name: {} for name in study.specs}
    for result in earlier:
        if result.study.data.key == study.data.key and result.versions == installed_versions():
            for name, spec in study.specs.items():
                if result.study.specs.get(name) == spec and not spec.members:
                    outcomes[name] |= result.outcomes[name]
    return outcomes


def _tasks(study: Study, outcomes: dict[str, dict[int, Outcome]]) -> list[tuple[str, int]]:
    """Fold by fold, so that a worker prepares each once and a stopped run has whole folds.

    Within a fold the longest go first, which keeps all cores busy to the end. The first fold starts with the
    quickest, so that something shows at once.
    """

    def cost(name: str) -> float:
        spec = study.specs[name]
        return CATALOGUE[spec.key].cost * (20 if spec.tuned else 1)

    names = [name for name, spec in study.specs.items() if not spec.members]
    return [
        (name, fold)
        for fold in range(len(study.folds))
        for name in sorted(names, key=cost, reverse=fold > 0 or len(study.folds) == 1)
        if fold not in outcomes[name]
    ]


def _combine_ensembles(study: Study, outcomes: dict[str, dict[int, Outcome]], failures: dict[str, str]) -> None:
    for name, spec in study.specs.items():
        if ensemble := CATALOGUE[spec.key].ensemble:
            parts = [outcomes[member.name] for member in spec.members]
            for fold in set(parts[0]).intersection(*parts) - outcomes[name].keys():
                outcomes[name][fold] = combined_outcome(ensemble, [part[fold] for part in parts], fold, study.data)
            if any(member.name in failures for member in spec.members):
                failures[name] = "One of the classifiers that it is made of failed. Leave that one out."


def affordable_workers(study: Study) -> int:
    """A worker holds the data, a fold's matrices and a model: about seven times the data, beside its libraries."""
    import psutil

    needed = 250 * 1024**2 + 7 * study.dataset.values.nbytes
    return max(1, psutil.virtual_memory().available // needed)


def gather(
    study: Study, calls: Sequence[Callable[[SplitData], Any]], pool: Pool, watch: Watch, text: str = ""
) -> list[Any]:
    """The answers of an analysis's calls, in order. They go ahead of a running experiment."""
    answers = {}
    watch.report(0.0, text)
    for index, answer in pool.run(study.data, calls, watch, urgent=True, width=affordable_workers(study)):
        if isinstance(answer, Failure):
            raise InputError(answer.reason)
        answers[index] = answer
        watch.report(len(answers) / len(calls), text)
    if len(answers) < len(calls):
        raise StoppedError
    return [answers[index] for index in range(len(calls))]


def tuned_spec(result: Result, name: str, fold: int) -> ModelSpec:
    """With the settings that tuning chose for this fold, so that an analysis need not search again."""
    spec = result.study.specs[name]
    if spec.members:
        return spec.but(members=tuple(tuned_spec(result, member.name, fold) for member in spec.members))
    outcome = result.outcomes[name].get(fold)
    if outcome is None or not spec.tuned:
        return spec
    return spec.with_settings(outcome.settings)


def spec_for_split(result: Result, name: str, index: int) -> ModelSpec:
    """The spec for an analysis's split. Settings tuned on other splits would have seen its test rows."""
    return result.study.specs[name] if result.study.folds.scheme == "loo" else tuned_spec(result, name, index)


def tuning_seconds(result: Result, names: Iterable[str], trials: int, workers: int) -> float:
    """An estimate, from how long the untuned classifiers took."""
    seconds = 0.0
    for name in names:
        fits = 1 + 0.7 * sum(tuning.race(tuning.candidate_count(result.study.specs[name], trials)))
        times = [outcome.train_seconds + outcome.predict_seconds for outcome in result.outcomes[name].values()]
        seconds += fits * len(result.study.folds) * sum(times) / max(1, len(times))
    return seconds / min(workers, len(result.study.folds))
