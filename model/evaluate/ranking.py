"""Classified rows, likeliest first."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from model.data.cells import name_key
from model.data.column import Column
from model.data.table import Table
from model.errors import InputError
from model.experiment.study import Draft, Study
from model.words import quoted, shortened


@dataclass(frozen=True, eq=False)
class Ranking:
    wanted: str  # The class whose chance decides.
    identifier: int | None  # The position of the column that names the rows.
    order: np.ndarray  # Ties keep the order of the file.

    @classmethod
    def of(cls, study: Study, table: Table, probabilities: np.ndarray) -> "Ranking":
        order = np.argsort(-probabilities[:, study.of_interest], kind="stable")
        return cls(study.dataset.class_names[study.of_interest], identifier_of(study.draft, table), order)

    @property
    def ranks(self) -> np.ndarray:
        """For each row, from 1."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks


def identifiers(study: Study) -> Column | None:
    """The column that names the tested rows."""
    position = identifier_of(study.draft, study.tested_table)
    return None if position is None else study.tested_table.columns[position]


def row_name(study: Study, row: int) -> str:
    """Of a row of the tested table, from 0. Several rows can have one identifier, so its number stays."""
    column, number = identifiers(study), f"row {row + 1}"
    return f"{shortened(column.cell(row), 40)} ({number})" if column is not None and column.cell(row) else number


def row_named(study: Study, identifier: str) -> int:
    """The first tested row of the table that has this identifier, in any case."""
    column, rows = identifiers(study), study.dataset.rows[study.folds.assignment[0] >= 0]
    assert column is not None
    found = pc.index(pc.utf8_lower(pc.utf8_trim_whitespace(column.texts(rows))), identifier.strip().lower()).as_py()
    if found < 0:
        raise InputError(f"No tested row has {quoted(identifier)} in {quoted(column.name)}. Check the spelling.")
    return int(rows[found])


def identifier_of(draft: Draft, table: Table) -> int | None:
    """The position of the first unused column that names rows or subjects, by the data check."""
    review = draft.review
    named = [finding.column for finding in review.findings if finding.kind == "identifier"]
    candidates = [name for name in review.named("ignored") if name in named] + review.named("group")
    positions = {name_key(name): position for position, name in enumerate(table.names)}
    return next((positions[key] for key in map(name_key, candidates) if key in positions), None)
