"""What all plots share: a chart to draw, the theme, and axes with a legend."""

import html
from collections.abc import Callable
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsWidget, QMenu

from gui import theme
from gui.text_size import scaled
from gui.theme import Theme
from gui.widgets.controls import named, tooltip
from model.charts.shapes import Chart, Tint
from model.words import shortened

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)
Align = Qt.AlignmentFlag


class Plot(pg.GraphicsView):
    menu_requested = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.wording: dict[tuple[str, str], str] = {}  # What the user wrote in the place of a figure's texts.
        self.setRenderHint(QPainter.RenderHint.TextAntialiasing)
        self.setMinimumSize(160, 130)
        named(self, "Plot")

    @property
    def theme(self) -> Theme:
        return theme.current()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def present(self, chart: Chart) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.caption)
        self.setBackground(self.theme.surface)
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def as_seen(self) -> Chart:
        """The chart with what the user has changed by hand, for a picture."""
        assert self.chart is not None
        return self.chart

    def hint(self, text: str) -> None:
        self.setToolTip(tooltip(text))

    def fill_menu(self, menu: QMenu) -> None:
        """Adds the plot's own actions to the menu that saves it."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())


class Canvas(pg.GraphicsWidget):
    """An area that a plot paints by itself. Text drawn here is never taken for markup."""

    def __init__(self, paint: Callable[[QPainter, QRectF], None]) -> None:
        super().__init__()
        self._paint = paint

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(QApplication.font())
        self._paint(painter, self.rect())

    def boundingRect(self) -> QRectF:
        return self.rect()


def elided(text: str, font: QFont, width: float) -> str:
    """It loses its middle, since a label ends in its value, level or count."""
    return QFontMetricsF(font).elidedText(shortened(text, 1_000), Qt.TextElideMode.ElideMiddle, width)


def write(painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag = Align.AlignHCenter) -> None:
    """One line, shortened to fit."""
    fitted = elided(text, painter.font(), area.width())
    painter.drawText(area, int(align | Align.AlignVCenter) | int(Qt.TextFlag.TextDontClip), fitted)


def text_width(text: str) -> float:
    return QFontMetricsF(QApplication.font()).horizontalAdvance(text)


def small_font(factor: float = 0.9) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    return font


@dataclass(frozen=True)
class Key:
    """An entry of a legend: a symbol, or else a piece of line."""

    label: str
    tint: Tint
    symbol: str | None = None
    dashed: bool = False
    hollow: bool = False


class AxesPlot(Plot):
    """Axes, with a legend beside them where it covers nothing."""

    KEY_HEIGHT, MOST_KEYS_HIGH, MOST_KEYS = 19, 18, 36

    def __init__(self) -> None:
        super().__init__()
        self.axes = pg.PlotItem(enableMenu=False)
        self.box = self.axes.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.axes.hideButtons()
        for side in ("bottom", "left"):
            # Only once, while the axis is blank: this call scales it to its range, and that scale then stays.
            self.axes.getAxis(side).enableAutoSIPrefix(False)
        self.axes.layout.setContentsMargins(6, 12, 14, 4)
        self.legend_keys: list[Key] = []
        self.legend = Canvas(self._paint_legend)
        self.axes.layout.addItem(self.legend, 2, 3)
        self.axes.layout.setColumnStretchFactor(3, 0)
        self.setCentralItem(self.axes)

    def start_drawing(self, x_label: str, y_label: str, keys: list[Key], grid: bool = True) -> None:
        self.axes.clear()
        for side, text in (("bottom", x_label), ("left", y_label)):
            axis = self.axes.getAxis(side)
            axis.setZValue(-1_000)
            axis.setPen(self.pen("faint"))
            axis.setTextPen(self.theme.muted)
            axis.setTicks(None)
            axis.setStyle(
                maxTickLevel=0 if grid else 1, maxTextLevel=0, tickFont=small_font(), hideOverlappingLabels=False
            )
            axis.setTickDensity(1.3)
            axis.label.setFont(QApplication.font())
            axis.setLabel(html.escape(shortened(text, 90 if side == "bottom" else 55)) or None, color=self.theme.muted)
        self.axes.showGrid(grid, grid, 0.3)
        more = [Key(f"and {len(keys) - self.MOST_KEYS + 1} more", "surface")] if len(keys) > self.MOST_KEYS else []
        self.legend_keys = keys[: self.MOST_KEYS - len(more)] + more
        columns = -(-len(self.legend_keys) // self.MOST_KEYS_HIGH)
        widest = max((text_width(key.label) for key in self.legend_keys), default=0)
        self._key_width = 38 + min(widest, scaled(300 if columns == 1 else 90))
        self.legend.setMinimumWidth(columns * self._key_width)
        self.legend.setMaximumWidth(columns * self._key_width)
        self.legend.update()

    def _paint_legend(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(small_font(0.95))
        height = min(
            scaled(self.KEY_HEIGHT), (area.height() + 30) / max(1, min(len(self.legend_keys), self.MOST_KEYS_HIGH))
        )
        for position, key in enumerate(self.legend_keys):
            across, down = divmod(position, self.MOST_KEYS_HIGH)
            middle, colour = QPointF(across * self._key_width + 20, (down + 0.5) * height), self.theme.colour(key.tint)
            if key.symbol:
                painter.save()
                painter.translate(middle)
                brush = pg.mkBrush(None if key.hollow else colour)
                pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, key.symbol, 10, self.pen(key.tint), brush)
                painter.restore()
            else:
                painter.setPen(self.pen(key.tint, 2.5, key.dashed))
                painter.drawLine(middle - QPointF(9, 0), middle + QPointF(7, 0))
            painter.setPen(self.theme.colour("text"))
            write(
                painter, QRectF(middle.x() + 13, middle.y() - 9, self._key_width - 33, 18), key.label, Align.AlignLeft
            )

    def pen(self, tint: Tint, width: float = 1, dashed: bool = False, alpha: float = 1) -> pg.QtGui.QPen:
        """Its width is in the device's pixels, so it grows with their density."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return pg.mkPen(self.theme.colour(tint, alpha), width=width * self.devicePixelRatioF(), style=style)

    def cached(self, item: QGraphicsWidget) -> None:
        """Adds an item that is slow to paint, so that moving something over it does not repaint it."""
        item.setCacheMode(QGraphicsWidget.CacheMode.DeviceCoordinateCache)
        self.axes.addItem(item)

    def to_data(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()
