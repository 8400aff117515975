"""From a dataset's features to the terms of a regression that a reader can follow."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from model.data.dataset import Dataset, Feature
from model.words import counted, listed, quoted, rounded_label

FEWEST_ROWS, MOST_LEVELS = 5, 20
OTHER, MISSING = "(other values)", "(missing)"
DAYS_IN_YEAR = 365.25
MOST_NAMED = 12


@dataclass(frozen=True, eq=False)
class Term:
    column: str
    values: np.ndarray
    level: str = ""  # Empty for a number.
    reference: str = ""
    step: float = 1.0  # A change in a number that gives a readable odds ratio.
    is_date: bool = False  # In years since 1970.

    @property
    def name(self) -> str:
        if self.level:
            return f"{self.column} = {self.level}"
        return f"{self.column}, in years since 1970" if self.is_date else self.column


@dataclass(eq=False)
class Design:
    terms: list[Term] = field(default_factory=list)
    fills: list[str] = field(default_factory=list)  # What stands in for each column's missing values.
    pooled: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # By the reason.

    def leave_out(self, name: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(quoted(name))

    def notes(self, most: int = MOST_NAMED) -> list[str]:
        notes = [f"Left out {reason}: {listed(names, most)}." for reason, names in self.left_out.items()]
        if self.fills:
            notes.append(f"Missing values were taken as {listed(self.fills, most)}.")
        if self.pooled:
            notes.append(
                f"In {listed(self.pooled, most)}, values with fewer than {FEWEST_ROWS} rows, or beyond the "
                f"{MOST_LEVELS} most common, were pooled as {OTHER}."
            )
        if any(term.is_date for term in self.terms):
            notes.append("Dates count as a trend by year, without month or weekday.")
        return notes


def design_of(dataset: Dataset, rows: np.ndarray, columns: Collection[str]) -> Design:
    design, dated = Design(), {feature.column for feature in dataset.features if feature.is_date}
    for index, feature in enumerate(dataset.features):
        if feature.column not in columns or (feature.column in dated and not feature.is_date):
            continue
        values = dataset.values[rows, index]
        if feature.is_text:
            design.leave_out(feature.name, "as free text")
            continue
        terms = [] if np.isnan(values).all() else (_levels if feature.levels else _number)(feature, values, design)
        design.terms += terms
        if not terms:
            design.leave_out(feature.name, "for lack of variation")
    return design


def _number(feature: Feature, values: np.ndarray, design: Design) -> list[Term]:
    values = values / DAYS_IN_YEAR if feature.is_date else values
    is_missing = np.isnan(values)
    known = values[~is_missing]
    fill = {"median": np.median(known), "mean": known.mean(), "zero": 0.0}[feature.fill]
    values = np.where(is_missing, fill, values)
    if values.min() == values.max():
        return []
    if is_missing.any():
        way = "" if feature.fill == "zero" else f"the {feature.fill}, "
        gaps = counted(int(is_missing.sum()), "row")
        design.fills.append(f"{rounded_label(fill, 6)} in {quoted(feature.name)} ({way}{gaps})")
    spread = values.std()
    is_readable = spread < 50 and (spread >= 0.25 or not (values % 1).any())
    step = 1.0 if is_readable else 10.0 ** math.floor(math.log10(spread))
    return [Term(feature.name, values, step=step, is_date=feature.is_date)]


def _levels(feature: Feature, values: np.ndarray, design: Design) -> list[Term]:
    """Each against the most common, except that yes is always against no."""
    names, is_missing = feature.levels or (), np.isnan(values)
    counts = np.bincount(values[~is_missing].astype(int), minlength=len(names))
    by_size = [code for code in np.argsort(-counts, kind="stable") if counts[code]]
    if 0 < (gaps := int(is_missing.sum())) < FEWEST_ROWS:
        values, is_missing = np.where(is_missing, by_size[0], values), np.zeros_like(is_missing)
        design.fills.append(
            f"{quoted(names[by_size[0]])} in {quoted(feature.name)} (the most common, {counted(gaps, 'row')})"
        )
    if {names[code].lower() for code in by_size} in ({"no", "yes"}, {"false", "true"}):
        by_size.sort(key=lambda code: names[code].lower())
    reference, *others = by_size
    rare = [code for place, code in enumerate(others, 1) if counts[code] < FEWEST_ROWS or place >= MOST_LEVELS]
    rare = rare if len(rare) > 1 else []
    members = [(names[code], values == code) for code in sorted(set(others) - set(rare))]
    if rare:
        members.append((OTHER, np.isin(values, rare)))
        design.pooled.append(quoted(feature.name))
    if is_missing.any():
        members.append((MISSING, is_missing))
        design.fills.append(f"a value of their own in {quoted(feature.name)} ({counted(gaps, 'row')})")
    return [Term(feature.name, is_member, level, names[reference]) for level, is_member in members]


def drop_collinear(design: Design) -> None:
    """Drops each term that follows from those before it, as R's `glm` does."""
    left = np.atleast_2d(np.corrcoef([term.values for term in design.terms]))
    kept = []
    for index, term in enumerate(design.terms):
        if left[index, index] < 1e-8:
            design.leave_out(term.name, "as following from earlier columns, whose odds ratios include their effect")
        else:
            kept.append(term)
            left -= np.outer(left[index], left[index] / left[index, index])
    design.terms = kept
