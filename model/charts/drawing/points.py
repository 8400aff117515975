"""Rows as points, and the regions of a decision boundary behind them."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from model.charts.drawing.sheet import HATCHES, MARKERS, Colour, Sheet
from model.charts.shapes import Points, Regions, symbol

_GREYS = (0.0, 0.45, 0.25)


def _class_colour(sheet: Sheet, index: int) -> Colour:
    grey = _GREYS[index % len(_GREYS)]
    return (grey, grey, grey) if sheet.style.greyscale else sheet.colour(index)


def _marker_points(sheet: Sheet, chart: Points) -> float:
    return float(np.clip(0.25 * sheet.width / np.sqrt(max(len(chart.drawn), 1)), 1.8, 4))


def _key(marker: str, colour: Colour | str, is_hollow: bool = False, size: float = 4.5) -> Line2D:
    return Line2D([], [], ls="", marker=marker, ms=size, mew=0.6, color=colour, mfc="none" if is_hollow else colour)


def draw_points(sheet: Sheet, chart: Points) -> None:
    axes, size = sheet.axes, _marker_points(sheet, chart)
    places, classes = chart.places[chart.drawn], chart.classes[chart.drawn]
    is_faint = np.zeros(len(places), bool) if chart.is_faint is None else chart.is_faint[chart.drawn]
    # Small classes come last, so that large ones do not hide them.
    for index in np.argsort(-np.bincount(classes), kind="stable").tolist():
        colour = _class_colour(sheet, index)
        look: dict = {"ls": "", "marker": MARKERS[symbol(index)], "ms": size, "color": colour}
        axes.plot(*places[(classes == index) & is_faint].T, mfc="none", mew=0.5, alpha=0.9, **look)
        axes.plot(*places[(classes == index) & ~is_faint].T, mew=0.3, alpha=0.85, zorder=3, **look)
    for index, name in enumerate(chart.class_names):
        sheet.add_key(_key(MARKERS[symbol(index)], _class_colour(sheet, index)), name)
    axes.set(xlim=chart.extent[:2], ylim=chart.extent[2:])
    sheet.set_ticks(axes.xaxis, chart.ticks[0])
    sheet.set_ticks(axes.yaxis, chart.ticks[1])
    sheet.arrange(lambda width: max(min(0.85 * width, 38 * sheet.em), 12 * sheet.em))


def _shade_regions(sheet: Sheet, chart: Regions) -> None:
    """In greyscale they are hatched instead."""
    axes, (decided, strengths) = sheet.axes, chart.shading()
    grid: dict = {"extent": chart.boundary.grid.extent, "origin": "lower"}
    if not sheet.style.greyscale:
        colours = np.array([sheet.colour(index) for index in range(len(chart.class_names))])
        pixels = 1 - 0.5 * strengths[..., None] * (1 - colours[decided])
        axes.imshow(pixels, aspect="auto", interpolation="bilinear", **grid)
    for position, answer in enumerate(np.unique(decided).tolist()):
        if position:
            axes.contour(decided == answer, [0.5], colors="0.3", linewidths=0.5, **grid)
        if sheet.style.greyscale:
            hatch = HATCHES[position % len(HATCHES)][:3]
            region = axes.contourf(decided == answer, [0.5, 1.5], colors="none", hatches=[hatch], **grid)
            region.set(hatchcolor="0.75")
            key = Patch(facecolor="white", edgecolor="0.3", linewidth=0.5, hatch=hatch, hatchcolor="0.6")
            sheet.add_key(key, f"Predicted: {chart.class_names[answer]}")


def draw_regions(sheet: Sheet, chart: Regions) -> None:
    axes = sheet.axes
    _shade_regions(sheet, chart)
    wrong = chart.mistakes()
    axes.plot(*wrong.T, "o", ms=_marker_points(sheet, chart) + 3, mfc="none", mec="black", mew=0.5, zorder=4)
    sheet.add_key(_key("o", "0.4", is_hollow=True), "Learned from")
    sheet.add_key(_key("o", "0.4"), "Tested")
    sheet.add_key(_key("o", "black", is_hollow=True, size=7.5), "Tested, and wrong")
    draw_points(sheet, chart)
