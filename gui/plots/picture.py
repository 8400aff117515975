"""A chart as a PNG or SVG picture, on white whatever the window's theme."""

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.plots.bars import BarsPlot
from gui.plots.base import Plot, write
from gui.plots.fold_map import FoldMapPlot
from gui.plots.heatmap import HeatmapPlot
from gui.plots.lines import LinesPlot
from gui.plots.points import PointsPlot
from gui.plots.regions import RegionsPlot
from gui.plots.tree import TreePlot
from model.charts.shapes import (
    Bars,
    Chart,
    FoldMap,
    Heatmap,
    Lines,
    Points,
    Regions,
    Tree,
)

WIDTH, HEIGHT, TITLE_HEIGHT = 750, 500, 34
_PLOTS: dict[type[Chart], type[Plot]] = {
    Lines: LinesPlot,
    Bars: BarsPlot,
    Heatmap: HeatmapPlot,
    Points: PointsPlot,
    Regions: RegionsPlot,
    FoldMap: FoldMapPlot,
    Tree: TreePlot,
}


def _paint(chart: Chart, device: QPaintDevice, titled: bool) -> None:
    top = TITLE_HEIGHT * titled
    plot = _PLOTS[type(chart)]()
    plot.paper, plot.density = theme.LIGHT, device.devicePixelRatioF()
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.setStyleSheet("border: none")
    plot.resize(WIDTH, HEIGHT - top)
    plot.show()
    plot.present(chart)
    # Axes learn the room that their labels need only by being painted.
    for _ in range(2):
        plot.grab()
        if layout := getattr(plot.centralWidget, "layout", None):
            getattr(layout, "activate", lambda: None)()
    for item in plot.scene().items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True})
    painter = QPainter(device)
    painter.fillRect(0, 0, WIDTH, HEIGHT, Qt.GlobalColor.white)
    if titled:
        font = QApplication.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.LIGHT.colour("text"))
        write(painter, QRectF(10, 6, WIDTH - 20, top - 6), chart.title)
    plot.scene().render(painter, QRectF(0, top, WIDTH, HEIGHT - top), QRectF(0, 0, WIDTH, HEIGHT - top))
    painter.end()
    plot.hide()
    plot.deleteLater()


def image(chart: Chart, titled: bool = True, scale: int = 3) -> QImage:
    made = QImage(WIDTH * scale, HEIGHT * scale, QImage.Format.Format_RGB32)
    made.setDevicePixelRatio(scale)
    _paint(chart, made, titled)
    return made


def png(picture: QImage) -> bytes:
    """Slow, and safe to call in a job."""
    buffer = QBuffer()
    if not picture.save(buffer, "PNG", 80):  # type: ignore[call-overload]
        raise MemoryError
    return bytes(buffer.data().data())


def svg(chart: Chart) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(WIDTH, HEIGHT))
    generator.setViewBox(QRect(0, 0, WIDTH, HEIGHT))
    generator.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))
    generator.setTitle(chart.title)
    generator.setDescription(chart.caption)
    _paint(chart, generator, titled=True)
    return bytes(buffer.data().data())
