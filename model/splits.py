"""Validation schemes, on plain arrays. A unit is a group of rows that must stay together, or a single row."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from model.errors import InputError, SameSubjectsError
from model.recipe import Validation
from model.words import counted

Scheme = Literal["folds", "holdout", "loo", "time", "test"]
TRAIN_ONLY, SET_ASIDE = -1, -2  # In place of a fold: rows that are never tested, and rows that take no part.
SELECTION_FOLDS = 5
MOST_LEFT_OUT_ROUNDS = 2_000
MOST_FOLDS = 100
LARGE_GROUP = 20
MOST_REPEATS = 100

SCHEMES: dict[str, tuple[str, str]] = {
    "folds": (
        "Cross-validation",
        "The rows are dealt into folds with the same mix of classes (stratified). Each fold is tested once, "
        "by a model that learned from the others. Repeating deals them anew, and evens out the luck of the deal.",
    ),
    "holdout": (
        "Single split (hold-out)",
        "One part of the rows is set aside for testing, and the rest teaches the model. Quick, but unsure "
        "unless the table is large.",
    ),
    "loo": (
        "Leave one out",
        "Each row, or each group of rows, is tested by a model that learned from all others. For very small tables, "
        "or to see how a model does at a site that it never met.",
    ),
    "time": ("Forward in time", "Each period is tested by a model that learned only from earlier periods."),
    "test": ("Separate test file", "The model learns from the whole table, and is tested on a second file."),
}
UNSTRATIFIED = "The rows are dealt at random, whatever their class, so a round may test few or none of a small class."


@dataclass(frozen=True, eq=False)
class Folds:
    """`assignment[repeat, row]` is the fold that tests the row. Folds are indexed through all repeats."""

    scheme: Scheme
    assignment: np.ndarray
    per_repeat: int
    note: str = ""  # Why this is not quite the scheme that was asked for.
    # Where time also keeps groups apart, a period has untested rows, so `assignment` no longer tells the periods.
    periods: np.ndarray | None = None
    groups: np.ndarray | None = None

    def __len__(self) -> int:
        return self.repeats * self.per_repeat

    @property
    def repeats(self) -> int:
        return len(self.assignment)

    def label(self, index: int) -> str:
        repeat, fold = divmod(index, self.per_repeat)
        return f"{fold + 1}" if self.repeats == 1 else f"{repeat + 1}.{fold + 1}"

    def test(self, index: int) -> np.ndarray:
        repeat, fold = divmod(index, self.per_repeat)
        return np.flatnonzero(self.assignment[repeat] == fold)

    def train(self, index: int) -> np.ndarray:
        return np.flatnonzero(self.trains(index))

    def trains(self, index: int) -> np.ndarray:
        """Whether each row is learned from."""
        repeat, fold = divmod(index, self.per_repeat)
        assigned = self.assignment[repeat]
        if self.periods is not None and self.groups is not None:
            return (self.periods < fold) & ~np.isin(self.groups, self.groups[assigned == fold])
        return (assigned < fold if self.scheme == "time" else assigned != fold) & (assigned != SET_ASIDE)

    @property
    def keeps_groups_apart(self) -> bool:
        return self.scheme in ("folds", "holdout", "loo") or self.groups is not None

    @property
    def overlap(self) -> float:
        """Test rows for each training row: the term that corrects for shared training rows (Nadeau & Bengio)."""
        tested = (self.assignment[0] >= 0).sum() / self.per_repeat
        return float(tested / np.mean([len(self.train(fold)) for fold in {0, self.per_repeat - 1}]))


def split(classes: np.ndarray, groups: np.ndarray | None, validation: Validation) -> Folds:
    """The shuffled scheme that was asked for, or the nearest sound one."""
    _check(validation)
    units = np.arange(len(classes)) if groups is None else groups
    noun = "row" if groups is None else "group"
    unit_count, (second, largest) = int(units.max()) + 1, np.sort(units_by_class(classes, units))[-2:]
    if second < 2:
        raise InputError(
            f"There are too few {noun}s to test on: at least two classes must each occur in two or more {noun}s. "
            + ("Add rows, or merge classes." if groups is None else "Add groups, or stop keeping them together.")
        )
    random = np.random.default_rng(validation.seed)
    strata = classes if validation.stratified else np.zeros_like(classes)
    note = ""
    if validation.scheme == "holdout":
        tested = deal(strata, groups, np.array([1 - validation.holdout, validation.holdout]), random) == 1
        if min(len(np.unique(classes[part])) for part in (tested, ~tested)) > 1:
            return single_split("holdout", tested)
        note = "A single split would leave only one class on one side, so cross-validation is used. "
    if validation.scheme == "loo":
        if unit_count <= MOST_LEFT_OUT_ROUNDS:
            return Folds("loo", units[None].astype(np.int32), unit_count)
        note = (
            f"Leaving out each of {counted(unit_count, noun)} would take very long and tell no more, "
            "so cross-validation is used. "
        )
    count = validation.folds
    if largest < count:
        count = int(second)
        note += f"There are too few {noun}s to a class for {validation.folds} folds, so {count} are used."
    shares = np.full(count, 1 / count)
    assignment = np.array([deal(strata, groups, shares, random) for _ in range(validation.repeats)])
    return Folds("folds", assignment, count, note.strip())


def are_large_groups(classes: np.ndarray, groups: np.ndarray) -> bool:
    """Whether most groups could be scored on their own, as sites can: they have enough rows, of several classes."""
    sizes = np.bincount(groups)
    is_mixed = units_by_class(groups, classes)[: len(sizes)] > 1
    return bool(np.mean(is_mixed & (sizes >= LARGE_GROUP)) > 0.5)


def single_split(scheme: Scheme, tested: np.ndarray) -> Folds:
    return Folds(scheme, np.where(tested, 0, TRAIN_ONLY).astype(np.int32)[None], 1)


def within(rows: np.ndarray, classes: np.ndarray, groups: np.ndarray | None, seed: int) -> Folds:
    """A cross-validation of only these rows. It has no fold if they are too few."""
    assignment = np.full((1, len(classes)), SET_ASIDE, np.int32)
    try:
        inner = split(
            classes[rows], None if groups is None else groups[rows], Validation(folds=SELECTION_FOLDS, seed=seed)
        )
    except InputError:
        return Folds("folds", assignment, 0)
    assignment[:, rows] = inner.assignment
    return Folds("folds", assignment, inner.per_repeat)


def forward_within(rows: np.ndarray, times: np.ndarray, groups: np.ndarray | None, seed: int) -> Folds:
    """A single split of only these rows, with the latest third to test. It has no fold if they are too few."""
    assignment = np.full((1, len(times)), SET_ASIDE, np.int32)
    try:
        validation = Validation("holdout", holdout=1 / 3, seed=seed)
        inner = forward(times[rows], validation, None if groups is None else groups[rows])
    except InputError:
        return Folds("time", assignment, 0)
    assignment[0, rows[inner.train(0)]], assignment[0, rows[inner.test(0)]] = TRAIN_ONLY, 0
    return Folds("time", assignment, 1)


def forward(times: np.ndarray, validation: Validation, groups: np.ndarray | None = None) -> Folds:
    """Periods of about equal size; the first only trains. Rows of one moment stay in one period.

    With `groups`, a fold does not learn from the earlier rows of the groups that it tests.
    """
    _check(validation)
    single = validation.scheme == "holdout"
    ends = [1 - validation.holdout] if single else np.linspace(0, 1, validation.folds + 2)[1:-1]
    starts = np.unique(np.quantile(times, ends, method="higher"))
    starts = starts[starts > times.min()]
    if len(starts) == 0:
        starts = np.unique(times)[1:2]
    if len(starts) == 0:
        raise InputError("All rows have the same time, so none comes before another. Choose another time column.")
    assignment = periods = _periods(starts, times)
    if groups is not None:
        is_tested = _tested_apart(periods, groups, np.random.default_rng(validation.seed))
        if not is_tested.any():
            raise SameSubjectsError(
                "There are too few subjects to test forward in time: without a tested subject's own rows, too few "
                "earlier ones are left to learn from."
            )
        # A period with nothing to test becomes part of the one before it.
        starts = starts[np.unique(periods[is_tested])]
        periods = _periods(starts, times)
        assignment = np.where(is_tested, periods, TRAIN_ONLY).astype(np.int32)
    note = ""
    if len(starts) < len(ends):
        limit = "times" if groups is None else "times and subjects"
        note = f"The {limit} allow only {counted(len(starts), 'test period')}, not {len(ends)}."
    if validation.repeats > 1 or validation.scheme == "loo":
        note = f"Time allows only one order, so each of {counted(len(starts), 'period')} is tested once."
    return Folds("time", assignment[None], len(starts), note, None if groups is None else periods, groups)


def _periods(starts: np.ndarray, times: np.ndarray) -> np.ndarray:
    return (np.searchsorted(starts, times, "right") - 1).astype(np.int32)


def _tested_apart(periods: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Marks the rows to test: in each period all new groups, and as many others as leave half of the earlier rows."""
    groups = np.unique(groups, return_inverse=True)[1]
    turns, is_tested = np.zeros(groups.max() + 1, int), np.zeros(len(groups), bool)
    for period in range(periods.max() + 1):
        earlier_rows = np.bincount(groups[periods < period], minlength=len(turns))
        # Ties are drawn by lot, since a group's number of rows may depend on its class.
        present = random.permutation(np.unique(groups[periods == period]))
        waiting = present[np.argsort(turns[present], kind="stable")]
        chosen = waiting[_affordable(earlier_rows[waiting], earlier_rows.sum() // 2)]
        turns[chosen] += 1
        is_tested |= (periods == period) & np.isin(groups, chosen)
    return is_tested


def _affordable(costs: np.ndarray, budget: int) -> np.ndarray:
    """Marks what is taken by going through the costs in order, and passing over any that no longer fits."""
    taken = np.zeros(len(costs), bool)
    while len(fitting := np.flatnonzero(~taken & (costs <= budget))):
        bought = fitting[np.cumsum(costs[fitting]) <= budget]
        taken[bought] = True
        budget -= costs[bought].sum()
    return taken


def inner_folds(
    classes: np.ndarray, groups: np.ndarray | None, count: int, seed: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Training and test rows inside a training part. A fold that would be empty on one side is left out."""
    dealt = deal(classes, groups, np.full(count, 1 / count), np.random.default_rng(seed))
    pairs = [(np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold)) for fold in range(count)]
    return [(train, test) for train, test in pairs if len(train) and len(test)]


def search_folds(
    classes: np.ndarray, groups: np.ndarray | None, times: np.ndarray | None, groups_apart: bool, count: int, seed: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Inner folds to choose settings on. With times they go forward, and the latest comes first.

    Those keep groups apart only if `groups_apart` says that the outer folds do.
    """
    if times is not None:
        # An early training part may hold too few moments or subjects to go forward in.
        with suppress(InputError):
            periods = forward(times, Validation(folds=count, seed=seed), groups if groups_apart else None)
            return [(periods.train(index), periods.test(index)) for index in reversed(range(len(periods)))]
    return inner_folds(classes, groups, count, seed)


def stratified_sample(classes: np.ndarray, size: int, seed: int) -> np.ndarray:
    """About `size` rows, in order, with every class among them."""
    if size >= len(classes):
        return np.arange(len(classes))
    share = size / len(classes)
    taken = deal(classes, None, np.array([share, 1 - share]), np.random.default_rng(seed)) == 0
    present, first_rows = np.unique(classes, return_index=True)
    taken[first_rows[~np.isin(present, classes[taken])]] = True
    return np.flatnonzero(taken)


def deal(classes: np.ndarray, groups: np.ndarray | None, shares: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Give each row a part, so that every class is spread over the parts in the given shares."""
    wanted = np.outer(shares, np.bincount(classes))
    held = np.zeros_like(wanted)
    parts = np.full(len(classes), -1, np.int32)
    if groups is not None:
        _deal_groups(classes, groups, wanted, held, parts, random)
    singles = random.permutation(np.flatnonzero(parts < 0))
    for index in np.unique(classes[singles]):
        rows = singles[classes[singles] == index]
        lacking = np.maximum(wanted[:, index] - held[:, index], 0)
        quota = np.round(lacking * len(rows) / lacking.sum(), 9)
        counts = np.floor(quota).astype(int)
        neediest = np.lexsort((np.round(held.sum(1) / shares, 6), np.round(counts - quota, 6)))
        counts[neediest[: len(rows) - counts.sum()]] += 1
        parts[rows] = np.repeat(np.arange(len(shares)), counts)
        held[:, index] += counts
    return parts


def _deal_groups(
    classes: np.ndarray,
    groups: np.ndarray,
    wanted: np.ndarray,
    held: np.ndarray,
    parts: np.ndarray,
    random: np.random.Generator,
) -> None:
    """Each group of several rows goes where its classes are most lacking. Large ones go first."""
    rows = np.flatnonzero(np.bincount(groups)[groups] > 1)
    members, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)[1:]
    counts = np.zeros((len(sizes), wanted.shape[1]), np.float32)
    np.add.at(counts, (members, classes[rows]), 1)
    # The jitter lets the seed matter even when all sizes differ.
    order = np.argsort(-sizes * random.uniform(0.6, 1.4, len(sizes)))
    scale, room = 1 / np.maximum(wanted, 1e-9), wanted.sum(1)
    place, filled = np.empty(len(sizes), np.int32), np.zeros(len(room))
    for position, group in enumerate(order):
        crowding = (held * scale) @ counts[group] + 1e-3 * filled / room
        # No part may end up empty.
        empty = np.flatnonzero(filled == 0)
        part = empty[0] if len(empty) >= len(order) - position else crowding.argmin()
        place[group] = part
        held[part] += counts[group]
        filled[part] += sizes[group]
    parts[rows] = place[members]


def units_by_class(classes: np.ndarray, units: np.ndarray) -> np.ndarray:
    class_count = int(classes.max()) + 1
    pairs = np.unique(units.astype(np.int64) * class_count + classes)
    return np.bincount(pairs % class_count, minlength=max(class_count, 2))


def _check(validation: Validation) -> None:
    if not 2 <= validation.folds <= MOST_FOLDS:
        raise InputError(f"The number of folds must be from 2 to {MOST_FOLDS}, not {validation.folds}.")
    if not 1 <= validation.repeats <= MOST_REPEATS:
        raise InputError(f"The number of repeats must be from 1 to {MOST_REPEATS}, not {validation.repeats}.")
    if not 0 < validation.holdout < 1:
        raise InputError(f"The hold-out is a share between 0 and 1, such as 0.2, not {validation.holdout:g}.")
    if not 0 <= validation.seed < 2**31:
        raise InputError(f"The seed must be from 0 to {2**31 - 1}, not {validation.seed}.")
