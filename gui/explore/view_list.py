"""The views under the questions that they answer. One question is open at a time, so that the list stays short."""

from collections.abc import Collection

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from gui.icons import icon
from gui.widgets.controls import named, styled

_VIEW_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_QUESTION_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: 1}


class ViewList(QListWidget):
    chosen = Signal(str)

    def __init__(self, questions: dict[str, dict[str, str]]) -> None:
        """Each question has the names of its views, by key."""
        super().__init__()
        named(styled(self, "sideList"), "Views")
        self.setAccessibleDescription("Up and Down go through the views, Left and Right through the questions.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.headings, self.entries = dict[str, QListWidgetItem](), dict[str, QListWidgetItem]()
        self.question_of = {key: question for question, names in questions.items() for key in names}
        for question, names in questions.items():
            self.headings[question] = QListWidgetItem(question, self)
            self.headings[question].setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.entries |= {key: QListWidgetItem(name, self) for key, name in names.items()}
        self.key = next(iter(self.entries))
        self._offered: Collection[str] = self.entries
        self._last_seen: dict[str, str] = {}

    def offer(self, keys: Collection[str]) -> None:
        """The view on show stays listed until it is left."""
        self._offered = keys
        self._arrange()

    def choose(self, key: str) -> None:
        self.key = self._last_seen[self.question_of[key]] = key
        self._arrange()
        self.chosen.emit(key)

    def _listed(self) -> list[str]:
        return [key for key in self.entries if key in self._offered or key == self.key]

    def _open(self, question: str) -> None:
        keys = [key for key in self._listed() if self.question_of[key] == question]
        self.choose(self._last_seen[question] if self._last_seen.get(question) in keys else keys[0])

    def _arrange(self) -> None:
        opened, listed, line = self.question_of[self.key], self._listed(), self.fontMetrics().height()
        bold = self.font()
        bold.setBold(True)
        for question, heading in self.headings.items():
            heading.setIcon(icon("chevron-down" if question == opened else "chevron-right", "muted"))
            heading.setFont(bold)
            heading.setSizeHint(QSize(0, 2 * line))
        # An empty icon sets each view's name under its question's.
        indent = QPixmap(line, line)
        indent.fill(Qt.GlobalColor.transparent)
        for key, entry in self.entries.items():
            entry.setIcon(indent)
            entry.setSizeHint(QSize(0, round(1.7 * line)))
            entry.setHidden(self.question_of[key] != opened or key not in listed)
        self.setCurrentItem(self.entries[self.key])
        self.setIconSize(QSize(line, line))
        widest = max(map(QFontMetrics(bold).horizontalAdvance, self.headings))
        self.setFixedWidth(widest + 3 * line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, listed, questions = Qt.Key(event.key()), self._listed(), list(self.headings)
        if key in _VIEW_STEPS:
            self.choose(_neighbour(listed, self.key, _VIEW_STEPS[key]))
        elif key in _QUESTION_STEPS:
            self._open(_neighbour(questions, self.question_of[self.key], _QUESTION_STEPS[key]))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.choose(listed[0] if key == Qt.Key.Key_Home else listed[-1])
        else:
            event.ignore()

    # Opening a question moves the lines under the pointer, so Qt's own selecting would pick another.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if key := next((key for key, entry in self.entries.items() if entry is item), None):
            self.choose(key)
        elif item is not None:
            self._open(item.text())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()


def _neighbour(keys: list[str], key: str, step: int) -> str:
    return keys[min(max(keys.index(key) + step, 0), len(keys) - 1)]
