"""The tables of a paper that describe the data, and not a classifier: odds ratios and participants."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.widgets.controls import Picker, column, label, named
from gui.widgets.tables import FrameView
from model.evaluate.odds_ratios import odds_ratios
from model.evaluate.scorecard import Scorecard
from model.report.blocks import Table
from model.report.sections.odds_ratios import odds_table
from model.report.sections.participants import characteristics, flow_table
from model.report.sections.sample_size import sample_size_section
from model.report.subject import Subject
from model.watch import Watch


class JournalTable(QWidget):
    """A report's table, with its title and footnote."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.title, self.footnote = label(style="heading", wrap=True), label(style="quiet", wrap=True)
        self.cells = FrameView(name)
        self.setLayout(column(self.title, self.cells, self.footnote, grow=self.cells))

    def present(self, table: Table) -> None:
        self.title.setText(table.title)
        self.cells.present(pd.DataFrame(table.rows, columns=table.headings))
        self.footnote.setText(table.footnote)


class OddsRatiosView(View):
    key = "odds_ratios"
    name, awaited, needs_fits, needs_classifier = "Odds ratios", "odds ratios with their intervals", True, False
    topic = "Odds ratio"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = JournalTable("Odds ratios")
        self.equation = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The equation")
        self.equation.setFixedHeight(7 * self.fontMetrics().height())
        self.arrange(column(self.table, label("The equation", "heading"), self.equation, grow=self.table))

    def work(self, card: Scorecard, name: str) -> Work:
        fitted = self.kept(card, name, card.study.of_interest, lambda _, watch: odds_ratios(card.result, watch))

        def outcome(watch: Watch) -> tuple[Table, str]:
            odds = fitted(watch)
            equations = [" ".join(odds.equation(each)) for each in odds.fits]
            return odds_table(odds), "\n\n".join([*equations, odds.how_to_use])

        return outcome

    def display(self, outcome: tuple[Table, str]) -> None:
        self.table.present(outcome[0])
        self.equation.setPlainText(outcome[1])


class ParticipantsView(View):
    key = "participants"
    name, awaited, needs_fits = "Participants", "who was analysed, and whether they were enough", True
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
