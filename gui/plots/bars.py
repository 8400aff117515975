"""Horizontal bars, one or two to a label."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QResizeEvent

from gui.plots.base import AxesPlot, Key, elided, small_font
from model.charts.shapes import Bars
from model.words import rounded_label, shortened


class BarsPlot(AxesPlot):
    FEWEST_THICK_BARS = 9  # Fewer get no thicker, or they would be blocks.
    LABEL_SHARE = 0.36  # Of the width, at most.
    chart: Bars | None

    def draw(self) -> None:
        chart = self.chart
        assert chart is not None
        keys = [Key(own.label, own.tints[0], "s") for own in chart.sets if own.label]
        used = {tint for own in chart.sets for tint in own.tints}
        keys += [Key(shortened(meaning, 24), tint, "s") for tint, meaning in chart.meanings.items() if tint in used]
        self.start_drawing(chart.x_label, "", keys)
        self.axes.showGrid(True, False)
        places, ends = np.arange(len(chart.labels)), [0.0]
        height = 0.72 * min(1 / len(chart.sets), len(places) / self.FEWEST_THICK_BARS)
        for position, own in enumerate(chart.sets):
            y, values = places + (position - (len(chart.sets) - 1) / 2) * height, np.nan_to_num(own.values)
            brushes = [self.theme.colour(tint) for tint in own.tints]
            self.axes.addItem(pg.BarGraphItem(x0=0, x1=values, y=y, height=height, brushes=brushes, pen=pg.mkPen(None)))
            spreads = np.zeros(len(y)) if own.spreads is None else np.nan_to_num(own.spreads)
            if own.spreads is not None:
                self.axes.addItem(
                    pg.ErrorBarItem(x=values, y=y, width=2 * spreads, beam=height / 3, pen=self.pen("text"))
                )
            ends += [*(values - spreads), *(values + spreads)]
        self.axes.addItem(pg.InfiniteLine(0, pen=self.pen("muted")))
        axis = self.axes.getAxis("left")
        axis.setTextPen(self.theme.text)
        axis.setStyle(tickLength=0)
        self._fit_labels()
        self.box.invertY(True)
        span = (min(ends), max(ends)) if max(ends) > min(ends) else (0, 1)
        self.box.setRange(xRange=span, yRange=(-0.5, len(places) - 0.5), padding=0.035)

    def _fit_labels(self) -> None:
        if self.chart is not None:
            font, axis = small_font(), self.axes.getAxis("left")
            labels = [elided(text, font, self.LABEL_SHARE * self.width()) for text in self.chart.labels]
            axis.setTicks([list(enumerate(labels))])
            axis.setWidth(max(map(QFontMetricsF(font).horizontalAdvance, labels), default=0) + 16)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph also calls it, without one, while the plot is being built.
            self._fit_labels()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The whole label, with its figures."""
        place = round(self.to_data(event.position())[1])
        if self.chart and 0 <= place < len(self.chart.labels):
            figures = " and ".join(rounded_label(own.values[place], 3) for own in self.chart.sets)
            self.hint(f"{shortened(self.chart.labels[place], 300)}: {figures}")
        else:
            self.hint("")
