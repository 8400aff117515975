"""One figure: a title, the axes and a legend, from top to bottom. All lengths are in points."""

from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

from model.charts.drawing.lettering import Lettering
from model.charts.drawing.style import MM_PER_INCH, POINTS_PER_INCH, FigureStyle
from model.charts.palette import ON_WHITE
from model.charts.shapes import Chart, Tint
from model.errors import InputError

Colour = tuple[float, float, float]
MARGIN, MOST_KEYS, TITLE_SCALE, LINE_HEIGHT = 3, 24, 1.12, 1.25
HANDLE_EMS, HANDLE_GAP_EMS, COLUMN_GAP_EMS = 2.4, 0.5, 1.2
MARKERS = dict(
    zip(
        ["o", "s", "t1", "d", "t", "star", "p", "+", "x", "t2", "h"],
        ["o", "s", "^", "D", "v", "*", "p", "P", "X", ">", "h"],
        strict=True,
    )
)
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "||||", "----", "++++", "oo", "**")


class Sheet:
    def __init__(self, chart: Chart, style: FigureStyle, lettering: Lettering) -> None:
        self.style, self.lettering, self.em = style, lettering, style.font_points
        self.width = style.width_mm / MM_PER_INCH * POINTS_PER_INCH
        self.room = self.width - 2 * MARGIN
        self.figure = Figure((self.width / POINTS_PER_INCH,) * 2, POINTS_PER_INCH)
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((0.2, 0.2, 0.7, 0.7))
        self._title = chart.title if style.title is None else style.title
        self._keys: list[tuple[Artist, str]] = []

    def colour(self, tint: Tint, strength: float = 1) -> Colour:
        """Mixed with white, so that it needs no transparency."""
        parts = np.array(to_rgb(ON_WHITE.code(tint)))
        if self.style.greyscale:
            parts[:] = parts @ (0.299, 0.587, 0.114)
        red, green, blue = np.clip(1 - strength * (1 - parts), 0, 1).tolist()
        return red, green, blue

    def fill(self, tint: Tint, position: int) -> dict:
        """How to fill an area of the kind at this position. In greyscale, kinds differ by hatching."""
        if not self.style.greyscale:
            return {"facecolor": self.colour(tint), "linewidth": 0}
        face = "0.55" if position == 0 else "white"
        return {"facecolor": face, "edgecolor": "black", "linewidth": 0.5, "hatch": HATCHES[position % len(HATCHES)]}

    def add_key(self, sample: Artist, label: str) -> None:
        self._keys.append((sample, label))

    def set_ticks(self, axis: Axis, ticks: dict[float, str] | None) -> None:
        """Replaces the numbers by names, which stand at a slant where they would touch."""
        if not ticks:
            return
        labels = [self.lettering.fitted(text, self.room * 0.25) for text in ticks.values()]
        limits = axis.get_view_interval().copy()
        is_crowded = (self.lettering.widest(labels) + self.em / 2) * len(labels) > self.room * 0.75
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axis.set_ticks(list(ticks), labels, **(slant if is_crowded and axis is self.axes.xaxis else {}))
        axis.set_view_interval(*limits, ignore=True)

    def arrange(self, x_label: str, y_label: str, height: Callable[[float], float], widest: float = np.inf) -> None:
        """Lays everything out. `height` gives the height of the axes for their width, which is at most `widest`."""
        title = self.lettering.fitted(self._title if self.style.with_title else "", self.room, 4, TITLE_SCALE)
        above = MARGIN + (len(title.splitlines()) * LINE_HEIGHT * TITLE_SCALE + 0.5) * self.em if title else MARGIN
        legend = self._legend()
        below = MARGIN + legend.get_window_extent().height + self.em / 2 if legend else MARGIN
        x_label = x_label if self.style.x_label is None else self.style.x_label
        y_label = y_label if self.style.y_label is None else self.style.y_label
        width = min(self.room * 0.7, widest)
        self._place(Bbox.from_bounds(0, 0, width, height(width)), self.width)
        # Labels wrap to the size of the axes, which depends on the labels.
        for _ in range(3):
            self.axes.set_xlabel(self.lettering.fitted(x_label, width, 3))
            self.axes.set_ylabel(self.lettering.fitted(y_label, max(height(width), 6 * self.em), 3))
            inner, outer = self.axes.get_window_extent(), self.axes.get_tightbbox()
            assert outer is not None
            (left, bottom), (right, top) = inner.min - outer.min, outer.max - inner.max
            width = min(self.room - left - right, widest)
            if width < 2 * self.em:
                raise InputError("The text leaves no room for the plot. Choose a wider figure or a smaller font.")
            area = Bbox.from_bounds((self.width - width + left - right) / 2, below + bottom, width, height(width))
            self._place(area, area.y1 + top + above)
        total = self.figure.bbox.height
        self.figure.text(0.5, 1 - MARGIN / total, title, size=self.em * TITLE_SCALE, ha="center", va="top")
        if legend:
            half = legend.get_window_extent().width / 2
            middle = np.clip(area.x0 + width / 2, MARGIN + half, self.width - MARGIN - half)
            legend.set_bbox_to_anchor((middle / self.width, MARGIN / total))

    def _place(self, area: Bbox, total_height: float) -> None:
        self.figure.set_figheight(total_height / POINTS_PER_INCH)
        self.axes.set_position(area.transformed(self.figure.transFigure.inverted()))

    def _legend(self) -> Legend | None:
        """Under the axes, where it covers nothing, in as many columns as fit."""
        keys = self._keys
        if not keys:
            return None
        if len(keys) > MOST_KEYS:
            keys = [*keys[: MOST_KEYS - 1], (Patch(visible=False), f"and {len(keys) - MOST_KEYS + 1} more")]
        sample_width, gap = (HANDLE_EMS + HANDLE_GAP_EMS) * self.em, COLUMN_GAP_EMS * self.em
        labels = [self.lettering.fitted(label, self.room - sample_width, 3) for _, label in keys]
        most_columns = max(1, int((self.room + gap) // (self.lettering.widest(labels) + sample_width + gap)))
        rows = -(-len(keys) // most_columns)
        return self.figure.legend(
            [sample for sample, _ in keys],
            labels,
            loc="lower center",
            ncols=-(-len(keys) // rows),
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.35,
            handlelength=HANDLE_EMS,
            handletextpad=HANDLE_GAP_EMS,
            columnspacing=COLUMN_GAP_EMS,
        )
