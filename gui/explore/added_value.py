"""Sets of columns against each other."""

from dataclasses import dataclass, replace

import pandas as pd
from PySide6.QtWidgets import QWidget

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.widgets.column_sets import ask_sets
from gui.widgets.controls import button, column, label
from gui.widgets.tables import FrameView
from model.charts.added_value import curves
from model.charts.shapes import Lines
from model.errors import InputError
from model.evaluate.added_value import Contest, of_sets
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import title
from model.report.sections.added_value import differences_table, sets_result
from model.watch import Watch

INVITATION = (
    "Does a column add anything to what is already known? Choose two or more sets of columns, such as one without "
    "your marker and one with it. They are tested on the same rows and folds, and the difference gets an interval."
)


@dataclass(frozen=True, eq=False)
class Findings:
    sentence: str
    chart: Lines
    differences: pd.DataFrame

    @classmethod
    def of(cls, contest: Contest, sentence: str) -> "Findings":
        table = differences_table(contest)
        return cls(sentence, curves(contest), pd.DataFrame(table.rows, columns=table.headings))


class FindingsBody(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence, self.figure, self.table = label(wrap=True), PlotFrame(LinesPlot()), FrameView("Differences")
        self.table.setFixedHeight(4 * self.table.verticalHeader().defaultSectionSize() + 12)
        self.setLayout(column(self.sentence, self.figure, self.table, grow=self.figure))

    def present(self, findings: Findings | str) -> None:
        for part in (self.figure, self.table):
            part.setVisible(isinstance(findings, Findings))
        self.sentence.setText(findings if isinstance(findings, str) else findings.sentence)
        if isinstance(findings, Findings):
            self.figure.present(findings.chart)
            self.table.present(findings.differences)


class AddedValueView(View):
    key = "added_value"
    name, awaited, needs_fits = "Added value", "whether a column adds anything", True
    topic = "Added value"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.body = FindingsBody()
        self.arrange(self.body, button("Choose sets of columns…", lambda: ask_sets(self.window(), document)))

    def work(self, card: Scorecard, name: str) -> Work:
        if not card.study.recipe.viewing.column_sets:
            raise InputError(INVITATION)
        pool = self.document.pool

        def findings(watch: Watch) -> Findings:
            contest = of_sets(card.result, name, pool, watch)
            found = Findings.of(contest, sets_result(contest))
            return replace(found, chart=replace(found.chart, title=f"{title(name)}: {found.chart.title}"))

        return findings

    def display(self, outcome: Findings) -> None:
        self.body.present(outcome)
