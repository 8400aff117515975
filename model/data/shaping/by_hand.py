"""Describing rows that the user picked, so that they can be found again in a newer file."""

import numpy as np
import pyarrow.compute as pc

from model.data.check import signs
from model.data.column import Column
from model.data.row_choice import copy_numbers, find_rows, row_keys
from model.data.table import Table
from model.recipe import LeftOut

FEWEST_KEY_COLUMNS, MOST_KEY_COLUMNS = 3, 12


def describe_rows(table: Table, rows: np.ndarray) -> LeftOut:
    """By their identifier, or else by enough of their cells to tell them from all other rows."""
    for column in table.columns[:100]:
        if column.distinct == len(table) and signs.is_identifier(column) and not counts_lines(column):
            by_identifier = LeftOut((column.name,), tuple(row_keys(table, [column.name]).take(rows).to_pylist()))
            # Identifiers such as `a1` and `A1` have one key.
            if len(find_rows(table, by_identifier)[0]) == len(rows):
                return by_identifier
    telling = [column for column in table.columns[:100] if not counts_lines(column)]
    telling.sort(key=lambda column: (not signs.says_id(column.name), -column.distinct))
    for count in (FEWEST_KEY_COLUMNS, MOST_KEY_COLUMNS):
        names = tuple(column.name for column in telling[:count])
        keys = row_keys(table, names)
        alike = np.flatnonzero(pc.is_in(keys, keys.take(rows)).to_numpy(zero_copy_only=False))
        if len(alike) == len(rows):
            break
    copies = np.array(copy_numbers(keys.take(alike).to_pylist()))[np.searchsorted(alike, rows)]
    return LeftOut(names, tuple(keys.take(rows).to_pylist()), tuple(copies.tolist()))


def counts_lines(column: Column) -> bool:
    """Such a number changes when the file is sorted or extended, unless its name says that it is an identifier."""
    is_running = column.kind == "number" and bool((np.diff(column.values) == 1).all())
    return is_running and not signs.says_id(column.name)
