"""Numbers that stand for "no answer", such as 999 among ages. The bounds are those of docs/data.md."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

import numpy as np

from model.data import numbers
from model.data.cells import as_texts
from model.data.column import Column, Style
from model.words import number_label

FEWEST_OTHER_ROWS = 10
_NINES = re.compile(r"-?(?:9+|99+\.9+)")
_OTHER_CODES = re.compile(r"-?(?:9*[78]|9+6|77+|88+|666+)|-1")


def without_codes(column: Column, style: Style) -> Column:
    """A column of numbers without the user's markers, however they are written, and without evident codes."""
    if style.missing:
        markers = numbers.parse(as_texts(style.missing), style.decimal or ".")
        column = replace(column, values=np.where(np.isin(column.values, markers), np.nan, column.values))
    return with_codes(column, _evident_codes(column.values))


def with_codes(column: Column, codes: Iterable[float]) -> Column:
    """Takes exactly these codes as missing, in the place of any earlier ones."""
    codes = sorted(codes)
    if column.kind != "number" or codes == list(column.no_answer):
        return column
    values = column.values.copy()
    for code, rows in column.no_answer.items():
        values[rows] = code
    no_answer = {code: rows for code in codes if len(rows := np.flatnonzero(values == code))}
    for rows in no_answer.values():
        values[rows] = np.nan
    return replace(column, values=values, no_answer=no_answer)


def codes_beside(first: Column, second: Column) -> tuple[float, ...]:
    """The codes of a second file: the first table's, and those of its own that are far from the first's values too."""
    codes = set(first.no_answer)
    if second.no_answer and first.kind == "number" and first.distinct:
        low, high = np.nanmin(first.values), np.nanmax(first.values)
        margin = (high - low) / 2
        codes |= {code for code in second.no_answer if code < 0 <= low or not low - margin <= code <= high + margin}
    return tuple(sorted(codes))


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(number_label(value)))


def _looks_like_code(value: float) -> bool:
    return _is_nines(value) or bool(_OTHER_CODES.fullmatch(number_label(value)))


def _evident_codes(values: np.ndarray) -> list[float]:
    if len(values) <= FEWEST_OTHER_ROWS:
        return []
    # Most columns end in no such number, and are spared the sorting.
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not (high >= 9 and _looks_like_code(high)) and not (low < 0 and _looks_like_code(low)):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    # Codes at the other end would widen the range that these are measured against.
    start = _codes_on_top(-distinct[::-1])
    end = len(distinct) - _far_on_top(distinct[start:], counts[start:])
    start = _negative_among_positive(distinct[:end], counts[:end]) or _far_on_top(
        -distinct[:end][::-1], counts[:end][::-1]
    )
    return [*distinct[:start].tolist(), *distinct[end:].tolist()]


def _codes_on_top(distinct: np.ndarray) -> int:
    """How many of the highest values look like codes."""
    return len(list(takewhile(lambda value: value > 1 and _looks_like_code(value), distinct[::-1])))


def _far_on_top(distinct: np.ndarray, counts: np.ndarray) -> int:
    """How many of the highest values are codes. Among ages of up to 98, that is 999 alone."""
    for size in range(_codes_on_top(distinct), 0, -1):
        others, other_counts = distinct[:-size], counts[:-size]
        rows = int(counts[-size:].sum())
        if len(others) < 2 or other_counts.sum() < FEWEST_OTHER_ROWS or (rows == 1 and not _is_nines(distinct[-1])):
            continue
        if distinct[-size] < 10:
            is_code = rows >= 3 and _is_nines(distinct[-1]) and _is_beyond_scale(distinct[-size], others, other_counts)
        else:
            is_code = _is_far_above(distinct[-size], rows, others, other_counts)
        if is_code:
            return size
    return 0


def _is_beyond_scale(code: float, others: np.ndarray, counts: np.ndarray) -> bool:
    """9 beside answers from 1 to 5. The top of a scale is well used, while counts thin out."""
    is_scale = (np.diff(others) == 1).all() and others[-1] <= 5 and counts[-1] >= max(3, 0.05 * counts.sum())
    return bool(is_scale and code - others[-1] >= 3)


def _is_far_above(code: float, rows: int, others: np.ndarray, counts: np.ndarray) -> bool:
    low, high = others[0], others[-1]
    lower, median, upper = others[np.searchsorted(np.cumsum(counts), np.array([0.25, 0.5, 0.75]) * counts.sum())]
    gap, spread, steps = code - high, high - low, np.diff(others)
    are_prices = np.mean((others % 10 == 9) | np.isclose(others % 1, 0.99)) > 0.5
    if are_prices or code < 1.5 * high:
        return False
    is_dense = np.median(steps) == 1 and high <= 30
    has_long_tail = high - median > 5 * (median - low)
    are_few_uneven_steps = len(others) < 8 and steps.max() > 1.5 * steps.min()
    # Amounts and doses grow by factors, so that a value several times the next may still be true.
    if has_long_tail or are_few_uneven_steps:
        return bool(code >= (4 if is_dense and rows > 1 else 10) * high and gap >= 3 * spread)
    if rows == 1:
        return bool(gap >= 3 * spread)
    return bool(gap >= spread or (rows >= 3 and gap >= max(spread / 2, 4 * (upper - lower))))


def _negative_among_positive(distinct: np.ndarray, counts: np.ndarray) -> int:
    """How many of the lowest values are codes by their sign, as -99 is among incomes however widely they range."""
    size = int(np.searchsorted(distinct, 0))
    others = distinct[size:]
    if len(others) < 2 or counts[size:].sum() < FEWEST_OTHER_ROWS or counts[:size].sum() < 2:
        return 0
    if not all(map(_looks_like_code, distinct[:size])):
        return 0
    # Next to 0 and 1, -1 is a step of the scale.
    is_apart = distinct[size - 1] < -1 or others[0] >= max(5, (others[-1] - others[0]) / 5)
    return size if is_apart else 0
