"""The rows of the user's table, with missing cells and left-out rows marked."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, Qt

from gui import theme
from gui.widgets.controls import tooltip
from gui.widgets.tables import ALIGNMENT, BACKGROUND, DISPLAY, FOREGROUND, LEFT, RIGHT, TOOLTIP, GridModel, Index
from model.data.cells import Origin
from model.data.table import Table
from model.words import shortened


class RowsModel(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: Table | None = None
        self.identifier: int | None = None  # The column that heads the rows, in the place of their numbers.
        self.dimmed_rows = self.marked_rows = self.dimmed_columns = np.zeros(0, bool)

    @property
    def origins(self) -> list[Origin]:
        return self.table.origin.with_joined if self.table else []

    def present(self, table: Table | None, order: np.ndarray | None = None) -> None:
        self.beginResetModel()
        self.table, self.names = table, table.names if table else []
        self.dimmed_rows = self.marked_rows = np.zeros(len(table) if table else 0, bool)
        self.dimmed_columns = np.zeros(len(self.names), bool)
        self.order = np.arange(len(self.dimmed_rows)) if order is None else order
        self.endResetModel()

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP, ALIGNMENT, BACKGROUND, FOREGROUND) or self.table is None:
            return None
        row, position = self.order[index.row()], index.column()
        column = self.table.columns[position]
        if role == ALIGNMENT:
            return LEFT if column.has_levels else RIGHT
        value = column.values[row]
        is_missing = value < 0 if column.has_levels else value != value
        if role == DISPLAY:
            return (column.cell(row) or "missing") if is_missing else shortened(column.shown(row), 200)
        if role == TOOLTIP:
            return tooltip(
                "Taken as a missing value" if is_missing else f"In the file: {shortened(column.cell(row), 500)}"
            )
        if role == BACKGROUND:
            return (
                theme.current().colour("warning")
                if is_missing
                else theme.current().colour("accent", 0.15)
                if self.marked_rows[row]
                else None
            )
        is_dimmed = is_missing or self.dimmed_rows[row] or self.dimmed_columns[position]
        return theme.current().colour("faint") if is_dimmed else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.names[section] if section < len(self.names) else None
        if section >= len(self.order) or self.table is None:
            return None
        row = self.order[section]
        name = "" if self.identifier is None else shortened(self.table.columns[self.identifier].cell(row), 30)
        return name or str(row + 1)

    def exporter(self, rows: np.ndarray, columns: np.ndarray) -> Callable[[], pd.DataFrame]:
        table = self.table
        return lambda: table.frame(rows, columns) if table else pd.DataFrame()
