"""The colours of charts, and of the light theme. A class or a classifier has the same one everywhere."""

import colorsys
from dataclasses import dataclass

from model.charts.shapes import Tint
from model.learn.catalogue import CATALOGUE, entry_of
from model.recipe import BASELINE

# The standard classifiers get the colours that are easiest to tell apart.
_CLASSIFIER_ORDER = (0, 11, 7, 1, 5, 3, 2, 4, 6, 8, 12, 9)
# When the series runs out, it comes round darker, and then lighter.
_BRIGHTNESS_BY_LAP = (1, 1 / 1.5, 1.35)


@dataclass(frozen=True)
class Palette:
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

    def code(self, tint: Tint) -> str:
        """The colour as #rrggbb."""
        if isinstance(tint, str) and hasattr(self, tint):
            return getattr(self, tint)
        if tint == BASELINE:
            return self.faint
        if isinstance(tint, str):
            index = list(CATALOGUE).index(entry_of(tint).key) - 1
            tint = _CLASSIFIER_ORDER[index % len(_CLASSIFIER_ORDER)]
        lap, place = divmod(int(tint), len(self.series))
        return _brightened(self.series[place], _BRIGHTNESS_BY_LAP[lap % len(_BRIGHTNESS_BY_LAP)])


def _brightened(code: str, factor: float) -> str:
    """What cannot get brighter gets paler."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(code[1:])))
    excess = max(0.0, value * factor - 1)
    parts = colorsys.hsv_to_rgb(hue, max(0.0, saturation - excess), min(1.0, value * factor))
    return "#" + bytes(round(part * 255) for part in parts).hex()


ON_WHITE = Palette(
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
