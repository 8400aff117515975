"""What there is to say about new rows: warnings on a coloured ground, and quiet notes."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from gui.widgets.banner import Banner
from gui.widgets.controls import STRETCH, button, column, label, link, named, row
from model.words import shortened

MOST_WARNINGS, MOST_NOTES = 3, 4
MOST_LETTERS = 500


class Remarks(QWidget):
    """It shows the notes. Its owner puts `warnings` where they are seen first."""

    def __init__(self) -> None:
        super().__init__()
        self.warnings, self.notes = Banner(), label(style="quiet", wrap=True)
        self.more, self._all = link("Show all remarks…", self._show_all), ""
        self.setLayout(row(self.notes, self.more, grow=self.notes))

    def present(self, warnings: Sequence[str], notes: Sequence[str]) -> None:
        self._all = "\n\n".join([*(f"Warning: {warning}" for warning in warnings), *notes])
        self.warnings.tell("\n".join(shortened(text, MOST_LETTERS) for text in warnings[:MOST_WARNINGS]), {}, True)
        self.warnings.setVisible(bool(warnings))
        self.notes.setText(" ".join(shortened(text, MOST_LETTERS) for text in notes[:MOST_NOTES]))
        is_cut = any(len(text) > MOST_LETTERS for text in (*warnings, *notes))
        self.more.setVisible(is_cut or len(warnings) > MOST_WARNINGS or len(notes) > MOST_NOTES)
        self.setVisible(bool(self._all))

    def text(self) -> str:
        return self._all

    def _show_all(self) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle("Remarks on these rows")
        dialog.finished.connect(dialog.deleteLater)
        text = named(QPlainTextEdit(self._all, readOnly=True), "All remarks")
        dialog.setLayout(column(text, row(STRETCH, button("Close", dialog.accept)), margin=16, grow=text))
        dialog.resize(640, 420)
        dialog.open()
