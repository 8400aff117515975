"""A message across the window, which needs no answer and blocks nothing."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from gui.widgets.controls import empty, label, link, row


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.buttons = label(wrap=True), row()
        self.setLayout(row(self.text, self.buttons, margin=9, grow=self.text))
        self.hide()

    def tell(self, text: str, actions: dict[str, Callable[[], object]], warning: bool = False) -> None:
        self.setObjectName("warning" if warning else "notice")
        self.style().polish(self)
        self.text.setText(text)
        empty(self.buttons)
        for name, action in actions.items():
            self.buttons.addWidget(link(name, action))
        self.show()
