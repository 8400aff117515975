"""Earlier runs on this table."""

import pandas as pd

from gui.document import Document, Topic
from gui.widgets.controls import STRETCH, button, column, label, row
from gui.widgets.panel import ComputedPanel
from gui.widgets.tables import FrameView
from model.evaluate.scorecard import Scorecard
from model.experiment.result import Result
from model.learn.catalogue import title
from model.text.methods import scheme_name
from model.words import capitalised


class HistoryPanel(ComputedPanel):
    watches = Topic.CARD

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table, self.restore = FrameView("History"), button("Restore the selected run", self._restore)
        self.results: list[Result] = []
        self.table.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.table.activated.connect(self._restore)
        remark = label("The best of many runs is flattered by luck, and no single run can correct for that.", "quiet")
        self.set_body(column(self.table, row(remark, STRETCH, self.restore)))
        self.setLayout(column(self.stack))

    def refresh(self) -> None:
        results = list(reversed(self.document.results))
        if not results:
            self.give_up("Each comparison on this table is listed here, so that you can go back to it.")
        elif results != self.results or not self.has_content:
            self.compute(lambda watch: (results, pd.DataFrame(map(_line, results))), self._display)

    def _display(self, outcome: tuple[list[Result], pd.DataFrame]) -> None:
        self.results, frame = outcome
        self.table.present(frame)
        self.table.selectRow(0)

    def _restore(self) -> None:
        for position in self.table.selected()[0]:
            self.document.restore(self.results[position])


def _line(result: Result) -> dict[str, object]:
    card, study = Scorecard(result), result.study
    return {
        "Predicting": study.target.name,
        "Best": title(card.best) if card.best else "",
        "Score": f"{card.rivals[0].scores[card.metric.key]:.3f} {card.metric.in_text}" if card.best else "",
        "Classifiers": len(study.specs) - 1,
        "Columns": len(study.dataset.columns),
        "Rows": len(study.target.rows),
        "Testing": capitalised(scheme_name(study)) + ("" if result.is_complete else " (stopped)"),
    }
