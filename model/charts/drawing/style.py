"""What a journal may ask of a figure."""

from dataclasses import dataclass

SINGLE_COLUMN_MM, DOUBLE_COLUMN_MM = 85, 175
MM_PER_INCH, POINTS_PER_INCH = 25.4, 72


@dataclass(frozen=True)
class FigureStyle:
    width_mm: float = DOUBLE_COLUMN_MM
    dpi: int = 300
    font_points: float = 8
    greyscale: bool = False
    with_title: bool = True
    # None keeps the chart's own text.
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
