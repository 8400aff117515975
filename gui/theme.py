"""Every colour, light and dark. A class or a classifier has the same one everywhere."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gui import places
from model import RESOURCES
from model.charts.shapes import Tint
from model.learn.catalogue import CATALOGUE, entry_of
from model.recipe import BASELINE

APPEARANCES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    line: str
    faint: str
    muted: str
    text: str
    accent: str
    on_accent: str
    highlight: str
    warning: str
    contrast: str  # The opposite of the accent, for what is negative or worse.
    series: tuple[str, ...]  # The first six stay apart under colour blindness (after Okabe and Ito).

    def colour(self, tint: Tint, alpha: float = 1.0) -> QColor:
        if isinstance(tint, str) and hasattr(self, tint):
            colour = QColor(getattr(self, tint))
        elif tint == BASELINE:
            colour = QColor(self.faint)
        else:
            index = list(CATALOGUE).index(entry_of(tint).key) - 1 if isinstance(tint, str) else int(tint)
            if isinstance(tint, str):
                index = _CLASSIFIER_ORDER[index % len(_CLASSIFIER_ORDER)]
            lap, place = divmod(index, len(self.series))
            colour = QColor(self.series[place])
            colour = (colour, colour.darker(150), colour.lighter(135))[lap % 3]
        colour.setAlphaF(alpha)
        return colour


# The standard classifiers get the colours that are easiest to tell apart.
_CLASSIFIER_ORDER = (0, 11, 7, 1, 5, 3, 2, 4, 6, 8, 12, 9)
LIGHT = Theme(
    *(
        "#f4f6f9",
        "#ffffff",
        "#d9dfe7",
        "#98a2b0",
        "#596475",
        "#1c2430",
        "#1f5fbf",
        "#ffffff",
        "#dce8fb",
        "#fdf0cf",
        "#c8551b",
    ),
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#6a4c9c", "#8c6d31", "#a6a600", "#444444"),
)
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
    application.setStyleSheet(Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(asdict(theme)))
    return True
