"""A decision boundary: shaded regions behind the points."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from gui.plots.base import Key
from gui.plots.points import PointsPlot
from model.charts.shapes import Regions
from model.evaluate.boundary import Vote


class RegionsPlot(PointsPlot):
    chart: Regions | None

    def __init__(self) -> None:
        super().__init__()
        self.image, self.spokes = pg.ImageItem(), pg.PlotCurveItem(connect="pairs")
        self.image.setZValue(-10)
        self.rings = pg.ScatterPlotItem(symbol="o", brush=pg.mkBrush(None))

    def start_drawing(self, x_label: str, y_label: str, keys: list[Key], grid: bool = True) -> None:
        """Without keys: they stand in a `RegionsLegend`."""
        super().start_drawing(x_label, y_label, [], grid)

    def draw(self) -> None:
        super().draw()
        self._drawn_in = self.theme
        for item in (self.image, self.rings, self.spokes):
            self.axes.addItem(item)
        self.show_vote(None, None)
        assert self.chart is not None
        self.shade(self.chart)

    def holds_points_of(self, chart: Regions) -> bool:
        own = self.chart
        if own is None or self._drawn_in is not self.theme or own.boundary.study is not chart.boundary.study:
            return False
        return own.boundary.plane == chart.boundary.plane

    def shade(self, chart: Regions) -> None:
        """Also for a new chart of the same points, which then need not be drawn again."""
        self.chart, grid, count = chart, chart.boundary.grid, len(chart.class_names)
        decided, strengths = chart.shading()
        pixels = np.array([self.theme.colour(index).getRgb() for index in range(count)], np.uint8)[decided]
        pixels[..., 3] = 255 * strengths
        self.image.setImage(pixels, levels=(0, 255))
        left, right, bottom, top = grid.extent
        self.image.setRect(QRectF(left, bottom, right - left, top - bottom))
        wrong = chart.mistakes()
        self.rings.setData(
            *wrong.T, size=17 if len(wrong) < 60 else 11, pen=self.pen("text", 1.5 if len(wrong) < 60 else 0.7)
        )

    def show_vote(self, place: tuple[float, float] | None, vote: Vote | None) -> None:
        ends = (
            np.empty((0, 2))
            if vote is None
            else np.stack([np.tile(place or 0, (len(vote.points), 1)), vote.points], 1).reshape(-1, 2)
        )
        self.spokes.setData(*ends.T, pen=self.pen("text", 1), connect="pairs")
