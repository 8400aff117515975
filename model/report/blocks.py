"""What a report is made of. All text is plain: no format may take any of it for markup."""

from dataclasses import dataclass, field

from model.charts.shapes import Chart


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_small: bool = False


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Table:
    """The cells are as a journal prints them, such as `0.81 (0.76 to 0.85)`. The report numbers its tables."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    footnote: str = ""
    text_columns: int = 1  # These come first and are set to the left, and the others to the right.


@dataclass(frozen=True, eq=False)
class Figure:
    """The report numbers its figures, and prints the chart's title and caption under each."""

    chart: Chart
    width_mm: float = 125


Block = Paragraph | Bullets | Table | Figure


@dataclass(frozen=True, eq=False)
class Content:
    """What a section gives. Its sentences are gathered into the Methods and Results paragraphs of a paper."""

    blocks: list[Block] = field(default_factory=list)
    methods: str = ""
    results: str = ""
