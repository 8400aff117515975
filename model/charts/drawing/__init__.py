"""Charts as figures for print. Only `render` loads matplotlib."""

import threading

from model.charts.drawing.style import FigureStyle
from model.charts.shapes import Chart

__all__ = ["FigureStyle", "render"]

# The settings and fonts of matplotlib are shared by all threads.
_ONE_AT_A_TIME = threading.Lock()


def render(chart: Chart, style: FigureStyle, suffix: str) -> bytes:
    """The contents of a .png, .tiff, .svg or .pdf file. It has the style's width, and the height that it needs."""
    with _ONE_AT_A_TIME:
        from model.charts.drawing.files import figure_file

        return figure_file(chart, style, suffix)
