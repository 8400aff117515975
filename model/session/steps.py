"""The slow work that a session asks for. A step holds frozen inputs and yields values, so any thread can run it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.resolve import Resolution, resolve
from model.experiment.result import Result
from model.experiment.run import run
from model.experiment.study import Source, Study
from model.recipe import Recipe
from model.watch import Watch


@dataclass(frozen=True, eq=False)
class Checking:
    source: Source
    recipe: Recipe
    known: tuple[Study, ...]

    def run(self, pool: Pool, watch: Watch) -> Iterator[Resolution]:
        yield resolve(self.source, self.recipe, self.known, watch)


@dataclass(frozen=True, eq=False)
class Comparing:
    study: Study
    earlier: tuple[Result, ...]

    def run(self, pool: Pool, watch: Watch) -> Iterator[Result]:
        yield from run(self.study, pool, watch, self.earlier)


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
