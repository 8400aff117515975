"""The top of a decision tree, from left to right."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPen

from gui.plots.base import Align, Canvas, Plot, small_font, write
from gui.text_size import scaled
from model.charts.shapes import Tree
from model.evaluate.tree import Node
from model.words import counted, percent, quoted

BOX_HEIGHT = 38


class TreePlot(Plot):
    chart: Tree | None

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas(self._paint)
        self.setCentralItem(self.canvas)
        self.boxes: list[tuple[QRectF, str]] = []

    def draw(self) -> None:
        self.canvas.update()

    def _paint(self, painter: QPainter, area: QRectF) -> None:
        if (chart := self.chart) is None:
            return
        area, depth = area.adjusted(10, 8, -10, -8), 1
        while depth < 4 and chart.root.ends(depth + 1) > chart.root.ends(depth):
            if chart.root.ends(depth + 1) * (scaled(BOX_HEIGHT) + 4) > area.height() or area.width() / (
                depth + 2
            ) < scaled(150):
                break
            depth += 1
        step, slot, used = area.width() / (depth + 1), area.height() / chart.root.ends(depth), 0
        self.boxes = []
        painter.setFont(small_font())

        def place(node: Node, condition: str, level: int) -> QRectF:
            nonlocal used
            children = [place(child, text, level + 1) for text, child in node.branches] if level < depth else []
            middle = (
                (children[0].center().y() + children[-1].center().y()) / 2
                if children
                else area.top() + (used + 0.5) * slot
            )
            used += not children
            box = QRectF(
                area.left() + level * step,
                middle - scaled(BOX_HEIGHT) / 2,
                min(step - 18, scaled(280)),
                scaled(BOX_HEIGHT),
            )
            self._paint_node(painter, node, condition, box, children)
            return box

        place(chart.root, "All rows", 0)

    def _paint_node(self, painter: QPainter, node: Node, condition: str, box: QRectF, children: list[QRectF]) -> None:
        assert self.chart is not None
        start = QPointF(box.right(), box.center().y())
        for child in children:
            path, end = QPainterPath(start), QPointF(child.left(), child.center().y())
            path.cubicTo(QPointF(end.x(), start.y()), QPointF(start.x(), end.y()), end)
            painter.strokePath(path, QPen(self.theme.colour("faint"), 1.3))
        goes_on = bool(node.branches) and not children
        painter.setPen(
            QPen(self.theme.colour(node.answer), 1.3, Qt.PenStyle.DashLine if goes_on else Qt.PenStyle.SolidLine)
        )
        painter.setBrush(self.theme.colour(node.answer, 0.06 + 0.24 * node.share**3))
        painter.drawRoundedRect(box, 6, 6)
        name = quoted(self.chart.class_names[node.answer])
        figures = f" in {percent(node.share)} of {counted(node.rows, 'row')}"
        # Only the name gives way, since a figure without its first digit would mislead.
        room = box.width() - 14 - painter.fontMetrics().horizontalAdvance(figures)
        answer = (painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room)) + figures).strip()
        for text, tint, top in ((condition, "text", 3), (answer, "muted", scaled(BOX_HEIGHT) / 2)):
            painter.setPen(self.theme.colour(tint))
            write(
                painter,
                QRectF(box.left() + 7, box.top() + top, box.width() - 12, scaled(BOX_HEIGHT) / 2 - 3),
                text,
                Align.AlignLeft,
            )
        self.boxes.append((box, f"{condition}: {name}{figures}"))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hint(next((text for box, text in self.boxes if box.contains(event.position())), ""))
