"""Earlier runs on this table."""

import pandas as pd
from PySide6.QtWidgets import QLineEdit

from gui.document import Document, Topic
from gui.pages.compare.two_runs import TwoRunsDialog
from gui.widgets.controls import STRETCH, button, column, label, named, row
from gui.widgets.form_dialog import FormDialog
from gui.widgets.panel import ComputedPanel
from gui.widgets.tables import FrameView
from model.evaluate.scorecard import Scorecard
from model.experiment.result import Result
from model.experiment.run_differences import how_it_differs
from model.learn.catalogue import title
from model.text.methods import scheme_name
from model.words import capitalised


class HistoryPanel(ComputedPanel):
    watches = Topic.CARD | Topic.HISTORY

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table, self.restore = FrameView("History"), button("Restore the selected run", self._restore)
        self.results: list[Result] = []
        self.table.setSelectionMode(FrameView.SelectionMode.ExtendedSelection)
        self.rename = button("Rename…", self._ask_name)
        self.contrast = button(
            "Compare two runs…", self._contrast, tip="Select two with Ctrl, or one to compare it with the one before"
        )
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.activated.connect(self._restore)
        remark = label("The best of many runs is flattered by luck, and no single run can correct for that.", "quiet")
        self.set_body(column(self.table, remark, row(self.rename, self.contrast, STRETCH, self.restore)))
        self.setLayout(column(self.stack))

    def refresh(self) -> None:
        results = list(reversed(self.document.results))
        if not results:
            self.give_up("Each comparison on this table is listed here, so that you can go back to it.")
        elif results != self.results or not self.has_content:
            self.compute(
                lambda watch: (results, pd.DataFrame(map(_line, results, [*results[1:], None]))), self._display
            )

    def _display(self, outcome: tuple[list[Result], pd.DataFrame]) -> None:
        self.results, frame = outcome
        self.table.present(frame)
        self.table.selectRow(0)

    def _selected(self) -> list[Result]:
        return [self.results[position] for position in self.table.selected()[0]]

    def _pair(self) -> list[Result]:
        """The two selected runs, or the one and the run before it. The later comes first."""
        positions = self.table.selected()[0]
        return self.results[positions[0] : positions[0] + 2] if len(positions) == 1 else self._selected()

    def _enable(self) -> None:
        for own in (self.rename, self.restore):
            own.setEnabled(len(self._selected()) == 1)
        self.contrast.setEnabled(len(self._pair()) == 2)

    def _ask_name(self) -> None:
        result = self._selected()[0]
        field = named(QLineEdit(result.name, maxLength=100), "Name of the run")
        field.selectAll()
        sentence = "The name is kept in the project."
        FormDialog(
            self.window(),
            "Rename the run",
            sentence,
            field,
            "Rename",
            lambda: self.document.rename_run(result, field.text()),
        ).open()

    def _contrast(self) -> None:
        later, earlier = self._pair()
        TwoRunsDialog(self.window(), self.document, earlier, later).open()

    def _restore(self) -> None:
        for result in self._selected()[:1]:
            self.document.restore(result)


def _line(result: Result, before: Result | None) -> dict[str, object]:
    card, study = Scorecard(result), result.study
    return {
        "Name": result.name,
        "Date": f"{result.date.astimezone():%Y-%m-%d %H:%M}" if result.date else "",
        "Change from the run before": how_it_differs(before.study, study) if before else "",
        "Predicting": study.target.name,
        "Best": title(card.best) if card.best else "",
        "Score": f"{card.rivals[0].scores[card.metric.key]:.3f} {card.metric.in_text}" if card.best else "",
        "Classifiers": len(study.specs) - 1,
        "Columns": len(study.dataset.columns),
        "Rows": len(study.target.rows),
        "Testing": capitalised(scheme_name(study)) + ("" if result.is_complete else " (stopped)"),
    }
