"""Rows that are copies of each other, beyond what coincidence explains."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from model.data.column import Column


def find_copies(features: Sequence[Column], rows: np.ndarray, classes: np.ndarray, folds: int) -> np.ndarray | None:
    """A group code for each row, shared by copies; `None` if there are too few to matter."""
    # Where a few columns already tell nearly all rows apart, the rest need not be looked at.
    most_varied = sorted(features, key=lambda column: -column.distinct)[:4]
    if row_patterns([column.as_floats(rows) for column in most_varied]).max() + 1 > 0.99 * len(rows):
        return None
    patterns = row_patterns([column.as_floats(rows) for column in features])
    sizes = np.bincount(patterns)
    # A pattern that would fill half a fold is a fact of the data, such as all zeros, unless it is one of several rows
    # that were each copied to fill up their class.
    is_mixed = np.bincount(patterns, classes != classes[np.unique(patterns, return_index=True)[1]][patterns]) > 0
    stands_out = (sizes >= 3 * np.sort(sizes)[-min(3, len(sizes))]) | (sizes > len(rows) / 4)
    natural = (sizes > max(10, len(rows) / (2 * folds))) & (is_mixed | stands_out)
    copied = sizes[~natural]
    if (copied - 1).sum() < max(2, 0.01 * len(rows)):
        return None
    by_chance = len(rows) * (len(rows) - 1) / 2
    for column in features:
        counts = np.bincount(column.codes(rows) + 1).astype(float)
        by_chance *= (counts * (counts - 1)).sum() / (len(rows) * (len(rows) - 1))
    if len(features) < 2 or (copied * (copied - 1) / 2).sum() < 10 * by_chance:
        return None
    return pd.factorize(np.where(natural[patterns], -1 - np.arange(len(rows)), patterns))[0]


def row_patterns(columns: Sequence[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(len(columns[0]), np.uint64)
    for values in columns:
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(np.where(np.isnan(values), np.inf, values + 0.0))
    return pd.factorize(hashes)[0]


def joined(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """Groups in which rows that share either code stay together."""
    if first is None or second is None:
        return second if first is None else first
    from scipy.sparse import coo_array, csgraph

    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first), bool), (first, second + first.max() + 1)), shape=(size, size))
    return pd.factorize(csgraph.connected_components(links, directed=False)[1][first])[0]
