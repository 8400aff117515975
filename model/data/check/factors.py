"""Rare values that go strongly with a class. They change no role.

A factor that few rows carry hardly moves an AUC, however much it means for those rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from model.data.check.finding import Finding
from model.data.column import Column
from model.data.target import Target
from model.words import number_label, quoted

RARE_SHARE, FEWEST_CARRIERS = 0.1, 5
STRONG_ODDS_RATIO, STRONG_DIFFERENCE = 5, 0.25
VISIBLE_AUC = 0.7  # From here on, the scores show the column.
LEVEL = 0.05
MOST_NUMBER_LEVELS, MOST_LEVELS, MOST_FINDINGS = 10, 5_000, 3

MESSAGE = (
    "A rare value matters, though overall scores can hardly show it: {cases:,} of the {carriers:,} {units} where "
    "{column} is {value} are {name}, against {other_cases:,} of the other {others:,} ({how}exact test, {p}, adjusted "
    "for all columns and values tested)."
)


@dataclass(frozen=True, eq=False)
class _Tally:
    column: Column
    counts: np.ndarray  # Levels by classes. The missing values come first.
    numbers: np.ndarray | None = None  # The value of each level of a column of numbers.
    usual: float | None = None  # For a number that is nearly always this. Its other values are one level.

    @property
    def is_rare(self) -> np.ndarray:
        sizes = self.counts.sum(1)
        is_rare = (sizes >= FEWEST_CARRIERS) & (sizes <= RARE_SHARE * sizes.sum())
        is_rare[0] = False
        return is_rare

    def label(self, level: int) -> str:
        if self.usual is not None:
            return f"not {number_label(self.usual)}"
        return quoted(self.column.levels[level - 1]) if self.numbers is None else number_label(self.numbers[level - 1])


@dataclass(frozen=True, eq=False)
class _Factor:
    tally: _Tally
    level: int
    enriched: int  # The class.
    p_value: float


def about_rare_factors(features: Sequence[Column], target: Target, groups: np.ndarray | None) -> Iterator[Finding]:
    """The surest first, and one for a column at most. Bonferroni's adjustment counts each rare level and class."""
    counted = slice(None) if groups is None else _one_row_of_each(groups)
    rows, classes, class_count = target.rows[counted], target.classes[counted], len(target.names)
    tests, factors = 0, []
    for column in features:
        if (tally := _tally(column, rows, classes, class_count)) and (rare := int(tally.is_rare.sum())):
            tests += rare * class_count
            # The tests still to come can only raise the bar.
            if (factor := _surest(tally)) and factor.p_value * tests < LEVEL and not _is_visible(factor):
                factors.append(factor)
    for factor in sorted(factors, key=lambda factor: (factor.p_value, factor.tally.column.name))[:MOST_FINDINGS]:
        if factor.p_value * tests < LEVEL:
            yield _finding(factor, factor.p_value * tests, target, groups is not None)


def _one_row_of_each(groups: np.ndarray) -> np.ndarray:
    """Rows of a group are no independent evidence. A first row may be a special one, so it is drawn."""
    order = np.random.default_rng(0).permutation(len(groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def _tally(column: Column, rows: np.ndarray, classes: np.ndarray, class_count: int) -> _Tally | None:
    def counts(levels: np.ndarray, level_count: int) -> np.ndarray:
        cells = (levels.astype(np.int64) + 1) * class_count + classes
        return np.bincount(cells, minlength=(level_count + 1) * class_count).reshape(-1, class_count)

    if column.has_levels:
        return _Tally(column, counts(column.values[rows], column.distinct)) if column.distinct <= MOST_LEVELS else None
    if column.kind != "number" or column.distinct > max(MOST_NUMBER_LEVELS, RARE_SHARE * len(column) + 1):
        return None
    values = column.values[rows]
    is_missing = np.isnan(values)
    if is_missing.all():
        return None
    if column.distinct <= MOST_NUMBER_LEVELS:
        numbers = np.unique(values[~is_missing])
        return _Tally(column, counts(np.where(is_missing, -1, numbers.searchsorted(values)), len(numbers)), numbers)
    usual = float(np.median(values[~is_missing]))
    if np.mean(values == usual) <= 0.5:
        return None
    return _Tally(column, counts(np.where(is_missing, -1, values != usual), 2), usual=usual)


def _surest(tally: _Tally) -> _Factor | None:
    """Of the rare levels that go strongly with a class."""
    levels, class_sizes = np.flatnonzero(tally.is_rare), tally.counts.sum(0)
    cases = tally.counts[levels]
    carriers = cases.sum(1, keepdims=True)
    risk, other_risk = cases / carriers, (class_sizes - cases) / (class_sizes.sum() - carriers)
    has_high_odds = risk * (1 - other_risk) >= STRONG_ODDS_RATIO * other_risk * (1 - risk)
    factors = [
        _Factor(
            tally, levels[at], index, fisher(cases[at, index], carriers[at, 0], class_sizes[index], class_sizes.sum())
        )
        for at, index in np.argwhere(has_high_odds & (risk - other_risk >= STRONG_DIFFERENCE))
    ]
    return min(factors, key=lambda factor: factor.p_value, default=None)


def fisher(cases: int, carriers: int, all_cases: int, total: int) -> float:
    """One-sided: the chance of so many cases among the carriers, or more. `scipy.stats` is slow to import."""

    def log_ways(among: int, chosen: np.ndarray | int) -> np.ndarray:
        return -np.log(among + 1) - scipy.special.betaln(among - chosen + 1, chosen + 1)

    tail = np.arange(cases, min(carriers, all_cases) + 1)
    ways = log_ways(all_cases, tail) + log_ways(total - all_cases, carriers - tail)
    return float(np.exp(ways - log_ways(total, carriers)).sum())


def _is_visible(factor: _Factor) -> bool:
    """Whether the whole column has a clear AUC, as one has whose rare value is just the end of a telling scale."""
    tally = factor.tally
    cases, sizes = tally.counts[1:, factor.enriched], tally.counts[1:].sum(1)
    if tally.column.has_levels:
        # Levels are ranked by their risk. That of a tiny one is mostly luck, so it is drawn towards the common risk.
        risks = (cases + FEWEST_CARRIERS * cases.sum() / sizes.sum()) / (sizes + FEWEST_CARRIERS)
        cases, sizes = cases[np.argsort(risks)], sizes[np.argsort(risks)]
    others = sizes - cases
    auc = cases @ (np.cumsum(others) - others / 2) / max(1, cases.sum() * others.sum())
    return bool(max(auc, 1 - auc) >= VISIBLE_AUC)


def _finding(factor: _Factor, p_adjusted: float, target: Target, is_grouped: bool) -> Finding:
    counts, column = factor.tally.counts, factor.tally.column
    carriers = counts[factor.level]
    others = counts.sum(0) - carriers
    message = MESSAGE.format(
        cases=carriers[factor.enriched],
        carriers=carriers.sum(),
        units="groups" if is_grouped else "rows",
        column=quoted(column.name),
        value=factor.tally.label(factor.level),
        name=quoted(target.names[factor.enriched]),
        other_cases=others[factor.enriched],
        others=others.sum(),
        how="one row of each group; " if is_grouped else "",
        p="p < 0.001" if p_adjusted < 0.001 else f"p = {p_adjusted:.2g}",
    )
    return Finding("rare_factor", "note", column.name, "kept", message)
