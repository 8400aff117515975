"""Choosing the columns on which two tables are joined, with a preview of who finds a partner."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from gui.document import Document
from gui.widgets.controls import Picker, column, label
from gui.widgets.form_dialog import FormDialog
from model.data.shaping.join import joined
from model.data.table import Table
from model.errors import InputError
from model.recipe import Reading
from model.watch import Watch


def ask_join(
    parent: QWidget,
    document: Document,
    table: Table,
    other: Table,
    reading: Reading,
    accept: Callable[[Table], object],
    start_again: Callable[[str], object],
) -> None:
    """`start_again` gets the name of another sheet."""
    sheet, key, other_key = Picker("Sheet", letters=24), Picker("Column of this table"), Picker("Column of the other")
    sheet.offer({name: name for name in other.origin.sheets}, other.origin.sheet)
    key.offer({name: name for name in table.names})
    other_key.offer({name: name for name in other.names})
    form, preview, results = QFormLayout(), label(style="quiet", wrap=True), list[Table]()
    if len(other.origin.sheets) > 1:
        form.addRow("Sheet", sheet)
    form.addRow("This table's column", key)
    form.addRow("matches the other's", other_key)
    preview.setMinimumHeight(6 * preview.fontMetrics().height())

    def show(outcome: Table | Exception) -> None:
        if isinstance(outcome, Table):
            results[:], join = [outcome], outcome.origin.joins[-1]
            key.setCurrentText(join.key)
            other_key.setCurrentText(join.other_key)
            preview.setText("\n".join(outcome.origin.notes[len(table.origin.notes) :]))
        else:
            preview.setText(str(outcome))
            if not isinstance(outcome, InputError):
                document.failed.emit(outcome)
        dialog.confirm.setEnabled(isinstance(outcome, Table))

    def attempt(keys: tuple[str, str] | None) -> None:
        def work(watch: Watch) -> Table:
            return joined(table, other, reading, keys)

        dialog.confirm.setEnabled(False)
        preview.setText("Matching…")
        document.jobs.start("preview", work, show, show)

    def change_sheet(name: str) -> None:
        dialog.reject()
        start_again(name)

    sentence = f"The columns of {other.origin.name} are added to the rows that have the same identifier."
    dialog = FormDialog(parent, "Join a table", sentence, column(form, preview), "Join", lambda: accept(results[0]))
    dialog.finished.connect(lambda: document.jobs.cancel("preview"))
    sheet.picked.connect(change_sheet)
    for picker in (key, other_key):
        picker.picked.connect(lambda: attempt((key.value, other_key.value)))
    dialog.resize(560, dialog.sizeHint().height())
    dialog.open()
    attempt(None)
