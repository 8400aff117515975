"""Curves, with bands and a handle that can be dragged along one of them."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gui.plots.base import AxesPlot, Key
from model.charts.shapes import Chart, Lines


class LinesPlot(AxesPlot):
    dragged = Signal(int)  # A place on the track.
    dropped = Signal(int)
    chart: Lines | None

    def __init__(self) -> None:
        super().__init__()
        self.handle = pg.ScatterPlotItem(size=15, pxMode=True)
        self.handle.setZValue(100)
        self._held: int | None = None

    def draw(self) -> None:
        chart = self.chart
        assert chart is not None
        keys = [Key(line.label, line.tint, line.symbol, line.dashed) for line in chart.lines if line.label]
        self.start_drawing(chart.x_label, chart.y_label, keys)
        if chart.columns:
            middles, heights, width = chart.columns
            self.axes.addItem(
                pg.BarGraphItem(
                    x=middles, height=heights, width=width, pen=pg.mkPen(None), brush=self.theme.colour("faint", 0.35)
                )
            )
        for band in chart.bands:
            edges = pg.PlotCurveItem(band.x, band.low), pg.PlotCurveItem(band.x, band.high)
            self.axes.addItem(pg.FillBetweenItem(*edges, brush=self.theme.colour(band.tint, 0.16)))
        for line in sorted(chart.lines, key=lambda line: line.width):
            pen = self.pen(line.tint, line.width, line.dashed, line.alpha)
            curve = pg.PlotCurveItem(line.x, line.y, pen=pen, connect="finite")
            # Qt strokes a long, wide, smooth path very slowly; separate segments are quick.
            if len(line.x) > 60 and not line.dashed:
                curve.setSegmentedLineMode("on")
            self.cached(curve)
            if line.symbol:
                self.axes.addItem(
                    pg.ScatterPlotItem(
                        line.x, line.y, symbol=line.symbol, size=8, pen=None, brush=self.theme.colour(line.tint)
                    )
                )
        if chart.ticks:
            self.axes.getAxis("bottom").setTicks([list(chart.ticks.items())])
        self._set_range(chart)
        self.axes.addItem(self.handle)
        self.place_handle(chart.handle)
        self.setCursor(Qt.CursorShape.OpenHandCursor if chart.track else Qt.CursorShape.ArrowCursor)

    def _set_range(self, chart: Lines) -> None:
        if chart.unit_square:
            self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.025)
            return
        x = np.concatenate([line.x for line in chart.lines])
        y = np.concatenate(
            [*(line.y for line in chart.lines), *(edge for band in chart.bands for edge in (band.low, band.high))]
        )
        y = y[np.isfinite(y)] if np.isfinite(y).any() else np.array([0, 1])
        room = max(0.0, 0.05 - np.ptp(y)) / 2
        self.box.setRange(xRange=(x.min(), x.max()), yRange=(y.min() - room, y.max() + room), padding=0.05)

    def place_handle(self, place: tuple[float, float] | None) -> None:
        shown = np.array([place] if place and np.isfinite(place).all() else []).reshape(-1, 2)
        self.handle.setData(*shown.T, pen=self.pen("surface", 2), brush=self.theme.colour("text"))

    def as_seen(self) -> Chart:
        assert self.chart is not None
        x, y = self.handle.getData()
        return replace(self.chart, handle=(x[0], y[0]) if len(x) else None)

    def _nearest(self, x: float, y: float) -> int:
        assert self.chart is not None and self.chart.track is not None
        return int(np.nanargmin((self.chart.track[0] - x) ** 2 + (self.chart.track[1] - y) ** 2))

    def _hold(self, place: int) -> None:
        assert self.chart is not None and self.chart.track is not None
        self._held = place
        self.place_handle((self.chart.track[0][place], self.chart.track[1][place]))
        self.dragged.emit(place)

    def _release(self) -> None:
        place, self._held = self._held, None
        if place is not None and self.chart and self.chart.track and place < len(self.chart.track[0]):
            self.dropped.emit(place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.chart and self.chart.track:
            self._hold(self._nearest(*self.to_data(event.position())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and self.chart and self.chart.track:
            self._hold(self._nearest(*self.to_data(event.position())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        x, y = self.handle.getData()
        if direction and self.chart and self.chart.track and len(x):
            size = len(self.chart.track[0])
            self._hold(int(np.clip(self._nearest(x[0], y[0]) + direction * max(1, size // 50), 0, size - 1)))
            self._release()
        else:
            event.ignore()
