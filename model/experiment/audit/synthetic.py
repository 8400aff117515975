"""Rows that lie on the line between two rows of their class, as SMOTE makes them."""

from collections.abc import Sequence

import numpy as np

from model.data.column import Column
from model.data.describe import spread_rows
from model.experiment.audit.geometry import cells, fine_numbers, nearest
from model.experiment.audit.suspect import Scene, Suspect

CELL_ROWS = 10_000
SCREENED_ROWS, SCREENED_CLASSES = 60, 10
NEIGHBOURS = 60
PASSES, BESIDE = 3, 0.2
# How far from the line rounding may have moved a row, in lengths of the line.
TOLERANCES = (0.0003, 0.001, 0.002, 0.004, 0.008, 0.015, 0.03, 0.06)
FEWEST_SHARE, FEWEST_ROWS = 0.2, 12


def synthetic_rows(scene: Scene) -> Suspect | None:
    columns = fine_numbers(scene.features)
    left_out = _on_lines(scene, columns)
    if not left_out.any():
        return None
    # A few columns find more of the rows, but could not convict: they may lie on a curve by nature.
    if len(finest := _finest(columns)) < len(columns):
        left_out = max(left_out, _on_lines(scene, finest), key=np.count_nonzero)
    answer = scene.recipe.shaping.synthetic_rows
    return Suspect("synthetic_rows", left_out=left_out, count=int(left_out.sum()), answer=answer)


def _on_lines(scene: Scene, columns: Sequence[Column]) -> np.ndarray:
    """A mask of the table's rows."""
    target, left_out = scene.target, np.zeros(len(scene.table), bool)
    largest = [
        index for index in np.argsort(-target.counts, kind="stable")[:SCREENED_CLASSES] if target.counts[index] >= 20
    ]
    if len(columns) < 3 or len(largest) < 2:
        return left_out
    members = [target.rows[target.classes == index] for index in largest]
    screened = [_values(columns, next(cells(columns, rows, CELL_ROWS))) for rows in members]
    shares = np.array([_shares_on_lines(values) for values in screened])
    for rows, values, share in zip(members, screened, shares, strict=True):
        # Some class is as it was measured. Lines in all of them are trends, as in a panel.
        if tolerance := _tolerance(values, share, shares.min(0)):
            for cell in cells(columns, rows, CELL_ROWS):
                left_out[cell] = _made_up(_values(columns, cell), tolerance)
    return left_out


def _finest(columns: Sequence[Column]) -> list[Column]:
    """Rounding in a coarse column moves a row off its line."""
    by_fineness = sorted(columns, key=lambda column: -column.distinct)
    return [
        column for rank, column in enumerate(by_fineness) if rank < 3 or column.distinct >= by_fineness[2].distinct / 2
    ]


def _values(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    return np.column_stack([column.values[rows] for column in columns])


def _shares_on_lines(values: np.ndarray) -> np.ndarray:
    """For each tolerance."""
    return (_offsets(values, _whitened(values), spread_rows(len(values), SCREENED_ROWS))[:, None] < TOLERANCES).mean(0)


def _tolerance(values: np.ndarray, shares: np.ndarray, in_other_classes: np.ndarray) -> float:
    """The one that best parts the rows on lines from those that are there by chance, or 0 if too few are."""
    fewest = max(FEWEST_SHARE, FEWEST_ROWS / min(len(values), SCREENED_ROWS))
    if (shares - in_other_classes).max() < fewest:
        return 0.0
    # The points are shuffled, not the columns, since correlated columns leave few axes, and more lines by chance.
    shuffled = np.random.default_rng(0).permuted(_whitened(values), axis=0)
    by_chance = np.maximum(in_other_classes, _shares_on_lines(shuffled))
    excess = np.where((shares >= 5 * by_chance) & (by_chance <= 0.1), shares - 2 * by_chance, 0)
    # Of equally good ones the widest, since the sample misses the rows that rounding moved most.
    return TOLERANCES[np.flatnonzero(excess == excess.max())[-1]] if excess.max() >= fewest else 0.0


def _made_up(values: np.ndarray, tolerance: float) -> np.ndarray:
    """Once most made-up rows are gone, the rest have their two parents among their neighbours."""
    points, is_real = _whitened(values), np.ones(len(values), bool)
    for _ in range(PASSES):
        kept = np.flatnonzero(is_real)
        is_real[kept[_offsets(values[kept], points[kept], np.arange(len(kept))) < tolerance]] = False
    # A row that was made right beside its parent shows no direction. Either of the two can stay.
    kept = np.flatnonzero(is_real)
    if len(kept) > 5:
        others, distances = nearest(points[kept], np.arange(len(kept)), 5)
        is_beside = (distances < BESIDE * np.median(distances[:, -1])) & (others < np.arange(len(kept))[:, None])
        is_real[kept[is_beside.any(1)]] = False
    return ~is_real


def _offsets(values: np.ndarray, points: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """For each query, its least distance from a line between two rows on either side of it."""
    if points.shape[1] < 3 or len(points) < 3:
        return np.full(len(queries), np.inf)
    others, offsets = nearest(points, queries, min(NEIGHBOURS, len(values) - 1))[0], []
    for part in np.array_split(np.arange(len(queries)), 1 + len(queries) // 200):
        arms = points[others[part]] - points[queries[part], None]
        products = arms @ arms.transpose(0, 2, 1)
        squares = np.einsum("ijj->ij", products)
        both, lines = squares[:, :, None] * squares[:, None], squares[:, :, None] + squares[:, None] - 2 * products
        # A copy of a row is on every line through it, and rows on a grid differ along one or two columns only.
        is_oblique = (np.abs(values[others[part]] - values[queries[part], None]) > 0).sum(2) >= 3
        is_between = (products < -0.97 * np.sqrt(both)) & is_oblique[:, :, None] & is_oblique[:, None]
        heights = np.sqrt(np.maximum(both - products**2, 0))
        offsets.append(np.divide(heights, lines, out=np.full_like(lines, np.inf), where=is_between).min((1, 2)))
    return np.concatenate(offsets)


def _whitened(values: np.ndarray) -> np.ndarray:
    """Correlated columns would make any three rows look nearly in line."""
    values = np.clip(values, -1e30, 1e30)
    filled = np.nan_to_num(values)
    centred = np.nan_to_num(values - filled.sum(0) / np.maximum((~np.isnan(values)).sum(0), 1))
    scaled = centred / np.where(centred.std(0) > 0, centred.std(0), 1)
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    return scaled @ axes[:, variances > 0.02] / np.sqrt(variances[variances > 0.02])
