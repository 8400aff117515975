"""Two runs of History against each other."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui.document import Document, Topic
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.widgets.controls import STRETCH, Picker, button, column, label, row
from gui.widgets.panel import ComputedPanel
from gui.widgets.tables import FrameView
from model.charts.added_value import curves, fold_scores
from model.charts.shapes import Lines
from model.evaluate.added_value import of_runs
from model.experiment.result import Result
from model.learn.catalogue import title
from model.recipe import BASELINE
from model.report.sections.added_value import leading_metric, runs_result, runs_table
from model.text.schemes import scheme_name
from model.watch import Watch
from model.words import capitalised, shortened


class TwoRunsPanel(ComputedPanel):
    watches = Topic.THEME

    def __init__(self, document: Document, earlier: Result, later: Result) -> None:
        super().__init__(document)
        labels = earlier.name or "Earlier run", later.name or "Later run"
        if labels[0] == labels[1]:
            labels = f"{labels[0]} (earlier)", f"{labels[1]} (later)"
        self.runs = dict(zip(labels, (earlier, later), strict=True))
        self.pickers, choices = dict[str, Picker](), row()
        self.sentence, self.table = label(wrap=True), FrameView("Scores of both runs")
        self.folds, self.roc = PlotFrame(LinesPlot()), PlotFrame(LinesPlot())
        # The same classifier on both sides shows what the rest of the setup changed.
        shared = [
            name for name in (document.focus, *later.outcomes) if name in earlier.outcomes.keys() & later.outcomes
        ]
        start = next((name for name in shared if name != BASELINE), None)
        for text, run in self.runs.items():
            picker = self.pickers[text] = Picker(f"Classifier of {text}", letters=20)
            picker.offer({name: title(name) for name in run.outcomes if name != BASELINE}, start)
            picker.picked.connect(self.refresh)
            testing = capitalised(scheme_name(run.study))
            setup = label(testing if run.study.recipe.fitting.scale_numbers else f"{testing}, unscaled", "quiet", True)
            choices.addLayout(column(row(label(shortened(text, 30), "heading"), picker, STRETCH), setup, spacing=4), 1)
        plots = row(spacing=16)
        plots.addWidget(self.folds, 2)
        plots.addWidget(self.roc, 3)
        self.set_body(column(self.sentence, self.table, plots, grow=plots))
        self.setLayout(column(choices, self.stack, grow=self.stack))

    def refresh(self) -> None:
        entries = {text: (run, self.pickers[text].value) for text, run in self.runs.items()}

        def findings(watch: Watch) -> tuple[str, pd.DataFrame, Lines, Lines | None]:
            contest = of_runs(entries)
            table, index = runs_table(contest), contest.study.of_interest
            has_curves = all(model.sweep(index).is_defined for model in contest.models.values())
            return (
                runs_result(contest),
                pd.DataFrame(table.rows, columns=table.headings),
                fold_scores(contest, leading_metric(contest)),
                curves(contest) if has_curves else None,
            )

        self.compute(findings, self._display)

    def _display(self, outcome: tuple[str, pd.DataFrame, Lines, Lines | None]) -> None:
        sentence, scores, folds, roc = outcome
        self.sentence.setText(sentence)
        self.table.present(scores)
        rows = self.table.verticalHeader().length() + self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(rows + 2 * self.table.frameWidth())
        self.folds.present(folds)
        self.roc.setVisible(roc is not None)
        if roc is not None:
            self.roc.present(roc)


class TwoRunsDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, earlier: Result, later: Result) -> None:
        super().__init__(parent)
        self.setWindowTitle("Two runs compared")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.panel = TwoRunsPanel(document, earlier, later)
        self.setLayout(column(self.panel, row(STRETCH, button("Close", self.reject)), margin=16, grow=self.panel))
        self.resize(parent.size() * 0.92)
