"""Summaries that help to understand a table: histograms by class, statistics and associations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.data import dates
from model.data.check.review import Review
from model.data.column import Column
from model.data.table import Table
from model.data.target import Target
from model.words import rounded_label

BINS = 16
SAMPLED_ROWS = 20_000
MOST_ASSOCIATED = 25


def spread_rows(count: int, most: int = SAMPLED_ROWS) -> np.ndarray:
    """All positions, or a fixed random sample of them, in order."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def histogram(column: Column, target: Target | None) -> np.ndarray:
    """Counts with a row for each class and a column for each bin or level."""
    sample = spread_rows(len(column) if target is None else len(target.rows))
    values = column.as_floats(sample if target is None else target.rows[sample])
    classes = np.zeros(len(sample), int) if target is None else target.classes[sample]
    present = ~np.isnan(values)
    distinct, bins = np.unique(values[present], return_inverse=True)
    if len(distinct) > BINS:
        scaled = bins / len(distinct) if column.has_levels else (values[present] - distinct[0]) / np.ptp(distinct)
        bins = np.minimum((scaled * BINS).astype(int), BINS - 1)
    counts = np.zeros((1 if target is None else len(target.names), max(1, min(len(distinct), BINS))))
    np.add.at(counts, (classes[present], bins), 1)
    return counts


def _rows_taking_part(table: Table, review: Review) -> np.ndarray:
    return np.arange(len(table)) if review.target is None else review.target.rows


def column_summary(table: Table, review: Review) -> pd.DataFrame:
    """Of the rows that take part."""
    lines, rows = [], _rows_taking_part(table, review)
    for column in table.columns:
        line: dict[str, object] = {"Column": column.name, "Kind": column.kind, "Role": review.roles[column.name]}
        values = column.values[rows[~column.is_missing[rows]]]
        line |= {"Missing": len(rows) - len(values), "Different values": len(np.unique(values))}
        if column.has_levels and len(values):
            line["Typical"] = column.labels[np.bincount(values).argmax()].as_py()  # type: ignore[index]
        elif len(values):
            label = dates.label if column.kind == "date" else lambda value: rounded_label(value, 6)
            line |= {"Typical": label(np.median(values)), "Lowest": label(values.min()), "Highest": label(values.max())}
            if column.kind == "number":
                line |= {"Mean": values.mean(), "Spread (SD)": values.std(ddof=min(1, len(values) - 1))}
        lines.append(line | {"Reason": review.reasons.get(column.name, "")})
    order = ["Column", "Kind", "Role", "Missing", "Different values", "Typical", "Lowest", "Highest", "Mean"]
    return pd.DataFrame(lines, columns=[*order, "Spread (SD)", "Reason"])


@dataclass(frozen=True, eq=False)
class Associations:
    names: list[str]
    strengths: np.ndarray
    left_out: int


def associations(table: Table, review: Review) -> Associations:
    """Between the target and the features that go with it most."""
    rows = _rows_taking_part(table, review)
    rows = rows[spread_rows(len(rows), 5_000)]
    features = [table[name] for name in review.named("feature") if table[name].kind != "text"]
    targets = [table[name] for name in review.named("target")]
    shown = features[: MOST_ASSOCIATED - 1]
    if targets and len(shown) < len(features):
        strongest = np.argsort([-np.nan_to_num(abs(association(targets[0], other, rows))) for other in features])
        shown = [features[index] for index in np.sort(strongest[: len(shown)])]
    columns = targets + shown
    strengths = np.eye(len(columns))
    for first, second in zip(*np.triu_indices(len(columns), 1), strict=True):
        strengths[first, second] = strengths[second, first] = association(columns[first], columns[second], rows)
    return Associations([column.name for column in columns], strengths, len(features) - len(shown))


def association(first: Column, second: Column, rows: np.ndarray) -> float:
    """Pearson's r for two numbers, the correlation ratio for a number and a category, Cramér's V for two categories."""
    if second.has_levels and not first.has_levels:
        first, second = second, first
    x, y = first.as_floats(rows), second.as_floats(rows)
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan
    if not first.has_levels:
        return float(np.corrcoef(x, y)[0, 1])
    if not second.has_levels:
        return _correlation_ratio(pd.factorize(x)[0], y)
    return _cramers_v(pd.factorize(x)[0], pd.factorize(y)[0])


def _correlation_ratio(codes: np.ndarray, numbers: np.ndarray) -> float:
    """Less the share of variance that so many levels explain by chance: epsilon (Kelley, 1935)."""
    rows, sizes = len(codes), np.bincount(codes)
    if len(sizes) == rows:
        return np.nan
    explained = (np.bincount(codes, numbers - numbers.mean()) ** 2 / sizes).sum() / (numbers.var() * rows)
    return float(np.sqrt(max(0, 1 - (1 - explained) * (rows - 1) / (rows - len(sizes)))))


def _cramers_v(codes: np.ndarray, others: np.ndarray) -> float:
    """Less what so many levels show by chance (Bergsma, 2013)."""
    rows, sizes, other_sizes = len(codes), np.bincount(codes), np.bincount(others)
    if rows in (len(sizes), len(other_sizes)):
        return np.nan
    cells, counts = np.unique(codes * len(other_sizes) + others, return_counts=True)
    phi_squared = (counts**2 / (sizes[cells // len(other_sizes)] * other_sizes[cells % len(other_sizes)])).sum() - 1
    freedoms = np.array([len(sizes), len(other_sizes)]) - 1
    by_chance = freedoms.prod() / (rows - 1)
    return float(np.sqrt(max(0, phi_squared - by_chance) / (freedoms - freedoms**2 / (rows - 1)).min()))
