"""For each new row, in words, what makes it unlike the training rows."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from model.data.dataset import Dataset

FAR_OUTSIDE = 0.5  # Of the training range, beyond either of its ends.
Marks = Iterator[tuple[str, np.ndarray]]  # Warnings, each with the rows that get it.


def row_warnings(
    known: Dataset, values: np.ndarray, unseen: Mapping[str, np.ndarray], outside: Mapping[str, np.ndarray]
) -> pd.Series:
    """`known` holds the training rows, `unseen` is keyed by column, and `outside` by rule."""
    marks = [
        *_unseen_values(known, values, unseen),
        *_far_values(known, values),
        *((f"outside the rule {rule}, so not scored", rows) for rule, rows in outside.items()),
        ("most values are missing", 2 * np.isnan(values).sum(1) > values.shape[1]),
    ]
    return _joined(marks, len(values))


def _unseen_values(known: Dataset, values: np.ndarray, unseen: Mapping[str, np.ndarray]) -> Marks:
    by_column = dict(unseen)
    # The table may have a level that no training row has, such as in a row without an outcome.
    for index, feature in enumerate(known.features):
        if feature.levels is not None and feature.name == feature.column and not feature.is_text:
            codes = values[:, index]
            by_column[feature.column] = ~np.isnan(codes) & ~np.isin(codes, np.unique(known.values[:, index]))
    return ((f"{name} has an unseen value", by_column[name]) for name in known.columns if name in by_column)


def _far_values(known: Dataset, values: np.ndarray) -> Marks:
    for index, feature in enumerate(known.features):
        if feature.levels is None:
            low, high = np.fmin.reduce(known.values[:, index]), np.fmax.reduce(known.values[:, index])
            is_far = np.abs(values[:, index] - (low + high) / 2) > (0.5 + FAR_OUTSIDE) * (high - low)
            yield f"{feature.name} is far outside the known range", is_far


def _joined(marks: Iterable[tuple[str, np.ndarray]], row_count: int) -> pd.Series:
    """Each combination of warnings is written once, however many rows have it."""
    texts, codes = [""], np.zeros(row_count, np.int64)
    for text, rows in marks:
        places, earlier = pd.factorize(codes[rows])
        codes[rows] = len(texts) + places
        texts += [f"{texts[code]}; {text}" if code else text for code in earlier.tolist()]
    return pd.Series(pd.array(texts, dtype="str").take(codes))
