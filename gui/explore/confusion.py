"""The confusion matrix, and the scores of each class."""

import pandas as pd

from gui.document import Document
from gui.explore.view import FigureView, View
from gui.jobs import Work
from gui.plots.frame import PlotFrame
from gui.plots.heatmap import HeatmapPlot
from gui.widgets.controls import Picker, column, label
from gui.widgets.tables import FrameView
from model.charts import grids
from model.charts.shapes import Heatmap
from model.evaluate.scorecard import Scorecard
from model.export import reports
from model.learn.catalogue import in_sentence
from model.metrics import METRICS
from model.words import quoted

METRIC_TIPS = {
    heading: f"{metric.plain}. {metric.explained()}"
    for metric in METRICS.values()
    for heading in (metric.term, metric.name)
}
MOST_SCORE_LINES = 4  # More would take the matrix's room, so they scroll.
_CLASS_HEADINGS = {
    "class": "Class",
    "support": "Rows",
    "precision": METRICS["precision"].name,
    "recall": METRICS["recall"].name,
}
METRIC_HEADINGS = {key: metric.term for key, metric in METRICS.items()}


def select_cell(document: Document, actual: int, predicted: int) -> None:
    card, name = document.card, document.focus
    if card and name in card.predictions and max(actual, predicted) < card.study.dataset.class_count:
        own, names = card.predictions[name], card.study.dataset.class_names
        text = f"{quoted(names[actual])}, predicted as {quoted(names[predicted])} by {in_sentence(name)}"
        document.select_tested(card.study, own.rows[(own.actual == actual) & (own.predicted == predicted)], text)


def _matrix_plot(document: Document) -> HeatmapPlot:
    plot = HeatmapPlot()
    plot.clicked.connect(lambda actual, predicted: select_cell(document, actual, predicted))
    return plot


class LiveConfusionView(FigureView):
    awaited = "which classes get confused"
    topic = "Confusion matrix"

    def __init__(self, document: Document) -> None:
        super().__init__(document, _matrix_plot(document), compact=True)

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: grids.confusion(card.predictions[name].confusion, card.study.dataset.class_names, name)


class ConfusionView(View):
    key = "confusion"
    name, awaited = "Confusion", "which classes get confused"
    topic = "Confusion matrix"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.figure, self.classes, self.unit = (
            PlotFrame(_matrix_plot(document)),
            FrameView("Scores of each class"),
            Picker("Counts or shares", letters=16),
        )
        self.unit.offer({False: "counts", True: "shares of each class"})
        self.unit.picked.connect(self.refresh)
        self.arrange(column(self.figure, self.classes, grow=self.figure), label("Show"), self.unit)

    def work(self, card: Scorecard, name: str) -> Work:
        own, as_shares = card.predictions[name], self.unit.value

        def outcome(_: object) -> tuple[Heatmap, pd.DataFrame]:
            scores = reports.class_table(own).round({"support": 0}).astype({"support": int}).drop(columns="specificity")
            headings = METRIC_HEADINGS | _CLASS_HEADINGS
            return grids.confusion(own.confusion, card.study.dataset.class_names, name, as_shares), scores.rename(
                columns=headings
            )

        return outcome

    def display(self, outcome: tuple[Heatmap, pd.DataFrame]) -> None:
        self.figure.present(outcome[0])
        self.classes.present(outcome[1], METRIC_TIPS)
        self.classes.show_lines(min(len(outcome[1]), MOST_SCORE_LINES))
