"""A message that is part of a page. What comes and goes is a `Notice`."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from gui.widgets.controls import Symbol, empty, label, link, row


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.symbol, self.text, self.buttons = Symbol(), label(wrap=True), row()
        self.setLayout(row(self.symbol, self.text, self.buttons, margin=8, grow=self.text))
        self.hide()

    def tell(self, text: str, actions: dict[str, Callable[[], object]], warning: bool = False) -> None:
        self.setObjectName("warning" if warning else "notice")
        self.style().polish(self)
        self.symbol.display("alert-outline" if warning else "information-outline", "text" if warning else "accent")
        self.text.setText(text)
        empty(self.buttons)
        for name, action in actions.items():
            self.buttons.addWidget(link(name, action))
        self.show()
