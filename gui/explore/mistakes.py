"""The rows that most classifiers get wrong."""

import pandas as pd

from gui.document import Document
from gui.explore.view import View
from gui.jobs import Work
from gui.widgets.controls import column, label
from gui.widgets.tables import FrameView
from model.errors import InputError
from model.evaluate import explain
from model.evaluate.ranking import identifiers
from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.words import counted

_HEADINGS = {
    "row": "Row",
    "actual": "Actual class",
    "taken_for": "Mostly taken for",
    "share_wrong": "Share of classifiers wrong",
    "probability_of_actual": "Probability given to the actual class",
}


class MistakesView(View):
    key = "mistakes"
    name, awaited, needs_fits = "Mistakes", "the hardest rows", True
    needs_classifier, instead_of_classifier = False, "All classifiers"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading, self.table = label(style="heading"), FrameView("Mistakes")
        self.study: Study | None = None
        self.table.selectionModel().selectionChanged.connect(self._select)
        caption = "These may be mislabelled, or lack what tells their class. Select rows to see their values."
        self.arrange(column(self.heading, self.table, label(caption, "quiet", wrap=True), spacing=4, grow=self.table))

    def work(self, card: Scorecard, name: str) -> Work:
        def outcome(_: object) -> tuple[Study, pd.DataFrame]:
            if (frame := explain.mistakes(card)).empty:
                raise InputError("There is no row that most classifiers get wrong.")
            shown = frame.rename(columns=_HEADINGS)
            if (names := identifiers(card.study)) is not None:
                shown.insert(0, names.name, names.texts(frame["row"].to_numpy() - 1).to_pylist(), allow_duplicates=True)
            return card.study, shown

        return outcome

    def display(self, outcome: tuple[Study, pd.DataFrame]) -> None:
        self.study, frame = outcome
        self.heading.setText(f"{counted(len(frame), 'row')} that most classifiers get wrong, worst first")
        self.table.present(frame)

    def _select(self) -> None:
        if self.study is not None:
            rows = self.table.grid.frame.index.to_numpy()[self.table.selected()[0]]
            self.document.select_tested(self.study, rows, "among the mistakes")
