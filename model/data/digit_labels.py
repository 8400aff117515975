"""Digits that label and do not measure: codes with leading zeros, and phone numbers."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from model.data import labels
from model.data.column import Column
from model.data.names import says_phone, says_quantity

SAMPLE_ROWS = 300
_PADDED = re.compile(r"0\d+")
_WRITTEN_PHONE = re.compile(
    r"\+\d[\d ()./-]{7,20}\d|\(\d{2,5}\) ?\d[\d -]{4,12}\d|0\d{1,4}[ /-]\d{3}[\d -]{2,10}|0\d(?:[ .-]\d\d){4}"
    r"|0[1-9]\d{8,10}|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}"
)
_TIME_STAMP = re.compile(r"1\d{9}|(?:19|20)\d{8,10}")  # Seconds since 1970, or year, month, day and hour.


def are_labels(column: Column) -> bool:
    """Whether a column that could be read as numbers should not be."""
    if not _needs_a_look(column):
        return False
    sample = _sample(column)
    return _are_phone_numbers(column.name, sample) or (_are_padded(column, sample) and not says_quantity(column.name))


def holds_phone_numbers(column: Column) -> bool:
    if not column.has_levels or column.distinct < 10:
        return False
    # A few long codes that are each common are a category.
    is_varied = 10 * column.distinct >= len(column) - column.missing_count or says_phone(column.name)
    return is_varied and _are_phone_numbers(column.name, _sample(column))


def padded_level(column: Column) -> str:
    """A level with a leading zero, if the column's levels are all digits."""
    if column.labels is None or not all(map(str.isdecimal, column.labels[:20].to_pylist())):
        return ""
    return next(filter(_PADDED.fullmatch, column.labels[:SAMPLE_ROWS].to_pylist()), "")


def _needs_a_look(column: Column) -> bool:
    """In a table of thousands of columns, a glance must rule out most."""
    head = column.values[:SAMPLE_ROWS]
    highest = np.fmax.reduce(head)
    if not highest >= 1 or (head > np.floor(head)).any():
        return False
    if highest >= 1e6 or (len(column) > SAMPLE_ROWS and np.fmin.reduce(head) >= 100):
        return True
    # Without a leading zero, a number is written with no more characters than it has digits.
    lengths = pc.binary_length(column.texts(slice(SAMPLE_ROWS))).to_numpy()
    return bool(((lengths > 1) & (head >= 0) & (head < 10.0 ** (lengths.clip(max=20) - 1))).any())


def _sample(column: Column) -> list[str]:
    return [cell for cell in column.texts(slice(SAMPLE_ROWS)).to_pylist() if cell not in labels.MISSING_AMONG_NUMBERS]


def _are_padded(column: Column, sample: list[str]) -> bool:
    digits = list(filter(str.isdecimal, sample))
    if not digits or len(digits) < 0.95 * len(sample):
        return False
    padded = [cell for cell in digits if cell[0] == "0" and len(cell) > 1]
    if 2 * len(padded) >= len(digits):
        return True
    width, rows = Counter(map(len, digits)).most_common(1)[0]
    if rows < 0.9 * len(digits) or width == 1:
        return False
    if width == 2:
        return len(padded) >= 2 and all(len(cell) > 1 for cell in digits)
    # Among codes of one length the lowest has the zero, wherever it stands.
    candidates = padded or [column.cell(int(np.nanargmin(column.values)))]
    return any(len(cell) == width and _PADDED.fullmatch(cell) for cell in candidates)


def _are_phone_numbers(name: str, sample: list[str]) -> bool:
    def mostly(pattern: re.Pattern[str] | str) -> bool:
        return sum(bool(re.fullmatch(pattern, cell)) for cell in sample) >= 0.8 * len(sample)

    if len(sample) < 5 or max(map(len, sample)) < 7 or says_quantity(name):
        return False
    if says_phone(name) and mostly(r"\+?(?:[ ()/-]*\d){7,15}"):
        return True
    if mostly(_WRITTEN_PHONE):
        return not mostly(r"\+\d+\.\d+|\+\d{1,7}")
    # Amounts that large differ in length, or are rounded.
    lengths = Counter(len(cell) for cell in sample if cell.isdecimal())
    has_one_length = any(lengths[length] >= 0.95 * len(sample) for length in (10, 11, 12))
    return has_one_length and not mostly(_TIME_STAMP) and not mostly(r"\d+000")
