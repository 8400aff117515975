"""Beside the table: how it was read, the classes, and the findings of the data check."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from gui import theme
from gui.document import Document, Topic
from gui.help import help_button
from gui.pages.data.repairs import ask_classes, ask_cuts
from gui.plots.base import Align, write
from gui.storage import Storage
from gui.text_size import scaled
from gui.widgets.controls import STRETCH, column, empty, framed, label, link, row, scrolled
from gui.widgets.matches import match_actions
from gui.widgets.misfits import misfit_actions
from gui.widgets.panel import Panel
from model.charts.shapes import Tint
from model.data.check.finding import Remedy, same_subjects_remedy
from model.data.headings import FORGET_MATCHES, with_test_matches
from model.data.misfits import MisfitError
from model.data.proposals import LackingColumnsError
from model.data.target import Target
from model.errors import MeasurementError, SameSubjectsError, WrittenOnceError
from model.recipe import Conversion
from model.words import percent

MOST_FINDINGS, MOST_CLASSES = 25, 8


class ClassBalance(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, Tint]] = []

    def present(self, target: Target | None) -> None:
        self.lines = (
            []
            if target is None
            else [
                (name, count, index)
                for index, (name, count) in enumerate(zip(target.names, target.counts.tolist(), strict=True))
            ]
        )
        if len(self.lines) > MOST_CLASSES:
            self.lines.sort(key=lambda line: -line[1])
            rest = self.lines[MOST_CLASSES - 1 :]
            self.lines[MOST_CLASSES - 1 :] = [(f"{len(rest)} more classes", sum(line[1] for line in rest), "faint")]
        self.setAccessibleName("; ".join(f"{name}: {count} rows" for name, count, _ in self.lines))
        self.setFixedHeight(len(self.lines) * (self.fontMetrics().height() + 5))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, counts, third = theme.current().colour, [line[1] for line in self.lines], self.width() / 3
        with QPainter(self) as painter:
            for position, (name, count, tint) in enumerate(self.lines):
                height = self.height() / len(self.lines)
                top = position * height
                painter.fillRect(
                    QRectF(1.15 * third, top + 5, max(2, 0.75 * third * count / max(counts)), height - 10), colour(tint)
                )
                painter.setPen(colour("text"))
                write(painter, QRectF(0, top, 1.1 * third, height), name, Align.AlignLeft)
                painter.setPen(colour("muted"))
                write(
                    painter,
                    QRectF(1.9 * third, top, 1.1 * third, height),
                    f"{count:,} · {percent(count / sum(counts))}",
                    Align.AlignRight,
                )


class CheckPanel(Panel):
    watches = Topic.TABLE | Topic.DRAFT | Topic.THEME

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self.setProperty("topic", "Data check")
        self.reading, self.balance, self.findings = label(style="quiet", wrap=True), ClassBalance(), column(spacing=6)
        self.options = link("Reading options…", storage.change_reading)
        self._turn = partial(storage.change_reading, transpose=True)
        self.edit_classes = link(
            "Edit…",
            lambda: ask_classes(self, document, document.recipe.target or ""),
            "Rename, merge or leave out classes",
        )
        self.classes = framed(
            column(row(label("Classes", "heading"), STRETCH, self.edit_classes), self.balance, spacing=2)
        )
        content = column(
            column(row(label("The file", "heading"), STRETCH, self.options), self.reading, spacing=2),
            self.classes,
            column(row(label("Data check", "heading"), help_button("Data check"), STRETCH), self.findings, spacing=4),
            STRETCH,
            spacing=14,
        )
        content.setContentsMargins(0, 4, 6, 0)
        self.setLayout(column(scrolled(content, "Data check")))
        self.setFixedWidth(scaled(320))

    def refresh(self) -> None:
        document, draft = self.document, self.document.draft
        self.reading.setText(document.table.how_read() if document.table else "")
        self.balance.present(draft.review.target if draft else None)
        self.classes.setVisible(bool(self.balance.lines))
        empty(self.findings)
        if draft is None:
            self.findings.addWidget(label("Checking…", "quiet"))
            return
        findings = document.study.findings if document.study else draft.findings
        problem, target = document.problem, draft.recipe.target or ""
        if problem and all(finding.message != str(problem) for finding in findings):
            ways_out: dict[str, Callable[[], object]] = {}
            if isinstance(problem, MeasurementError) and draft.table[target].kind == "number":
                ways_out["Cut into classes…"] = lambda: ask_cuts(self, document, target)
            if isinstance(problem, SameSubjectsError):
                remedy = same_subjects_remedy(True)
                ways_out[remedy.label] = partial(self._apply, remedy)
            if isinstance(problem, WrittenOnceError):
                for text, fill_down in (("Fill them down", True), ("Leave them empty", False)):
                    ways_out[text] = partial(self._apply, Remedy(text, target, {"fill_down": fill_down}))
            if isinstance(problem, MisfitError):
                ways_out = misfit_actions(self, problem, self._convert)
                if self.document.recipe.shaping.test_matches:
                    ways_out[FORGET_MATCHES.label] = partial(self._apply, FORGET_MATCHES)
            if isinstance(problem, LackingColumnsError):
                ways_out = match_actions(self, problem.matches, self._match)
            self._add(str(problem), ways_out, True)
        for finding in findings[:MOST_FINDINGS]:
            actions: dict[str, Callable[[], object]] = {
                own.label: partial(self._apply, own) for own in finding.remedies
            }
            if finding.kind == "rare_class":
                actions = {"Merge with another class…": self.edit_classes.click} | actions
            if finding.kind == "samples_in_columns":
                actions = {"Turn the table…": self._turn}
            self._add(finding.message, actions, finding.severity == "warning")
        if len(findings) > MOST_FINDINGS:
            self._add(
                f"{len(findings) - MOST_FINDINGS:,} more findings stand under Columns, and in the reports.", {}, False
            )
        if not findings and not problem:
            signs = "identifiers, copied rows, repeated subjects or columns that give the class away"
            self._add(f"No sign of {signs}. Compare tests further.", {}, False)

    def _convert(self, conversions: dict[str, Conversion]) -> None:
        self.document.change(test_conversions=self.document.recipe.shaping.test_conversions | conversions)

    def _match(self, chosen: dict[str, str | None]) -> None:
        self.document.edit(with_test_matches(self.document.recipe, chosen))

    def _apply(self, remedy: Remedy) -> None:
        self.document.edit(remedy.apply(self.document.recipe))

    def _add(self, message: str, actions: dict[str, Callable[[], object]], warning: bool) -> QFrame:
        buttons = (row(link(text, action), STRETCH) for text, action in actions.items())
        card = framed(
            column(label(message, wrap=True), *buttons, margin=9, spacing=2),
            "warning" if warning else "card",
        )
        self.findings.addWidget(card)
        return card
