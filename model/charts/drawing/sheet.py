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
from model.charts.shapes import SYMBOLS, Chart, Tint
from model.errors import InputError

Colour = tuple[float, float, float]
Sample = Artist | tuple[Artist, ...]
MARGIN, MOST_KEYS, TITLE_SCALE, LINE_HEIGHT = 3, 24, 1.12, 1.25
HANDLE_EMS, HANDLE_GAP_EMS, COLUMN_GAP_EMS = 2.4, 0.5, 1.2
MARKERS = dict(zip(SYMBOLS, "os^Dv*pPX>h", strict=True))
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "||||", "----", "++++", "oo", "**")


class Sheet:
    def __init__(self, chart: Chart, style: FigureStyle, lettering: Lettering) -> None:
        self.style, self.lettering, self.em = style, lettering, style.font_points
        self.width = style.width_mm / MM_PER_INCH * POINTS_PER_INCH
        self.room = self.width - 2 * MARGIN
        self.figure = Figure((self.width / POINTS_PER_INCH,) * 2, POINTS_PER_INCH)
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_axes((0.2, 0.2, 0.7, 0.7))
        own_texts, replacements = (chart.title, *chart.axis_labels()), (style.title, style.x_label, style.y_label)
        self._title, self._x_label, self._y_label = (
            (own or "") if new is None else new for own, new in zip(own_texts, replacements, strict=True)
        )
        self._keys: list[tuple[Sample, str, str]] = []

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

    def add_key(self, sample: Sample, label: str, figures: str = "") -> None:
        self._keys.append((sample, label, figures))

    def set_ticks(self, axis: Axis, ticks: dict[float, str] | None) -> None:
        """Replaces the numbers by names, which stand at a slant where they would touch."""
        if not ticks:
            return
        labels = [self.lettering.fitted(text, self.room * 0.25) for text in ticks.values()]
        x_limits, y_limits = self.axes.get_xlim(), self.axes.get_ylim()
        is_crowded = (self.lettering.widest(labels) + self.em / 2) * len(labels) > self.room * 0.75
        slant: dict = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axis.set_ticks(list(ticks), labels, **(slant if is_crowded and axis is self.axes.xaxis else {}))
        self.axes.set(xlim=x_limits, ylim=y_limits)

    def arrange(self, height: Callable[[float], float], widest: float = np.inf) -> None:
        """Lays everything out. `height` gives the height of the axes for their width, which is at most `widest`."""
        title = self.lettering.fitted(self._title if self.style.with_title else "", self.room, 4, TITLE_SCALE)
        above = MARGIN + (len(title.splitlines()) * LINE_HEIGHT * TITLE_SCALE + 0.5) * self.em if title else MARGIN
        legend = self._legend()
        below = MARGIN + legend.get_window_extent().height + self.em if legend else MARGIN
        width = x_label_room = min(self.room * 0.7, widest)
        lowest = 7 * self.em if self._y_label else 0
        self._place(Bbox.from_bounds(0, 0, width, height(width)), self.width)
        # Labels wrap to the size of the axes, which depends on the labels.
        for _ in range(3):
            self.axes.set_xlabel(self.lettering.fitted(self._x_label, x_label_room, 3))
            self.axes.set_ylabel(self.lettering.fitted(self._y_label, max(height(width), lowest), 3))
            inner, outer = self.axes.get_window_extent(), self.axes.get_tightbbox(for_layout_only=True)
            assert outer is not None
            left, bottom, right, top = np.abs(np.subtract(outer.extents, inner.extents))
            width = min(self.room - left - right, widest)
            if width < 2 * self.em:
                raise InputError("The text leaves no room for the plot. Choose a wider figure or a smaller font.")
            area = Bbox.from_bounds(
                (self.width - width + left - right) / 2, below + bottom, width, max(height(width), lowest)
            )
            x_label_room = width + 2 * (min(area.x0, self.width - area.x1) - MARGIN)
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

    def _key_texts(self, keys: list[tuple[Sample, str, str]], room: float) -> list[str]:
        """Figures follow their labels on the same line if all of them fit there, and otherwise on the next."""
        pairs = [
            (self.lettering.fitted(label, room, 2), self.lettering.fitted(figures, room, 3))
            for _, label, figures in keys
        ]
        fit = all(self.lettering.width(f"{label}: {figures}") <= room for label, figures in pairs if figures)
        return [(": " if fit else "\n").join(filter(None, pair)) for pair in pairs]

    def _legend(self) -> Legend | None:
        """Under the axes, where it covers nothing, in as many columns as fit."""
        keys = self._keys
        if not keys:
            return None
        if len(keys) > MOST_KEYS:
            keys = [*keys[: MOST_KEYS - 1], (Patch(visible=False), f"and {len(keys) - MOST_KEYS + 1} more", "")]
        sample_width, gap = (HANDLE_EMS + HANDLE_GAP_EMS) * self.em, COLUMN_GAP_EMS * self.em
        labels = self._key_texts(keys, self.room - sample_width)
        most_columns = max(1, int((self.room + gap) // (self.lettering.widest(labels) + sample_width + gap)))
        samples: list = [sample for sample, *_ in keys]
        rows = -(-len(keys) // most_columns)
        return self.figure.legend(
            samples,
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
