"""What the paged formats share: the size of a page, and the widths of a table's columns."""

import numpy as np

from model.report.blocks import Table

PAGE_MM, MARGIN_MM = (210, 297), 20
TEXT_MM = PAGE_MM[0] - 2 * MARGIN_MM
MOST_PICTURE_MM = 215  # In height, to leave room for its heading and caption.
ROWS_KEPT_TOGETHER = 25
ACCENT, MUTED = "1F5FBF", "5B6676"


def letters(table: Table) -> np.ndarray:
    """How wide each column would like to be. A heading may wrap between its words."""
    cells = np.array([[len(cell) for cell in row] for row in table.rows]).reshape(-1, len(table.headings))
    words = [max(len(heading) // 3, *map(len, heading.split()), 3) for heading in table.headings]
    return np.minimum(np.maximum(cells.max(0, initial=0), words), 34) + 3


def column_mm(table: Table) -> list[float]:
    wanted = letters(table)
    return (TEXT_MM * wanted / wanted.sum()).tolist()


def table_points(table: Table) -> float:
    """A wide table gets smaller type."""
    return float(np.clip(round(2 * 900 / letters(table).sum()) / 2, 6.5, 9))
