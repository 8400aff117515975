"""Columns that a spreadsheet has converted in part: serial numbers among dates, and fractions among percentages."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from model.data import dates, numbers, stored, worded_dates
from model.data.cells import as_texts
from model.data.column import Style
from model.data.distinct import Distinct

SERIAL_OF_1970 = 25_569
LAST_SERIAL = 73_050  # The end of 2099, which keeps 88888 and 99999 out.
_COULD_BE_DATE = re.compile(r"\d\D+\d+\D+\d|[^\W\d]{3}.*\d\d|^\d{4}-")
_SERIAL = r"^[1-7]\d{4}(?:[.,]\d+)?$"  # With fewer digits, it may be a year.


def are_dates(sample: Sequence[str], style: Style) -> bool:
    """Whether most of these cells are dates, or serial numbers from the same period as the dates among them."""
    if style.first_rules_only:
        return 2 * sum(map(dates.looks_like_date, sample)) > len(sample)
    rewritten = (worded_dates.rewritten(cell) for cell in sample if _COULD_BE_DATE.search(cell))
    written = list(filter(dates.looks_like_date, rewritten))
    if 2 * len(written) > len(sample):
        return True
    serials = [float(cell[:5]) - SERIAL_OF_1970 for cell in sample if written and re.match(_SERIAL, cell)]
    if len(written) < 2 or 10 * (len(written) + len(serials)) < 8 * len(sample):
        return False
    days = np.concatenate([dates.parse(as_texts(written), order) for order in ("dmy", "mdy")])
    return bool(np.fmin.reduce(days) - 3_650 <= np.median(serials) <= np.fmax.reduce(days) + 3_650)


def with_serials(days: np.ndarray, distinct: Distinct, style: Style) -> tuple[np.ndarray, str]:
    """The days of each different cell, with those that a spreadsheet's serial numbers stand for, and a remark."""
    unread = np.flatnonzero(np.isnan(days))
    if style.first_rules_only or style.as_written or not len(unread):
        return days, ""
    texts = distinct.texts.take(unread)
    is_serial = pc.and_not(pc.match_substring_regex(texts, _SERIAL), pc.is_in(texts, as_texts(style.missing)))
    serials = numbers.parse(pc.replace_substring(pc.if_else(is_serial, texts, ""), ",", "."), ".")
    fits = serials < LAST_SERIAL + 1
    if not fits.any():
        return days, ""
    days, places = days.copy(), unread[fits]
    days[places] = np.round((serials[fits] - SERIAL_OF_1970) * 86_400) / 86_400
    example = f"{distinct.texts[places[0]].as_py()} is {dates.label(days[places[0]])}"
    return days, f"numbers are read as the days that a spreadsheet counts, so {example}."


def with_fractions(values: np.ndarray, distinct: Distinct, style: Style) -> tuple[np.ndarray, str]:
    """The number of each different cell, with 0.87 as 87 where it stands beside `15%`, and a remark."""
    has_sign = pc.match_substring(distinct.texts, "%").to_numpy(zero_copy_only=False)
    if style.first_rules_only or style.as_written or not has_sign.any():
        return values, ""
    is_typed = ~np.isnan(distinct.stored(stored.numbers))
    has_sign = has_sign & ~is_typed
    is_declared = pc.is_in(distinct.texts, as_texts(style.missing)).to_numpy(zero_copy_only=False)
    has_size = (np.abs(values) > 0) & ~is_declared
    is_bare = has_size & ~has_sign
    percentages, bare = np.abs(values[has_size & has_sign]), np.abs(values[is_bare])
    if not len(percentages) or not len(bare) or np.median(bare) > 1.5:
        return values, ""
    # A hundred times the bare numbers is nearer to the percentages than they are themselves.
    is_nearer = np.median(percentages) > 10 * np.median(bare)
    is_stored_share = is_typed[is_bare].all() and bare.max() <= 1 <= percentages.max()
    if not is_nearer and not is_stored_share:
        return values, ""
    # A number far above all shares is a percentage that lacks its sign, or a code.
    is_fraction = is_bare & (np.abs(values) <= max(2, percentages.max() / 25))
    scaled, example = np.where(is_fraction, np.round(100 * values, 10), values), int(is_fraction.argmax())
    return scaled, f"fractions stand among percentages, so {values[example]:g} is read as {scaled[example]:g}%."
