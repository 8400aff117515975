"""Signs in the order of the rows: neighbours that are alike, and a column of dates."""

import numpy as np

from model.data.column import Column
from model.experiment.audit.geometry import class_agreement, coordinates, spread_over
from model.experiment.audit.suspect import Scene, Suspect

SCREENED_ROWS = 6_000
FAR_LAG = 25
BLOCKS, SMALLEST_BLOCK, LARGEST_BLOCK = 30, 6, 100
FEWEST_DATES, DRIFT_LAGS = 10, 10
FEWEST_BLOCKS_OF_CLASS = 4


def row_order(scene: Scene) -> Suspect | None:
    answer = scene.recipe.shaping.row_order
    if answer is None and not _has_alike_neighbours(scene):
        return None
    return Suspect("row_order", is_strong=False, answer=answer, groups=scene.by_table_row(_blocks(scene)))


def _has_alike_neighbours(scene: Scene) -> bool:
    """Rows a little way apart are the yardstick, since sorting by any column makes those alike too."""
    rows, classes = scene.target.rows[:SCREENED_ROWS], scene.target.classes[:SCREENED_ROWS]
    # Clusters of copies may be mere parts of subjects.
    groups, lag = scene.review.groups if scene.review.named("group") else None, min(FAR_LAG, len(rows) // 6)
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
    places = np.arange(size // 2, len(rows) - size, size)[:, None] + np.arange(min(size, FAR_LAG))
    if not len(places):
        return np.arange(len(rows))
    jumps = sum(_jumps(column, rows, places) for column in spread_over(scene.features)) + np.zeros(places.shape)
    # Where no change stands out, one subject goes on.
    cuts = (places[:, 0] + jumps.argmax(1))[jumps.max(1) >= 0.6 * np.quantile(jumps.max(1), 0.75)]
    blocks = np.searchsorted(cuts, np.arange(len(rows)))
    # A small class in a table sorted by class would fill a block, and be tested without having been learned.
    classes = scene.target.classes
    blocks_of_class = np.bincount(np.unique(np.column_stack([classes, blocks]), axis=0)[:, 0])
    return np.where(blocks_of_class[classes] < FEWEST_BLOCKS_OF_CLASS, -1, blocks)


def _jumps(column: Column, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """How much a column changes after each place, over one row and over two, in units of its usual step."""
    around = np.clip(places[..., None] + np.arange(-1, 3), 0, len(rows) - 1)
    axes = coordinates(column, rows[around.ravel()]).reshape(*around.shape, -1)
    steps = ((axes[:, :, 1] - axes[:, :, 2]) ** 2).sum(2)
    strides = ((axes[:, :, :2].mean(2) - axes[:, :, 2:].mean(2)) ** 2).sum(2)
    return np.asarray(np.minimum(steps + strides, 4) / (0.3 + np.minimum(steps, 2).mean()))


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


def class_drifts(scene: Scene, suspect: Suspect) -> bool:
    """Whether rows that are close in time share their class more often than luck allows."""
    days = scene.table[suspect.columns[0]].values[scene.target.rows]
    # Rows of one day may be sorted by class.
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(days)))
    classes = scene.target.classes[shuffled[np.argsort(days[shuffled], kind="stable")]]
    lags = range(1, min(DRIFT_LAGS, len(classes) // 4) + 1)
    agreements = [class_agreement(classes[:-lag], classes[lag:]) for lag in lags]
    return bool(sum(agreements) * np.sqrt(len(classes)) > 3.5 * np.sqrt(len(agreements)))
