"""How classifiers are tested, asked as plain questions."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame, QLayout

from gui import dialogs
from gui.document import Document, Topic
from gui.help import help_button
from gui.storage import read_or_ask
from gui.widgets.controls import STRETCH, Number, Picker, column, framed, label, named, row
from gui.widgets.panel import Panel
from model.data.table import Table
from model.experiment.study import Source
from model.recipe import Reading, Role
from model.splits import MOST_FOLDS, MOST_REPEATS, SCHEMES
from model.words import shortened


class ValidationForm(Panel):
    watches = Topic.TABLE | Topic.RECIPE | Topic.DRAFT

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.scheme, self.help = Picker("How to test"), help_button(SCHEMES["folds"][0])
        self.folds = Number("Folds", 2, MOST_FOLDS, tip="Into how many parts the rows are dealt.")
        self.repeats = Number("Repeats", 1, MOST_REPEATS, tip="How many times the rows are dealt anew.")
        self.share = Number(
            "Share tested", 1, 99, tip="The part of the rows that is set aside for testing.", suffix="%"
        )
        self.seed = Number("Seed", 0, 999_999, tip="The same seed always gives the same folds and results.")
        self.best = Number("Best columns", 0, 100_000, tip="Use only this many columns, chosen inside each fold.")
        self.best.setSpecialValueText("all")
        self.group = Picker("Column that groups rows", "Rows of one person or site are then tested together.")
        self.time = Picker("Column that orders rows in time", "Each period is then tested by a model of earlier ones.")
        self.weights = named(
            QCheckBox("Weight classes equally"),
            "Weight classes equally",
            "Lets a rare class count as much as a common one in training.",
        )
        self.stratified = named(
            QCheckBox("Stratify: keep the mix of classes"),
            "Stratify",
            "Switch it off to see, under Folds, what dealing at random does to a small class.",
        )
        self.scaled = named(
            QCheckBox("Scale: let all numbers count alike"),
            "Scale",
            "Switch it off to see columns with large numbers drown out the others.",
        )
        for widget, topic in (
            (self.stratified, "Stratification"),
            (self.scaled, "Scaling"),
            (self.group, "Groups"),
            (self.time, "Forward in time"),
            (self.weights, "Class weights"),
            (self.best, "Best columns"),
            (self.seed, "Seed"),
        ):
            widget.setProperty("topic", topic)
        self.scheme.picked.connect(self._choose_scheme)
        for field, number in (("folds", self.folds), ("repeats", self.repeats), ("seed", self.seed)):
            number.entered.connect(partial(self._set, field))
        self.share.entered.connect(lambda percent: self._set("holdout", percent / 100))
        self.best.entered.connect(lambda count: document.change(best_columns=count))
        self.weights.clicked.connect(lambda ticked: document.change(class_weights=ticked))
        self.stratified.clicked.connect(lambda ticked: self._set("stratified", ticked))
        self.scaled.clicked.connect(lambda ticked: document.change(scale_numbers=ticked))
        self.group.picked.connect(partial(self._choose_column, "group"))
        self.time.picked.connect(partial(self._choose_column, "time"))
        self.lines = {number: _line(number) for number in (self.folds, self.repeats, self.share, self.best, self.seed)}
        questions = [
            column(_question(text, picker), picker, spacing=2)
            for text, picker in (
                ("Do several rows belong to one person or site?", self.group),
                ("Will you predict later rows from earlier ones?", self.time),
            )
        ]
        heading, lines = row(label("Testing", "heading"), STRETCH, self.help), list(self.lines.values())
        self.setLayout(
            column(
                heading,
                self.scheme,
                *lines[:3],
                *questions,
                self.stratified,
                self.scaled,
                self.weights,
                *lines[3:],
                spacing=5,
            )
        )

    def refresh(self) -> None:
        document, recipe, draft = self.document, self.document.recipe, self.document.draft
        test, validation = document.source.test if document.source else None, recipe.fitting.validation
        scheme = "test" if test else validation.scheme
        schemes = {key: name for key, (name, _) in SCHEMES.items() if key != "time"}
        if draft is not None and (groups := draft.review.named("group")):
            schemes["loo"] = f"Leave one {shortened(groups[0], 24)} out"
        else:
            schemes["loo"] = "Leave one row or site out"
        self.scheme.offer(schemes | {"test": f"Test on {test.origin.name}" if test else "Separate test file…"}, scheme)
        named(self.scheme, "How to test", SCHEMES[scheme][1])
        for widget in (self, self.help):
            widget.setProperty("topic", SCHEMES[scheme][0])
        values = (
            validation.folds,
            validation.repeats,
            100 * validation.holdout,
            recipe.fitting.best_columns,
            validation.seed,
        )
        for (number, line), value, applies in zip(
            self.lines.items(), values, ("folds", "folds", "holdout", scheme, scheme), strict=True
        ):
            number.display(value)
            line.setVisible(scheme == applies)
        self.weights.setChecked(recipe.fitting.class_weights)
        self.scaled.setChecked(recipe.fitting.scale_numbers)
        self.stratified.setChecked(validation.stratified)
        self.stratified.setEnabled(scheme in ("folds", "holdout") and not (draft and draft.review.named("time")))
        self.time.setEnabled(test is None)
        if draft is not None:
            others = [own for own in draft.table.columns if own.name != recipe.target]
            ordered = sorted((own for own in others if not own.has_levels), key=lambda own: own.kind != "date")
            for picker, role, usable in ((self.group, "group", others), (self.time, "time", ordered)):
                chosen = next(iter(draft.review.named(role)), "")  # type: ignore[arg-type]
                picker.offer({"": "No"} | {own.name: f"Yes, by {own.name}" for own in usable}, chosen)

    def _set(self, field: str, value: object) -> None:
        self.document.change(validation=self.document.recipe.fitting.validation.but(**{field: value}))

    def _choose_column(self, role: Role, name: str) -> None:
        document, recipe = self.document, self.document.recipe
        if name:
            document.edit(recipe.with_role([name], role))
        elif document.draft is not None and (former := document.draft.review.named(role)):
            # Left to the data check, a column of subjects would become the group again.
            is_subject = any(
                found.kind == "repeated_subjects" and found.column == former[0]
                for found in document.draft.review.findings
            )
            document.edit(recipe.with_role(former, "ignored" if is_subject else None))

    def _choose_scheme(self, scheme: str) -> None:
        document, session = self.document, self.document.session
        assert session is not None
        source = session.source

        def accept(test: Table, _: Reading) -> None:
            if document.source is not None and document.source.table is source.table:
                document.act(lambda session: session.use_test_file(test))

        if scheme != "test":
            recipe = document.recipe.but(validation=document.recipe.fitting.validation.but(scheme=scheme))
            document.edit(recipe, Source(source.table) if source.test else None)
        elif path := dialogs.file_to_open(self, "Open the test file", dialogs.TABLES):
            reader, reading = session.test_file_reader(path)
            read_or_ask(self, document, reader, accept, reading)
        self.refresh()


def _question(text: str, picker: Picker) -> QLayout:
    question = label(text, wrap=True)
    return row(question, help_button(picker.property("topic")), spacing=0, grow=question)


def _line(number: Number) -> QFrame:
    return framed(row(label(number.accessibleName()), STRETCH, number))
