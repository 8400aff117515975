"""Dates as days since 1970."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from model.data.cells import Texts

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"(?:[T ,]+\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?\s?(?:[ap]m)?\s?(?:Z|UTC|[+-]\d\d:?\d\d)?)?$"
_YEAR_FIRST = r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}"
_YEAR_LAST = r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)\b"
_NAMED = rf"\d{{1,2}}\.?[- ]{_MONTH}[- ,]+(?:\d{{4}}|\d\d)|{_MONTH} \d{{1,2}},? \d{{4}}"
_DATE = re.compile(rf"^(?:{_YEAR_FIRST}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])$|{_YEAR_LAST}|{_NAMED}){_CLOCK}", re.IGNORECASE)
_MARCH_1900 = -25_508


def looks_like_date(cell: str) -> bool:
    return bool(_DATE.match(cell))


def parse(texts: Texts, order: str) -> np.ndarray:
    """NaN for what is no date. `order` decides only for dates such as 01/02/2024."""
    dates = pc.if_else(pc.match_substring_regex(texts, _DATE.pattern, ignore_case=True), texts, None)
    # Written year first, a date has one reading, so pandas cannot swap day and month row by row.
    for pattern, replacement in (
        (f"^{_YEAR_LAST}", r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2"),
        # Two digits mean 1930 to 2029, as in spreadsheets.
        (r"^([0-2]\d-\d+-\d+\b)", r"20\1"),
        (r"^([3-9]\d-\d+-\d+\b)", r"19\1"),
        (r"^(\d+\.?[- ]\pL+\.?[- ,]+)([0-2]\d\b)", r"\120\2"),
        (r"^(\d+\.?[- ]\pL+\.?[- ,]+)([3-9]\d\b)", r"\119\2"),
    ):
        keep = pc.match_substring_regex(dates, r"^\d{4}")
        dates = pc.if_else(keep, dates, pc.replace_substring_regex(dates, pattern, replacement))
    written = dates.to_pandas()
    moments = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True).dt.as_unit("s")
    worded = (moments.isna() & written.str.contains("[A-Za-z,]", na=False)).to_numpy()
    if worded.any():
        moments[worded] = pd.to_datetime(written[worded], format="mixed", errors="coerce", utc=True).dt.as_unit("s")
    return (moments.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def evident_order(texts: Texts) -> str | None:
    """Day first or month first, where some date shows it. Dates with dots are always day first."""

    def count(pattern: str) -> int:
        return pc.sum(pc.match_substring_regex(texts, pattern).cast(pa.int32())).as_py() or 0

    above_twelve, year = r"(?:1[3-9]|2\d|3[01])", r"[-/.](?:\d{4}|\d\d)\b"
    day_first = count(rf"^{above_twelve}[-/.]\d\d?{year}|^\d\d?\.\d\d?\.\d{{4}}")
    month_first = count(rf"^\d\d?[-/.]{above_twelve}{year}")
    return None if day_first == month_first else ("dmy" if day_first > month_first else "mdy")


def are_plain(texts: Texts, days: np.ndarray) -> np.ndarray:
    """Which lose nothing as a spreadsheet's date: a whole date from March 1900, with no time zone or split second."""
    is_whole = pc.match_substring_regex(texts, rf"^(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED})", ignore_case=True)
    has_more = pc.match_substring_regex(texts, r":\d\d(?:\.\d|\s?(?:[ap]m)?\s?(?:Z|UTC|[+-]\d))", ignore_case=True)
    return pc.and_not(is_whole, has_more).to_numpy(zero_copy_only=False) & (days >= _MARCH_1900)


def label(days: float) -> str:
    return str(np.datetime64(round(days * 86_400), "s")).replace("T00:00:00", "").replace("T", " ")


def month_and_weekday(days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From 0 for January and for Monday."""
    whole = np.floor(np.nan_to_num(days)).astype(np.int64)
    months = whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    # 1 January 1970 was a Thursday.
    return np.where(np.isnan(days), np.nan, months), np.where(np.isnan(days), np.nan, (whole + 3) % 7)
