"""What people do after a comparison."""

from functools import partial

from gui.document import Document, Topic
from gui.explore.explanations import ImportanceView
from gui.navigation import Place
from gui.widgets.blank_rows import BlankRowsButton
from gui.widgets.controls import STRETCH, button, label, row
from gui.widgets.panel import Panel

STEPS = {"Predict new rows": Place.PREDICT, "What matters most": ImportanceView.key, "Make a report": Place.REPORT}


class NextSteps(Panel):
    watches = Topic.CARD

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        buttons = (button(text, partial(document.view_wanted.emit, place)) for text, place in STEPS.items())
        self.setLayout(row(label("Next:", "heading"), BlankRowsButton(document), *buttons, STRETCH))

    def refresh(self) -> None:
        card = self.document.card
        self.setEnabled(card is not None and card.best is not None and not card.result.is_live)
