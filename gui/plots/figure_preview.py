"""A figure as it will be saved, drawn in the background."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.jobs import Jobs
from gui.widgets.controls import named
from model.charts.drawing import FigureStyle, render
from model.charts.drawing.style import MM_PER_INCH
from model.charts.shapes import Chart
from model.errors import InputError

CHANNEL, PIXELS_ACROSS = "figure preview", 1_200


class FigurePreview(QWidget):
    drawn = Signal()
    refused = Signal(str)

    def __init__(self, chart: Chart, jobs: Jobs) -> None:
        super().__init__()
        self.chart, self.jobs, self.image = chart, jobs, QImage()
        self._wanted: FigureStyle | None = None
        self._started: FigureStyle | None = None
        self.setMinimumSize(320, 260)
        named(self, "Preview")

    def sizeHint(self) -> QSize:
        return QSize(580, 470)

    def request(self, style: FigureStyle) -> None:
        """Of the styles that are asked for while one is being drawn, only the last is drawn next."""
        self._wanted = replace(style, dpi=round(PIXELS_ACROSS * MM_PER_INCH / style.width_mm))
        if not self.jobs.is_busy(CHANNEL):
            self._draw_next()

    def stop(self) -> None:
        self.jobs.cancel(CHANNEL)

    def _draw_next(self) -> None:
        chart, style = self.chart, self._wanted
        if style is not None and style != self._started:
            self._started = style
            self.jobs.start(CHANNEL, lambda watch: _image_or_reason(chart, style), self._show, on_end=self._draw_next)

    def _show(self, outcome: QImage | str) -> None:
        if isinstance(outcome, str):
            self.image = QImage()
            self.refused.emit(outcome)
        else:
            self.image = outcome
            self.drawn.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().colour("line"))
            if not self.image.isNull():
                density = self.devicePixelRatioF()
                room = (self.size() - QSize(20, 20)) * density
                shown = self.image.scaled(
                    room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
                area = QRectF(0, 0, shown.width() / density, shown.height() / density)
                area.moveCenter(QRectF(self.rect()).center())
                painter.drawImage(area, shown)


def figure_image(chart: Chart, style: FigureStyle) -> QImage:
    """Slow, and safe to call in a job."""
    return QImage.fromData(render(chart, style, ".png"))


def _image_or_reason(chart: Chart, style: FigureStyle) -> QImage | str:
    try:
        return figure_image(chart, style)
    except InputError as error:
        return str(error)
