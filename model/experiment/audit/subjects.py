"""A column of repeated labels whose rows agree in class, and which behaves like a list of subjects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.data.check import signs
from model.data.column import Column
from model.experiment.audit.geometry import class_match_by_chance, coordinates, spread_over
from model.experiment.audit.suspect import Scene, Suspect
from model.recipe import Stance

SCREENED_ROWS = 20_000
MOST_EXAMINED = 8
SMALL_GROUP, LARGE_GROUP = 15, 100


@dataclass(frozen=True, eq=False)
class _Candidate:
    column: Column
    rows: np.ndarray  # Of the table, in groups of two or more.
    codes: np.ndarray  # In order of value.
    classes: np.ndarray
    agreement: float  # Kappa of the class within groups.
    coverage: float  # The share of all rows that are in those groups.


def subjects(scene: Scene) -> Suspect | None:
    """Of nested columns, the coarsest whose groups still agree once each finer group counts as one row."""
    if scene.recipe.columns_given("group"):
        return None
    found = None
    while (coarser := _best(scene)) and (found is None or coarser.is_strong):
        found = coarser
        if not found.is_strong or found.answer:
            break
        scene = scene.cautious(found)
    return found


def _best(scene: Scene) -> Suspect | None:
    target, groups = scene.target, scene.review.groups
    firsts = np.arange(len(target.rows)) if groups is None else np.sort(np.unique(groups, return_index=True)[1])
    candidates = [
        candidate
        for column in scene.table.columns
        if _could_label(scene, column, len(firsts))
        and (candidate := _candidate(column, target.rows[firsts], target.classes[firsts]))
        and _holds_whole_groups(scene, column)
    ]
    candidates.sort(key=lambda candidate: -candidate.agreement * candidate.coverage)
    weak = None
    for candidate in candidates[:MOST_EXAMINED]:
        if (is_strong := _strength(scene, candidate)) is not None:
            column, codes = candidate.column, signs.subject_codes(candidate.column, target.rows)
            answer: Stance | None = "trusting" if scene.is_chosen(column.name) else None
            suspect = Suspect(
                "subjects",
                (column.name,),
                is_strong,
                False,
                answer,
                scene.by_table_row(codes),
                count=int(codes.max()) + 1,
            )
            if is_strong:
                return suspect
            weak = weak or suspect
    return weak


def _could_label(scene: Scene, column: Column, units: int) -> bool:
    role = scene.review.roles[column.name]
    if role not in ("feature", "ignored") or (role == "ignored" and scene.is_chosen(column.name)):
        return False
    return signs.can_label(column) and 6 <= column.distinct <= 0.85 * units


def _holds_whole_groups(scene: Scene, column: Column) -> bool:
    if (groups := scene.review.groups) is None:
        return True
    pairs = np.unique(
        groups.astype(np.int64) * (column.distinct + 2) + signs.subject_codes(column, scene.target.rows) + 1
    )
    return len(pairs) <= 1.1 * (groups.max() + 1)


def _candidate(column: Column, rows: np.ndarray, classes: np.ndarray) -> _Candidate | None:
    codes = signs.subject_codes(column, rows)
    sizes = np.bincount(codes + 1)[1:]
    if not len(sizes) or sizes.max() > 0.3 * len(rows):
        return None
    is_repeated = (codes >= 0) & (sizes[codes] > 1)
    coverage = float(is_repeated.mean())
    if coverage < 0.25:
        return None
    rows, codes, classes = rows[is_repeated], codes[is_repeated], classes[is_repeated]
    cells = pd.factorize(codes * (int(classes.max()) + 1) + classes)[0]
    by_chance = class_match_by_chance(classes)
    if by_chance == 1:
        return None
    agreement = (float(np.mean((np.bincount(cells)[cells] - 1) / (sizes[codes] - 1))) - by_chance) / (1 - by_chance)
    # Its standard error by chance is about one over the root of the number of pairs.
    error = np.sqrt((2 / (sizes[codes] - 1)).sum()) / len(rows)
    if agreement < max(0.15, 0.12 / coverage, 3 * error):
        return None
    if not column.has_levels and not column.missing_count:
        codes = column.values[rows]
    return _Candidate(column, rows, np.unique(codes, return_inverse=True)[1], classes, agreement, coverage)


def _strength(scene: Scene, candidate: _Candidate) -> bool | None:
    """Whether the signs are strong, or `None` if they are too weak to ask about."""
    sizes, agreement = np.bincount(candidate.codes), candidate.agreement
    if _is_relabelled_class(candidate) or signs.is_shaped_like_measurement(candidate.column, candidate.rows):
        return None
    fixed, recognition = _hold_on_other_columns(scene, candidate)
    is_recognised, in_blocks = recognition >= 0.2, _stands_in_blocks(candidate)
    if sizes.mean() > LARGE_GROUP and agreement < 0.5:
        return None
    if not (in_blocks or fixed) and _is_amount(scene, candidate):
        return None
    if len(sizes) < 10:
        return True if len(sizes) >= 6 and is_recognised and agreement >= 0.8 else None
    is_small = np.median(sizes) <= SMALL_GROUP
    if is_recognised or fixed >= 2 or (is_small and (in_blocks or fixed) and agreement >= 0.3):
        return True
    return False if (in_blocks or fixed) and agreement >= 0.3 else None


def _is_amount(scene: Scene, candidate: _Candidate) -> bool:
    """Prices repeat as labels do, but some are far commoner than others, and other columns rise with them."""
    sizes, rows = np.bincount(candidate.codes), candidate.rows[:SCREENED_ROWS]
    if candidate.column.has_levels or sizes.var() < 3 * sizes.mean():
        return False
    numbers = [column for column in scene.features if column.kind == "number" and column is not candidate.column]
    own = coordinates(candidate.column, rows)
    return any(abs((own * coordinates(other, rows)).mean()) >= 0.5 for other in spread_over(numbers))


def _is_relabelled_class(candidate: _Candidate) -> bool:
    """One class for each value is a leak, not subjects, if some class has only one or two values."""
    class_of_group = candidate.classes[np.unique(candidate.codes, return_index=True)[1]]
    return (
        candidate.agreement > 0.999
        and 0 < np.bincount(class_of_group)[class_of_group].min() <= 2
        and len(class_of_group) <= signs.MOST_RESTATING_LEVELS
    )


def _stands_in_blocks(candidate: _Candidate) -> bool:
    codes, sizes = candidate.codes, np.bincount(candidate.codes)
    if np.count_nonzero(codes[1:] == codes[:-1]) < 0.6 * (len(codes) - len(sizes)):
        return False
    if candidate.column.has_levels:
        return True
    # A table sorted by a measurement has blocks too. But its class changes smoothly, and its blocks vary in size.
    is_commonest = (candidate.classes == np.bincount(candidate.classes).argmax()).astype(float)[:, None]
    is_rough = _shares_of_variance(is_commonest, codes, in_order=True)[1] >= 0.5 * candidate.agreement
    return is_rough or (min(candidate.agreement, candidate.coverage) > 0.95 and sizes.var() < 0.6 * sizes.mean())


def _hold_on_other_columns(scene: Scene, candidate: _Candidate) -> tuple[int, float]:
    """How many other columns the groups fix, and how much of the rest they explain beyond the class."""
    group_count = int(candidate.codes.max()) + 1
    # A run of whole groups, in order of value.
    sampled = candidate.codes <= max(30, group_count * SCREENED_ROWS // len(candidate.codes))
    rows, codes, classes = candidate.rows[sampled], candidate.codes[sampled], candidate.classes[sampled]
    fixed, explained, in_order = 0, [], not candidate.column.has_levels
    for other in spread_over([column for column in scene.features if column is not candidate.column]):
        axes = coordinates(other, rows).astype(float)
        beyond_class = axes - _means(axes, pd.factorize(classes)[0])[pd.factorize(classes)[0]]
        if (beyond_class**2).sum(1).mean() < 0.1:
            continue
        between = _shares_of_variance(beyond_class, codes, in_order)[1]
        if _shares_of_variance(axes, codes, in_order)[0] > 0.02:
            explained.append(between)
        # A name beside its code says nothing new.
        elif between >= 0.3 and not (signs.can_label(other) and other.distinct == candidate.column.distinct):
            fixed += 1
    return fixed, float(np.mean(explained)) if explained else 0.0


def _means(axes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(codes, axis) for axis in axes.T]) / np.bincount(codes)[:, None]


def _shares_of_variance(axes: np.ndarray, codes: np.ndarray, in_order: bool) -> tuple[float, float]:
    """Within groups, and between them. `in_order` counts only what parts a group from the next, and no smooth trend."""
    means, sizes, total = _means(axes, codes), np.bincount(codes), axes.var(0).sum() or 1
    within = ((axes - means[codes]) ** 2).sum() / (len(codes) - len(sizes))
    between = total - within
    if in_order:
        between = min(between, (np.diff(means, axis=0) ** 2).sum(1).mean() / 2 - within * np.mean(1 / sizes))
    return float(within / total), float(between / total)
