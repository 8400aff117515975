"""A small dialog with a sentence, some fields and one action. It does not block the event loop."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui import text_size
from gui.widgets.controls import STRETCH, Item, button, column, label, row
from model.errors import InputError


class FormDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, sentence: str, fields: Item, verb: str, act: Callable[[], object]
    ) -> None:
        """If `act` raises an `InputError`, the dialog stays open and shows it."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.act, self.sentence, self.complaint = act, label(sentence, wrap=True), label(style="complaint", wrap=True)
        self.complaint.hide()
        self.confirm = button(verb, self._try, "primary")
        self.buttons = row(STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(self.sentence, fields, self.complaint, self.buttons, margin=16, spacing=16))
        self.confirm.setDefault(True)
        self.setMinimumWidth(text_size.scaled(440))

    def _try(self) -> None:
        # A number that is still being typed counts only once its field is left.
        self.confirm.setFocus()
        try:
            self.act()
        except InputError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
        else:
            self.accept()
