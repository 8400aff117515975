"""The window's colours, light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from gui import places, text_size
from model import RESOURCES
from model.charts.palette import ON_WHITE, Palette
from model.charts.shapes import Tint

APPEARANCES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Theme(Palette):
    name: str
    edge: str  # The outline of a control, which has to stand out more than a `line` does.
    good: str
    error: str
    error_ground: str

    def colour(self, tint: Tint, alpha: float = 1.0) -> QColor:
        colour = QColor(self.code(tint))
        colour.setAlphaF(alpha)
        return colour


LIGHT = Theme(**asdict(ON_WHITE), name="light", edge="#818c9b", good="#17753f", error="#b3261e", error_ground="#fdeeec")
DARK = Theme(
    name="dark",
    window="#1a1e24",
    surface="#23282f",
    line="#39414c",
    faint="#707b8a",
    edge="#75808f",
    muted="#a6b0be",
    text="#e7ebf0",
    accent="#7db2ff",
    on_accent="#10151c",
    highlight="#2a3f5f",
    warning="#4a3d1c",
    contrast="#f0905a",
    good="#5fd08f",
    error="#ff958c",
    error_ground="#3d2426",
    series=(
        "#3d9be0",
        "#f0b030",
        "#2fc49a",
        "#e08fbd",
        "#f07a30",
        "#9ad8f5",
        "#a98be0",
        "#bf9d5e",
        "#d6d64a",
        "#cccccc",
    ),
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
    is_resized = text_size.apply()
    if wanted is _current and not is_resized and application.styleSheet():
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
    application.setStyleSheet(_style_sheet(theme, application.font()))
    return True


def _style_sheet(theme: Theme, font: QFont) -> str:
    line_height = QFontMetrics(font).height()
    return Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(
        asdict(theme),
        marks=(RESOURCES / "marks" / theme.name).as_posix(),
        lead_size=1.4 * font.pointSizeF(),
        figure_size=2.4 * font.pointSizeF(),
        line_height=line_height,
        icon_width=line_height + 8,
        icon_height=line_height + 2,
        box=text_size.scaled(14),
        box_radius=text_size.scaled(14) // 2 + 1,
        arrow=text_size.scaled(10),
    )
