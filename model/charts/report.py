"""The plots of the HTML and PDF reports."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from model.charts import curves, grids, insight, maps
from model.charts.shapes import Chart
from model.errors import InputError
from model.evaluate.scorecard import Scorecard


def report_charts(card: Scorecard) -> Iterator[Chart]:
    best, classes = card.best or card.names[0], card.study.dataset.class_names
    makers: list[Callable[[], Chart]] = [
        lambda: curves.roc(card, best),
        lambda: grids.confusion(card.predictions[best].confusion, classes, best),
        lambda: grids.differences(card),
        lambda: insight.gaps(card),
        lambda: curves.calibration(card, best),
        lambda: maps.fold_map(card.study),
    ]
    for make in makers:
        # A plot that does not apply to this result is left out.
        with suppress(InputError):
            yield make()
