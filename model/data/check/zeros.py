"""Zeros that may stand for "not measured". Only the user can tell, so they stay as they are."""

from collections.abc import Iterator

import numpy as np

from model.data.check.finding import Finding, Remedy
from model.data.column import Column
from model.data.names import says_amount
from model.recipe import Recipe
from model.words import counted, quoted, rounded_label

SAMPLE_ROWS = 20_000


def about_zeros(column: Column, recipe: Recipe) -> Iterator[Finding]:
    if column.kind != "number" or not _has_heap(column.values[:: max(1, len(column) // SAMPLE_ROWS)]):
        return
    if says_amount(column.name):
        return
    zeros, lowest = np.count_nonzero(column.values == 0), np.nanmin(column.values[column.values != 0])
    message = (
        f"{quoted(column.name)} is 0 in {counted(int(zeros), 'row')}, and its other values start at "
        f"{rounded_label(lowest, 4)}. Does 0 mean that nothing was measured? Tenfold uses it as a value."
    )
    missing = (*recipe.column(column.name).missing, "0")
    remedy = Remedy("Take 0 as missing", column.name, {"missing": missing})
    yield Finding("heap_of_zeros", "note", column.name, "kept", message, (remedy,))


def _has_heap(values: np.ndarray) -> bool:
    """Counts run down to 1, and amounts have a long tail or are mostly zero. A measurement keeps clear of zero."""
    zeros = np.count_nonzero(values == 0)
    if zeros < 3 or (values < 0).any():
        return False
    others = values[values > 0]
    distinct = np.unique(others)
    if len(distinct) < 10 or zeros > len(others):
        return False
    median, upper = np.quantile(others, [0.5, 0.9])
    return bool(distinct[0] >= max(0.2 * median, 5 * np.median(np.diff(distinct))) and upper <= 1.7 * median)
