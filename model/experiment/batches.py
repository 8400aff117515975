"""Predicting many rows in batches, which bounds a worker's memory and lets progress and Stop through."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from model.experiment.pool import Pool
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS, SplitData, predict_rows
from model.experiment.wording import with_new_texts
from model.recipe import ModelSpec
from model.watch import Watch

BATCH_ROWS = 25_000
T = TypeVar("T")


def predict_in_batches(
    data: SplitData,
    spec: ModelSpec,
    values: np.ndarray,
    new_texts: Mapping[int, Sequence[str]],
    pool: Pool,
    watch: Watch,
    text: str,
) -> np.ndarray:
    """Probabilities from the model that has learned from all rows. A worker fits it once, and keeps it."""
    starts = range(0, len(values), BATCH_ROWS)
    predict = partial(predict_rows, spec, ALL_ROWS)
    calls = [batch_call(data, predict, values[start : start + BATCH_ROWS], new_texts) for start in starts]
    return np.concatenate(gather(data, calls, pool, watch, text))


def batch_call(
    data: SplitData,
    function: Callable[..., T],
    values: np.ndarray,
    new_texts: Mapping[int, Sequence[str]],
    *arguments: object,
) -> Callable[[SplitData], T]:
    """A worker call on some rows. Only their own texts travel with it, so their codes are counted anew."""
    values, batch_texts = values.copy() if new_texts else values, {}
    for index, texts in new_texts.items():
        known = len(data.dataset.features[index].levels or ())
        is_new = values[:, index] >= known
        codes, places = np.unique(values[is_new, index].astype(int), return_inverse=True)
        values[is_new, index] = known + places
        batch_texts[index] = [texts[code - known] for code in codes.tolist()]
    return partial(with_new_texts, batch_texts, partial(function, values, *arguments))
