"""A row's texts, with the words marked that speak for an answer or against it."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from gui import theme
from gui.widgets.controls import named
from model.charts.shapes import for_and_against
from model.evaluate.words import telling_marks
from model.experiment.wording import MarkedText

MOST_LINES = 7


class MarkedTexts(QTextEdit):
    """Users' text goes in through a cursor, so that none of it can be taken for HTML."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        named(self, "Marked text", "Marked words speak for the answer, and underlined ones against it.")
        self.document().setDocumentMargin(8)
        self._texts: Sequence[MarkedText] = ()
        self.hide()

    def present(self, texts: Sequence[MarkedText]) -> None:
        self._texts = texts
        self.clear()
        cursor, plain, heading = QTextCursor(self.document()), QTextCharFormat(), QTextCharFormat()
        heading.setFontWeight(QFont.Weight.Bold)
        strongest = max((abs(mark.contribution) for text in texts for mark in text.marks), default=0)
        for text, marks in zip(texts, telling_marks(texts), strict=True):
            cursor.insertText(f"{text.column}: " if cursor.atStart() else f"\n{text.column}: ", heading)
            done = 0
            for mark in marks:
                cursor.insertText(text.text[done : mark.start], plain)
                cursor.insertText(text.text[mark.start : mark.end], _marked(text, mark.contribution / strongest))
                done = mark.end
            cursor.insertText(text.text[done:], plain)
        self.setVisible(bool(texts))
        self._fit_height()

    def _fit_height(self) -> None:
        height = min(int(self.document().size().height()), MOST_LINES * self.fontMetrics().lineSpacing())
        self.setFixedHeight(height + 2 * self.frameWidth() + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.present(self._texts)


def _marked(text: MarkedText, strength: float) -> QTextCharFormat:
    style = QTextCharFormat()
    pro, contra = for_and_against(text.wanted, text.class_count)
    style.setBackground(theme.current().colour(pro if strength > 0 else contra, 0.15 + 0.3 * abs(strength)))
    style.setFontWeight(QFont.Weight.DemiBold if strength > 0 else QFont.Weight.Normal)
    style.setFontUnderline(strength < 0)
    return style
