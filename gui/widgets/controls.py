"""Small controls, made so that users' text stays text and every control has a name."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QLabel,
    QLayout,
    QListView,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from gui import icons, text_size

W = TypeVar("W", bound=QWidget)
STRETCH = None
MOST_MEASURED = 200
Item = QWidget | QLayout | None


def named(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    if tip:
        widget.setToolTip(tooltip(tip))
    return widget


def styled(widget: W, style: str) -> W:
    """`style` is a name in the style sheet."""
    widget.setObjectName(style)
    return widget


def tooltip(text: str) -> str:
    """Tooltips guess at markup, so the text is escaped. As markup, it also wraps."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """In a button, a tab or a menu, a single & would become a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = styled(QLabel(wordWrap=wrap), style)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    if wrap:
        made.setMinimumWidth(60)
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def button(text: str, action: Callable[[], object], style: str = "", tip: str = "", icon: str = "") -> QPushButton:
    made = named(styled(QPushButton(literal(text), autoDefault=False), style), text.rstrip("…"), tip)
    made.clicked.connect(lambda: action())
    if icon:
        set_icon(made, icon)
    return made


def set_icon(control: QAbstractButton, name: str) -> None:
    """The icon takes the colour of the button's text. Names are those of `icons.icon`."""
    control.setIcon(icons.icon(name, {"primary": "on_accent", "link": "accent"}.get(control.objectName(), "text")))


def link(text: str, action: Callable[[], object], tip: str = "", icon: str = "") -> QPushButton:
    made = button(text, action, "link", tip, icon)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def _box(direction: QBoxLayout.Direction, items: Sequence[Item], margin: int, spacing: int, grow: Item) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def row(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing, grow)


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = styled(QFrame(), style)
    frame.setLayout(layout)
    return frame


def scrolled(layout: QLayout, name: str) -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), name)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(framed(layout))
    return area


def side_list(name: str, entries: Iterable[str], padding: int) -> QListWidget:
    made = named(styled(QListWidget(), "sideList"), name)
    for entry in entries:
        item = QListWidgetItem(entry, made)
        item.setSizeHint(QSize(0, made.fontMetrics().height() + 2 * padding))
    return made


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            empty(inner)


class Symbol(QWidget):
    """An icon beside a text, as high as so many lines."""

    def __init__(self, lines: float = 1.4, icon: QIcon | None = None) -> None:
        super().__init__()
        self.lines, self.icon = lines, icon or QIcon()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def display(self, name: str, colour: str) -> None:
        self.icon = icons.icon(name, colour)
        self.update()

    def sizeHint(self) -> QSize:
        side = round(self.lines * self.fontMetrics().height())
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.icon.paint(painter, self.rect())


class Stack(QStackedWidget):
    """It takes the room that it is given. Otherwise each change of a wrapped label would lay out every hidden page."""

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 170)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class Picker(QComboBox):
    """A choice among values. `picked` is the user's doing, never the program's."""

    picked = Signal(object)

    def __init__(self, name: str, tip: str = "", letters: int = 10) -> None:
        super().__init__()
        named(self, name, tip)
        self._values: list[Any] = []
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self.setView(named(QListView(uniformItemSizes=True), name))
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda index: self.picked.emit(self._values[index]))

    def offer(self, texts: dict[Any, str], chosen: Any = ...) -> None:
        """Without `chosen`, the present choice stays if it is still on offer."""
        chosen = chosen if chosen in texts else self.value
        if list(texts) != self._values or list(texts.values()) != self._texts.stringList():
            self._values = list(texts)
            self._texts.setStringList(list(texts.values()))
        self.setCurrentIndex(self._values.index(chosen) if chosen in texts else 0)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if 0 <= self.currentIndex() < len(self._values) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        # Qt would cut a long name off in mid-letter. Long names often differ only at their start or their end.
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        widest = max(map(self.fontMetrics().horizontalAdvance, self._texts.stringList()[:MOST_MEASURED]), default=0)
        self.view().setMinimumWidth(min(widest + 3 * self.fontMetrics().height(), self.screen().size().width() // 2))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a form past a choice must not change it.
        event.ignore()


class Number(QDoubleSpinBox):
    """`entered` is the user's doing, never the program's."""

    entered = Signal(object)

    def __init__(self, name: str, low: float, high: float, decimals: int = 0, tip: str = "", suffix: str = "") -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high, suffix=suffix)
        self.setKeyboardTracking(False)
        named(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(text_size.scaled(88))
        if decimals:
            self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.valueChanged.connect(lambda value: self.entered.emit(value if decimals else int(value)))

    def display(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        text = f"{value:.{self.decimals()}f}"
        return (text.rstrip("0").rstrip(".") if self.decimals() else text).replace(".", self.locale().decimalPoint())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not self.hasFocus():
            event.ignore()
            return False
        return super().event(event)
