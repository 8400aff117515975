"""Earlier runs on one table. They can be restored, and spare later runs their fits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from model.errors import InputError
from model.experiment.result import Refit, Result

MOST_RUNS = 20
MOST_BYTES = 1024**3


@dataclass(frozen=True)
class History:
    results: Sequence[Result] = ()  # Oldest first.

    @property
    def latest(self) -> Result | None:
        return self.results[-1] if self.results else None

    def with_new(self, result: Result) -> "History":
        """Adds a run with the date and a name. One that takes the place of another inherits its name."""
        inherited = [earlier.name for earlier in self.results if earlier.name and _replaces(result, earlier)]
        numbers = [int(found[1]) for own in self.results if (found := re.fullmatch(r"Run (\d{1,9})", own.name))]
        name = inherited[0] if inherited else f"Run {max([len(self.results), *numbers]) + 1}"
        return self.with_latest(replace(result, name=name, date=datetime.now().astimezone().replace(microsecond=0)))

    def with_name(self, result: Result, name: str) -> "History":
        if not (name := " ".join(name.split())):
            raise InputError("Give the run a name.")
        return History([replace(own, name=name) if own is result else own for own in self.results])

    def with_latest(self, result: Result) -> "History":
        """Adds a run in the place of any run of the same fits that is no more complete.

        The oldest runs go when memory would run short."""
        kept, size = [result], 0
        for earlier in reversed(self.results):
            if not _replaces(result, earlier):
                dataset = earlier.study.dataset
                size += dataset.values.nbytes + 8 * len(dataset) * dataset.class_count * len(earlier.outcomes)
                if size < MOST_BYTES and len(kept) < MOST_RUNS:
                    kept.insert(0, earlier)
        return History(kept)


def _replaces(result: Result, earlier: Result) -> bool:
    return earlier.refit_for(result.study) is Refit.NOTHING and result.is_complete >= earlier.is_complete
