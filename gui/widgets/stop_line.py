"""Above a list of new rows: where to stop, and the way to say what is at stake."""

from PySide6.QtWidgets import QWidget

from gui.document import Document
from gui.widgets.controls import label, link, row


class StopLine(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.advice = document, label(wrap=True)
        tip = "Give the value of a find, or how many rows you can act on, to see where to stop"
        self.setLayout(row(self.advice, link("What is it worth?", self._show_view, tip), grow=self.advice))

    def _show_view(self) -> None:
        if (card := self.document.card) and card.chosen:
            self.document.set_focus(card.chosen)
        self.document.view_wanted.emit("worth")
