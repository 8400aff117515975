"""Draws a chart of any shape, and encodes the figure."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib.style
from PIL import Image

from model.charts import shapes
from model.charts.drawing import bars, grids, lines, points, tree
from model.charts.drawing.lettering import Lettering, texts_in
from model.charts.drawing.sheet import Sheet
from model.charts.drawing.style import MM_PER_INCH, FigureStyle
from model.errors import InputError

MOST_PIXELS = 120_000_000
_DRAWERS: dict[type[shapes.Chart], Callable[[Sheet, Any], None]] = {
    shapes.Lines: lines.draw_lines,
    shapes.Bars: bars.draw_bars,
    shapes.Forest: bars.draw_forest,
    shapes.Heatmap: grids.draw_heatmap,
    shapes.FoldMap: grids.draw_fold_map,
    shapes.Points: points.draw_points,
    shapes.Regions: points.draw_regions,
    shapes.Tree: tree.draw_tree,
}
_PIXEL_OPTIONS: dict[str, dict] = {".png": {"format": "PNG"}, ".tiff": {"format": "TIFF", "compression": "tiff_lzw"}}
# Without a date, the same figure gives the same file.
_VECTOR_METADATA = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_SETTINGS = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Text then has the same width at every resolution.
    "svg.fonttype": "none",
    "svg.hashsalt": "tenfold",
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 8),
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "grid.color": "0.9",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
}


def figure_file(chart: shapes.Chart, style: FigureStyle, suffix: str) -> bytes:
    lettering = Lettering(list(texts_in([chart, style])), style.font_points)
    fonts = {"font.family": lettering.families, "font.size": style.font_points}
    file = io.BytesIO()
    with matplotlib.style.context(["default", _SETTINGS | fonts]):
        sheet = Sheet(chart, style, lettering)
        _DRAWERS[type(chart)](sheet, chart)
        if suffix in _PIXEL_OPTIONS:
            _pixels(sheet).save(file, dpi=(style.dpi, style.dpi), **_PIXEL_OPTIONS[suffix])
        else:
            sheet.figure.savefig(file, format=suffix[1:], dpi=style.dpi, metadata=_VECTOR_METADATA[suffix])
    return file.getvalue()


def _pixels(sheet: Sheet) -> Image.Image:
    """Without transparency, which journals refuse."""
    style, figure = sheet.style, sheet.figure
    width, height = round(style.width_mm / MM_PER_INCH * style.dpi), round(figure.get_figheight() * style.dpi)
    if width * height > MOST_PIXELS:
        raise InputError(
            f"The picture would be {width:,} by {height:,} pixels, which is too large. "
            "Choose a lower resolution, or save it as PDF or SVG."
        )
    # matplotlib rounds the size down.
    figure.set_size_inches((width + 0.01) / style.dpi, (height + 0.01) / style.dpi)
    figure.set_dpi(style.dpi)
    sheet.canvas.draw()
    picture = Image.frombuffer("RGBA", (width, height), sheet.canvas.buffer_rgba(), "raw", "RGBA", 0, 1)
    return picture.convert("L" if style.greyscale else "RGB")
