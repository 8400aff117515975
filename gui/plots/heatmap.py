"""A grid of shaded, labelled cells that can be clicked."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from gui.plots.base import Align, Canvas, Plot, small_font, text_width, write
from gui.text_size import scaled
from model.charts.shapes import Heatmap

LOWEST_WRITTEN_CELL = 11
_ARROWS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class HeatmapPlot(Plot):
    clicked = Signal(int, int)
    chart: Heatmap | None

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.cursor_cell = Canvas(self._paint), (0, 0)
        self.setCentralItem(self.canvas)

    def draw(self) -> None:
        self.canvas.update()

    def _geometry(self) -> tuple[QRectF, bool]:
        """The area of the cells, and whether the column labels must stand upright to fit."""
        chart, area = self.chart, self.canvas.rect().adjusted(6, 4, -10, -8)
        assert chart is not None
        left = scaled(20) * bool(chart.row_title) + min(max(map(text_width, chart.rows)) + 10, area.width() * 0.3)
        width = min((area.width() - left) / len(chart.columns), 150)
        longest = max(map(text_width, chart.columns))
        upright = longest > width - 4 and width < 70
        top = scaled(20) * bool(chart.column_title) + (
            min(longest + 8, area.height() * 0.27) if upright else self._label_height(width)
        )
        height = min((area.height() - top) / len(chart.rows), 110)
        cells = QRectF(0, 0, width * len(chart.columns), height * len(chart.rows))
        spare = QPointF(area.width() - left - cells.width(), area.height() - top - cells.height()) / 2
        return cells.translated(area.topLeft() + QPointF(left, top) + spare), upright

    def _label_height(self, width: float) -> float:
        """Of column labels that lie flat: on two lines where one is too short."""
        assert self.chart is not None
        return scaled(38 if max(map(text_width, self.chart.columns)) > width - 4 else 22)

    def cell_area(self, row: int, column: int, cells: QRectF | None = None) -> QRectF:
        assert self.chart is not None
        cells = cells or self._geometry()[0]
        width, height = cells.width() / len(self.chart.columns), cells.height() / len(self.chart.rows)
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if (chart := self.chart) is None:
            return
        cells, upright = self._geometry()
        first = self.cell_area(0, 0, cells)
        painter.setFont(
            small_font(float(np.clip(min(first.height() / scaled(17), first.width() / scaled(30)), 0.62, 1)))
        )
        painter.fillRect(cells, self.theme.colour("window"))
        gap = float(min(first.width(), first.height()) > 8) / 2
        for row, column in np.argwhere(np.nan_to_num(chart.shades) != 0):
            shade = chart.shades[row, column]
            colour = self.theme.colour("accent" if shade > 0 else "contrast", 0.08 + 0.92 * min(1, abs(shade)))
            painter.fillRect(self.cell_area(row, column, cells).adjusted(gap, gap, -gap, -gap), colour)
        light, dark = self.theme.colour("on_accent"), self.theme.colour("text")
        for row, texts in enumerate(chart.texts if first.height() >= LOWEST_WRITTEN_CELL else ()):
            for column, text in enumerate(texts):
                if text and painter.fontMetrics().size(0, text).width() <= first.width():
                    painter.setPen(light if abs(chart.shades[row, column]) > 0.62 else dark)
                    painter.drawText(self.cell_area(row, column, cells), Align.AlignCenter, text)
        self._paint_labels(painter, area, cells, upright)
        if self.hasFocus():
            painter.setPen(QPen(dark, 2))
            painter.drawRect(self.cell_area(*self._cursor(), cells))

    def _paint_labels(self, painter: QPainter, area: QRectF, cells: QRectF, upright: bool) -> None:
        chart, first = self.chart, self.cell_area(0, 0, cells)
        assert chart is not None
        painter.setFont(small_font(float(np.clip(first.height() / scaled(15), 0.62, 1))))
        painter.setPen(self.theme.colour("text"))
        left = max(
            area.left() + 4 + scaled(20) * bool(chart.row_title), cells.left() - max(map(text_width, chart.rows)) - 10
        )
        top = max(
            area.top() + 2 + scaled(20) * bool(chart.column_title),
            cells.top() - (max(map(text_width, chart.columns)) + 8 if upright else self._label_height(first.width())),
        )
        for row in range(0, len(chart.rows), int(np.ceil(scaled(9) / max(first.height(), 0.01)))):
            write(
                painter,
                QRectF(left, first.top() + row * first.height(), cells.left() - left - 6, first.height()),
                chart.rows[row],
                Align.AlignRight,
            )
        for column in range(0, len(chart.columns), int(np.ceil(scaled(9) / max(first.width(), 0.01)))):
            x = first.left() + column * first.width()
            if upright:
                _write_upright(
                    painter,
                    QRectF(x, top, first.width(), cells.top() - top - 4),
                    chart.columns[column],
                    Align.AlignLeft,
                )
            else:
                _write_wrapped(
                    painter, QRectF(x + 1, top, first.width() - 2, cells.top() - top - 3), chart.columns[column]
                )
        painter.setFont(small_font())
        painter.setPen(self.theme.colour("muted"))
        write(painter, QRectF(cells.left(), top - scaled(19), cells.width(), scaled(18)), chart.column_title)
        _write_upright(
            painter,
            QRectF(left - scaled(21), cells.top(), scaled(18), cells.height()),
            chart.row_title,
            Align.AlignHCenter,
        )

    def _cursor(self) -> tuple[int, int]:
        assert self.chart is not None
        row, column = np.clip(self.cursor_cell, 0, np.array(self.chart.shades.shape) - 1)
        return int(row), int(column)

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.chart is None:
            return None
        first, point = self.cell_area(0, 0), self.mapToScene(position.toPoint())
        row, column = (point.y() - first.top()) // first.height(), (point.x() - first.left()) // first.width()
        return (
            (int(row), int(column))
            if 0 <= row < len(self.chart.rows) and 0 <= column < len(self.chart.columns)
            else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart, cell = self.chart, self._cell_at(event.position())
        if chart and cell:
            names = f"{chart.row_title} {chart.rows[cell[0]]}", f"{chart.column_title} {chart.columns[cell[1]]}"
            self.hint(f"{names[0].strip()} / {names[1].strip()}: {chart.texts[cell[0]][cell[1]] or '–'}")
        else:
            self.hint("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self.cursor_cell = cell
            self.draw()
            self.clicked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.chart and key in _ARROWS:
            (row, column), (down, across) = self._cursor(), _ARROWS[key]
            self.cursor_cell = row + down, column + across
            self.draw()
        elif self.chart and key in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.clicked.emit(*self._cursor())
        else:
            event.ignore()


def _write_wrapped(painter: QPainter, area: QRectF, text: str) -> None:
    words, fits = text.split(), lambda words: painter.fontMetrics().horizontalAdvance(" ".join(words)) <= area.width()
    cut = next((count for count in range(len(words), 1, -1) if fits(words[:count])), 1)
    for position, line in enumerate(filter(None, (words[cut:], words[:cut])), 1):
        write(painter, QRectF(area.left(), area.bottom() - 17 * position, area.width(), 17), " ".join(line))


def _write_upright(painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
    painter.save()
    painter.translate(area.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, area.height(), area.width()), text, align)
    painter.restore()
