"""Finds fonts for a chart's texts, and fits the texts into the room that they have."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from model.evaluate.boundary import Boundary

MAIN_FONT = "DejaVu Sans"
LONGEST_TEXT = 400
_UNPRINTABLE = ("Cc", "Cs", "Cn")
_PIECE = re.compile(r"[^ _]*[ _]|[^ _]+")


def texts_in(value: object) -> Iterator[str]:
    """Every text of a chart or a style."""
    if isinstance(value, str):
        yield value[:LONGEST_TEXT]
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts_in(item)
    elif isinstance(value, dict):
        yield from texts_in(list(value.values()))
    elif is_dataclass(value) and not isinstance(value, Boundary):
        yield from texts_in(vars(value))


@cache
def _letters_of(family: str) -> frozenset[int]:
    try:
        font = font_manager.get_font(font_manager.findfont(FontProperties(family=[family]), fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # matplotlib remembers fonts that have since been removed.
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


def _installed_families() -> list[str]:
    """Sans-serif ones first. Last Resort has a placeholder for every letter."""
    upright = {font.name for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    return sorted((name for name in upright if "Last Resort" not in name), key=lambda name: ("Sans" not in name, name))


class Lettering:
    def __init__(self, texts: list[str], points: float) -> None:
        self.points, self.families = points, [MAIN_FONT]
        letters = {ord(letter) for letter in set("".join(texts)) if unicodedata.category(letter) not in _UNPRINTABLE}
        self._missing = letters - _letters_of(MAIN_FONT)
        for family in _installed_families():
            if self._missing and self._missing & _letters_of(family):
                self.families.append(family)
                self._missing -= _letters_of(family)

    def printable(self, text: str) -> str:
        """On one line, with a mark for each letter that no font has."""
        return "".join(
            "\ufffd" if ord(letter) in self._missing or unicodedata.category(letter) in _UNPRINTABLE else letter
            for letter in re.sub(r"[^\S\u00a0]+", " ", text[:LONGEST_TEXT]).strip()
        )

    def width(self, text: str, scale: float = 1) -> float:
        """Of the longest line, in points."""
        font = FontProperties(family=self.families, size=self.points * scale)
        return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))

    def widest(self, texts: list[str]) -> float:
        return max(map(self.width, texts), default=0)

    def fitted(self, text: str, room: float, lines: int = 1, scale: float = 1) -> str:
        """Wraps a text. A last line that is too long loses its middle, since names often differ at the end."""
        rest, wrapped = self.printable(text), list[str]()
        while len(wrapped) < lines - 1 and self.width(rest, scale) > room:
            count = self._letters_that_fit(rest, room, scale)
            ends = [piece.end() for piece in _PIECE.finditer(rest) if len(rest[: piece.end()].rstrip()) <= count]
            cut = max(ends, default=count)
            wrapped.append(rest[:cut].rstrip())
            rest = rest[cut:]
        if self.width(rest, scale) > room:
            room -= self.width("…", scale)
            end = rest[-self._letters_that_fit(rest[::-1], room * 0.4, scale) :]
            rest = (
                f"{rest[: self._letters_that_fit(rest, room - self.width(end, scale), scale)].rstrip()}…{end.lstrip()}"
            )
        return "\n".join([*wrapped, rest])

    def _letters_that_fit(self, text: str, room: float, scale: float) -> int:
        counts = range(1, len(text) + 1)
        return max(1, bisect_right(counts, room, key=lambda count: self.width(text[:count], scale)))
