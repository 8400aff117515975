"""Earlier runs on one table. They can be restored, and spare later runs their fits."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.experiment.result import Refit, Result

MOST_RUNS = 20
MOST_BYTES = 1024**3


@dataclass(frozen=True)
class History:
    results: Sequence[Result] = ()  # Oldest first.

    @property
    def latest(self) -> Result | None:
        return self.results[-1] if self.results else None

    def with_latest(self, result: Result) -> "History":
        """Adds a run in the place of any run of the same fits that is no more complete.

        The oldest runs go when memory would run short."""
        kept, size = [result], 0
        for earlier in reversed(self.results):
            is_replaced = earlier.refit_for(result.study) is Refit.NOTHING and result.is_complete >= earlier.is_complete
            if not is_replaced:
                dataset = earlier.study.dataset
                size += dataset.values.nbytes + 8 * len(dataset) * dataset.class_count * len(earlier.outcomes)
                if size < MOST_BYTES and len(kept) < MOST_RUNS:
                    kept.insert(0, earlier)
        return History(kept)
