"""Running an experiment: every classifier on every fold, except for what earlier runs have fitted."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from model.errors import InputError
from model.experiment.ledger import Ledger
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.study import Study
from model.experiment.tasks import SplitData, fit_fold
from model.experiment.worker import Failure
from model.learn import tuning
from model.recipe import ENSEMBLE
from model.watch import StoppedError, Watch
from model.words import duration


def run(study: Study, pool: Pool, watch: Watch, earlier: Sequence[Result] = ()) -> Iterator[Result]:
    """Yields the result so far after each finished fit, and last the final or stopped one.

    The ensemble comes last, so that the other classifiers have their verdict as soon as they would without it.
    """
    ledger = Ledger(study, earlier)
    late = [name for name, spec in study.specs.items() if spec.key == ENSEMBLE]
    stages = [name for name in study.specs if name not in late], late
    progress = _Progress(watch, sum(len(tasks) for _, tasks in ledger.lacking(study.specs)), len(study.specs))
    yield ledger.result(is_running=True)
    for names in stages:
        if names is late and late and not watch.stopped:
            yield replace(ledger.result(is_running=True), awaits_ensemble=True)
        for data, tasks in ledger.lacking(names):
            calls = [] if watch.stopped else [partial(fit_fold, spec, fold) for spec, fold in tasks]
            for index, answer in pool.run(data, calls, watch, width=affordable_workers(data)):
                ledger.enter(data, *tasks[index], answer)
                progress.count()
                if names is not late:
                    yield ledger.result(is_running=True)
        ledger.close(names)
    yield ledger.result(is_running=False)


def finish(study: Study, pool: Pool, watch: Watch | None = None, earlier: Sequence[Result] = ()) -> Result:
    for result in run(study, pool, watch or Watch(), earlier):  # noqa: B007 - the last one is wanted
        pass
    return result


class _Progress:
    def __init__(self, watch: Watch, total: int, fits_per_fold: int) -> None:
        self.watch, self.total, self.fits_per_fold = watch, total, fits_per_fold
        self.started, self.done = time.monotonic(), 0
        watch.report(0.0, f"0 of {total} models fitted")

    def count(self) -> None:
        self.done += 1
        left = (time.monotonic() - self.started) * (self.total - self.done) / self.done
        estimate = f" · about {duration(left)} left" if self.done >= self.fits_per_fold else ""
        self.watch.report(self.done / self.total, f"{self.done} of {self.total} models fitted{estimate}")


def affordable_workers(data: SplitData) -> int:
    """A worker holds the data, a fold's matrices and a model: about seven times the data, beside its libraries."""
    import psutil

    needed = 250 * 1024**2 + 7 * data.dataset.values.nbytes
    # The counts of a text's letter groups, and a fold's copies of them.
    needed += 60 * sum(len(text) for own in data.dataset.features if own.is_text for text in own.levels or ())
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
