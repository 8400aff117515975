"""The drawer beside every page: which classifiers take part, and how they are tested."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame

from gui.document import Document
from gui.pages.compare.classifiers import ClassifierList
from gui.pages.compare.validation import ValidationForm
from gui.widgets.controls import STRETCH, column, scrolled

LETTERS_WIDE = 38


class Drawer(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.classifiers, self.validation = ClassifierList(document), ValidationForm(document)
        forms = column(self.classifiers, self.validation, STRETCH, spacing=16)
        forms.setContentsMargins(8, 0, 8, 0)
        area = scrolled(forms, "Choices")
        self.setLayout(column(area))
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("x" * LETTERS_WIDE), 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
