"""The views that explain a classifier."""

from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from gui.document import Document, Topic
from gui.explore.case import explained
from gui.explore.view import FigureView, View
from gui.jobs import Work
from gui.plots.bars import BarsPlot
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.plots.tree import TreePlot
from gui.widgets.controls import Number, Picker, Stack, column, framed, label, named
from gui.widgets.marked_text import MarkedTexts
from gui.widgets.tables import FrameView
from model.charts import insight
from model.charts.shapes import Bars, Chart, Tree
from model.errors import InputError
from model.evaluate import explain, tree, words
from model.evaluate.cases import Cases
from model.evaluate.ranking import identifiers, row_named
from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.experiment.wording import MarkedText
from model.learn.catalogue import entry_of
from model.watch import Watch
from model.words import shortened


def _showing(card: Scorecard, shows: str) -> list[str]:
    return [name for name in card.predictions if entry_of(name).shows == shows]


class ImportanceView(FigureView):
    key = "importance"
    name, awaited, needs_fits = "Important columns", "which columns matter", True
    topic = "Importance"

    def __init__(self, document: Document) -> None:
        super().__init__(document, BarsPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        frame = self.kept(card, name, None, partial(explain.importance, card, name))
        return lambda watch: insight.importance(frame(watch), name, card.metric)


class EffectView(View):
    key = "effect"
    name, awaited, needs_fits = "Effect of a column", "how a column moves the answer", True
    topic = "Importance"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.column, self.figures = Picker("Column to vary", letters=40), Stack()
        self.curve, self.bars = PlotFrame(LinesPlot()), PlotFrame(BarsPlot())
        self.figures.addWidget(self.curve)
        self.figures.addWidget(self.bars)
        self.column.picked.connect(self.refresh)
        self.arrange(self.figures, label("Column"), self.column)

    @staticmethod
    def applies_to(study: Study) -> bool:
        return not all(feature.is_text for feature in study.dataset.features)

    def work(self, card: Scorecard, name: str) -> Work:
        dataset = card.study.dataset
        varied = {index: feature.name for index, feature in enumerate(dataset.features) if not feature.is_text}
        self.column.offer(varied or {0: dataset.features[0].name})
        index = self.column.value
        frame = self.kept(card, name, index, partial(explain.effect, card.result, name, index))
        return lambda watch: insight.effect(
            frame(watch), name, dataset.features[index], dataset.class_names, card.study.of_interest
        )

    def display(self, outcome: Chart) -> None:
        figure = self.bars if isinstance(outcome, Bars) else self.curve
        self.figures.setCurrentWidget(figure)
        figure.present(outcome)


class WeightsView(View):
    key = "weights"
    name, awaited, needs_fits = "Weights", "a linear model's weights", True
    topic = "Odds ratio"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.figure, self.table = PlotFrame(BarsPlot()), FrameView("Weights and odds ratios")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.heading, self.forms, self.form = label(style="heading", wrap=True), Stack(), Picker("Bars or a table")
        self.form.offer({0: "bars", 1: "a table"})
        self.forms.addWidget(self.figure)
        self.forms.addWidget(framed(column(self.heading, self.table)))
        self.form.picked.connect(self.forms.setCurrentIndex)
        self.arrange(self.forms, label("Show as"), self.form)

    def classifiers(self, card: Scorecard) -> list[str]:
        return _showing(card, "weights")

    def work(self, card: Scorecard, name: str) -> Work:
        classes = card.study.dataset.class_names
        wanted = classes[card.study.of_interest]
        frame = self.kept(card, name, None, partial(explain.coefficients, card.result, name))
        return lambda watch: insight.weights(
            frame(watch).loc[lambda own: own["class"] == wanted], name, wanted, classes
        )

    def display(self, outcome: Bars) -> None:
        self.figure.present(outcome)
        headings = {"term": "Column", "weight": "Weight", "odds_ratio": "Shrunk odds ratio"}
        self.table.present(outcome.frame()[list(headings)].rename(columns=headings))
        self.heading.setText(outcome.title)


class WordsView(FigureView):
    key = "words"
    name, awaited, needs_fits = "Words", "the words that speak for each class", True
    topic = "Odds ratio"

    def __init__(self, document: Document) -> None:
        wanted = Picker("Class whose words are shown", letters=40)
        super().__init__(document, BarsPlot(), label("Class"), wanted)
        self.wanted, self._offered = wanted, tuple[str, ...]()
        self.wanted.picked.connect(self.refresh)

    @staticmethod
    def applies_to(study: Study) -> bool:
        return words.has_text(study.dataset)

    def work(self, card: Scorecard, name: str) -> Work:
        classes = card.study.target.names
        if classes != self._offered:
            self.wanted.offer({own: own for own in classes}, classes[card.study.of_interest])
            self._offered = classes
        frame, wanted = self.kept(card, name, None, partial(words.word_weights, card.result, name)), self.wanted.value
        return lambda watch: insight.words(frame(watch), name, wanted, classes)


class TreeView(View):
    key = "tree"
    name, awaited, needs_fits = "Tree and rules", "the decision tree", True
    topic = "Decision tree"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.figure, self.rules, self.forms = PlotFrame(TreePlot()), FrameView("Rules"), Stack()
        self.form = Picker("Drawing or rules")
        self.form.offer({0: "a drawing", 1: "rules"})
        self.forms.addWidget(self.figure)
        self.heading = label(style="heading", wrap=True)
        self.forms.addWidget(framed(column(self.heading, self.rules)))
        self.form.picked.connect(self.forms.setCurrentIndex)
        self.arrange(self.forms, label("Show as"), self.form)

    def classifiers(self, card: Scorecard) -> list[str]:
        return _showing(card, "rules")

    def work(self, card: Scorecard, name: str) -> Work:
        root = self.kept(card, name, None, partial(tree.grown_tree, card.result, name))

        def outcome(watch: Watch) -> tuple[Tree, pd.DataFrame]:
            chart = insight.tree(root(watch), name, card.study.dataset.class_names)
            headings = {"then": "Answer", "share": "Share right", "rows": "Rows", "if": "If"}
            return chart, chart.frame()[list(headings)].rename(columns=headings)

        return outcome

    def display(self, outcome: tuple[Tree, pd.DataFrame]) -> None:
        self.figure.present(outcome[0])
        self.heading.setText(outcome[0].title)
        self.rules.present(outcome[1])


class RowView(View):
    key = "row"
    name, awaited, needs_fits = "Why this row", "why one row got its answer", True
    topic = "Importance"

    def __init__(self, document: Document) -> None:
        number = Number(
            "Row to explain", 1, 1e8, tip="The row's number in the table. Selecting rows in any view sets it."
        )
        super().__init__(document)
        self.figure, self.texts = PlotFrame(BarsPlot()), MarkedTexts()
        self.identifier = named(QLineEdit(), "Identifier of the row to explain", "Type an identifier, and press Enter.")
        self.identifier_name = label()
        self.identifier.returnPressed.connect(self._find)
        body = column(self.texts, self.figure, grow=self.figure)
        self.arrange(body, self.identifier_name, self.identifier, label("Row"), number)
        self.number, self._is_chosen = number, False
        self.number.entered.connect(self._choose)
        document.changed.connect(self._follow_selection)
        self._follow_selection(Topic.SELECTION)

    def _choose(self) -> None:
        self._is_chosen = True
        self.refresh()

    def _find(self) -> None:
        if card := self.document.card:
            try:
                self.number.display(row_named(card.study, self.identifier.text()) + 1)
            except InputError as error:
                self.give_up(str(error))
            else:
                self._choose()

    def _show_identifier(self, study: Study) -> None:
        names, position = identifiers(study), int(self.number.value()) - 1
        for part in (self.identifier_name, self.identifier):
            part.setVisible(names is not None)
        if names is not None:
            self.identifier_name.setText(shortened(names.name, 30))
            self.identifier.setText(names.cell(position) if position < len(names) else "")

    def _follow_selection(self, topics: Topic) -> None:
        if Topic.TABLE in topics:
            self._is_chosen = False
        if Topic.SELECTION in topics and (selection := self.document.selection):
            self.number.display(selection.rows[0] + 1)
            self._is_chosen = True
            self._on_change(Topic.FOCUS)

    def work(self, card: Scorecard, name: str) -> Work:
        study, dataset = card.study, card.study.dataset
        if not self._is_chosen:
            self.number.display(dataset.rows[card.predictions[name].rows.min()] + 1)
        self._show_identifier(study)
        index = study.tested_row(int(self.number.value()))
        case = Cases.tested(card, name, np.array([index]))
        return self.kept(card, name, (index, dataset.rows[index], case.predicted[0]), partial(explained, case, None))

    def display(self, outcome: tuple[Bars, list[MarkedText]]) -> None:
        self.figure.present(outcome[0])
        self.texts.present(outcome[1])
