"""The forest plot: a label, an estimate with its interval, and a text on each line."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from gui.plots.base import Align, Canvas, Plot, small_font, text_width, write
from gui.text_size import scaled
from gui.widgets.controls import named
from model.charts.shapes import Forest
from model.words import rounded_label

MARGIN, GAP, INDENT, AXIS_HEIGHT = 12, 18, 12, 46
LOWEST_LINE, HIGHEST_LINE = 19, 32


class Scale:
    """Where a value stands along the axis, from 0 to 1."""

    def __init__(self, chart: Forest) -> None:
        self.is_logarithmic = chart.is_logarithmic
        reference = [] if chart.reference is None else [chart.reference]
        ends = self._stretched(np.concatenate([chart.values, chart.lows, chart.highs, reference]))
        ends = ends[np.isfinite(ends)]
        low, high = (ends.min(), ends.max()) if len(ends) else (0, 1)
        padding = 0.05 * (high - low) or 0.1
        self.low, self.high = float(low - padding), float(high + padding)

    def _stretched(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log10(values) if self.is_logarithmic else values

    def place(self, value: float) -> float:
        """An endless interval runs to the edge."""
        return float(np.clip((self._stretched(np.array(value)) - self.low) / (self.high - self.low), 0, 1))

    def ticks(self, most: int) -> list[float]:
        if not self.is_logarithmic:
            return _round_numbers(self.low, self.high, most)
        low, high = 10 ** max(self.low, -300), 10 ** min(self.high, 300)
        if high < 6 * low:
            return _round_numbers(low, high, most)
        powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
        fine = [tick for power in powers for factor in (1, 2, 5) if low <= (tick := factor * 10.0**power) <= high]
        if len(fine) <= most:
            return fine
        stride = math.ceil(len(powers) / most)
        return [10.0**power for power in powers if power % stride == 0 and 10.0**power >= low]


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= most)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class ForestPlot(Plot):
    """Lines that do not fit are scrolled, while the axis stays."""

    chart: Forest | None

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(self._paint)
        self.bar = named(QScrollBar(Qt.Orientation.Vertical, self), "Lines of the plot")
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.valueChanged.connect(lambda _: self.canvas.update())
        self.canvas.geometryChanged.connect(self._fit_bar)
        self.setCentralItem(self.canvas)

    def draw(self) -> None:
        self._fit_bar()
        self.canvas.update()

    def _lines(self) -> tuple[int, float]:
        """How many lines show at once, and their height."""
        count = len(self.chart.labels) if self.chart else 0
        room = max(scaled(LOWEST_LINE), self.canvas.rect().height() - MARGIN - scaled(AXIS_HEIGHT))
        shown = min(count, int(room // scaled(LOWEST_LINE)))
        return shown, min(scaled(HIGHEST_LINE), room / max(1, shown))

    def _fit_bar(self) -> None:
        shown, width = self._lines()[0], self.bar.sizeHint().width()
        self.bar.setRange(0, len(self.chart.labels) - shown if self.chart else 0)
        self.bar.setPageStep(shown)
        self.bar.setGeometry(self.width() - width - 1, 1, width, self.height() - 2)
        self.bar.setVisible(self.bar.maximum() > 0)

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if (chart := self.chart) is None:
            return
        (shown, height), scale, bold = self._lines(), Scale(chart), QApplication.font()
        bold.setBold(True)
        area = area.adjusted(MARGIN, MARGIN, -MARGIN - (self.bar.width() if self.bar.maximum() else 0), 0)
        widest = max(map(QFontMetricsF(bold).horizontalAdvance, chart.labels), default=0)
        labels = min(widest + INDENT + 2, 0.38 * area.width())
        texts = min(max(map(text_width, chart.texts), default=0) + 2, 0.32 * area.width())
        field = QRectF(area.left() + labels + GAP, area.top(), area.width() - labels - texts - 2 * GAP, shown * height)
        self._paint_axis(painter, chart, scale, field)
        is_heading = np.isnan(chart.values) & np.array([not text for text in chart.texts], bool)
        for position, index in enumerate(range(self.bar.value(), min(self.bar.value() + shown, len(chart.labels)))):
            top, indent = area.top() + position * height, INDENT if is_heading[:index].any() else 0
            painter.setPen(self.theme.colour("text"))
            painter.setFont(bold if is_heading[index] else QApplication.font())
            if is_heading[index]:
                write(painter, QRectF(area.left(), top, labels, height), chart.labels[index], Align.AlignLeft)
                continue
            place = QRectF(area.left() + indent, top, labels - indent, height)
            write(painter, place, chart.labels[index], Align.AlignLeft)
            painter.setPen(self.theme.colour("muted" if np.isnan(chart.values[index]) else "text"))
            write(painter, QRectF(field.right() + GAP, top, texts, height), chart.texts[index], Align.AlignLeft)
            self._paint_estimate(painter, chart, index, scale, QRectF(field.left(), top, field.width(), height))

    def _paint_axis(self, painter: QPainter, chart: Forest, scale: Scale, field: QRectF) -> None:
        def upright(value: float, pen: QPen) -> float:
            x = field.left() + field.width() * scale.place(value)
            painter.setPen(pen)
            painter.drawLine(QPointF(x, field.top()), QPointF(x, field.bottom() + 4))
            return x

        painter.setFont(small_font())
        for tick in scale.ticks(max(3, int(field.width() // 60))):
            x = upright(tick, QPen(self.theme.colour("faint", 0.3), 1))
            painter.setPen(self.theme.colour("muted"))
            write(painter, QRectF(x - 40, field.bottom() + 5, 80, scaled(16)), rounded_label(tick, 6).replace("-", "−"))
        if chart.reference is not None:
            upright(chart.reference, QPen(self.theme.colour("muted"), 1.2, Qt.PenStyle.DashLine))
        painter.setPen(self.theme.colour("faint"))
        painter.drawLine(field.bottomLeft(), field.bottomRight())
        painter.setFont(QApplication.font())
        painter.setPen(self.theme.colour("muted"))
        write(
            painter,
            QRectF(field.left() - 60, field.bottom() + scaled(23), field.width() + 120, scaled(18)),
            chart.x_label,
        )

    def _paint_estimate(self, painter: QPainter, chart: Forest, index: int, scale: Scale, line: QRectF) -> None:
        if np.isnan(chart.values[index]):
            return
        value, low, high = (
            QPointF(line.left() + line.width() * scale.place(own[index]), line.center().y())
            for own in (chart.values, chart.lows, chart.highs)
        )
        colour, half = self.theme.colour(chart.tint), min(4.5, line.height() / 3)
        if not np.isnan(chart.lows[index]) and not np.isnan(chart.highs[index]):
            painter.setPen(QPen(colour, 2))
            painter.drawLine(low, high)
        painter.fillRect(QRectF(value.x() - half, value.y() - half, 2 * half, 2 * half), pg.mkBrush(colour))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.wheelEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A long label is shortened, so its tooltip has all of it."""
        shown, height = self._lines()
        position = int((event.position().y() - MARGIN) // height)
        if self.chart and 0 <= position < shown:
            index = self.bar.value() + position
            self.hint(f"{self.chart.labels[index]}  {self.chart.texts[index]}".strip())
        else:
            self.hint("")
