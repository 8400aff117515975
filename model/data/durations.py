"""Times of day and durations, written with colons, as hours."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from model.data import numbers, stored
from model.data.cells import Texts
from model.data.column import Column, Style
from model.data.distinct import Distinct

_FIRST_CLOCK = r"^\d{1,2}:[0-5]\d(?::[0-5]\d)?$"
_CLOCK = (
    r"^(?:(?P<days>\d{1,4}) days?,? )?(?P<sign>-?)(?P<first>\d{1,5}):"
    r"(?:(?P<middle>[0-5]\d):)?(?P<last>[0-5]\d(?:[.,]\d+)?)$"
)
_SHORT = r"^-?\d+:[0-5]\d$"  # Hours and minutes, or minutes and seconds.
_SHORT_WITH_FRACTION = r"^-?\d+:[0-5]\d[.,]\d+$"
LONGEST_USUAL_HOURS = 4


def looks_like_clock(cell: str, style: Style) -> bool:
    return bool(re.match(_FIRST_CLOCK if style.first_rules_only else _CLOCK, cell))


def read(distinct: Distinct, style: Style) -> tuple[np.ndarray, str]:
    """The hours of each different cell, and a remark if `52:10` is taken as minutes and seconds."""
    texts, typed = distinct.texts, distinct.stored(stored.hours)
    if style.first_rules_only:
        texts = pc.if_else(pc.match_substring_regex(texts, _FIRST_CLOCK), texts, "")
    values = np.where(np.isnan(typed), _hours(texts), typed)
    is_short = _matches(texts, _SHORT) & np.isnan(typed)
    if style.first_rules_only or style.as_written or not is_short.any():
        return values, ""
    if not _matches(texts, _SHORT_WITH_FRACTION).any() and not _are_minutes(values[is_short], values[~is_short]):
        return values, ""
    example = texts[int(is_short.argmax())].as_py()
    remark = f"times such as {example} are read as minutes and seconds, which fits the other times. All become hours."
    return np.where(is_short, _hours(texts, short_are_minutes=True), values), remark


def _matches(texts: Texts, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _hours(texts: Texts, short_are_minutes: bool = False) -> np.ndarray:
    """`19:30` is 19.5. Only seconds have fractions, so `1:23.4` starts with minutes."""
    parts = pc.extract_regex(texts, _CLOCK)
    days, first, middle, last = (
        numbers.parse(pc.replace_substring(pc.struct_field(parts, name), ",", "."), ".")
        for name in ("days", "first", "middle", "last")
    )
    in_minutes = short_are_minutes | _matches(texts, _SHORT_WITH_FRACTION)
    short = np.where(in_minutes, first / 60 + last / 3_600, first + last / 60)
    hours = 24 * np.nan_to_num(days) + np.where(np.isnan(middle), short, first + middle / 60 + last / 3_600)
    return np.where(_matches(texts, "^-"), -hours, hours)


def _are_minutes(short: np.ndarray, others: np.ndarray) -> bool:
    """Whether times with one colon, given here as hours, fit the others better as minutes."""
    short, others = np.abs(short[np.abs(short) > 0]), np.abs(others[np.abs(others) > 0])
    if not len(short) or not len(others):
        return False
    ratio = np.median(short) / np.median(others)
    # A stopwatch shows hours only from the first full one on, however short most times are.
    is_stopwatch = short.max() < 60 and others.min() >= 1 and np.median(others) < LONGEST_USUAL_HOURS
    return bool(ratio > (2 if is_stopwatch else np.sqrt(60)))


def like(own: Column, column: Column) -> Column:
    """A second table's column, in which a time with one colon means what it does in the first."""
    if not _matches(column.texts(slice(1_000)), _CLOCK).any():
        return column
    texts, own_texts = column.texts(), own.texts()
    is_short, own_short = _are_short(column, texts), _are_short(own, own_texts)
    hours = _hours(texts)
    if own_short.any():
        example = own_texts.filter(own_short)[:1_000]
        in_minutes = not np.allclose(_hours(example), own.values[own_short][:1_000])
    else:
        in_minutes = _are_minutes(hours[is_short], own.values)
    values = np.where(is_short, _hours(texts, in_minutes), column.values)
    # Where the first table has only 52:10 and the like, its unit may be the minute without anything showing it.
    known = own.values[own_short]
    has_only_short = (own_short | own.is_missing).all()
    if has_only_short and (known > 24).any() and _are_minutes(known, values[~is_short]):
        values = np.where(is_short, values, 60 * values)
    return replace(column, values=values, remark="")


def _are_short(column: Column, texts: Texts) -> np.ndarray:
    typed = stored.hours(column.cells)
    is_short = _matches(texts, _SHORT) & ~column.is_missing
    return is_short if typed is None else is_short & np.isnan(typed)
