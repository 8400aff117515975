"""What a section is given."""

from dataclasses import dataclass

from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.watch import Watch


@dataclass(frozen=True, eq=False)
class Subject:
    card: Scorecard
    name: str  # The classifier that the report is about.
    pool: Pool
    watch: Watch

    @property
    def predictions(self) -> Predictions:
        return self.card.predictions[self.name]
