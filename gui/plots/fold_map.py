"""The fold map: a strip for each round, with the rows that it tests in colour."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from gui.plots.base import AxesPlot, Key, text_width
from model.charts.shapes import FoldMap


class FoldMapPlot(AxesPlot):
    clicked = Signal(int)
    chart: FoldMap | None

    def draw(self) -> None:
        chart = self.chart
        assert chart is not None
        self.start_drawing(
            chart.x_label,
            chart.y_label,
            [Key(name, index, "s") for index, name in enumerate(chart.class_names)],
            grid=False,
        )
        colours = np.array([self.theme.colour(index).getRgb() for index in range(len(chart.class_names))], np.uint8)
        pixels = np.tile(colours[chart.classes], (len(chart.uses), 1, 1))
        pixels[..., 3] = np.array([0, 42, 255])[chart.uses]
        if len(pixels) <= 50:
            pixels = np.repeat(pixels, 12, axis=0)
            pixels[::12, :, 3] = pixels[11::12, :, 3] = 0
        image = pg.ImageItem(pixels, levels=(0, 255))
        image.setRect(QRectF(0, -0.5, chart.row_count, len(chart.uses)))
        self.axes.addItem(image)
        self.axes.getAxis("left").setTicks([list(enumerate(chart.rounds))[:: -(-len(chart.rounds) // 20)]])
        self.axes.getAxis("left").setWidth(max(map(text_width, chart.rounds)) + 32)
        self.box.invertY(True)
        spare = max(0, 4 - len(chart.uses)) / 2
        self.box.setRange(
            xRange=(0, chart.row_count), yRange=(-0.5 - spare, len(chart.uses) - 0.5 + spare), padding=0.005
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = round(self.to_data(event.position())[1])
        if event.button() == Qt.MouseButton.LeftButton and self.chart and 0 <= index < len(self.chart.uses):
            self.clicked.emit(index)
