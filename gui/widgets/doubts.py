"""The audit's open questions, each with both figures and a button for each answer."""

from functools import partial

from PySide6.QtWidgets import QFrame

from gui.document import Document, Topic
from gui.widgets.controls import button, column, empty, framed, label, row
from gui.widgets.panel import Panel
from model.data.check.doubt import Doubt
from model.recipe import Stance
from model.text.doubts import wording

MOST_SHOWN = 2


class DoubtsPanel(Panel):
    watches = Topic.CARD | Topic.DRAFT

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setProperty("topic", "Open questions")
        self.cards, self._shown = column(spacing=4), list[Doubt]()
        self.setLayout(self.cards)

    def refresh(self) -> None:
        card, document = self.document.card, self.document
        doubts = [] if card is None or document.is_outdated else card.result.doubts[:MOST_SHOWN]
        if doubts != self._shown:
            self._shown = doubts
            empty(self.cards)
            for doubt in doubts:
                self.cards.addWidget(self._card(doubt, document.recipe.target or ""))

    def _card(self, doubt: Doubt, target: str) -> QFrame:
        words = wording(doubt, target)
        texts = column(
            label(words.question, "heading", wrap=True),
            label(f"{words.figures} {words.assumed[doubt.assumed]}", wrap=True),
            spacing=2,
        )
        buttons = [button(text, partial(self._answer, doubt, stance)) for stance, text in words.answers.items()]
        return framed(row(texts, *buttons, margin=9, grow=texts), "warning")

    def _answer(self, doubt: Doubt, stance: Stance) -> None:
        self.document.act(lambda session: session.answer(doubt, stance))
