"""The legend of the live ROC curves. It stands below them, since beside the leaderboard width is scarce."""

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout

from gui import theme
from gui.document import Document, Topic
from gui.widgets.controls import STRETCH, empty, label, row
from gui.widgets.panel import Panel
from model.learn.catalogue import title

LETTERS_ACROSS = 66


class Legend(Panel):
    watches = Topic.CARD | Topic.FOCUS | Topic.THEME

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.keys = QGridLayout()
        self.setLayout(row(self.keys, STRETCH))
        self.keys.setHorizontalSpacing(16)
        self.keys.setVerticalSpacing(0)
        self._shown: tuple[object, ...] = ()

    def refresh(self) -> None:
        card, focus = self.document.card, self.document.focus
        drawn = {rival.name for rival in card.rivals} | {focus} if card and card.rivals else set()
        # In the order of the list, so that no key moves while the ranks change.
        names = [name for name in card.study.specs if name in drawn] if card else []
        if (names, focus, theme.current()) == self._shown:
            return
        self._shown = names, focus, theme.current()
        empty(self.keys)
        across = max(1, LETTERS_ACROSS // max((len(title(name)) for name in names), default=1))
        for position, name in enumerate(names):
            stroke, swatch = QPixmap(self.fontMetrics().height(), 4 if name == focus else 2), label()
            stroke.fill(theme.current().colour(name))
            swatch.setPixmap(stroke)
            text = label(title(name), "heading" if name == focus else "quiet")
            self.keys.addLayout(row(swatch, text, spacing=4, grow=text), *divmod(position, across))
