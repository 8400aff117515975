"""The columns that are kept, beside the score for each number of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.plots.bars import BarsPlot
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.widgets.controls import Stack, label, row
from gui.widgets.panel import STOPPED
from model.charts import chosen_columns as charts
from model.charts.shapes import Bars, Lines
from model.errors import InputError
from model.evaluate.chosen_columns import choice_for, choices, score_by_columns
from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import BEST_COLUMNS
from model.learn.catalogue import title
from model.recipe import BASELINE
from model.watch import StoppedError, Watch


class ChosenColumnsView(View):
    key = "chosen_columns"
    name, awaited, needs_fits = "Chosen columns", "which columns the lasso keeps", True
    topic = "Chosen columns"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.bars, self.curve = PlotFrame(BarsPlot()), PlotFrame(LinesPlot())
        self.waiting, self.side = label(style="quiet", wrap=True), Stack()
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.side.addWidget(self.waiting)
        self.side.addWidget(self.curve)
        figures = row(self.bars, self.side, spacing=18)
        figures.setStretch(0, 1)
        figures.setStretch(1, 1)
        self.arrange(figures)

    def classifiers(self, card: Scorecard) -> list[str]:
        choosers = choices(card.result)
        return [
            name for name in card.predictions if name in choosers or (BEST_COLUMNS in choosers and name != BASELINE)
        ]

    def work(self, card: Scorecard, name: str) -> Work:
        choice = choice_for(card.result, name)
        if choice is None:
            raise InputError(
                "Open the classifiers in the top bar, and tick the lasso or set Best columns. Then press Compare."
            )
        scores = self.kept(card, name, None, partial(score_by_columns, card.result, name))

        def outcomes(watch: Watch) -> Iterator[Bars | Lines | str]:
            """The bars need no fit, so they do not wait for the curve."""
            bars = charts.frequencies(choice)
            if choice.chooser == BEST_COLUMNS:
                yield replace(bars, title=f"{title(name)}, with {bars.title}")
            else:
                yield bars
                yield "Scoring each number of columns…"
                try:
                    yield charts.scores(scores(watch), card, name)
                except StoppedError:
                    yield STOPPED

        return outcomes

    def display(self, outcome: Bars | Lines | str) -> None:
        self.side.setVisible(not isinstance(outcome, Bars))
        self.side.setCurrentWidget(self.curve if isinstance(outcome, Lines) else self.waiting)
        if isinstance(outcome, str):
            self.waiting.setText(outcome)
            self.is_stale |= outcome == STOPPED
        else:
            (self.bars if isinstance(outcome, Bars) else self.curve).present(outcome)
