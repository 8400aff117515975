"""The one icon set: Material Design Icons 6, drawn in the colours of the present theme."""

import json
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from gui import theme


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`name` is one of qtawesome's "mdi6" names, without the prefix. `colour` names a colour of the theme."""
    return QIcon(_Glyph(chr(int(_font()[1][name], 16)), colour))


@cache
def _font() -> tuple[str, dict[str, str]]:
    """The font's family, and the code of each name. Importing qtawesome would load twelve fonts and delay the start."""
    package = PathFinder.find_spec("qtawesome")
    assert package and package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0], "fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


class _Glyph(QIconEngine):
    def __init__(self, letter: str, colour: str) -> None:
        super().__init__()
        self.letter, self.colour = letter, colour

    def clone(self) -> QIconEngine:
        return _Glyph(self.letter, self.colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = {QIcon.Mode.Disabled: "faint", QIcon.Mode.Selected: "accent"}.get(mode, self.colour)
        font = QFont(_font()[0])
        font.setPixelSize(max(1, min(rect.width(), rect.height())))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(getattr(theme.current(), colour)))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self.letter)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture
