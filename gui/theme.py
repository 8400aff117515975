"""The window's colours, light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gui import places
from model import RESOURCES
from model.charts.palette import ON_WHITE, Palette
from model.charts.shapes import Tint

APPEARANCES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Theme(Palette):
    def colour(self, tint: Tint, alpha: float = 1.0) -> QColor:
        colour = QColor(self.code(tint))
        colour.setAlphaF(alpha)
        return colour


LIGHT = Theme(**asdict(ON_WHITE))
DARK = Theme(
    *(
        "#1a1e24",
        "#23282f",
        "#39414c",
        "#707b8a",
        "#a6b0be",
        "#e7ebf0",
        "#6ea8fe",
        "#10151c",
        "#2a3f5f",
        "#4a3d1c",
        "#f0905a",
    ),
    ("#3d9be0", "#f0b030", "#2fc49a", "#e08fbd", "#f07a30", "#9ad8f5", "#a98be0", "#bf9d5e", "#d6d64a", "#cccccc"),
)
_current = LIGHT


def current() -> Theme:
    return _current


def apply() -> bool:
    """Follows the user's choice, or else the system. Tells whether anything changed."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = {"Light": LIGHT, "Dark": DARK}.get(
        str(places.preferences().value("appearance")), DARK if system_is_dark else LIGHT
    )
    if wanted is _current and application.styleSheet():
        return False
    _current = theme = wanted
    if not application.styleSheet():
        application.setStyle("Fusion")
    palette, role = QPalette(QColor(theme.surface), QColor(theme.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    application.setPalette(palette)
    points = application.font().pointSizeF()
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme), lead_size=1.4 * points, figure_size=2.4 * points))
    return True
