"""The one icon set: Material Design Icons 6, drawn in the colours of the present theme."""

import json
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QWidget

from gui import theme

_Stock = QStyle.StandardPixmap
_INSTEAD_OF_STOCK = {
    _Stock.SP_MessageBoxQuestion: ("help-circle-outline", "accent"),
    _Stock.SP_MessageBoxInformation: ("information-outline", "accent"),
    _Stock.SP_MessageBoxWarning: ("alert-outline", "contrast"),
    _Stock.SP_MessageBoxCritical: ("alert-circle-outline", "error"),
    _Stock.SP_ArrowBack: ("arrow-left", "text"),
    _Stock.SP_ArrowForward: ("arrow-right", "text"),
    _Stock.SP_FileDialogToParent: ("arrow-up", "text"),
    _Stock.SP_FileDialogNewFolder: ("folder-plus-outline", "text"),
    _Stock.SP_FileDialogListView: ("view-grid-outline", "text"),
    _Stock.SP_FileDialogDetailedView: ("format-list-bulleted", "text"),
    _Stock.SP_DirIcon: ("folder-outline", "accent"),
    _Stock.SP_DirLinkIcon: ("folder-outline", "accent"),
    _Stock.SP_DirHomeIcon: ("home-outline", "accent"),
    _Stock.SP_FileIcon: ("file-outline", "muted"),
    _Stock.SP_FileLinkIcon: ("file-outline", "muted"),
    _Stock.SP_ComputerIcon: ("monitor", "accent"),
    _Stock.SP_DriveHDIcon: ("harddisk", "accent"),
    _Stock.SP_LineEditClearButton: ("close", "muted"),
}


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`name` is one of qtawesome's "mdi6" names, without the prefix. `colour` names a colour of the theme."""
    return QIcon(_Glyph(chr(int(_font()[1][name], 16)), colour))


@cache
def replace_stock_icons() -> None:
    """Makes Qt's own dialogs and fields use this set too."""
    QApplication.setStyle(_Style("Fusion"))


class _Style(QProxyStyle):
    def standardIcon(self, stock: _Stock, option: QStyleOption | None = None, widget: QWidget | None = None) -> QIcon:
        if stock in _INSTEAD_OF_STOCK:
            return icon(*_INSTEAD_OF_STOCK[stock])
        return super().standardIcon(stock, option, widget)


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
