"""Rows as points, by class. They can be clicked or lassoed, and the plot can be zoomed."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPen, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QMenu

from gui.plots.base import AxesPlot, Key
from model.charts.shapes import Chart, Points, symbol
from model.experiment.plane import Extent

CLICK_PIXELS = 9
_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class PointsPlot(AxesPlot):
    picked = Signal(object)  # Positions among the chart's places.
    hovered = Signal(object)  # A place, or None.
    zoomed = Signal(object)  # The new extent, or None for the whole.
    chart: Points | None

    def __init__(self) -> None:
        super().__init__()
        self.marks, self.lasso = pg.ScatterPlotItem(size=15, symbol="s"), pg.PlotCurveItem()
        self._path: list[tuple[float, float]] = []
        self._grabbed: tuple[float, float] | None = None
        self._whole: Extent | None = None

    def draw(self) -> None:
        chart = self.chart
        assert chart is not None
        keys = [Key(name, index, symbol(index)) for index, name in enumerate(chart.class_names)]
        self.start_drawing(chart.x_label, chart.y_label, keys, grid=False)
        size = 9 if len(chart.drawn) < 600 else 6
        faint = np.zeros(len(chart.places), bool) if chart.is_faint is None else chart.is_faint
        for is_faint in (True, False):
            rows = chart.drawn[faint[chart.drawn] == is_faint]
            for index in np.unique(chart.classes[rows]):
                edge = "text" if faint.any() else "surface"
                pen = self._outline(index) if is_faint else self.pen(edge, 0.8, alpha=0.8)
                brush = self.theme.colour(index, 0.18) if is_faint else self.theme.colour(index, 0.92)
                own = chart.places[rows[chart.classes[rows] == index]]
                self.cached(
                    pg.ScatterPlotItem(*own.T, symbol=symbol(index), size=size + 1 - 2 * is_faint, pen=pen, brush=brush)
                )
        for side, ticks in zip(("bottom", "left"), chart.ticks, strict=True):
            if ticks:
                self.axes.getAxis(side).setTicks([list(ticks.items())])
        for item in (self.marks, self.lasso):
            self.axes.addItem(item)
        self._whole = chart.extent
        self.look_at(chart.extent)

    def _outline(self, index: int) -> QPen:
        """Of a hollow point: nearer to the text's colour, so that it stands out from its own class's region."""
        pen, own, text = self.pen(index, 1.4), self.theme.colour(index), self.theme.colour("text")
        mixed = np.average([own.getRgb(), text.getRgb()], axis=0, weights=(2, 1))
        pen.setColor(QColor(*map(round, mixed)))
        return pen

    @property
    def extent(self) -> Extent:
        (left, right), (bottom, top) = self.box.viewRange()
        return left, right, bottom, top

    def look_at(self, extent: Extent) -> None:
        self.box.setRange(xRange=extent[:2], yRange=extent[2:], padding=0)

    def as_seen(self) -> Chart:
        assert self.chart is not None
        return replace(self.chart, extent=self.extent)

    def mark(self, positions: np.ndarray) -> None:
        if self.chart is not None:
            places = self.chart.places[
                np.intersect1d(positions, self.chart.drawn) if len(positions) > 200 else positions
            ]
            self.marks.setData(
                *places[np.isfinite(places).all(1)].T, pen=self.pen("accent", 1.5), brush=pg.mkBrush(None)
            )

    def _zoom(self, factor: float, x: float, y: float) -> None:
        left, right, bottom, top = self.extent
        if self._whole and 1e-4 < factor * (right - left) / (self._whole[1] - self._whole[0]) < 100:
            self.look_at(
                (x + (left - x) * factor, x + (right - x) * factor, y + (bottom - y) * factor, y + (top - y) * factor)
            )
            self.zoomed.emit(self.extent)

    def _pan(self, across: float, up: float) -> None:
        self.box.translateBy(x=across, y=up)
        self.zoomed.emit(self.extent)

    def show_whole(self) -> None:
        if self._whole:
            self.look_at(self._whole)
            self.zoomed.emit(None)

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Show everything", self.show_whole)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(0.998 ** event.angleDelta().y(), *self.to_data(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_whole()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.to_data(event.position())
        if event.button() == Qt.MouseButton.MiddleButton or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._grabbed = place
        elif event.button() == Qt.MouseButton.LeftButton:
            self._path = [place]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.to_data(event.position())
        left, right, bottom, top = self.extent
        if self._grabbed:
            self._pan(self._grabbed[0] - x, self._grabbed[1] - y)
        elif self._path:
            self._path.append((x, y))
            self.lasso.setData(*np.array([*self._path, self._path[0]]).T, pen=self.pen("text", 1, dashed=True))
        else:
            self.hovered.emit((x, y) if left <= x <= right and bottom <= y <= top else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        path, self._path, self._grabbed = np.array(self._path), [], None
        self.lasso.setData([], [])
        if len(path) and self.chart is not None:
            pixel = np.array(self.box.viewPixelSize())
            if (np.ptp(path, axis=0) / pixel).max() > CLICK_PIXELS:
                self.picked.emit(_inside(self.chart.places, path))
            else:
                distances = np.nan_to_num(
                    np.hypot(*((self.chart.places[self.chart.drawn] - path[0]) / pixel).T), nan=np.inf
                )
                self.picked.emit(self.chart.drawn[distances <= min(CLICK_PIXELS, distances.min(initial=np.inf))])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        left, right, bottom, top = self.extent
        key = Qt.Key(event.key())
        if key in _NUDGES:
            self._pan(_NUDGES[key][0] * (right - left) / 10, _NUDGES[key][1] * (top - bottom) / 10)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Minus):
            self._zoom(0.8 if key == Qt.Key.Key_Plus else 1.25, (left + right) / 2, (bottom + top) / 2)
        else:
            event.ignore()


def _inside(places: np.ndarray, path: np.ndarray) -> np.ndarray:
    outline = QPolygonF([QPointF(*corner) for corner in path])
    near = np.flatnonzero(((places >= path.min(0)) & (places <= path.max(0))).all(1))
    return near[
        np.array(
            [outline.containsPoint(QPointF(*place), Qt.FillRule.OddEvenFill) for place in places[near].tolist()], bool
        )
    ]
