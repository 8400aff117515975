"""A form for one new case."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from gui.widgets.controls import Picker, label, named, scrolled
from gui.widgets.form_dialog import FormDialog
from model.data import dates
from model.data.column import Ticks
from model.data.read import typed_case
from model.data.shaping.second import file_columns
from model.data.table import Table
from model.experiment.study import Study
from model.words import rounded_label, shortened

MOST_FIELDS = 300
TEXT_LINES = 4


class _TickList(QListWidget):
    def __init__(self, ticks: Ticks, text: str) -> None:
        super().__init__()
        self.separator = ticks.separator
        for option in ticks.options:
            is_ticked = f"{self.separator}{option}{self.separator}" in f"{self.separator}{text}{self.separator}"
            QListWidgetItem(option, self).setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.setFixedHeight(min(self.count(), 8) * self.sizeHintForRow(0) + 2 * self.frameWidth() + 4)

    def text(self) -> str:
        items = map(self.item, range(self.count()))
        return self.separator.join(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)


def ask_case(parent: QWidget, study: Study, typed: dict[str, str], accept: Callable[[Table], object]) -> None:
    """`typed` holds the last case, so that one value can be changed and tried again."""
    table = study.draft.source.table
    names = file_columns(study.draft.table, study.recipe, study.dataset.columns)
    sentence = "Fill in what you know. An empty field counts as a missing value."
    if len(names) > MOST_FIELDS:
        names, sentence = (
            [],
            f"With {len(names):,} columns, a form would be too long. Paste the row, or open it as a file.",
        )
    form, readers = QFormLayout(), dict[str, Callable[[], str]]()
    for name in names:
        # A number that was cut into classes is still typed as a number.
        column = table[name] if study.recipe.column(name).cuts else study.draft.table[name]
        field: Picker | QLineEdit | _TickList | QPlainTextEdit
        if column.ticks is not None:
            field = named(_TickList(column.ticks, typed.get(name, "")), name)
            readers[name] = field.text
        elif column.kind == "text":
            field = named(QPlainTextEdit(typed.get(name, ""), tabChangesFocus=True), name)
            field.setFixedHeight(TEXT_LINES * field.fontMetrics().lineSpacing() + 16)
            readers[name] = field.toPlainText
        elif column.has_levels:
            field = Picker(name)
            field.offer({"": ""} | dict(zip(column.levels, column.levels, strict=True)), typed.get(name))
            readers[name] = field.currentText
        else:
            shown = dates.label if column.kind == "date" else lambda value: rounded_label(value, 5)
            span = (
                f"{shown(np.fmin.reduce(column.values))} to {shown(np.fmax.reduce(column.values))}"
                if column.distinct
                else ""
            )
            field = named(QLineEdit(typed.get(name, ""), placeholderText=span), name)
            readers[name] = field.text
        form.addRow(label(shortened(name, 40)), field)

    def classify() -> None:
        typed.update({name: read().strip() for name, read in readers.items()})
        accept(typed_case({name: typed[name] for name in names}, table, QLocale().decimalPoint()))

    area = scrolled(form, "Values of the case")
    area.setMinimumHeight(min(420, form.sizeHint().height() + 4))
    dialog = FormDialog(parent, "One case", sentence, area, "Classify", classify)
    dialog.confirm.setEnabled(bool(names))
    dialog.open()
