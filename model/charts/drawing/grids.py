"""Grids of cells: heatmaps and the fold map."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from model.charts.drawing.sheet import LINE_HEIGHT, Sheet
from model.charts.shapes import TESTS, TRAINS, FoldMap, Heatmap

SMALLEST_POINTS, WIDEST_CELL_EMS, MOST_NAMED_ROUNDS = 4.5, 9, 20


def _colours(sheet: Sheet, shades: np.ndarray) -> np.ndarray:
    shades = shades[..., None]
    full = np.where(shades > 0, sheet.colour("accent"), sheet.colour("contrast"))
    if sheet.style.greyscale:
        full = np.full(full.shape, 0.3)
    return np.where(shades == 0, 0.97, 1 - (0.05 + 0.95 * np.abs(shades)) * (1 - full))


def _explain_shades(sheet: Sheet, chart: Heatmap, cell: float) -> None:
    """Grey has no sign, so negative cells get a stroke."""
    stroke: dict = {"ls": "", "marker": "_", "color": "black", "markeredgewidth": 0.5}
    if sheet.style.greyscale:
        rows, columns = np.nonzero(chart.shades < 0)
        sheet.axes.plot(columns, rows, markersize=0.6 * cell, scalex=False, scaley=False, **stroke)
    for shade, meaning in chart.meanings.items():
        patch = Patch(color=_colours(sheet, np.array(shade)).tolist())
        sheet.add_key((patch, Line2D([], [], **stroke)) if sheet.style.greyscale and shade < 0 else patch, meaning)


def draw_heatmap(sheet: Sheet, chart: Heatmap) -> None:
    axes, lettering, em = sheet.axes, sheet.lettering, sheet.em
    row_count, column_count = chart.shades.shape
    shades = np.clip(np.nan_to_num(chart.shades), -1, 1)
    colours = _colours(sheet, shades)
    edges = np.arange(column_count + 1) - 0.5, np.arange(row_count + 1) - 0.5
    axes.pcolormesh(*edges, colours, edgecolor="white", linewidth=0.5 if column_count <= 40 else 0)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.xaxis.set_label_position("top")

    label_room = sheet.room * 0.3
    labels_width = lettering.widest([lettering.fitted(name, label_room) for name in chart.rows])
    cell = min((sheet.room - labels_width - (3 if chart.row_title else 1) * em) / column_count, WIDEST_CELL_EMS * em)
    scale = float(np.clip(cell / (LINE_HEIGHT * em), min(1, SMALLEST_POINTS / em), 1))
    step = int(np.ceil(0.99 * scale * LINE_HEIGHT * em / cell))
    lines = 2 if cell > 2 * LINE_HEIGHT * em else 1
    rows = [lettering.fitted(name, label_room, lines, scale) for name in chart.rows[::step]]
    axes.set_yticks(range(0, row_count, step), rows, size=em * scale)
    words = [word for name in chart.columns for word in lettering.printable(name).split()]
    is_flat = step == 1 and lettering.widest(words) < cell - 2
    room = (cell - 2, 3) if is_flat else (label_room, lines)
    columns = [lettering.fitted(name, *room, scale) for name in chart.columns[::step]]
    upright: dict = {} if is_flat else {"rotation": 90, "multialignment": "left"}
    axes.set_xticks(range(0, column_count, step), columns, size=em * scale, **upright)

    tallest = 5 * em
    _write_cells(sheet, chart, colours, cell, min(cell, tallest))
    sheet.arrange(
        lambda width: min(width / column_count, tallest) * row_count,
        WIDEST_CELL_EMS * em * column_count,
    )


def _write_cells(sheet: Sheet, chart: Heatmap, colours: np.ndarray, width: float, height: float) -> None:
    """Writes all texts in the one size that fits. If that is too small to read, a legend takes their place."""
    lines = {
        text: [sheet.lettering.printable(line) for line in text.split("\n")] for row in chart.texts for text in row
    }
    widest = max(sheet.lettering.widest(list({line for own in lines.values() for line in own})), 1)
    points = min(sheet.em, sheet.em * 0.86 * width / widest, height / LINE_HEIGHT / max(map(len, lines.values())))
    if points < min(SMALLEST_POINTS, sheet.em):
        _explain_shades(sheet, chart, width)
        return
    for row, texts in enumerate(chart.texts):
        for column, text in enumerate(texts):
            if text:
                colour = "white" if colours[row, column] @ (0.299, 0.587, 0.114) < 0.5 else "black"
                written = "\n".join(lines[text])
                sheet.axes.text(
                    column, row, written, size=points, color=colour, ha="center", va="center", in_layout=False
                )


def draw_fold_map(sheet: Sheet, chart: FoldMap) -> None:
    axes, rounds, count = sheet.axes, len(chart.uses), len(chart.class_names)
    if sheet.style.greyscale:
        tested = np.repeat(np.linspace(0.05, 0.6, count)[:, None], 3, axis=1)
        trained = np.tile(to_rgb("0.9"), (count, 1))
    else:
        tested, trained = (np.array([sheet.colour(index, part) for index in range(count)]) for part in (1, 0.18))
    pixels = np.ones((*chart.uses.shape, 3))
    for use, colours in ((TESTS, tested), (TRAINS, trained)):
        pixels = np.where((chart.uses == use)[..., None], colours[chart.classes], pixels)
    axes.imshow(pixels, extent=(0, chart.row_count, rounds - 0.5, -0.5), aspect="auto", interpolation="nearest")
    if rounds <= 50:
        axes.hlines(np.arange(1, rounds) - 0.5, 0, chart.row_count, color="white", linewidth=min(1.5, 20 / rounds))
    step = -(-rounds // MOST_NAMED_ROUNDS)
    axes.set_yticks(
        range(0, rounds, step), [sheet.lettering.fitted(name, sheet.room * 0.3) for name in chart.rounds[::step]]
    )
    sheet.add_key(Patch(color="0.9"), "Learned from (pale)")
    for name, colour in zip(chart.class_names, tested, strict=True):
        sheet.add_key(Patch(color=colour), f"Tested: {name}")
    sheet.arrange(lambda width: 1.5 * sheet.em * np.clip(rounds, 3, MOST_NAMED_ROUNDS))
