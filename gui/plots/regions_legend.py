"""One legend for boundaries that stand side by side, so that neither loses room to it."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.plots.base import Key, text_width, write
from gui.widgets.controls import named
from model.charts.shapes import symbol

RING = Key("ring: a tested row that it gets wrong", "text", "o", hollow=True)
MARKS = Key("learned from", "muted", "o", hollow=True), Key("tested", "muted", "o"), RING
MOST_CLASSES = 24


class RegionsLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self._starts: list[QPointF] = []
        named(self, "Legend")

    def present(self, class_names: tuple[str, ...]) -> None:
        font = self.fontMetrics()
        # Long names often differ only at their end.
        names = [font.elidedText(name, Qt.TextElideMode.ElideMiddle, 10 * font.height()) for name in class_names]
        classes = [Key(name, at, symbol(at)) for at, name in enumerate(names[:MOST_CLASSES])]
        if len(class_names) > MOST_CLASSES:
            classes.append(Key(f"and {len(class_names) - MOST_CLASSES} more", "muted"))
        self.keys = [*classes, *MARKS]
        self.setAccessibleDescription(", ".join(key.label for key in self.keys))
        self._wrap()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        line, x, y = self.fontMetrics().height() + 4, 0.0, 0
        self._starts = []
        for key in self.keys:
            width = text_width(key.label) + 2 * line
            if x and x + width > self.width():
                x, y = 0, y + line
            self._starts.append(QPointF(x, y))
            x += width
        self.setFixedHeight(y + line)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.current(), self.fontMetrics().height() + 4
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, start in zip(self.keys, self._starts, strict=True):
                if key.symbol:
                    colour, size = colours.colour(key.tint), line * (0.75 if key is RING else 0.45)
                    painter.save()
                    painter.translate(start + QPointF(line / 2, line / 2))
                    pen, brush = pg.mkPen(colour, width=1.5), pg.mkBrush(None if key.hollow else colour)
                    pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, key.symbol, size, pen, brush)
                    painter.restore()
                painter.setPen(colours.colour("text"))
                area = QRectF(start.x() + line + 2, start.y(), text_width(key.label) + line, line)
                write(painter, area, key.label, Qt.AlignmentFlag.AlignLeft)
