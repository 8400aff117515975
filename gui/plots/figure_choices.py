"""The user's last choices for a figure, kept among the preferences."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec

from gui import places
from model.charts.drawing.style import SINGLE_COLUMN_MM, FigureStyle

_KEY = "figure"
_FIRST_STYLE = FigureStyle(width_mm=SINGLE_COLUMN_MM)


@dataclass(frozen=True)
class FigureChoices:
    style: FigureStyle = _FIRST_STYLE
    suffix: str = ".png"


def remembered() -> FigureChoices:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(str(places.preferences().value(_KEY, "{}")), type=FigureChoices)
    return FigureChoices()


def remember(choices: FigureChoices) -> None:
    places.preferences().setValue(_KEY, msgspec.json.encode(choices).decode())
