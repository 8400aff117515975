"""Says so when the results on show no longer belong to the choices."""

from PySide6.QtCore import QEvent

from gui.document import Document
from gui.widgets.banner import Banner


class OutdatedNotice(Banner):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self._said = document, ""
        document.changed.connect(self._update)
        document.jobs.changed.connect(self._update)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ParentChange:
            self._update()
        return super().event(event)

    def _update(self) -> None:
        document, text = self.document, ""
        if document.is_outdated and not document.is_running:
            text = "These results are out of date: the data or the choices have changed since."
        if document.problem:
            text = f"{text} {document.problem!s}".strip()
        if text != self._said:
            self._said = text
            self.tell(text, {} if document.problem else {"Compare again": document.compare}, warning=True)
        self.setVisible(bool(text))
