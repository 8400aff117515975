"""Two runs of History against each other."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui.document import Document, Topic
from gui.explore.added_value import Findings, FindingsBody
from gui.widgets.controls import STRETCH, Picker, button, column, label, row
from gui.widgets.panel import ComputedPanel
from model.evaluate.added_value import of_runs
from model.experiment.result import Result
from model.learn.catalogue import title
from model.recipe import BASELINE
from model.report.sections.added_value import runs_result
from model.watch import Watch
from model.words import shortened


class TwoRunsPanel(ComputedPanel):
    watches = Topic.THEME

    def __init__(self, document: Document, earlier: Result, later: Result) -> None:
        super().__init__(document)
        labels = earlier.name or "Earlier run", later.name or "Later run"
        if labels[0] == labels[1]:
            labels = f"{labels[0]} (earlier)", f"{labels[1]} (later)"
        self.runs = dict(zip(labels, (earlier, later), strict=True))
        self.pickers, self.body, choices = dict[str, Picker](), FindingsBody(), row()
        # The same classifier on both sides shows what the rest of the setup changed.
        shared = [
            name for name in (document.focus, *later.outcomes) if name in earlier.outcomes.keys() & later.outcomes
        ]
        start = next((name for name in shared if name != BASELINE), None)
        for text, run in self.runs.items():
            picker = self.pickers[text] = Picker(f"Classifier of {text}", letters=20)
            picker.offer({name: title(name) for name in run.outcomes if name != BASELINE}, start)
            picker.picked.connect(self.refresh)
            choices.addWidget(label(shortened(text, 30), "heading"))
            choices.addWidget(picker)
        choices.addStretch(1)
        self.set_body(column(self.body))
        self.setLayout(column(choices, self.stack, grow=self.stack))

    def refresh(self) -> None:
        entries = {text: (run, self.pickers[text].value) for text, run in self.runs.items()}

        def findings(watch: Watch) -> Findings:
            contest = of_runs(entries)
            return Findings.of(contest, runs_result(contest))

        self.compute(findings, self.body.present)


class TwoRunsDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, earlier: Result, later: Result) -> None:
        super().__init__(parent)
        self.setWindowTitle("Two runs compared")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.panel = TwoRunsPanel(document, earlier, later)
        self.setLayout(column(self.panel, row(STRETCH, button("Close", self.reject)), margin=16, grow=self.panel))
        self.resize(880, 640)
