"""Horizontal bars, one or two to a label."""

import numpy as np
import pyqtgraph as pg

from gui.plots.base import AxesPlot, Key, text_width
from model.charts.shapes import Bars
from model.words import shortened


class BarsPlot(AxesPlot):
    FEWEST_SLOTS = 4  # So that one bar does not become a block.
    chart: Bars | None

    def draw(self) -> None:
        chart = self.chart
        assert chart is not None
        keys = [Key(own.label, own.tints[0], "s") for own in chart.sets if own.label]
        used = {tint for own in chart.sets for tint in own.tints}
        keys += [Key(shortened(meaning, 24), tint, "s") for tint, meaning in chart.meanings.items() if tint in used]
        self.start_drawing(chart.x_label, "", keys)
        self.axes.showGrid(True, False)
        places, height, ends = np.arange(len(chart.labels)), 0.72 / len(chart.sets), [0.0]
        for position, own in enumerate(chart.sets):
            y, values = places + (position - (len(chart.sets) - 1) / 2) * height, np.nan_to_num(own.values)
            brushes = [self.theme.colour(tint) for tint in own.tints]
            self.axes.addItem(pg.BarGraphItem(x0=0, x1=values, y=y, height=height, brushes=brushes, pen=pg.mkPen(None)))
            spreads = np.zeros(len(y)) if own.spreads is None else np.nan_to_num(own.spreads)
            if own.spreads is not None:
                self.axes.addItem(pg.ErrorBarItem(x=values, y=y, width=2 * spreads, beam=0.25, pen=self.pen("text")))
            ends += [*(values - spreads), *(values + spreads)]
        self.axes.addItem(pg.InfiniteLine(0, pen=self.pen("muted")))
        labels, axis = [shortened(text, 42) for text in chart.labels], self.axes.getAxis("left")
        axis.setTicks([list(enumerate(labels))])
        axis.setTextPen(self.theme.text)
        axis.setStyle(tickLength=0)
        axis.setWidth(max(map(text_width, labels), default=0) + 12)
        self.box.invertY(True)
        span = (min(ends), max(ends)) if max(ends) > min(ends) else (0, 1)
        margin = 0.5 + max(0, self.FEWEST_SLOTS - len(labels)) / 2
        self.box.setRange(xRange=span, yRange=(-margin, len(labels) - 1 + margin), padding=0.035)
