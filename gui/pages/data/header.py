"""Column headings that show the name, the kind, the role and a histogram by class."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView

from gui import theme
from gui.document import Document
from gui.plots.base import Align, small_font, write
from model.data.column import Column
from model.data.describe import histogram

ROLE_NAMES = {
    "target": "to predict",
    "feature": "used",
    "group": "groups",
    "time": "time order",
    "ignored": "ignored",
}
HISTOGRAM_HEIGHT = 26


class ColumnHeader(QHeaderView):
    def __init__(self, document: Document) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.document = document
        self.sorted_by: tuple[int, bool] | None = None  # The column, and whether it descends.
        self._histograms: dict[int, np.ndarray] = {}
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("category · to predict") + 8)

    def width_for(self, column: Column) -> int:
        """Room for its name, up to that of three plain columns."""
        usual, bold = self.defaultSectionSize(), QFont(self.font())
        bold.setBold(True)
        wanted = QFontMetrics(bold).horizontalAdvance(f"{column.name}  ▾  ") + bold.pointSize()
        return 3 * usual if column.is_prose else min(max(usual, wanted), 3 * usual)

    def forget(self) -> None:
        self._histograms.clear()
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * self.fontMetrics().height() + HISTOGRAM_HEIGHT + 14)

    def paintSection(self, painter: QPainter, rect: QRect, position: int) -> None:
        table, draft, colour = self.document.table, self.document.draft, theme.current().colour
        if table is None or position >= len(table.columns):
            return
        column, line = table.columns[position], self.fontMetrics().height()
        role = draft.review.roles[column.name] if draft else None
        painter.save()
        painter.fillRect(rect, colour("highlight" if role == "target" else "surface"))
        painter.setPen(colour("line"))
        painter.drawLines([rect.bottomLeft(), rect.bottomRight(), rect.topRight(), rect.bottomRight()])
        area, bold = QRectF(rect).adjusted(7, 4, -7, -5), QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(colour("faint" if role == "ignored" else "text"))
        mark = "▾" if self.sorted_by is None or self.sorted_by[0] != position else "↓" if self.sorted_by[1] else "↑"
        write(painter, QRectF(area.left(), area.top(), area.width() - 10, line), column.name, Align.AlignLeft)
        painter.setPen(colour("muted"))
        write(painter, QRectF(area.left(), area.top(), area.width() + 2, line), mark, Align.AlignRight)
        painter.setFont(small_font(0.88))
        text = column.kind + (f" · {ROLE_NAMES[role]}" if role else "")
        write(painter, QRectF(area.left(), area.top() + line, area.width() + 4, line), text, Align.AlignLeft)
        if draft and column.kind not in ("text", "empty"):
            if position not in self._histograms:
                self._histograms[position] = histogram(column, draft.review.target)
            area.setTop(area.bottom() - HISTOGRAM_HEIGHT)
            _paint_histogram(painter, area, self._histograms[position], 0.35 if role == "ignored" else 1)
        painter.restore()


def _paint_histogram(painter: QPainter, area: QRectF, counts: np.ndarray, alpha: float) -> None:
    heights = counts * area.height() / max(1, counts.sum(0).max())
    tops, width = area.bottom() - heights.cumsum(0), area.width() / counts.shape[1]
    for index, (own, top) in enumerate(zip(heights.tolist(), tops.tolist(), strict=True)):
        colour = theme.current().colour(index if len(counts) > 1 else "faint", alpha)
        for place, height in enumerate(own):
            if height > 0.1:
                painter.fillRect(QRectF(area.left() + place * width, top[place], width - 1, height), colour)
