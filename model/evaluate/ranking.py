"""Classified rows, likeliest first."""

from dataclasses import dataclass

import numpy as np

from model.data.cells import name_key
from model.data.table import Table
from model.experiment.study import Study


@dataclass(frozen=True, eq=False)
class Ranking:
    wanted: str  # The class whose chance decides.
    identifier: int | None  # The position of the column that names the rows.
    order: np.ndarray  # Ties keep the order of the file.

    @classmethod
    def of(cls, study: Study, table: Table, probabilities: np.ndarray) -> "Ranking":
        order = np.argsort(-probabilities[:, study.of_interest], kind="stable")
        return cls(study.dataset.class_names[study.of_interest], _identifier(study, table), order)

    @property
    def ranks(self) -> np.ndarray:
        """For each row, from 1."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks


def _identifier(study: Study, table: Table) -> int | None:
    """The first unused column that names rows or subjects, by the data check."""
    review = study.draft.review
    named = [finding.column for finding in review.findings if finding.kind == "identifier"]
    candidates = [name for name in review.named("ignored") if name in named] + review.named("group")
    positions = {name_key(name): position for position, name in enumerate(table.names)}
    return next((positions[key] for key in map(name_key, candidates) if key in positions), None)
