"""Charts with a label on each line: bars, and forest plots."""

import numpy as np
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from model.charts.drawing.sheet import LINE_HEIGHT, Sheet
from model.charts.shapes import Bars, Forest

FEWEST_SLOTS = 2


def _label_lines(sheet: Sheet, labels: list[str], room: float) -> float:
    """Writes the labels from the top down, and gives the height that each line needs."""
    fitted = [sheet.lettering.fitted(label, room, 3) for label in labels]
    sheet.axes.set_yticks(range(len(labels)), fitted)
    sheet.axes.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    sheet.axes.tick_params(axis="y", length=0)
    sheet.axes.spines["left"].set_visible(False)
    return sheet.em * (LINE_HEIGHT * (1 + max((label.count("\n") for label in fitted), default=0)) + 0.3)


def draw_bars(sheet: Sheet, chart: Bars) -> None:
    axes, places, thickness = sheet.axes, np.arange(len(chart.labels)), 0.72 / len(chart.sets)
    kinds = list(dict.fromkeys(tint for bar_set in chart.sets for tint in bar_set.tints))
    for position, bar_set in enumerate(chart.sets):
        y, values = places + (position - (len(chart.sets) - 1) / 2) * thickness, np.nan_to_num(bar_set.values)
        fills = [sheet.fill(tint, kinds.index(tint)) for tint in bar_set.tints]
        for bar, fill in zip(axes.barh(y, values, thickness), fills, strict=True):
            bar.set(**fill)
        if bar_set.spreads is not None:
            axes.errorbar(values, y, xerr=bar_set.spreads, fmt="none", color="black", lw=0.6, capsize=1.5, mew=0.6)
        if bar_set.label and fills:
            sheet.add_key(Patch(**fills[0]), bar_set.label)
    for position, tint in enumerate(kinds):
        if tint in chart.meanings:
            sheet.add_key(Patch(**sheet.fill(tint, position)), chart.meanings[tint])
    axes.axvline(0, color="black", linewidth=0.6)
    axes.grid(True, axis="x")
    slot = max(_label_lines(sheet, chart.labels, sheet.room * 0.42), sheet.em * 1.1 * len(chart.sets))
    sheet.arrange(lambda width: slot * max(len(places), FEWEST_SLOTS))


def _indent_under_headings(sheet: Sheet, is_heading: np.ndarray) -> None:
    ticks, indents = sheet.axes.yaxis.get_major_ticks(), sheet.em * (~is_heading & (is_heading.cumsum() > 0))
    widths = [sheet.lettering.width(label.get_text()) for label in sheet.axes.get_yticklabels()]
    reach = max(indents + widths, default=0) + sheet.em / 2
    for tick, indent in zip(ticks, indents, strict=True):
        tick.label1.set_horizontalalignment("left")
        tick.set_pad(reach - indent)


def draw_forest(sheet: Sheet, chart: Forest) -> None:
    axes, places = sheet.axes, np.arange(len(chart.labels))
    colour = "black" if sheet.style.greyscale else sheet.colour(chart.tint)
    if chart.is_logarithmic:
        axes.set_xscale("log")
    # What the axis can hold sets its range. An interval without an end then runs to the edge.
    known = np.concatenate(
        [chart.values, chart.lows, chart.highs, [] if chart.reference is None else [chart.reference]]
    )
    known = known[np.isfinite(known) & ((known > 0) | (not chart.is_logarithmic))]
    axes.update_datalim(np.column_stack([known, np.zeros(len(known))]) if len(known) else [(1, 0)])
    axes.autoscale_view()
    left, right = axes.set_xlim(axes.get_xlim())
    is_shown = ~np.isnan(chart.values)
    lows, highs = (np.clip(ends[is_shown], left, right) for ends in (chart.lows, chart.highs))
    axes.hlines(places[is_shown], lows, highs, color=colour, linewidth=0.9)
    for is_cut, edge, arrow in ((chart.lows < left, left, "<"), (chart.highs > right, right, ">")):
        axes.plot(np.full(is_cut.sum(), edge), places[is_cut], arrow, color=colour, markersize=3, clip_on=False)
    axes.plot(chart.values, places, "s", color=colour, markersize=sheet.em * 0.45, clip_on=False)
    if chart.reference is not None:
        axes.axvline(chart.reference, color="0.45", linewidth=0.6, linestyle=(0, (4, 3)), zorder=1)
    if chart.is_logarithmic:
        steps = (1, 2, 5) if right / left < 12 else (1,)
        axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=5))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
    texts = [sheet.lettering.fitted(text, sheet.room * 0.38, 2) for text in chart.texts]
    for place, text in enumerate(texts):
        axes.annotate(text, (1, place), (6, 0), axes.get_yaxis_transform(), "offset points", va="center")
    slot = _label_lines(sheet, chart.labels, (sheet.room - sheet.lettering.widest(texts)) * 0.52)
    _indent_under_headings(sheet, ~is_shown & (np.array(chart.texts) == ""))
    if any("\n" in text for text in texts):
        slot = max(slot, sheet.em * (2 * LINE_HEIGHT + 0.3))
    sheet.arrange(lambda width: slot * max(len(places), FEWEST_SLOTS))
