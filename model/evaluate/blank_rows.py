"""The rows of the open table that have no outcome yet."""

from dataclasses import dataclass, replace

import numpy as np

from model.data.edits import edited_column
from model.data.row_choice import left_out_by_hand, meets
from model.data.table import Table
from model.errors import InputError
from model.experiment.study import Study
from model.recipe import ColumnEdit
from model.words import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class BlankRows:
    rows: np.ndarray  # Of the table, from 0.
    left_out: str  # A sentence on all other rows.


def find_blank_rows(study: Study) -> BlankRows:
    """Rows without a class that meet every rule and were not left out by hand."""
    table, shaping = study.draft.table, study.recipe.shaping
    target = table[study.target.name]
    of_left_out_class = target.places_among(shaping.left_out_classes) >= 0
    exclusions = {
        "with a known outcome": ~target.is_missing & ~of_left_out_class,
        "of a class that you left out": of_left_out_class,
        "that you left out by hand": left_out_by_hand(table, shaping),
        **{f"outside the rule {rule}": ~meets(rule, table.by_name) for rule in shaping.rules},
    }
    remaining, parts = np.ones(len(table), bool), []
    for reason, excluded in exclusions.items():
        if count := int(np.count_nonzero(remaining & excluded)):
            parts.append(f"{counted(count, 'row')} {reason}")
        remaining &= ~excluded
    return BlankRows(np.flatnonzero(remaining), f"Not in the list: {listed(parts, len(parts))}.")


def blank_table(study: Study) -> Table:
    """The blank rows as a table of new rows, whose note says what was left out."""
    blank, table, target = find_blank_rows(study), study.draft.source.table, study.target.name
    if not len(blank.rows):
        cause = (
            f"Every row without a value for {quoted(target)} is left out. {blank.left_out}"
            if study.draft.table[target].missing_count
            else f"Every row has a value for {quoted(target)}. Add rows that leave it empty, or use a file of new rows."
        )
        raise InputError(f"{table.origin.name} has no blank rows to predict. {cause}")
    # A value that is filled down may come from a row that is not in the list.
    columns = (
        edited_column(column, ColumnEdit(fill_down=True), table.style)
        if study.recipe.column(column.name).fill_down
        else column
        for column in table.columns
    )
    # Notes on cells number the rows of the list, so it has a name of its own.
    origin = table.origin.but(name=f"{table.origin.name} (blank rows)", notes=(blank.left_out,))
    return replace(table, origin=origin, columns=tuple(column.take(blank.rows) for column in columns))
