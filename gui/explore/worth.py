"""The view of what acting on the likeliest rows is worth."""

from functools import partial

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.widgets.controls import Number, column, label
from model.charts.shapes import Lines
from model.charts.worth import worth_curve
from model.evaluate.scorecard import Scorecard
from model.recipe.viewing import MOST_AT_STAKE
from model.text.worth import advice
from model.watch import Watch

INVITATION = "Say what a find is worth and what acting costs, or how many rows you can act on, to see where to stop."


class WorthView(View):
    key = "worth"
    name, awaited, needs_fits = "What it is worth", "what acting on the likeliest rows is worth", True
    topic = "What it is worth"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.advice, self.figure = label(wrap=True), PlotFrame(LinesPlot())
        tip = "What it brings, on average, to act on a row of the class looked for"
        self.value = Number("Value of a find", 0, MOST_AT_STAKE, 2, tip)
        self.cost = Number("Cost of acting", 0, MOST_AT_STAKE, 2, "For each row that you act on, find or not")
        self.capacity = Number("Rows that you can act on", 0, MOST_AT_STAKE, 0, "Such as the calls that you can make")
        tip = "The rows to choose from: by default the table's blank rows, or as many as were tested"
        self.batch = Number("Rows to choose from", 0, MOST_AT_STAKE, 0, tip)
        for field, unset in ((self.value, "not given"), (self.capacity, "any"), (self.batch, "default")):
            field.setSpecialValueText(unset)
        self.value.entered.connect(lambda value: self._change(value=value or None))
        self.cost.entered.connect(lambda cost: self._change(cost=cost))
        self.capacity.entered.connect(lambda capacity: self._change(capacity=capacity or None))
        self.batch.entered.connect(lambda batch: self._change(batch=batch or None))
        self.arrange(
            column(self.advice, self.figure, grow=self.figure),
            *(label("A find is worth"), self.value, label("Acting costs"), self.cost),
            *(label("We can act on"), self.capacity, label("out of"), self.batch),
        )

    def _change(self, **changes: float | None) -> None:
        self.document.change(stakes=self.document.recipe.viewing.stakes.but(**changes))

    def work(self, card: Scorecard, name: str) -> Work:
        stakes = card.study.recipe.viewing.stakes
        fields = {self.value: stakes.value, self.cost: stakes.cost, self.capacity: stakes.capacity}
        for field, value in (fields | {self.batch: stakes.batch}).items():
            # Showing a value anew would wipe out what is being typed.
            if field.value() != (value or 0):
                field.display(value or 0)
        return partial(_worked_out, card, name)

    def display(self, outcome: tuple[str, Lines]) -> None:
        self.advice.setText(outcome[0])
        self.figure.present(outcome[1])


def _worked_out(card: Scorecard, name: str, watch: Watch) -> tuple[str, Lines]:
    worth = card.worth(name)
    return " ".join(advice(worth)) if worth.stakes.is_given else INVITATION, worth_curve(worth)
