"""One self-contained HTML page, which the window also shows as its preview."""

import base64
from collections.abc import Callable

from model import RESOURCES
from model.report.assembly import Picture, Report

PIXELS_PER_MM = 96 / 25.4


def _embedded(picture: Picture) -> str:
    return "data:image/png;base64," + base64.b64encode(picture.png).decode()


def report_page(report: Report, address_of: Callable[[Picture], str] = _embedded) -> str:
    import jinja2

    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string((RESOURCES / "report.html").read_text("utf-8")).render(
        report=report,
        address_of=address_of,
        kind_of=lambda block: type(block).__name__,
        pixels=lambda millimetres: round(millimetres * PIXELS_PER_MM),
        in_browser=address_of is _embedded,
    )
