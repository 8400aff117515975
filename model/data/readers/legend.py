"""A legend beside the table: a few short columns beyond an empty one."""

from collections.abc import Collection, Sequence

import numpy as np

from model.data.cells import CellArray, as_text, name_key
from model.data.readers.body import HEAD_ROWS, Row, is_quantity

MOST_COLUMNS, MOST_LINES = 4, 60


def legend_columns(
    header: Row, columns: Sequence[CellArray], counts: dict[int, int], cells_in_row: np.ndarray, known: Collection[str]
) -> list[int]:
    """`counts` has the number of cells in each column that has a name or a cell."""
    positions = np.array(list(counts), int)
    blocks = [block.tolist() for block in np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)]
    blocks.remove(max(blocks, key=lambda block: sum(counts[at] for at in block)))
    legend = []
    for block in blocks:
        if len(block) > MOST_COLUMNS or any(name_key(header[at]) in known for at in block):
            continue
        cells = np.array([as_text(columns[at][:HEAD_ROWS]).to_pylist() for at in block], object)
        in_row = (cells != "").sum(0)
        lines = np.flatnonzero(in_row)
        if len(lines) == 0 or in_row.sum() < sum(counts[at] for at in block):
            continue
        height = lines[-1] - lines[0] + 1
        is_compact = height <= min(MOST_LINES, 2 * len(lines))
        is_short = 2 * height <= np.count_nonzero(cells_in_row)
        outruns_table = (cells_in_row[lines] == in_row[lines]).sum() > 1
        if is_compact and (is_short or outruns_table) and any(cell and not is_quantity(cell) for cell in cells.flat):
            legend += block
    return legend
