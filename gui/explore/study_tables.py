"""The tables of a paper that describe the data, and not a classifier: odds ratios and participants."""

from dataclasses import replace
from functools import partial

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.plots.forest import ForestPlot
from gui.plots.frame import PlotFrame
from gui.widgets.controls import Picker, Stack, column, framed, label, named, row
from gui.widgets.tables import FrameView
from model.charts.shapes import Forest
from model.evaluate.odds_ratios import odds_ratios
from model.evaluate.scorecard import Scorecard
from model.report.blocks import Table
from model.report.sections.odds_ratios import odds_forests, odds_table
from model.report.sections.participants import characteristics, flow_table
from model.report.sections.sample_size import sample_size_section
from model.report.subject import Subject
from model.watch import Watch

ABOUT_THE_DATA = "None: about the data"


class JournalTable(QWidget):
    """A report's table, with its title and footnote."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.title, self.footnote = label(style="heading", wrap=True), label(style="quiet", wrap=True)
        self.cells = FrameView(name)
        self.cells.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setLayout(column(self.title, self.cells, self.footnote, grow=self.cells))

    def present(self, table: Table) -> None:
        self.title.setText(table.title)
        self.cells.present(pd.DataFrame(table.rows, columns=table.headings))
        self.footnote.setText(table.footnote)


class OddsRatiosView(View):
    key = "odds_ratios"
    name, awaited, needs_fits = "Odds ratios", "odds ratios with their intervals", True
    needs_classifier, instead_of_classifier = False, ABOUT_THE_DATA
    topic = "Odds ratio"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = JournalTable("Odds ratios")
        self.equation = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The equation")
        self.figure, self._forests = PlotFrame(ForestPlot()), dict[str, Forest]()
        self.form, self.forms = Picker("Plot, table or equation"), Stack()
        self.form.offer({0: "a plot", 1: "a table", 2: "the equation"})
        for part in (self.figure, self.table, self.equation):
            self.forms.addWidget(part)
        self.wanted = Picker("Class whose odds ratios are drawn", letters=20)
        self.class_choice = framed(row(label("Class"), self.wanted))
        self.class_choice.hide()
        for picker in (self.form, self.wanted):
            picker.picked.connect(self._show)
        self.arrange(self.forms, label("Show as"), self.form, self.class_choice)

    def work(self, card: Scorecard, name: str) -> Work:
        fitted = self.kept(card, name, card.study.of_interest, lambda _, watch: odds_ratios(card.result, watch))
        classes = card.study.dataset.class_names

        def outcome(watch: Watch) -> tuple[Table, str, dict[str, Forest], str]:
            odds = fitted(watch)
            equations = "\n\n".join([*(" ".join(odds.equation(each)) for each in odds.fits), odds.how_to_use])
            return odds_table(odds), equations, odds_forests(odds, classes), classes[card.study.of_interest]

        return outcome

    def display(self, outcome: tuple[Table, str, dict[str, Forest], str]) -> None:
        table, equations, self._forests, of_interest = outcome
        self.table.present(table)
        self.equation.setPlainText(equations)
        chosen = self.wanted.value if self.wanted.value in self._forests else of_interest
        self.wanted.offer({name: name for name in self._forests}, chosen)
        self._show()

    def _show(self) -> None:
        self.forms.setCurrentIndex(self.form.value)
        self.class_choice.setVisible(len(self._forests) > 1 and self.forms.currentWidget() is self.figure)
        if self._forests:
            chart = self._forests[self.wanted.value]
            self.figure.present(replace(chart, handling=self.table.footnote.text()))


class ParticipantsView(View):
    key = "participants"
    name, awaited, needs_fits = "Participants", "who was analysed, and whether they were enough", True
    needs_classifier, instead_of_classifier = False, ABOUT_THE_DATA
    topic = "Participants"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.verdict, self.table = label(wrap=True), JournalTable("Participants")
        self.which, self._tables = Picker("Table to show", letters=45), list[Table]()
        self.which.picked.connect(self._show)
        self.arrange(column(self.table, self.verdict, grow=self.table), self.which)

    def work(self, card: Scorecard, name: str) -> Work:
        subject = partial(Subject, card, name, self.document.pool)

        def outcome(watch: Watch) -> tuple[list[Table], str]:
            size = sample_size_section(subject(watch))
            sizes = [block for block in size.blocks if isinstance(block, Table)]
            return [*characteristics(card.study, watch), flow_table(card.study), *sizes], size.results

        return outcome

    def display(self, outcome: tuple[list[Table], str]) -> None:
        self._tables, verdict = outcome
        position = min(max(0, self.which.currentIndex()), len(self._tables) - 1)
        self.which.offer({index: table.title for index, table in enumerate(self._tables)}, position)
        self.verdict.setText(verdict)
        self._show(position)

    def _show(self, position: int) -> None:
        self.table.present(self._tables[position])
