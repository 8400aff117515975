"""Signs in the order of the rows: neighbours that are alike, and a column of dates."""

import numpy as np

from model.experiment.audit.geometry import class_agreement, coordinates, spread_over
from model.experiment.audit.suspect import Scene, Suspect

SCREENED_ROWS = 6_000
FAR_LAG = 25
BLOCKS, SMALLEST_BLOCK, LARGEST_BLOCK = 30, 6, 100
FEWEST_DATES = 10


def row_order(scene: Scene) -> Suspect | None:
    answer = scene.recipe.shaping.row_order
    if answer is None and not _has_alike_neighbours(scene):
        return None
    return Suspect("row_order", is_strong=False, answer=answer, groups=scene.by_table_row(_blocks(scene)))


def _has_alike_neighbours(scene: Scene) -> bool:
    """Rows a little way apart are the yardstick, since sorting by any column makes those alike too."""
    rows, classes = scene.target.rows[:SCREENED_ROWS], scene.target.classes[:SCREENED_ROWS]
    groups, lag = scene.review.groups, min(FAR_LAG, len(rows) // 6)
    is_apart = np.ones(len(rows) - 1, bool) if groups is None else np.diff(groups[:SCREENED_ROWS]) != 0
    if is_apart.sum() < 10 * SMALLEST_BLOCK or class_agreement(classes[:-1][is_apart], classes[1:][is_apart]) < 0.15:
        return False
    # Sorting by class makes neighbours alike as well.
    is_near, mates = is_apart & (classes[:-1] == classes[1:]), np.arange(len(rows))
    for index in np.unique(classes):
        mates[classes == index] = np.random.default_rng(0).permutation(mates[classes == index])
    alike, columns = 0, spread_over([column for column in scene.features if column.kind != "date"])
    for column in columns:
        axes = coordinates(column, rows)
        near = (np.diff(axes, axis=0)[is_near] ** 2).sum(1).mean()
        far = min((steps**2).sum(1).mean() for steps in (axes[lag:] - axes[:-lag], axes - axes[mates]))
        # A sorted column changes little even from afar.
        alike += far > 1 and near < 0.7 * far
    return alike >= max(2, 0.3 * len(columns))


def _blocks(scene: Scene) -> np.ndarray:
    """Runs of rows, cut where the rows change most, so that few subjects are split."""
    rows = scene.target.rows
    size = int(np.clip(len(rows) // BLOCKS, SMALLEST_BLOCK, LARGEST_BLOCK))
    places = np.arange(size // 2, len(rows) - size, size)[:, None] + np.arange(min(size, FAR_LAG) + 1)
    if not len(places):
        return np.arange(len(rows))
    jumps = np.zeros((len(places), places.shape[1] - 1))
    for column in spread_over(scene.features):
        axes = coordinates(column, rows[places.ravel()]).reshape(*places.shape, -1)
        jumps += np.minimum((np.diff(axes, axis=1) ** 2).sum(2), 2)
    return np.searchsorted(places[:, 0] + jumps.argmax(1), np.arange(len(rows)))


def time(scene: Scene) -> Suspect | None:
    """The date that the rows are logged by, or else the first that nearly all rows have."""
    if scene.has_test_file or scene.review.named("time"):
        return None
    suspects = []
    for column in scene.features:
        if column.kind == "date" and column.distinct >= FEWEST_DATES and not scene.is_chosen(column.name):
            days = column.values[scene.target.rows]
            steps = np.diff(days[~np.isnan(days)])
            if len(steps) >= 0.95 * (len(days) - 1):
                rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
                is_log = min(rising, falling) <= 0.02 * (rising + falling) and len(scene.features) > 1
                suspects.append(Suspect("time", (column.name,), bool(is_log), left_out=column.is_missing))
    return max(suspects, key=lambda suspect: suspect.is_strong, default=None)
