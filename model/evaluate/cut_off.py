"""With a single marker: the value, in its own units, at which the model for new rows changes its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from model.data.dataset import Dataset
from model.evaluate.estimates import reported_classes
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS, predict_rows
from model.watch import Watch

STEPS = 1_000
LEAST_DIGITS = 4


@dataclass(frozen=True)
class CutOff:
    changes: int  # How often the answer changes over the marker's range. Only with one is there a value.
    takes_highest: bool  # Whether the marker's highest values are answered with the class.
    value: float = np.nan


def has_single_marker(dataset: Dataset) -> bool:
    return len(dataset.features) == 1 and dataset.features[0].levels is None and not dataset.features[0].is_date


def cut_offs(card: Scorecard, name: str, pool: Pool, watch: Watch) -> dict[int, CutOff]:
    """By class. Empty unless the run uses one column of numbers."""
    study, predictions = card.study, card.predictions[name]
    if not has_single_marker(study.dataset):
        return {}

    def answers(values: np.ndarray) -> np.ndarray:
        call = partial(predict_rows, card.result.final_spec(name), ALL_ROWS, values[:, None])
        return predictions.rule.decide(gather(study.data, [call], pool, watch, "Finding the cut-off")[0])

    values = study.dataset.values[study.data.train_rows(ALL_ROWS), 0]
    seen = np.unique(values[~np.isnan(values)])
    if not len(seen):
        return {}
    grid = np.unique(np.quantile(seen, np.linspace(0, 1, 5 * STEPS), method="nearest"))
    on_grid, found = answers(grid), {}
    for index in reported_classes(predictions):
        is_taken = on_grid == index
        changes = np.flatnonzero(np.diff(is_taken))
        value = _crossing(answers, index, grid[changes[0]], grid[changes[0] + 1], seen) if len(changes) == 1 else np.nan
        found[index] = CutOff(len(changes), bool(is_taken[-1]), value)
    return found


def _crossing(
    answers: Callable[[np.ndarray], np.ndarray], index: int, start: float, end: float, seen: np.ndarray
) -> float:
    """Rounded, but never onto or past a value of the table, so that it sorts those as the model does."""
    between = np.union1d(np.linspace(start, end, STEPS), seen[(seen >= start) & (seen <= end)])
    is_taken = answers(between) == index
    last = int(np.argmax(np.diff(is_taken)))
    exact = float(between[last : last + 2].mean())
    below, above = seen[seen <= between[last]][-1], seen[seen > between[last]][0]
    roundings = (float(f"{exact:.{digits}g}") for digits in range(LEAST_DIGITS, 16))
    return next((rounded for rounded in roundings if below < rounded < above), exact)
