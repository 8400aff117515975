"""Sorting and finding rows of a table."""

import numpy as np
import pyarrow.compute as pc

from model.data.column import Column
from model.data.table import Table
from model.watch import Watch


def sorted_rows(column: Column, descending: bool) -> np.ndarray:
    """Missing values come last either way."""
    values = column.as_floats()
    if column.kind == "text":
        ranks = pc.rank(pc.utf8_lower(column.labels), tiebreaker="dense").to_numpy().astype(float)
        values = np.append(ranks, np.nan)[column.values]
    return np.argsort(-values if descending else values, kind="stable")


def rows_holding(table: Table, text: str, watch: Watch) -> np.ndarray:
    """A mask of the rows with this text in any cell, whatever its case."""
    found = np.zeros(len(table), bool)
    for position, column in enumerate(table.columns):
        watch.step(position / len(table.columns), "Finding")
        holds = pc.match_substring(column.labels if column.has_levels else column.texts(), text, ignore_case=True)
        mask = holds.to_numpy(zero_copy_only=False)
        found |= np.append(mask, False)[column.values] if column.has_levels else mask
    return found
