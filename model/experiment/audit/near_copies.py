"""Rows that lie far closer to a neighbour than the table's spread explains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.data.column import Column
from model.data.describe import spread_rows
from model.experiment.audit.geometry import (
    cells,
    class_match_by_chance,
    coordinates,
    fine_numbers,
    nearest,
    spread_over,
)
from model.experiment.audit.suspect import Scene, Suspect

CELL_ROWS = 4_000
SCREENED_ROWS = 300
MOST_NEIGHBOURS, FEWEST_NEIGHBOURS = 60, 8
# Closeness is a row's distance to another over that to its farthest neighbour. Below this it is rounding error.
IDENTICAL = 0.01
MOST_EXPECTED_AS_CLOSE = 0.25
LONGEST_RUN_STEP = 8


def near_copies(scene: Scene) -> Suspect | None:
    # Beyond a class's own rows lie other classes, and a tight class is no set of copies.
    neighbours = int(min(MOST_NEIGHBOURS, len(scene.target.rows) // 4, np.median(scene.target.counts) // 2))
    if neighbours < FEWEST_NEIGHBOURS:
        return None
    for columns in _views(scene):
        if limit := _closeness_beyond_chance(scene, columns, neighbours):
            clusters = _as_runs(_clusters(scene, columns, neighbours, limit))
            sizes = np.bincount(clusters[scene.target.rows])
            suspect = Suspect("near_copies", groups=clusters, count=int(sizes[sizes > 1].sum()))
            return replace(suspect, answer=scene.recipe.shaping.near_copies)
    return None


def _views(scene: Scene) -> list[list[Column]]:
    """The measurements alone find copies that differ in a date or a label."""
    fine = fine_numbers(scene.features)
    every = spread_over([column for column in scene.features if column.kind != "date"])
    views = [fine] if len(fine) >= 3 else []
    return [*views, every] if len(every) > max(3, len(fine)) else views


def _groups_of(scene: Scene, rows: np.ndarray) -> np.ndarray | None:
    return None if scene.review.groups is None else scene.by_table_row(scene.review.groups)[rows]


def _closeness(distances: np.ndarray) -> np.ndarray:
    farthest = distances[:, -1:]
    is_measured = (farthest > 0.05) & np.isfinite(farthest)
    return np.divide(distances, farthest, out=np.ones_like(distances), where=is_measured)


def _closeness_beyond_chance(scene: Scene, columns: Sequence[Column], neighbours: int) -> float:
    """The closeness from which rows count as copies, or 0 if too few rows are that close."""
    rows, random = next(cells(columns, scene.target.rows, CELL_ROWS)), np.random.default_rng(0)
    blocks, queries = [coordinates(column, rows) for column in columns], spread_rows(len(rows), SCREENED_ROWS)
    points = np.hstack(blocks)

    classes = scene.by_table_row(scene.target.classes)[rows]
    others, distances = nearest(points, queries, neighbours, _groups_of(scene, rows))
    sample = _Neighbourhoods(distances, classes[others] == classes[queries, None], 1 - class_match_by_chance(classes))

    def by_chance(table: np.ndarray) -> np.ndarray:
        """The closeness that one row in ten has, and half of what one in a hundred has."""
        return np.quantile(_closeness(nearest(table, queries, neighbours)[1])[:, 0], [0.1, 0.01]) * [1, 0.5]

    # Two tables without copies, shuffled within each class: one keeps the values, and the other the correlations.
    shuffled, members = np.empty_like(points), [np.flatnonzero(classes == index) for index in np.unique(classes)]
    for places in members:
        shuffled[places] = np.hstack([random.permutation(block[places]) for block in blocks])
    limits = by_chance(shuffled)
    if not sample.limit(*limits):
        return 0.0
    for places in members:
        axes = np.linalg.eigh(np.cov(points[places], rowvar=False, ddof=0))[1]
        shuffled[places] = random.permuted(points[places] @ axes, axis=0) @ axes.T
    return sample.limit(*np.minimum(limits, by_chance(shuffled)))


@dataclass(frozen=True, eq=False)
class _Neighbourhoods:
    distances: np.ndarray  # From some rows to their neighbours, nearest first.
    is_same_class: np.ndarray
    mismatch_by_chance: float

    def limit(self, loose: float, tight: float) -> float:
        """The loose limit if most rows are in clumps, or the tight one if some have copies, or else 0."""
        for limit, fewest in ((loose, 0.4), (tight, 0.05)):
            is_close = _closeness(self.distances) < limit
            are_enough = limit > IDENTICAL and is_close[:, 0].mean() >= fewest
            if are_enough and self._are_clumps(is_close[:, 0]) and self._tell_the_class(is_close):
                return float(limit)
        return 0.0

    def _are_clumps(self, chosen: np.ndarray) -> bool:
        """Rows along a curve or a sheet are close too, but no closer than the density around them explains."""
        distances, count = self.distances[chosen], self.distances.shape[1]
        growth = np.median(np.log(distances[:, -1] / np.maximum(distances[:, count // 2 - 1], 1e-9)))
        dimensions = np.log(count / (count // 2)) / max(growth, 1e-3)
        expected_as_close = count * (distances[:, 0] / distances[:, -1]) ** dimensions
        return bool(np.median(expected_as_close) < MOST_EXPECTED_AS_CLOSE)

    def _tell_the_class(self, is_close: np.ndarray) -> bool:
        """Copies can inflate a score only if they know a row's class better than the next neighbours do."""
        has_copy = is_close[:, 0]
        beyond = np.minimum(is_close[has_copy].sum(1)[:, None] + np.arange(3), is_close.shape[1] - 1)
        gains = self.is_same_class[has_copy, 0] - np.take_along_axis(self.is_same_class[has_copy], beyond, 1).mean(1)
        is_beyond_luck = gains.mean() > 3 * gains.std() / np.sqrt(len(gains))
        return bool(
            len(gains) >= 8 and is_beyond_luck and gains.sum() >= 0.05 * len(has_copy) * self.mismatch_by_chance
        )


def _clusters(scene: Scene, columns: Sequence[Column], neighbours: int, limit: float) -> np.ndarray:
    """A code for each row of the table."""
    clusters = np.arange(len(scene.table))
    for rows in cells(columns, scene.target.rows, CELL_ROWS):
        points = np.hstack([coordinates(column, rows) for column in columns])
        others, distances = nearest(points, np.arange(len(rows)), neighbours, _groups_of(scene, rows))
        labels = _linked(others, _closeness(distances), limit)
        clusters[rows] = rows[np.unique(labels, return_index=True)[1]][labels]
    return clusters


def _as_runs(clusters: np.ndarray) -> np.ndarray:
    """Where copies stand together, as in a panel, the rows between them belong too, and far ones do not."""
    order = np.argsort(clusters, kind="stable")
    is_link = np.diff(clusters[order]) == 0
    first, second = order[:-1][is_link], order[1:][is_link]
    is_near = second - first <= LONGEST_RUN_STEP
    if not len(first) or is_near.mean() < 0.75:
        return clusters
    spans = (
        np.bincount(first[is_near] + 1, minlength=len(order))
        - np.bincount(second[is_near] + 1, minlength=len(order) + 1)[:-1]
    )
    runs = np.cumsum(np.cumsum(spans) == 0) - 1
    # Subjects that take turns would run together.
    return runs if np.bincount(runs).max() <= max(len(order) // 8, np.bincount(clusters).max()) else clusters


def _linked(others: np.ndarray, closeness: np.ndarray, limit: float) -> np.ndarray:
    """Rows that are linked through close pairs. A chain that would fill a fold is cut at its weakest links."""
    from scipy.sparse import coo_array, csgraph

    size = len(others)
    limits = np.full(size, limit)
    while True:
        rows, ranks = np.nonzero(closeness < limits[:, None])
        links = coo_array((np.ones(len(rows), bool), (rows, others[rows, ranks])), shape=(size, size))
        labels = csgraph.connected_components(links, directed=False)[1]
        is_too_large = np.bincount(labels)[labels] > max(size // 10, 12)
        if not is_too_large.any() or limits[is_too_large].max() < IDENTICAL:
            return labels
        limits[is_too_large] *= 0.9
