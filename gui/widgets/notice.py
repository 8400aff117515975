"""A message that floats over the window. It moves nothing, and keeps clear of the buttons."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPropertyAnimation, QRect, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QGraphicsOpacityEffect, QWidget

from gui import icons, text_size
from gui.widgets.controls import Symbol, button, empty, label, named, row

Actions = dict[str, Callable[[], object]]
READING_MS, FADING_MS, WATCHING_MS = 8_000, 400, 200
MARGIN, WIDEST = 16, 760


class Notice(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.area = window
        self.symbol, self.text, self.buttons = Symbol(), label(wrap=True), row()
        self.dismiss = named(button("", self.hide, "link"), "Dismiss", "Dismiss")
        self.dismiss.setIcon(icons.icon("close"))
        self.setLayout(row(self.symbol, self.text, self.buttons, self.dismiss, margin=8, grow=self.text))
        self._opacity = QGraphicsOpacityEffect(self, opacity=1.0)
        self.setGraphicsEffect(self._opacity)
        self._fading = QPropertyAnimation(self._opacity, b"opacity", self)
        self._fading.setDuration(FADING_MS)
        self._fading.setEndValue(0.0)
        self._fading.finished.connect(self.hide)
        self._reading = QTimer(self, singleShot=True)
        self._reading.timeout.connect(self._fade)
        # The page under it can change in many ways, none of which is signalled.
        self._watching = QTimer(self, interval=WATCHING_MS)
        self._watching.timeout.connect(self._keep_clear)
        self.hide()

    def tell(self, text: str, actions: Actions) -> None:
        """Good news, which fades by itself."""
        self._present("news", "check-circle", "good", text, actions)
        self._reading.start(READING_MS)

    def ask(self, text: str, actions: Actions) -> None:
        """An offer, which stays until it is answered."""
        self._present("offer", "information", "accent", text, actions)

    def complain(self, text: str, actions: Actions) -> None:
        """An error, which stays until it is dismissed."""
        self._present("error", "alert-circle", "error", text, actions)

    def _present(self, style: str, icon: str, colour: str, text: str, actions: Actions) -> None:
        self._reading.stop()
        self._fading.stop()
        self._opacity.setOpacity(1.0)
        self.setObjectName(style)
        self.style().polish(self)
        self.symbol.display(icon, colour)
        self.text.setText(text)
        empty(self.buttons)
        for name, action in actions.items():
            self.buttons.addWidget(made := button(name, action))
            made.show()
        self.show()
        self.raise_()
        self._keep_clear()
        self._watching.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _fade(self) -> None:
        focused = QApplication.focusWidget()
        if self.underMouse() or (focused is not None and self.isAncestorOf(focused)):
            self._reading.start()
        else:
            self._fading.start()

    def _keep_clear(self) -> None:
        """Takes the lowest place, right or else centred, that covers the fewest buttons."""
        if self.isHidden():
            self._watching.stop()
            return
        room = self.area.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN // 2)
        beside_text = self.sizeHint().width() - self.text.sizeHint().width()
        one_line = self.text.fontMetrics().size(0, self.text.text()).width() + MARGIN
        width = min(beside_text + one_line, text_size.scaled(WIDEST), room.width())
        height = min(max(self.heightForWidth(width), self.minimumSizeHint().height()), room.height())
        places = [
            QRect(left, top, width, height)
            for top in range(room.bottom() + 1 - height, room.top() - 1, -MARGIN // 2)
            for left in (room.right() + 1 - width, room.center().x() - width // 2)
        ]
        obstacles = self._obstacles()
        self.setGeometry(min(places, key=lambda place: sum(map(place.intersects, obstacles))))

    def _obstacles(self) -> list[QRect]:
        others: list[QWidget] = [*self.area.findChildren(QAbstractButton), *self.area.findChildren(Notice)]
        return [
            QRect(other.mapTo(self.area, QPoint()), other.size()).adjusted(-4, -4, 4, 4)
            for other in others
            if other.isVisible() and other.window() is self.area and not self.isAncestorOf(other) and other is not self
        ]
