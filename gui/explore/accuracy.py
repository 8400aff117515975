"""The views of diagnostic accuracy and of net benefit."""

from functools import partial

import pandas as pd

from gui.document import Document
from gui.explore.view import FigureView, View
from gui.jobs import Work
from gui.plots.lines import LinesPlot
from gui.widgets.controls import Number, column, label, link
from gui.widgets.tables import FrameView
from model.charts.decision_curve import decision_curve
from model.evaluate.cut_off import cut_offs
from model.evaluate.scorecard import Scorecard
from model.report.blocks import Table
from model.report.sections.diagnostic_accuracy import accuracy_table

_OTHER_WORDS = {
    "Sensitivity": "Cases found (recall)",
    "Specificity": "Others cleared",
    "Positive predictive value": "Alarms that are right (precision)",
    "Negative predictive value": "All-clears that are right",
    "Positive likelihood ratio": "What an alarm multiplies the odds by",
    "Negative likelihood ratio": "What an all-clear multiplies the odds by",
    "Prevalence": "Share of rows that are cases",
    "True positives": "Cases found",
    "False negatives": "Cases missed",
    "False positives": "False alarms",
    "True negatives": "Others cleared",
}


class AccuracyView(View):
    key = "accuracy"
    name, awaited, needs_fits = "Diagnostic accuracy", "sensitivity, specificity and predictive values", True
    topic = "Diagnostic accuracy"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title, self.footnote = label(style="heading", wrap=True), label(style="quiet", wrap=True)
        self.table = FrameView("Diagnostic accuracy")
        tip = "The share of cases where the classifier will be used, for the predictive values there"
        self.prevalence = Number("Another prevalence", 0, 99.999, 3, tip, "%")
        self.prevalence.setSpecialValueText("none")
        self.prevalence.entered.connect(lambda percent: document.change(prevalence=round(percent / 100, 5) or None))
        body = column(self.title, self.table, self.footnote, spacing=6, grow=self.table)
        copy = link("Copy", lambda: self.table.copy(everything=True), "Copy the whole table")
        self.arrange(body, label("Another prevalence"), self.prevalence, copy)

    def work(self, card: Scorecard, name: str) -> Work:
        self.prevalence.setEnabled(card.study.positive is not None)
        self.prevalence.display(100 * (card.study.recipe.viewing.prevalence or 0))
        found = self.kept(card, name, None, partial(cut_offs, card, name))
        return lambda watch: accuracy_table(card, name, found(watch))

    def display(self, outcome: Table) -> None:
        self.title.setText(outcome.title)
        frame = pd.DataFrame(outcome.rows, columns=outcome.headings)
        self.table.present(frame.assign(**{"In other words": frame["Measure"].map(_OTHER_WORDS).fillna("")}))
        self.footnote.setText(outcome.footnote)


class DecisionCurveView(FigureView):
    key = "decision_curve"
    name, awaited = "Decision curve", "whether acting on the classifier pays"
    topic = "Decision curve"

    def __init__(self, document: Document) -> None:
        super().__init__(document, LinesPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: decision_curve(card, name)
