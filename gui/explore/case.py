"""The full explanation of one row, in a window of its own."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui.document import Document
from gui.plots.bars import BarsPlot
from gui.plots.frame import PlotFrame
from gui.widgets.controls import STRETCH, button, column, row
from gui.widgets.marked_text import MarkedTexts
from gui.widgets.panel import ComputedPanel
from model.charts import insight
from model.charts.shapes import Bars
from model.evaluate.cases import Cases
from model.evaluate.ranking import row_name
from model.evaluate.reasons import explanation, marked_words
from model.experiment.pool import Pool
from model.experiment.wording import MarkedText
from model.watch import Watch


def explained(case: Cases, wanted: int | None, pool: Pool, watch: Watch) -> tuple[Bars, list[MarkedText]]:
    frame = explanation(case, wanted, pool, watch)
    actual = None if case.actual is None else case.dataset.class_names[case.actual[0]]
    words = marked_words(case, frame["most_probable"].iloc[0], pool, watch)
    # The place of a blank row among the others is not its number in the table.
    name = "this row" if actual is None else row_name(case.card.study, int(case.rows[0]))
    return insight.reasons(frame, case.classifier, actual, case.dataset.class_names, name), words


class CasePanel(ComputedPanel):
    def __init__(self, document: Document, case: Cases, wanted: int) -> None:
        super().__init__(document)
        self.figure, self.texts = PlotFrame(BarsPlot()), MarkedTexts()
        self._work = partial(explained, case, wanted, document.pool)
        self.set_body(column(self.texts, self.figure, grow=self.figure))
        self.setLayout(column(self.stack))

    def refresh(self) -> None:
        self.compute(self._work, self._display)

    def _display(self, outcome: tuple[Bars, list[MarkedText]]) -> None:
        self.figure.present(outcome[0])
        self.texts.present(outcome[1])


class CaseDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, case: Cases, wanted: int, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Why this row: {name}" if name else "Why this row")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.panel = CasePanel(document, case, wanted)
        self.setLayout(column(self.panel, row(STRETCH, button("Close", self.reject)), margin=16, grow=self.panel))
        self.resize(820, 540)
