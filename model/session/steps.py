"""The slow work that a session asks for. A step holds frozen inputs and yields values, so any thread can run it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module

from model.data.check.doubt import Doubt
from model.evaluate.scorecard import Scorecard
from model.experiment.audit.probe import Runner
from model.experiment.audit.trial import further_doubts
from model.experiment.final_columns import find_final_columns
from model.experiment.pool import Pool
from model.experiment.resolve import Resolution, resolve
from model.experiment.result import Result
from model.experiment.run import gather, run
from model.experiment.study import Source, Study
from model.recipe import Recipe
from model.watch import StoppedError, Watch


def _runner(pool: Pool, watch: Watch) -> Runner:
    return lambda data, calls: gather(data, calls, pool, watch, "Testing whether the score survives")


@dataclass(frozen=True, eq=False)
class Checking:
    source: Source
    recipe: Recipe
    known: tuple[Study, ...]

    def run(self, pool: Pool, watch: Watch) -> Iterator[Resolution]:
        yield resolve(self.source, self.recipe, self.known, _runner(pool, watch), watch)


@dataclass(frozen=True, eq=False)
class Comparing:
    study: Study
    earlier: tuple[Result, ...]

    def run(self, pool: Pool, watch: Watch) -> Iterator[Result]:
        for result in run(self.study, pool, watch, self.earlier):
            if result.is_running:
                yield result
            if result.has_curves:
                # Scoring needs it, and now it loads while the workers are busy.
                import_module("scipy.special")
        result = replace(result, final_columns=find_final_columns(result, self.earlier, pool, watch))
        yield replace(result, further_doubts=self._further_doubts(result, pool, watch))

    def _further_doubts(self, result: Result, pool: Pool, watch: Watch) -> tuple[Doubt, ...] | None:
        for earlier in self.earlier:
            if earlier.study.draft.review is self.study.draft.review and earlier.further_doubts is not None:
                return earlier.further_doubts
        if self.study.is_stored or watch.stopped:
            return None
        try:
            return tuple(further_doubts(self.study, _runner(pool, watch), result.is_high()))
        except StoppedError:
            return None


@dataclass(frozen=True, eq=False)
class Scoring:
    result: Result

    def run(self, pool: Pool, watch: Watch) -> Iterator[Scorecard]:
        started = time.monotonic()
        yield Scorecard(self.result).precomputed(watch)
        if self.result.is_running:
            # Scoring shares the cores with fitting, so it gets a tenth of the time at most.
            watch.pause(max(0.25, 9 * (time.monotonic() - started)))


Step = Checking | Comparing | Scoring
