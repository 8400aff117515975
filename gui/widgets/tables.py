"""Tables that stay quick at any size, and copy to a spreadsheet."""

import textwrap
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableView, QWidget

from gui import places
from gui.saver import Saver
from gui.widgets.controls import named, tooltip
from model.data.cells import Origin
from model.errors import InputError
from model.export.delimited import clipboard_text

Index: TypeAlias = QModelIndex | QPersistentModelIndex
# Plain integers, since comparing with Qt's enums is slow enough to show when every cell asks seven times.
DISPLAY, DECORATION, TOOLTIP, ALIGNMENT, BACKGROUND, FOREGROUND = 0, 1, 3, 7, 8, 9
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
MOST_COPIED_CELLS = 2_000_000
MOST_FITTED_COLUMNS, MOST_FITTED_HEADINGS = 40, 300
LONGEST_FLAT_HEADING = 24
_ROOT = QModelIndex()


class GridModel(QAbstractTableModel):
    """`order` holds the row of the data that each line shows, so sorting and finding need no proxy."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.order, self.names = np.empty(0, int), list[str]()

    @property
    def origins(self) -> list[Origin]:
        """The files on show, which saving must not overwrite."""
        return []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def reorder(self, order: np.ndarray) -> None:
        """Unlike a reset, this keeps the columns' widths and the place scrolled to."""
        if len(self.order):
            self.beginRemoveRows(_ROOT, 0, len(self.order) - 1)
            self.order = order[:0]
            self.endRemoveRows()
        if len(order):
            self.beginInsertRows(_ROOT, 0, len(order) - 1)
            self.order = order
            self.endInsertRows()

    def exporter(self, rows: np.ndarray, columns: np.ndarray) -> Callable[[], pd.DataFrame]:
        """Called later in a job, so it must hold on to today's data."""
        raise NotImplementedError


def shown_number(value: float) -> str:
    if np.isnan(value):
        return ""
    if abs(value) >= 1e9 or 0 < abs(value) < 0.0005:
        return f"{value:.2g}"
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3f}"


def _wrapped(heading: str) -> str:
    """A long heading takes more lines, so that it does not push other columns out of sight."""
    if len(heading) <= LONGEST_FLAT_HEADING:
        return heading
    return textwrap.fill(heading, min(40, len(heading) // 2 + 5), max_lines=3, placeholder="…")


class FrameModel(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame, self.tips = pd.DataFrame(), dict[str, str]()
        self._columns: dict[int, Any] = {}

    def present(self, frame: pd.DataFrame, tips: dict[str, str] | None = None) -> None:
        self.beginResetModel()
        self.frame, self.tips, self._columns = frame, tips or {}, {}
        self.order, self.names = np.arange(len(frame)), list(map(str, frame.columns.tolist()))
        self.endResetModel()

    def cells(self, column: int) -> Any:
        if column not in self._columns:
            series = self.frame.iloc[:, column]
            self._columns[column] = series.to_numpy() if series.dtype.kind in "iuf" else series.array
        return self._columns[column]

    def text(self, row: int, column: int) -> str:
        value = self.cells(column)[row]
        return shown_number(value) if isinstance(value, float) else "" if value is None else str(value)

    def alignment(self, column: int) -> int:
        return RIGHT if isinstance(self.cells(column), np.ndarray) else LEFT

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, TOOLTIP):
            text = self.text(self.order[index.row()], index.column())
            return text if role == DISPLAY else tooltip(text) if len(text) > 20 else None
        return self.alignment(index.column()) if role == ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if (
            role not in (DISPLAY, TOOLTIP, ALIGNMENT)
            or orientation == Qt.Orientation.Vertical
            or section >= len(self.names)
        ):
            return None
        if role == TOOLTIP:
            return tooltip(self.tips.get(self.names[section], ""))
        return _wrapped(self.names[section]) if role == DISPLAY else self.alignment(section)

    def exporter(self, rows: np.ndarray, columns: np.ndarray) -> Callable[[], pd.DataFrame]:
        frame = self.frame
        return lambda: frame.iloc[rows, columns]


class GridView(QTableView):
    def __init__(self, name: str, model: Callable[[QObject], GridModel], header: QHeaderView | None = None) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        named(self, name)
        if header is not None:
            self.setHorizontalHeader(header)
        self.grid = model(self)
        self.setModel(self.grid)
        for each in (self.horizontalHeader(), self.verticalHeader()):
            # A header that knows the selection asks about every selected cell each time that it paints.
            each.setSelectionModel(QItemSelectionModel(self.grid, self))
            each.setResizeContentsPrecision(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    def fit_columns(self) -> None:
        """By the first rows, which is far quicker than Qt's own way. Later columns only fit their headings."""
        header, metrics, grid = self.horizontalHeader(), self.fontMetrics(), self.grid
        for column in range(min(len(grid.names), MOST_FITTED_HEADINGS)):
            lines = range(min(len(grid.order), 25) if column < MOST_FITTED_COLUMNS else 0)
            texts = [grid.data(grid.index(line, column))[:120] for line in lines]
            cells = max(map(metrics.horizontalAdvance, texts), default=0) + 24
            self.setColumnWidth(column, max(min(30 * metrics.height(), cells), header.sectionSizeHint(column) + 8))

    def selected(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows of the data in the order shown, and columns. Read as ranges, never cell by cell."""
        lines, columns = np.zeros(len(self.grid.order), bool), np.zeros(len(self.grid.names), bool)
        for block in self.selectionModel().selection().toList():
            lines[block.top() : block.bottom() + 1] = columns[block.left() : block.right() + 1] = True
        return self.grid.order[lines], np.flatnonzero(columns)

    def widen_for_headings(self) -> None:
        header = self.horizontalHeader()
        for place in range(min(header.count(), 200)):
            self.setColumnWidth(place, max(header.defaultSectionSize(), min(520, header.sectionSizeHint(place))))

    def whole(self) -> tuple[np.ndarray, np.ndarray]:
        return self.grid.order, np.arange(len(self.grid.names))

    def copy(self, everything: bool = False) -> None:
        rows, columns = self.selected()
        if everything or not len(rows):
            rows, columns = self.whole()
        document, frame, decimal = Saver.of(self).document, self.grid.exporter(rows, columns), places.decimal_mark()
        if len(rows) * len(columns) > MOST_COPIED_CELLS:
            document.failed.emit(
                InputError(f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells. Save the table instead.")
            )
        elif len(columns):
            document.jobs.start(
                "copy", lambda watch: clipboard_text(frame(), decimal), QApplication.clipboard().setText
            )

    def save(self) -> None:
        frame = self.grid.exporter(*self.whole())
        Saver.of(self).save_table("Save the table", self.accessibleName(), lambda path: frame(), self.grid.origins)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Copy", self.copy)
        menu.addAction("Copy the whole table", lambda: self.copy(everything=True))
        menu.addAction("Save the table…", self.save)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = passing_menu(self)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


class FrameView(GridView):
    grid: FrameModel

    def __init__(self, name: str, model: type[FrameModel] = FrameModel) -> None:
        super().__init__(name, model)
        self.verticalHeader().hide()
        self.setShowGrid(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

    def present(self, frame: pd.DataFrame, tips: dict[str, str] | None = None) -> None:
        self.grid.present(frame, tips)
        self.fit_columns()

    def fit_columns(self) -> None:
        super().fit_columns()
        last = len(self.grid.names) - 1
        self.horizontalHeader().setStretchLastSection(last >= 0 and self.grid.alignment(last) == LEFT)

    def show_lines(self, count: int) -> None:
        """Takes the height of that many, with the headings."""
        lines = count * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + lines + 2 * self.frameWidth() + 2)


def passing_menu(parent: QWidget) -> QMenu:
    """One that goes when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu
