"""A form for one new case."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from gui.document import Document
from gui.widgets.controls import Picker, button, label, named, row, scrolled
from gui.widgets.form_dialog import FormDialog
from model.data import dates
from model.data.column import Column, Ticks
from model.data.read import typed_case
from model.data.shaping.second import file_columns
from model.data.table import Table
from model.data.units import name_and_unit
from model.experiment.study import Study
from model.experiment.used_columns import used_columns
from model.words import rounded_label, shortened

MOST_FIELDS = 300
TEXT_LINES = 4


class _TickList(QListWidget):
    def __init__(self, ticks: Ticks, text: str) -> None:
        super().__init__()
        self.separator = ticks.separator
        for option in ticks.options:
            is_ticked = f"{self.separator}{option}{self.separator}" in f"{self.separator}{text}{self.separator}"
            item = QListWidgetItem(option, self)
            item.setSizeHint(QSize(0, 3 * self.fontMetrics().height() // 2))
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.setFixedHeight(min(self.count(), 8) * self.sizeHintForRow(0) + 2 * self.frameWidth() + 4)

    def text(self) -> str:
        items = map(self.item, range(self.count()))
        return self.separator.join(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)


Field = Picker | QLineEdit | _TickList | QPlainTextEdit


def ask_case(parent: QWidget, document: Document, typed: dict[str, str], accept: Callable[[Table], object]) -> None:
    """`typed` holds the last case, so that one value can be changed and tried again."""
    if (card := document.card) is None or card.chosen is None:
        return

    def ask(used: list[str]) -> None:
        # A model that uses no column still needs a row to answer for.
        _open_form(parent, card.study, used or card.study.dataset.columns[:1], typed, accept)

    document.jobs.start("case", partial(used_columns, card.result, card.chosen, document.pool), ask)


def _open_form(
    parent: QWidget, study: Study, used: list[str], typed: dict[str, str], accept: Callable[[Table], object]
) -> None:
    table = study.draft.source.table
    names = file_columns(study.draft.table, study.recipe, used)
    sentence = "Fill in what you know. An empty field counts as a missing value."
    if len(names) > MOST_FIELDS:
        names, sentence = (
            [],
            f"With {len(names):,} columns, a form would be too long. Paste the row, or open it as a file.",
        )
    form, fields = QFormLayout(), dict[str, Field]()
    form.setContentsMargins(0, 0, 0, 0)
    for name in names:
        # A number that was cut into classes is still typed as a number.
        column = table[name] if study.recipe.column(name).cuts else study.draft.table[name]
        field = fields[name] = _field(column, typed.get(name, ""))
        title, unit = name_and_unit(name) if column.kind == "number" else (name, "")
        form.addRow(label(shortened(title, 70)), row(field, label(unit), grow=field) if unit else row(field))

    def classify() -> None:
        typed.update({name: _text_of(field).strip() for name, field in fields.items()})
        accept(typed_case({name: typed[name] for name in names}, table, QLocale().decimalPoint()))

    def clear() -> None:
        typed.clear()
        dialog.complaint.hide()
        for field in fields.values():
            _clear(field)

    area = scrolled(form, "Values of the case")
    area.setMinimumHeight(min(420, form.sizeHint().height() + 4))
    area.setMinimumWidth(min(800, form.sizeHint().width() + 24))
    dialog = FormDialog(parent, "One case", sentence, area, "Classify", classify)
    dialog.buttons.insertWidget(0, button("Clear", clear, tip="Empty all fields"))
    dialog.confirm.setEnabled(bool(names))
    dialog.open()


def _field(column: Column, text: str) -> Field:
    if column.ticks is not None:
        return named(_TickList(column.ticks, text), column.name)
    if column.kind == "text":
        box = named(QPlainTextEdit(text, tabChangesFocus=True), column.name)
        box.setFixedHeight(TEXT_LINES * box.fontMetrics().lineSpacing() + 16)
        return box
    if column.has_levels:
        picker = Picker(column.name)
        picker.offer({"": ""} | dict(zip(column.levels, column.levels, strict=True)), text)
        return picker
    shown = dates.label if column.kind == "date" else lambda value: rounded_label(value, 5)
    span = (
        f"{shown(np.fmin.reduce(column.values))} to {shown(np.fmax.reduce(column.values))}" if column.distinct else ""
    )
    return named(QLineEdit(text, placeholderText=span), column.name)


def _text_of(field: Field) -> str:
    if isinstance(field, Picker):
        return field.currentText()
    return field.toPlainText() if isinstance(field, QPlainTextEdit) else field.text()


def _clear(field: Field) -> None:
    if isinstance(field, Picker):
        field.setCurrentIndex(0)
    elif isinstance(field, _TickList):
        for index in range(field.count()):
            field.item(index).setCheckState(Qt.CheckState.Unchecked)
    else:
        field.clear()
