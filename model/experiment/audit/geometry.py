"""Rows as points, for the signs that look at how they lie."""

from collections.abc import Iterator, Sequence

import numpy as np

from model.data.column import Column

MOST_COLUMNS = 60
MOST_LEVELS = 12
FEWEST_FINE_VALUES = 15


def spread_over(columns: Sequence[Column]) -> list[Column]:
    """No more than the signs need, from all parts of the table. Texts are no points, and have signs of their own."""
    columns = [column for column in columns if column.kind != "text"]
    return list(columns[:: -(-len(columns) // MOST_COLUMNS) or 1])


def fine_numbers(columns: Sequence[Column]) -> list[Column]:
    """Measurements with so many values that rows seldom share one by chance."""
    numbers = spread_over([column for column in columns if column.kind == "number"])
    return [column for column in numbers if column.distinct >= FEWEST_FINE_VALUES]


def coordinates(column: Column, rows: np.ndarray) -> np.ndarray:
    """One or more axes with a total variance of 1, or 0 if the rows do not differ."""
    if column.has_levels:
        codes = column.values[rows] + 1
        counts = np.bincount(codes)
        axes = (codes[:, None] == np.argsort(-counts, kind="stable")[:MOST_LEVELS]).astype(np.float32)
    else:
        values = column.values[rows]
        known = values[~np.isnan(values)]
        low, middle, high = np.quantile(known, [0.1, 0.5, 0.9]) if len(known) else (0, 0, 0)
        # Long tails are drawn in, or a few extreme rows would make all others look alike.
        scaled = np.nan_to_num((values - middle) / ((high - low) or np.ptp(known) or 1) if len(known) else values)
        axes = np.arcsinh(scaled).astype(np.float32)[:, None]
    axes -= axes.mean(0)
    return axes / (np.sqrt((axes**2).sum(1).mean()) or 1)


def cells(columns: Sequence[Column], rows: np.ndarray, most: int, depth: int = 0) -> Iterator[np.ndarray]:
    """Parts of at most `most` rows, cut at medians, so that close rows mostly share a part."""
    if len(rows) <= most:
        yield rows
        return
    order = np.argpartition(columns[depth % len(columns)].as_floats(rows), len(rows) // 2)
    for half in np.array_split(order, 2):
        yield from cells(columns, rows[np.sort(half)], most, depth + 1)


def nearest(
    points: np.ndarray, queries: np.ndarray, count: int, groups: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For the points at the query positions: the nearest of another group, and their distances, nearest first."""
    groups = np.arange(len(points)) if groups is None else groups
    norms, found, distances = (points**2).sum(1), [], []
    for part in np.array_split(queries, 1 + len(queries) // 500):
        squares = norms[part, None] - 2 * points[part] @ points.T + norms
        squares[groups[part, None] == groups] = np.inf
        closest = np.argpartition(squares, count - 1, axis=1)[:, :count]
        squares = np.take_along_axis(squares, closest, 1)
        order = np.argsort(squares, axis=1, kind="stable")
        found.append(np.take_along_axis(closest, order, 1))
        distances.append(np.sqrt(np.maximum(np.take_along_axis(squares, order, 1), 0)))
    return np.concatenate(found), np.concatenate(distances)


def class_match_by_chance(classes: np.ndarray) -> float:
    return float(((np.bincount(classes) / len(classes)) ** 2).sum())


def class_agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa of pairs of rows: 0 if they share their class by chance, and 1 if always."""
    by_chance = class_match_by_chance(np.concatenate([first, second]))
    return (float(np.mean(first == second)) - by_chance) / (1 - by_chance) if by_chance < 1 else 1.0
