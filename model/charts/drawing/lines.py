"""Curves, with their bands."""

from itertools import cycle

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from model.charts.drawing.sheet import MARKERS, Sheet
from model.charts.shapes import Line, Lines

POINTS_PER_PIXEL = 0.55
LARGEST_SQUARE_EMS = 38
_DASHED = (0, (4, 3))
_PATTERNS = ("-", (0, (1, 1.2)), (0, (6, 1.5, 1, 1.5)), (0, (2.5, 1.2)), (0, (9, 2)), (0, (5, 1.2, 1, 1.2, 1, 1.2)))
_GREYS = ("0", "0.5", "0.7")


def draw_lines(sheet: Sheet, chart: Lines) -> None:
    axes = sheet.axes
    for line, look in zip(chart.lines, _looks(sheet, chart.lines), strict=True):
        (drawn,) = axes.plot(line.x, line.y, **look)
        if line.label:
            sheet.add_key(drawn, *(line.full_label() if line.full_label else (line.label, "")))
    for band in chart.bands:
        area = axes.fill_between(band.x, band.low, band.high, color=sheet.colour(band.tint), alpha=0.18, linewidth=0)
        if band.label:
            sheet.add_key(area, band.label)
    if chart.columns:
        colour = sheet.colour("faint", 0.35)
        axes.bar(*chart.columns, color=colour, zorder=0.8)
        sheet.add_key(Patch(color=colour), "Share of rows")
    if chart.handle and np.isfinite(chart.handle).all():
        handle = Line2D(*np.array([chart.handle]).T, ls="", marker="o", ms=6, mfc="black", mec="white", zorder=10)
        sheet.add_key(axes.add_line(handle), "Threshold in use")
    axes.grid(True)
    sheet.set_ticks(axes.xaxis, chart.ticks)
    if chart.unit_square:
        axes.set(xlim=(-0.015, 1.015), ylim=(-0.015, 1.015), xticks=np.linspace(0, 1, 6), yticks=np.linspace(0, 1, 6))
        sheet.arrange(lambda width: width, LARGEST_SQUARE_EMS * sheet.em)
    else:
        sheet.arrange(lambda width: min(0.75 * width, 30 * sheet.em))


def _looks(sheet: Sheet, lines: list[Line]) -> list[dict]:
    looks: list[dict] = [
        {
            "color": sheet.colour(line.tint),
            "alpha": line.alpha,
            "linewidth": max(0.75, line.width * POINTS_PER_PIXEL),
            "linestyle": _DASHED if line.dashed else "-",
            "marker": MARKERS[line.symbol] if line.symbol else "",
            "markersize": 3.5,
            "zorder": 2 + line.width / 10,
        }
        for line in lines
    ]
    if sheet.style.greyscale:
        # The boldest line gets the first pattern, which is solid.
        solid = cycle((grey, pattern) for grey in _GREYS for pattern in _PATTERNS)
        dashed = cycle((grey, (0, (dash, 3))) for dash in (4, 1.5, 9) for grey in ("0.55", "0.2"))
        for line, look in sorted(zip(lines, looks, strict=True), key=lambda pair: -pair[0].width):
            if line.label:
                look["color"], look["linestyle"] = next(dashed if line.dashed else solid)
    return looks
