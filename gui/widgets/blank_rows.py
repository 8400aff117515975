"""The offer to predict the rows that have no outcome yet."""

from PySide6.QtWidgets import QPushButton

from gui.document import Document, Topic
from gui.widgets.controls import named
from model.evaluate.blank_rows import BlankRows, find_blank_rows
from model.words import counted


class BlankRowsButton(QPushButton):
    """It shows only after a comparison on a table that has such rows."""

    def __init__(self, document: Document) -> None:
        super().__init__(autoDefault=False)
        named(self, "Predict the blank rows", "List the rows that have no outcome yet, likeliest first")
        self.document = document
        self.clicked.connect(lambda: document.blank_rows_wanted.emit())
        document.changed.connect(self._count)
        self._count(Topic.CARD)

    def _count(self, topics: Topic) -> None:
        if Topic.CARD not in topics:
            return
        card, channel = self.document.card, f"blank rows {id(self)}"
        is_ready = card is not None and card.best is not None and not card.result.is_running
        if card and is_ready and card.study.draft.table[card.study.target.name].missing_count:
            self.document.jobs.start(channel, lambda watch: find_blank_rows(card.study), self._offer)
        else:
            self.document.jobs.cancel(channel)
            self.hide()

    def _offer(self, blank: BlankRows) -> None:
        self.setText(f"Predict the {counted(len(blank.rows), 'blank row')}")
        self.setVisible(len(blank.rows) > 0)
