"""Values that are written only in the first row of each block, as merged cells are once saved as text."""

import numpy as np
import pyarrow.compute as pc

from model.data.cells import CellArray, as_text
from model.data.column import Column
from model.errors import WrittenOnceError
from model.words import counted, quoted


def _is_written(cells: CellArray) -> np.ndarray:
    return pc.not_equal(as_text(cells), "").to_numpy(zero_copy_only=False)


def filled_down(cells: CellArray) -> CellArray:
    """Each empty cell takes the nearest one above it. A written marker such as `n/a` is not empty."""
    return cells.take(np.maximum.accumulate(np.where(_is_written(cells), np.arange(len(cells)), 0)))


def is_written_once(column: Column) -> bool:
    if column.missing_count < 0.4 * len(column) or column.distinct < 2 or column.is_missing[0]:
        return False
    starts = np.flatnonzero(_is_written(column.cells))
    if len(starts) < 2:
        return False
    has_gap = np.diff(starts) > 1
    # Labels that are merely sparse stand side by side now and then, and repeat the one before.
    always_changes = (np.diff(column.values[starts]) != 0).all()
    return bool(has_gap.mean() >= 0.98 or (always_changes and has_gap.mean() >= 0.5))


def refuse_written_once(column: Column) -> None:
    if is_written_once(column):
        written = int(_is_written(column.cells).sum())
        raise WrittenOnceError(
            f"{quoted(column.name)} has {counted(len(column) - written, 'empty cell')}, and seems to be written only "
            f"in the first row of each of {written:,} blocks. If each class also holds for the rows below it, fill "
            "the empty cells down. If those rows have no class, leave them empty.",
            "--fill-down or --leave-empty",
        )
