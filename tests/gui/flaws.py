"""Finds what is cut off, out of reach or unnamed in a window as it stands."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QListWidget,
    QMenu,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from gui.help import glossary

SLACK = 1  # Pixels, for rounding at a fractional scale.


def flaws(window):
    """One line for each. `window` may be a dialog."""
    found, room = [], window.screen().availableSize()
    if window.width() > room.width() or window.height() > room.height():
        found.append(f"larger than the screen: {window.width()} by {window.height()}")
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and widget.window() is window:
            found += [f"{flaw}: {_described(widget)}" for sign in SIGNS for flaw in sign(widget)]
    return found


def _described(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    return f"{type(widget).__name__} {(text or widget.accessibleName())[:60]!r} in {type(widget.parent()).__name__}"


def _clipped_label(widget):
    if not isinstance(widget, QLabel) or not widget.text():
        return
    pieces = widget.text().split() if widget.wordWrap() else widget.text().splitlines()
    width = max(map(widget.fontMetrics().horizontalAdvance, pieces), default=0)
    height = widget.heightForWidth(widget.width()) if widget.wordWrap() else widget.sizeHint().height()
    if width > widget.contentsRect().width() + SLACK or height > widget.height() + SLACK:
        yield "clipped"


def _clipped_button(widget):
    if isinstance(widget, QAbstractButton) and widget.text():
        wanted = widget.sizeHint()
        if wanted.width() > widget.width() + SLACK or wanted.height() > widget.height() + SLACK:
            yield "clipped"


def _clipped_choice(widget):
    if isinstance(widget, QComboBox) and not widget.isEditable():
        option = QStyleOptionComboBox()
        widget.initStyleOption(option)
        field = widget.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        )
        if widget.fontMetrics().horizontalAdvance(widget.currentText()) > field.width() + SLACK:
            yield f"clipped choice {widget.currentText()!r}"


def _clipped_tabs(widget):
    if isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width() + SLACK:
        yield "clipped tabs"


def _clipped_entries(widget):
    if isinstance(widget, QListWidget) and not widget.horizontalScrollBar().isVisible():
        for item in map(widget.item, range(widget.count())):
            icon = 0 if item.icon().isNull() else widget.iconSize().width()
            if widget.fontMetrics().size(0, item.text()).width() + icon > widget.viewport().width():
                yield f"clipped entry {item.text()!r}"


def _clipped_headings(widget):
    if isinstance(widget, QHeaderView) and widget.orientation() == Qt.Orientation.Horizontal:
        bold = widget.font()
        bold.setBold(True)
        for section in range(widget.count()):
            if widget.isSectionHidden(section) or widget.sectionViewportPosition(section) > widget.width():
                continue
            # Qt's own hint allows for bold letters, which these headings do not have.
            text = str(widget.model().headerData(section, widget.orientation()) or "")
            allowance = QFontMetrics(bold).size(0, text).width() - widget.fontMetrics().size(0, text).width()
            if widget.sectionSizeHint(section) - allowance > widget.sectionSize(section) + SLACK:
                yield f"clipped heading {text!r}"


def _outside(widget):
    """Each widget within its parent is each within the window, except where a scroll bar brings it there."""
    parent, place = widget.parentWidget(), widget.geometry()
    area = parent.parentWidget()
    scrolls = isinstance(area, QAbstractScrollArea) and area.viewport() is parent
    fits_across = place.left() >= -SLACK and place.right() < parent.width() + SLACK
    fits_down = place.top() >= -SLACK and place.bottom() < parent.height() + SLACK
    if not place.isEmpty() and not (
        (fits_across or (scrolls and area.horizontalScrollBar().isVisible()))
        and (fits_down or (scrolls and area.verticalScrollBar().isVisible()))
    ):
        yield "outside"


def _unnamed(widget):
    is_part = isinstance(widget.parent(), QAbstractSpinBox | QComboBox | QMenu) or widget.focusProxy() is not None
    takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget, QLabel)
    if takes_focus and not is_part and not widget.accessibleName():
        yield "no accessible name"


def _taken_as_markup(widget):
    if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText and set(widget.text()) & set("<&"):
        yield "taken as markup"


def _unexplained(widget):
    if (topic := widget.property("topic")) and topic not in glossary():
        yield f"no help on {topic!r}"


SIGNS = (
    _clipped_label,
    _clipped_button,
    _clipped_choice,
    _clipped_tabs,
    _clipped_entries,
    _clipped_headings,
    _outside,
    _unnamed,
    _taken_as_markup,
    _unexplained,
)
