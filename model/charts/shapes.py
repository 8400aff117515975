"""The kinds of chart. Each is plain data that any renderer can draw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd

from model.decision import DecisionRule
from model.evaluate.boundary import Boundary
from model.evaluate.tree import Node
from model.experiment.plane import Extent

# A class by its index, a classifier by its name, or a colour of the theme by its purpose.
Tint: TypeAlias = int | str
SYMBOLS = ("o", "s", "t1", "d", "t", "star", "p", "+", "x", "t2", "h")
MOST_DRAWN = 2_500
UNUSED, TRAINS, TESTS = 0, 1, 2


def symbol(index: int) -> str:
    return SYMBOLS[index % len(SYMBOLS)]


def for_and_against(wanted: int, class_count: int) -> tuple[Tint, Tint]:
    """What speaks against one of two classes speaks for the other. Among more, it has no class's colour."""
    return wanted, 1 - wanted if class_count == 2 else "faint"


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """`frame` gives the numbers behind it."""

    title: str
    caption: str  # How to read it.
    handling: str = ""  # What can be done with it on screen.
    frame: Callable[[], pd.DataFrame]

    def axis_labels(self) -> tuple[str | None, str | None]:
        """Horizontal, then vertical. Both are None if it has no axes."""
        x_label = getattr(self, "x_label", None)
        return x_label, None if x_label is None else getattr(self, "y_label", "")


@dataclass(frozen=True, eq=False)
class Line:
    x: np.ndarray
    y: np.ndarray
    tint: Tint
    label: str = ""  # Without one, it stays out of the legend.
    width: float = 2.2
    alpha: float = 1.0
    dashed: bool = False
    symbol: str | None = None
    full_label: Callable[[], tuple[str, str]] | None = None  # For a saved figure: a name, and figures after it.


@dataclass(frozen=True, eq=False)
class Band:
    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    tint: Tint
    label: str = ""  # For the legend of a saved figure.


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Chart):
    lines: list[Line]
    x_label: str
    y_label: str
    bands: tuple[Band, ...] = ()
    columns: tuple[np.ndarray, np.ndarray, float] | None = None  # A histogram behind: middles, heights and width.
    unit_square: bool = False
    ticks: dict[float, str] | None = None
    track: tuple[np.ndarray, np.ndarray] | None = None  # The places that the handle can take.
    handle: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class BarSet:
    values: np.ndarray
    tints: list[Tint]
    label: str = ""
    spreads: np.ndarray | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Chart):
    labels: list[str]
    sets: list[BarSet]
    x_label: str
    meanings: dict[Tint, str] = field(default_factory=dict)  # For the legend.


@dataclass(frozen=True, eq=False, kw_only=True)
class Forest(Chart):
    """Estimates with their intervals, one to a line. A line whose value is NaN shows only its texts, as a heading."""

    labels: list[str]
    values: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    texts: list[str]  # Printed to the right of each line.
    x_label: str
    reference: float | None = None  # Where an upright line marks no effect, or the overall score.
    is_logarithmic: bool = False
    tint: Tint = "accent"


@dataclass(frozen=True, eq=False, kw_only=True)
class Heatmap(Chart):
    rows: list[str]
    columns: list[str]
    shades: np.ndarray  # From -1 to 1; the sign chooses the colour.
    texts: list[list[str]]
    row_title: str = ""
    column_title: str = ""
    meanings: dict[float, str] = field(default_factory=dict)  # Of shades, for a saved figure without room for texts.

    def axis_labels(self) -> tuple[str, str]:
        return self.column_title, self.row_title


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(Chart):
    places: np.ndarray  # All of them can be selected, though only a sample is drawn.
    classes: np.ndarray
    class_names: tuple[str, ...]
    drawn: np.ndarray
    x_label: str
    y_label: str
    extent: Extent
    is_faint: np.ndarray | None = None
    ticks: tuple[dict[float, str] | None, dict[float, str] | None] = (None, None)


@dataclass(frozen=True, eq=False, kw_only=True)
class Regions(Points):
    boundary: Boundary
    rule: DecisionRule

    def shading(self) -> tuple[np.ndarray, np.ndarray]:
        """The answer in each cell of the grid, and the strength of its colour, which grows with how sure it is."""
        grid, decided = self.boundary.grid, self.boundary.answers(self.rule)
        undecided = 1 / len(self.class_names) if self.rule.shares is None else self.rule.shares[grid.answers]
        sureness = np.where(decided == grid.answers, (grid.answer_confidence - undecided) / (1 - undecided), 0)
        return decided, (22 + 88 * np.clip(sureness, 0, 1)) / 255

    def mistakes(self) -> np.ndarray:
        """The places of the drawn rows that get a wrong answer."""
        return self.places[self.drawn[self.boundary.is_wrong(self.rule)[self.drawn]]]


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldMap(Chart):
    uses: np.ndarray  # Rounds by the rows that are drawn.
    classes: np.ndarray
    class_names: tuple[str, ...]
    rounds: list[str]
    row_count: int
    x_label: str
    y_label: str = "Round"


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Chart):
    root: Node
    class_names: tuple[str, ...]
