"""The size of all text, which the user can raise for a projector."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QHeaderView, QListWidget, QWidget

from gui import places

PERCENTAGES = (100, 115, 130, 150)
_percent = PERCENTAGES[0]


def percent() -> int:
    return _percent


def scaled(pixels: float) -> int:
    """A length that suits text of the normal size, for text of the present size."""
    return round(pixels * _percent / 100)


def choose(steps: int) -> None:
    """Remembers the size that is so many steps larger. No steps lead back to the normal size."""
    position = PERCENTAGES.index(_percent) + steps if steps else 0
    places.preferences().setValue("text_size", PERCENTAGES[min(max(position, 0), len(PERCENTAGES) - 1)])


def apply() -> bool:
    """Follows the user's choice. Tells whether anything changed."""
    global _percent
    chosen = str(places.preferences().value("text_size"))
    wanted = next((each for each in PERCENTAGES if str(each) == chosen), PERCENTAGES[0])
    if wanted == _percent:
        return False
    growth, _percent = wanted / _percent, wanted
    for widget in QApplication.allWidgets():
        _grow(widget, growth)
    font = QApplication.font()
    font.setPointSizeF(_normal_points() * wanted / 100)
    QApplication.setFont(font)
    return True


@cache
def _normal_points() -> float:
    return QApplication.font().pointSizeF()


def _grow(widget: QWidget, growth: float) -> None:
    """Layouts follow the font by themselves, but sizes that were fixed for the earlier font do not."""
    if widget.minimumWidth() == widget.maximumWidth():
        widget.setFixedWidth(round(widget.minimumWidth() * growth))
    if widget.minimumHeight() == widget.maximumHeight():
        widget.setFixedHeight(round(widget.minimumHeight() * growth))
    if isinstance(widget, QHeaderView):
        _grow_sections(widget, growth)
    if isinstance(widget, QListWidget):
        for item in map(widget.item, range(widget.count())):
            if item.sizeHint().isValid():
                item.setSizeHint(item.sizeHint() * growth)


def _grow_sections(header: QHeaderView, growth: float) -> None:
    columns = range(header.count() if header.orientation() == Qt.Orientation.Horizontal else 0)
    widths = {index: header.sectionSize(index) for index in columns if not header.isSectionHidden(index)}
    # A new default resets every section, and only columns differ from it.
    header.setDefaultSectionSize(round(header.defaultSectionSize() * growth))
    for index, width in widths.items():
        header.resizeSection(index, round(width * growth))
