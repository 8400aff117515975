"""Charts of rows: the scatter plot, decision regions and the fold map."""

import numpy as np
import pandas as pd

from model.charts.shapes import MOST_DRAWN, TESTS, TRAINS, UNUSED, FoldMap, Heatmap, Points, Regions
from model.data import dates
from model.data.column import Column
from model.data.describe import spread_rows
from model.data.target import Target
from model.decision import DecisionRule
from model.evaluate.boundary import Boundary, axis_names
from model.evaluate.overfitting import main_setting
from model.experiment.plane import padded_extent
from model.experiment.study import Study
from model.experiment.subgroups import fold_labels
from model.learn.catalogue import title
from model.splits import SCHEMES, UNSTRATIFIED
from model.text.methods import scheme_name
from model.words import capitalised, counted, percent, quoted, shortened

HANDLING = "Click a point or draw around several to select rows; scroll to zoom, and double-click to see all."
MOST_MAPPED_ROWS, MOST_MAPPED_ROUNDS = 1_500, 300
MOST_COUNTED_ROUNDS = 20


def _drawable(places: np.ndarray) -> tuple[np.ndarray, str]:
    known = np.flatnonzero(np.isfinite(places).all(1))
    note = f" {MOST_DRAWN:,} of {len(known):,} points are drawn." * (len(known) > MOST_DRAWN)
    return known[spread_rows(len(known), MOST_DRAWN)], note


def _date_ticks(values: np.ndarray) -> dict[float, str] | None:
    known = values[np.isfinite(values)]
    return {day: dates.label(day) for day in np.linspace(known.min(), known.max(), 4).round()} if len(known) else None


def scatter(across: Column, up: Column, target: Target | None) -> tuple[Points, np.ndarray]:
    """With the table's row for each place."""
    rows = np.arange(len(across)) if target is None else target.rows
    classes, names = (np.zeros(len(rows), int), ("All rows",)) if target is None else (target.classes, target.names)
    places, ticks = np.column_stack([across.as_floats(rows), up.as_floats(rows)]), list[dict[float, str] | None]()
    for axis, column in enumerate((across, up)):
        if column.has_levels:
            # Rows of one level would hide each other.
            places[:, axis] += np.random.default_rng(axis).uniform(-0.28, 0.28, len(rows))
            levels = list(enumerate(column.levels[:1_000]))
            ticks.append({float(code): shortened(level, 16) for code, level in levels[:: max(1, len(levels) // 12)]})
        else:
            ticks.append(_date_ticks(places[:, axis]) if column.kind == "date" else None)
    drawn, note = _drawable(places)

    def frame() -> pd.DataFrame:
        columns = {f"{axis}_{own.name}": own.texts(rows).to_pandas() for axis, own in (("x", across), ("y", up))}
        return pd.DataFrame({"row": rows + 1} | columns | {"class": pd.Categorical.from_codes(classes, names)})

    chart = Points(
        title=f"{quoted(up.name)} against {quoted(across.name)}",
        caption="Each point is a row. Where the classes lie apart, these columns can tell them apart." + note,
        handling=HANDLING,
        frame=frame,
        places=places,
        classes=classes,
        class_names=names,
        drawn=drawn,
        x_label=across.name,
        y_label=up.name,
        extent=padded_extent(places[drawn] if len(drawn) else np.zeros((1, 2))),
        ticks=(ticks[0], ticks[1]),
    )
    return chart, rows


def regions(boundary: Boundary, name: str, rule: DecisionRule, accuracy: float | None) -> Regions:
    study, model = boundary.study, boundary.model
    (drawn, note), (x_label, y_label) = _drawable(model.points), axis_names(study.dataset, boundary.plane)
    basis = "two directions" if boundary.plane is None else "two columns"
    score = "" if accuracy is None else f": {percent(accuracy)} right"
    classifier = title(name)
    if (setting := main_setting(name)) and setting.key in model.settings:
        classifier += f", {setting.symbol or setting.key} = {model.settings[setting.key]:g}"
    is_date = [boundary.plane is not None and study.dataset.features[boundary.plane[axis]].is_date for axis in (0, 1)]
    x_ticks, y_ticks = (_date_ticks(model.points[:, axis]) if is_date[axis] else None for axis in (0, 1))
    return Regions(
        title=f"{classifier}{score} on these {basis}",
        caption=f"This is a model refitted on these {basis} alone, not the one in the leaderboard. "
        f"{'The picture shows the first split, and the score covers all. ' * (len(study.folds) > 1)}"
        f"Stronger colour is a surer answer.{note}",
        handling=HANDLING,
        frame=boundary.frame,
        places=model.points,
        classes=study.dataset.classes[model.rows],
        class_names=study.dataset.class_names,
        drawn=drawn,
        x_label=x_label,
        y_label=y_label,
        extent=model.extent,
        is_faint=~model.is_test,
        ticks=(x_ticks, y_ticks),
        boundary=boundary,
        rule=rule,
    )


def class_counts(study: Study) -> np.ndarray:
    """Tested rows, by round and class."""
    folds, dataset = study.folds, study.dataset
    return np.array(
        [np.bincount(dataset.classes[folds.test(index)], minlength=dataset.class_count) for index in range(len(folds))]
    )


def fold_counts(study: Study) -> Heatmap:
    counts, names, rounds = class_counts(study), list(study.dataset.class_names), fold_labels(study)
    shown = counts[:MOST_COUNTED_ROUNDS]
    lacking = int((counts == 0).any(1).sum())
    caption = "Every round tests every class."
    if lacking:
        caption = f"A class is missing from {lacking:,} of {counted(len(counts), 'round')}, where the count is 0."
    if len(shown) < len(counts):
        caption += f" The first {len(shown)} rounds are drawn, and Scores lists all."
    return Heatmap(
        title="Tested rows of each class",
        caption=caption,
        frame=lambda: pd.DataFrame(counts, pd.Index(rounds, name="round"), names).reset_index(allow_duplicates=True),
        rows=rounds[: len(shown)],
        columns=names,
        # Each class is shaded by its own largest count, so that a small one's swings show too.
        shades=np.where(shown > 0, 0.4 * shown / np.maximum(counts.max(0), 1), -0.6),
        texts=[[f"{count:,}" for count in line] for line in shown],
        row_title="Round",
        column_title="Class",
    )


def fold_map(study: Study) -> FoldMap:
    folds, dataset = study.folds, study.dataset
    if folds.scheme == "time" and dataset.times is not None:
        order, x_label = np.argsort(dataset.times, kind="stable"), "Rows, from the earliest to the latest"
    elif folds.scheme == "test":
        order, x_label = np.lexsort((dataset.classes, folds.assignment[0])), "Rows of the table, then of the test file"
    else:
        order, x_label = np.lexsort((folds.assignment[0], dataset.classes)), "Rows, grouped by class"
    drawn = order[np.linspace(0, len(order) - 1, min(len(order), MOST_MAPPED_ROWS)).round().astype(int)]
    repeats, numbers = np.divmod(np.arange(min(len(folds), MOST_MAPPED_ROUNDS)), folds.per_repeat)
    assigned = folds.assignment[:, drawn][repeats]
    trains = np.array([folds.trains(index)[drawn] for index in range(len(numbers))])
    uses = np.select([assigned == numbers[:, None], trains], [TESTS, TRAINS], UNUSED)
    together = " Rows that belong together are tested in one round." * (
        dataset.groups is not None and folds.scheme not in ("test", "time")
    )
    if folds.groups is not None:
        together = " A round does not learn from the earlier rows of the subjects that it tests, so they take turns."
    cut = f" The first {MOST_MAPPED_ROUNDS} rounds are drawn." * (len(folds) > MOST_MAPPED_ROUNDS)
    note = f" {folds.note}" if folds.note else ""
    how = UNSTRATIFIED if study.is_unstratified else SCHEMES[folds.scheme][1]
    return FoldMap(
        title=capitalised(scheme_name(study)),
        caption=f"{how} Strong colour is tested, and pale is learned from.{together}{note}{cut}",
        handling="Click a round to see its rows.",
        frame=lambda: pd.DataFrame(
            {"row": dataset.rows + 1} | {f"fold_in_repeat_{at + 1}": own + 1 for at, own in enumerate(folds.assignment)}
        ),
        uses=uses,
        classes=dataset.classes[drawn],
        class_names=dataset.class_names,
        rounds=[shortened(text, 24) for text in fold_labels(study)[: len(uses)]],
        row_count=len(dataset),
        x_label=x_label,
    )
