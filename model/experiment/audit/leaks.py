"""Columns in which one value, a blank, or a relabelling of the values nearly equals a class."""

from dataclasses import replace

import numpy as np
import pandas as pd

from model.data import ticked
from model.data.check import signs
from model.data.column import Column
from model.data.target import Target
from model.experiment.audit.class_in_text import names_the_class
from model.experiment.audit.geometry import spread_over
from model.experiment.audit.suspect import Scene, Suspect
from model.metrics import auc, ratio
from model.splits import stratified_sample

SCREENED_ROWS = 20_000
CERTAIN, STRONG, WEAK = 1.0, 0.92, 0.8
MOST_COUNTED_CELLS = 2_000_000


def leaks(scene: Scene) -> list[Suspect]:
    """Those of one strength are removed together, since each would stand in for the other."""
    sample = stratified_sample(scene.target.classes, SCREENED_ROWS, 0)
    rows, classes = scene.target.rows[sample], scene.target.classes[sample]
    matches = {
        column.name: match
        for column in scene.features
        if (match := _match(column, rows, classes, scene.target)) >= WEAK
    }
    chosen = tuple(name for name, match in matches.items() if scene.is_chosen(name) and match >= STRONG)
    matches = {name: match for name, match in matches.items() if not scene.is_chosen(name)}
    certain = [name for name, match in matches.items() if match == CERTAIN]
    strong = [name for name, match in matches.items() if STRONG <= match < CERTAIN]
    if certain:
        certain += [name for name in _twins(scene, certain, rows, classes) if name not in strong]
    elif strong:
        strong += _twins(scene, strong, rows, classes)
    weak = tuple(name for name in matches if name not in certain + strong)
    suspects = [
        Suspect("leak", chosen, answer="trusting"),
        Suspect("leak", tuple(certain), is_certain=True),
        Suspect("leak", tuple(strong)),
        Suspect("leak", weak, is_strong=False),
    ]
    # With nothing else to learn from, only the user can take a column away.
    if len(certain) + len(strong) == len(scene.features):
        suspects[1:3] = [replace(suspects[3], columns=(*certain, *strong))]
    return [suspect for suspect in suspects if suspect.columns]


def _match(column: Column, rows: np.ndarray, classes: np.ndarray, target: Target) -> float:
    """The best F score of a simple reading of the column for any class, taken both ways round."""
    if column.ticks is not None:
        return max((_match(option, rows, classes, target) for option in ticked.option_columns(column)), default=0.0)
    values = column.as_floats(rows)
    if column.missing_count and signs.is_filled_for_one_class(~np.isnan(values), classes):
        return CERTAIN
    if column.kind == "text":
        return max(
            _blank_match(values, classes, np.bincount(classes)), STRONG if names_the_class(column, target) else 0
        )
    if not column.has_levels and not column.missing_count and column.distinct > 0.95 * len(column):
        return 0.0
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    class_count, sizes = int(classes.max()) + 1, np.bincount(classes)
    if (codes.max() + 1) * class_count > MOST_COUNTED_CELLS:
        return 0.0
    counts = np.bincount(codes * class_count + classes, minlength=(codes.max() + 1) * class_count)
    counts = counts.reshape(-1, class_count)
    is_scale = not column.has_levels and (
        len(counts) > signs.MOST_RESTATING_LEVELS or signs.class_ranges(values, classes)
    )
    if not is_scale and signs.one_class_each(codes, classes):
        return CERTAIN
    # Each value against the rest, and the rest against it.
    singles = counts[np.argsort(-counts.sum(1))[: signs.MOST_RESTATING_LEVELS]]
    best = max(_f_score(np.concatenate([singles, sizes - singles]), sizes), _blank_match(values, classes, sizes))
    if column.has_levels:
        best = max(best, _relabelled_match(counts, sizes))
    return min(best, 0.999)


def _f_score(flagged: np.ndarray, sizes: np.ndarray) -> float:
    """`flagged` has, for each reading, the rows of each class that it picks."""
    picked, total = flagged.sum(1, keepdims=True), sizes.sum()
    cleared = total - picked - (sizes - flagged)
    both = np.fmin(ratio(2 * flagged, picked + sizes), ratio(2 * cleared, 2 * total - picked - sizes))
    # In a class of a few rows, some column matches by luck.
    return float(np.nan_to_num(both)[:, np.minimum(sizes, total - sizes) >= 10].max(initial=0))


def _blank_match(values: np.ndarray, classes: np.ndarray, sizes: np.ndarray) -> float:
    """A cell that is filled, or blank, for most rows of one class and hardly any other was set after the fact."""
    blank = np.bincount(classes[np.isnan(values)], minlength=len(sizes))
    for counts in (blank, sizes - blank):
        main = counts.argmax()
        others = counts.sum() - counts[main]
        is_exclusive = others <= 0.06 * counts.sum() and others <= 0.05 * (sizes.sum() - sizes[main])
        if counts[main] >= max(15, 0.6 * sizes[main]) and is_exclusive:
            return STRONG
    return 0.0


def _relabelled_match(counts: np.ndarray, sizes: np.ndarray) -> float:
    """Each level stands for the class of its other rows, so that a level of one row says nothing."""
    totals = counts.sum(1, keepdims=True)
    hits = (counts * (2 * (counts - 1) > totals - 1)).sum(0)
    false_alarms = ((totals - counts) * (2 * counts > totals - 1)).sum(0)
    cleared = sizes.sum() - sizes - false_alarms
    errors = false_alarms + sizes - hits
    both = np.fmin(ratio(2 * hits, 2 * hits + errors), ratio(2 * cleared, 2 * cleared + errors))
    return float(np.nan_to_num(both)[np.minimum(sizes, sizes.sum() - sizes) >= 10].max(initial=0))


def _twins(scene: Scene, suspects: list[str], rows: np.ndarray, classes: np.ndarray) -> list[str]:
    """Numbers that part the classes nearly as well, and follow a suspect even within a class."""
    numbers = [column for column in scene.features if not column.has_levels and not scene.is_chosen(column.name)]
    leaking = spread_over([column for column in numbers if column.name in suspects])
    twins = []
    for column in numbers if leaking else ():
        values = np.nan_to_num(column.values[rows], nan=-np.inf)
        skill = max(abs(auc(classes == index, values) - 0.5) for index in np.unique(classes)[:10])
        if column.name not in suspects and skill >= 0.4:
            frame = pd.DataFrame({position: each.values[rows] for position, each in enumerate([column, *leaking])})
            within_classes = frame.groupby(classes).corr("spearman", min_periods=20)[0].drop(0, level=1)
            twins += [column.name] if within_classes.abs().max() >= 0.7 else []
    return twins
