"""Sets of columns that say much the same thing."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from model.data.column import Column
from model.data.describe import association, spread_rows
from model.data.target import Target

STRONG = 0.7
MOST_ROWS, MOST_COLUMNS = 2_000, 2_000
MOST_PAIRED_WITH_CATEGORIES = 100


def correlated_sets(columns: Sequence[Column], target: Target) -> list[tuple[str, ...]]:
    """Every column is in one set, most of them alone. Sets join while their mean correlation is strong."""
    from scipy.cluster.hierarchy import fcluster, linkage

    sample = spread_rows(len(target.rows), MOST_ROWS)
    rows, labels = target.rows[sample], np.arange(len(columns)) + len(columns) + 1
    if len(columns) > 1 and len(rows) > 3:
        ranks = pd.DataFrame(np.column_stack([column.as_floats(rows) for column in columns])).rank()
        scores = ((ranks - ranks.mean()) / ranks.std(ddof=0)).fillna(0)
        telling = np.argsort(-scores.groupby(target.classes[sample]).transform("mean").var().to_numpy(), kind="stable")
        telling = telling[:MOST_COLUMNS]
        strengths = _strengths([columns[index] for index in telling], scores.to_numpy()[:, telling], rows)
        pairs = strengths[np.triu_indices(len(telling), 1)]
        # Among many columns of few rows, some pairs correlate strongly by luck.
        by_luck = np.tanh(np.sqrt(2 * np.log(20 * len(pairs)) / (len(rows) - 3)))
        labels[telling] = fcluster(linkage(1 - pairs, "average"), 1 - max(STRONG, by_luck), "distance")
    sets: dict[int, list[str]] = {}
    for column, label in zip(columns, labels.tolist(), strict=True):
        sets.setdefault(label, []).append(column.name)
    return [tuple(names) for names in sets.values()]


def _strengths(columns: Sequence[Column], scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Rank correlations without their sign. Levels have no order, so a category of over two is measured apart."""
    is_unordered = np.array([column.has_levels and column.distinct > 2 for column in columns])
    scores = np.where(is_unordered, 0, scores)
    lengths = np.maximum(np.linalg.norm(scores, axis=0), 1e-9)
    strengths = np.abs(scores.T @ scores) / np.outer(lengths, lengths)
    for first, second in combinations(range(min(len(columns), MOST_PAIRED_WITH_CATEGORIES)), 2):
        is_text = "text" in (columns[first].kind, columns[second].kind)
        if (is_unordered[first] or is_unordered[second]) and not is_text:
            strengths[first, second] = np.nan_to_num(association(columns[first], columns[second], rows))
    return np.minimum(strengths, 1)
