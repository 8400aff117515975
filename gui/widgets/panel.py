"""A widget that shows a part of the document, and catches up only while it can be seen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from gui import icons
from gui.document import Document, Topic
from gui.jobs import Work
from gui.widgets.controls import STRETCH, Stack, Symbol, button, column, empty, framed, label, row
from model.errors import InputError

PATIENCE_MS = 250
STOPPED = "Stopped. Leave this view and come back to work it out again."


class Panel(QWidget):
    watches = Topic(0)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.is_stale = document, True
        document.changed.connect(self._on_change)

    def refresh(self) -> None:
        raise NotImplementedError

    def _on_change(self, topics: Topic) -> None:
        if topics & self.watches:
            self.is_stale = True
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.is_stale and self.isVisible():
            self.is_stale = False
            self.refresh()


class ComputedPanel(Panel):
    """Its content is worked out in the background. Without content, it says why."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.channel = f"view {id(self)}"
        self.message = label(style="quiet", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.ways_out = row()
        self.stack = Stack()
        self.alert = Symbol(2.8, icons.icon("alert-circle-outline", "error"))
        self.alert.hide()
        saying = column(
            row(STRETCH, self.alert, STRETCH), self.message, row(STRETCH, self.ways_out, STRETCH), spacing=16
        )
        self.blank = framed(column(STRETCH, saying, STRETCH, margin=24), "card")
        self.stack.addWidget(self.blank)
        # What is on show belongs to an earlier state, so it may stay only for a moment.
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.say("Working…"))

    def set_body(self, layout: QLayout) -> None:
        self.stack.addWidget(framed(layout))

    @property
    def has_content(self) -> bool:
        return self.stack.currentIndex() == 1

    def say(self, text: str) -> None:
        self._patience.stop()
        self.message.setText(text)
        self.stack.setCurrentIndex(0)
        empty(self.ways_out)
        self._look_failed(False)

    def complain(self, text: str, ways_out: dict[str, Callable[[], object]]) -> None:
        """Shows an error, with its fixes as buttons. The first is the likeliest."""
        self.say(text)
        self._look_failed(True)
        for position, (name, action) in enumerate(ways_out.items()):
            self.ways_out.addWidget(button(name, action, "" if position else "primary"))

    def _look_failed(self, has_failed: bool) -> None:
        if self.alert.isHidden() == has_failed:
            self.alert.setVisible(has_failed)
            for part, style in (
                (self.blank, "failed" if has_failed else "card"),
                (self.message, "" if has_failed else "quiet"),
            ):
                part.setObjectName(style)
                part.style().polish(part)

    def ways_out_of(self, error: Exception) -> dict[str, Callable[[], object]]:
        """Buttons to show under the error's message."""
        return {}

    def give_up(self, text: str) -> None:
        self.document.jobs.cancel(self.channel)
        self.say(text)

    def compute(self, work: Work, display: Callable[[Any], object], keep_content: bool = False) -> None:
        answered = False

        def arrived(item: object) -> None:
            nonlocal answered
            answered = True
            self._patience.stop()
            self.stack.setCurrentIndex(1)
            display(item)

        def failed(error: Exception) -> None:
            nonlocal answered
            answered = True
            if isinstance(error, InputError):
                self.complain(str(error), self.ways_out_of(error))
            else:
                self.complain("This view could not be worked out.", {"Try again": self.refresh})
                self.document.failed.emit(error)

        def ended() -> None:
            if not answered:
                self.is_stale = True
                self.say("Stopped.")
                self.ways_out.addWidget(button("Work it out again", self._catch_up, icon="refresh"))

        if not self.has_content:
            self.say("Working…")
        elif not keep_content:
            self._patience.start()
        self.document.jobs.start(self.channel, work, arrived, failed, ended)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.document.jobs.is_busy(self.channel) and not event.spontaneous():
            self.is_stale = True
            self.give_up("Working…")
