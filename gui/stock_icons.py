"""Icons of the one set, in the place of those that come with Qt's dialogs and fields."""

from functools import cache

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QWidget

from gui.icons import icon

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
def install() -> None:
    QApplication.setStyle(_Style("Fusion"))


class _Style(QProxyStyle):
    def standardIcon(self, stock: _Stock, option: QStyleOption | None = None, widget: QWidget | None = None) -> QIcon:
        if stock in _INSTEAD_OF_STOCK:
            return icon(*_INSTEAD_OF_STOCK[stock])
        return super().standardIcon(stock, option, widget)
