"""What the views of the results share."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gui.document import Document, Topic
from gui.jobs import Work
from gui.plots.base import Plot
from gui.plots.frame import PlotFrame
from gui.widgets.controls import STRETCH, Item, column, framed, row
from gui.widgets.panel import ComputedPanel
from model.charts.curves import scored
from model.charts.shapes import Chart
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.study import Study
from model.watch import Watch

T = TypeVar("T")


class View(ComputedPanel):
    watches = Topic.CARD | Topic.FOCUS | Topic.THEME
    key = ""
    name = ""
    awaited = "the results"  # What would fill it.
    topic = ""  # Its term in the glossary.
    needs_fits = False
    needs_classifier = True
    instead_of_classifier = "None yet"  # What the selector says when the view shows no single classifier.

    @staticmethod
    def applies_to(study: Study) -> bool:
        """Whether any choice of classifiers and settings could fill it."""
        return True

    def classifiers(self, card: Scorecard) -> list[str]:
        """Those that it can show."""
        return list(card.names) if self.needs_classifier else []

    def classifier_shown(self, card: Scorecard) -> str:
        """The one in focus if it can be shown, and else the best that can."""
        able, best = self.classifiers(card), card.best or card.names[0]
        return next((name for name in (self.document.focus, best, *able) if name and name in able), best)

    def arrange(self, body: Item, *controls: Item) -> None:
        self.set_body(column(body))
        self.setProperty("topic", self.topic)
        self.controls = framed(row(*controls, STRETCH))
        self.setLayout(column(self.controls, self.stack, grow=self.stack))
        self.controls.setVisible(bool(controls))

    def work(self, card: Scorecard, name: str) -> Work:
        """On the window's thread: reads the controls, and gives what is to be done in a job."""
        raise NotImplementedError

    def display(self, outcome: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        card = self.document.card
        self.controls.setEnabled(card is not None)
        if card is None:
            self.give_up(
                "The first results are on their way."
                if self.document.is_running
                else f"Press Compare to see {self.awaited} here."
            )
        elif self.needs_fits and card.result.is_live:
            self.give_up("This view shows once the comparison has finished.")
        else:
            name = self.classifier_shown(card)
            try:
                if self.needs_classifier:
                    scored(card, name)
                self.compute(self.work(card, name), self.display, keep_content=card.result.is_running)
            except InputError as error:
                self.give_up(str(error))

    def kept(
        self, card: Scorecard, name: str, about: Hashable, analyse: Callable[[Pool, Watch], T]
    ) -> Callable[[Watch], T]:
        assert self.document.session is not None
        pool, cache, key = self.document.pool, self.document.session.analyses, (self.key, about)
        return lambda watch: cache.get(card, name, key, lambda: analyse(pool, watch))


class FigureView(View):
    """One plot."""

    def __init__(self, document: Document, plot: Plot, *controls: Item, compact: bool = False) -> None:
        super().__init__(document)
        self.figure = PlotFrame(plot, compact)
        self.arrange(self.figure, *controls)

    def display(self, outcome: Chart) -> None:
        self.figure.present(outcome)
