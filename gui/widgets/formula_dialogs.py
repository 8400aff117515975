"""Building a rule or a formula by pointing, with its text to edit and a preview."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFormLayout, QHeaderView, QLineEdit, QWidget

from gui.document import Document
from gui.widgets.controls import Item, Picker, column, label, link, named, row
from gui.widgets.form_dialog import FormDialog
from gui.widgets.rows import RowsModel
from gui.widgets.tables import RIGHT, GridView
from model.data.edits import edited_table
from model.data.formulas import templates
from model.data.formulas.columns import inputs_of
from model.data.row_choice import taking_part
from model.data.table import Table
from model.errors import InputError
from model.recipe import Formula, Recipe
from model.words import counted, shortened

PREVIEW_ROWS, MOST_OFFERED_LEVELS = 50, 200
CHANNEL = "formula preview"
T = TypeVar("T")


def ask_rule(parent: QWidget, document: Document, name: str | None = None) -> None:
    if document.source is None or (table := document.table) is None:
        return
    source, recipe = document.source.table, document.recipe
    subject, test = Picker("Column", letters=18), Picker("Test", letters=12)
    value, text = named(QComboBox(editable=True), "Value"), named(QLineEdit(), "Rule")
    value.setMinimumWidth(150)
    value.setCompleter(None)  # type: ignore[arg-type]
    subject.offer({own: own for own in table.names}, name)
    preview = label(style="quiet", wrap=True)

    def offer_tests() -> None:
        own = table[subject.value]
        tests = templates.tests_for(own)
        test.offer({key: key for key in tests}, tests[0])
        value.clear()
        levels = own.levels if own.uncut is None and own.distinct <= MOST_OFFERED_LEVELS else []
        value.addItems(own.ticks.options if own.ticks else levels)
        write()

    def write() -> None:
        value.setEnabled(templates.needs_value(test.value))
        text.setText(templates.rule(table[subject.value], test.value, value.currentText()))

    def changed(rule: str) -> Recipe:
        return recipe.but(rules=(*recipe.shaping.rules, rule))

    @cache
    def rows_left(rule: str) -> str:
        if not rule:
            raise InputError("Choose or type a value.")
        kept = int(taking_part(edited_table(source, recipe), changed(rule).shaping.but(left_out_rows=())).sum())
        return f"{kept:,} of {counted(len(source), 'row')} meet the rules."

    def show() -> None:
        _try_out(document, partial(rows_left, text.text().strip()), preview.setText, preview.setText)

    def apply() -> None:
        rows_left(text.text().strip())
        document.edit(changed(text.text().strip()))

    subject.picked.connect(offer_tests)
    test.picked.connect(write)
    value.currentTextChanged.connect(write)
    offer_tests()
    text.textChanged.connect(show)
    show()
    fields = column(row(subject, test, value, grow=subject), row(label("Rule"), text), preview)
    sentence = "Only rows that meet every rule take part. Pick a rule, or type one."
    dialog = FormDialog(parent, "Use only some rows", sentence, fields, "Add the rule", apply)
    for rule in document.recipe.shaping.rules:
        fields.addLayout(_existing(rule, dialog, partial(document.edit, document.recipe.without_rule(rule))))
    dialog.finished.connect(lambda: document.jobs.cancel(CHANNEL))
    dialog.open()


def ask_formula(parent: QWidget, document: Document, name: str | None = None) -> None:
    if document.source is None or (table := document.table) is None:
        return
    source, recipe = document.source.table, document.recipe
    usable = [own.name for own in table.columns if own.name != recipe.target and templates.is_quantity(own)]
    first, operation, second = (
        Picker("First column", letters=16),
        Picker("Operation", letters=16),
        Picker("Second column", letters=16),
    )
    ignored = set(document.draft.review.named("ignored") if document.draft else ())
    usable.sort(key=ignored.__contains__)
    first.offer({own: own for own in usable}, name)
    second.offer({own: own for own in usable}, next((own for own in usable if own != first.value), None))
    operation.offer({key: key for key in templates.OPERATIONS})
    title, text = named(QLineEdit(), "Name"), named(QLineEdit(), "Formula")
    message, preview = label(style="quiet", wrap=True), GridView("Preview", RowsModel)
    preview.setMinimumHeight(200)
    preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag(RIGHT))

    def write() -> None:
        second.setEnabled(templates.needs_second(operation.value))
        if usable:
            formula = templates.formula(operation.value, first.value, second.value)
            if not title.isModified():
                title.setText(formula.name)
            text.setText(formula.text)

    def typed() -> Formula:
        return Formula(" ".join(title.text().split()), text.text().strip())

    @lru_cache(maxsize=1)
    def computed(formula: Formula) -> Table:
        """The new column, after some of those that it uses."""
        changed = recipe.with_formula(formula)
        whole = edited_table(source, changed)
        shown = [*inputs_of(changed.shaping.formulas, source.by_name)[formula.name][:4], formula.name]
        return Table(source.origin, source.style, tuple(whole[each] for each in shown))

    def present(part: Table) -> None:
        assert isinstance(preview.grid, RowsModel)
        preview.grid.present(part, np.arange(min(len(source), PREVIEW_ROWS)))
        filled = len(source) - part.columns[-1].missing_count
        message.setText(f"{counted(filled, 'row')} of {len(source):,} get a value.")

    def complain(complaint: str) -> None:
        assert isinstance(preview.grid, RowsModel)
        preview.grid.present(None)
        message.setText(complaint)

    def show() -> None:
        _try_out(document, partial(computed, typed()), present, complain)

    def apply() -> None:
        computed(typed())
        document.edit(recipe.with_formula(typed()))

    def edit(formula: Formula) -> None:
        title.setText(formula.name)
        title.setModified(True)
        text.setText(formula.text)

    for picker in (first, operation, second):
        picker.picked.connect(write)
    write()
    for field in (title, text):
        field.textChanged.connect(show)
    show()
    form = QFormLayout()
    form.addRow(label("Name"), title)
    form.addRow(label("Formula"), text)
    fields = column(row(first, operation, second), form, message, preview)
    sentence = "Pick columns and an operation, or type a formula. New rows get the same column."
    dialog = FormDialog(parent, "Compute a column", sentence, fields, "Add the column", apply)
    for formula in recipe.shaping.formulas:
        remove = partial(document.edit, recipe.without_formula(formula.name))
        fields.addLayout(_existing(str(formula), dialog, remove, link("Change", partial(edit, formula))))
    dialog.finished.connect(lambda: document.jobs.cancel(CHANNEL))
    dialog.open()


def _try_out(
    document: Document, attempt: Callable[[], T], show: Callable[[T], object], complain: Callable[[str], object]
) -> None:
    def failed(error: Exception) -> None:
        if isinstance(error, InputError):
            complain(str(error))
        else:
            document.failed.emit(error)

    document.jobs.start(CHANNEL, lambda watch: attempt(), show, failed)


def _existing(text: str, dialog: FormDialog, remove: Callable[[], object], *others: Item) -> QBoxLayout:
    def remove_and_close() -> None:
        remove()
        dialog.reject()

    shown = label(shortened(text, 200), wrap=True)
    return row(shown, *others, link("Remove", remove_and_close), grow=shown)
