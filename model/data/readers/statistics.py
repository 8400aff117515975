"""SPSS and Stata files. Cells hold the codes; `value_labels` decides later where their labels stand for them."""

import datetime
import io
import re
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from model.data import limits, stored
from model.data.cells import CellArray, Cells, Codebook, Origin, unique_names
from model.data.readers.delimited import as_utf8
from model.data.readers.typed import declared_cells
from model.errors import AmbiguousError, InputError
from model.recipe import Reading
from model.watch import Watch

_SPSS_EPOCH, _STATA_EPOCH = datetime.datetime(1582, 10, 14), datetime.datetime(1960, 1, 1)
_SPSS_DATES = re.compile(r"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*")
_SPSS_DURATIONS = re.compile(r"[DM]?TIME[\d.]*")
_STATA_DATES = re.compile(r"%-?(?:t([cCdwmqh])|d)(.*)")
_STATA_CLOCK = re.compile(r"(?:[Hh][Hh]|MM|mm|SS|ss|\.s+|[aApP]\.?[mM]\.?|[:._ ])+")
_MONTHS_PER_PERIOD = {"m": 1, "q": 3, "h": 6}
_YEAR_IN_MILLISECONDS = 365 * 86_400_000
_BYTE_FOR_BYTE = "ISO-8859-1"
Converter = Callable[[Any], object]


def read_statistics(
    data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str], first_rules_only: bool = False
) -> Cells:
    """With `first_rules_only`, times and 32-bit numbers are as pyreadstat gives them, as they were in 0.1.0."""
    import pyreadstat

    read = pyreadstat.read_sav if data.startswith(b"$FL") else pyreadstat.read_dta

    def load(encoding: str | None) -> tuple[dict[str, list], Any, dict[str, list]]:
        head = read(io.BytesIO(data), metadataonly=True, user_missing=True, encoding=encoding)[1]
        limits.check_shape(origin.name, head.number_rows or 0, head.number_columns or 0)
        values, about = read(
            io.BytesIO(data), output_format="dict", encoding=encoding, disable_datetime_conversion=not first_rules_only
        )
        return values, about, head.missing_ranges

    encoding = reading.encoding
    try:
        values, about, missing = load(_BYTE_FOR_BYTE if encoding else None)
    except (UnicodeError, pyreadstat.ReadstatError) as error:
        if "version of the file format" in str(error):
            raise InputError(
                f"{origin.name} is in a version of its format that Tenfold cannot read. "
                "Save it in the format of an earlier version, or as CSV."
            ) from error
        if not isinstance(error, UnicodeError) and not re.search("encoding|character set", str(error)):
            raise
        # Older files name no encoding, or the wrong one.
        values, about, missing = load(_BYTE_FOR_BYTE)
        encoding = _guess_encoding(values, about.variable_value_labels, origin.name)
    decode = partial(_decoded, encoding=encoding, file=origin.name) if encoding else str

    names = unique_names([decode(name) for name in values])
    columns, codebooks = list[CellArray](), {}
    for name, (variable, cells) in zip(names, values.items(), strict=True):
        watch.step(0.5 * len(columns) / len(values), f"Reading {origin.name}")
        storage, present = about.readstat_variable_types[variable], {cell for cell in cells if cell == cell} - {None}
        convert: Converter = decode if storage == "string" else _unchanged
        if storage != "string" and not first_rules_only:
            display = about.original_variable_types[variable] or ""
            convert = _time_converter(display, present) or (_as_typed if storage == "float" else _unchanged)
        columns.append(_column(cells, present, convert))
        labels = {
            stored.shown(decode(code) if isinstance(code, str) else code): decode(label).strip()
            for code, label in about.variable_value_labels.get(variable, {}).items()
            if code == code and label.strip()
        }
        ranges = tuple(
            (max(span["lo"], -sys.float_info.max), min(span["hi"], sys.float_info.max))
            for span in (missing.get(variable, ()) if storage != "string" else ())
        )
        if labels or ranges:
            codebooks[name] = Codebook(labels, ranges)
    return declared_cells(origin.but(encoding=encoding, codebooks=codebooks), names, columns, [None] * len(names))


def _guess_encoding(values: dict[str, list], labels: dict[str, dict], file: str) -> str:
    texts = [*values, *(label for own in labels.values() for label in own.values())]
    texts += dict.fromkeys(cell for cells in values.values() for cell in cells if isinstance(cell, str))
    return as_utf8("\n".join(texts).encode(_BYTE_FOR_BYTE), Reading(), file)[1]


def _decoded(text: str, encoding: str, file: str) -> str:
    try:
        return text.encode(_BYTE_FOR_BYTE).decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise AmbiguousError(
            f"{file} cannot be read as {encoding}. Set another encoding in the reading options.", "--encoding"
        ) from error


def _column(cells: Sequence[object], present: set, convert: Converter) -> CellArray:
    values = {cell: convert(cell) for cell in present}
    texts = {cell: stored.shown(value) for cell, value in values.items()}
    return stored.mixed_cells(list(map(values.get, cells)), [texts.get(cell, "") for cell in cells])


def _unchanged(value: object) -> object:
    return value


def _as_typed(number: float) -> float:
    """Widened directly, a 32-bit 99.9 is 99.9000015, which no missing code or rule would match."""
    return float(str(np.float32(number)))


def _time_converter(display: str, numbers: set[float]) -> Converter | None:
    """Both programs store dates and durations as numbers, and only the display format tells what they count."""
    convert: Converter
    if _SPSS_DATES.fullmatch(display):
        convert = _spss_date
    elif _SPSS_DURATIONS.fullmatch(display):
        convert = _seconds
    elif stata := _STATA_DATES.fullmatch(display):
        unit = stata[1] or "d"
        is_clock = unit in "cC" and _STATA_CLOCK.fullmatch(stata[2])
        is_duration = is_clock and all(abs(number) < _YEAR_IN_MILLISECONDS for number in numbers)
        convert = _milliseconds if is_duration else partial(_stata_date, unit=unit)
    else:
        return None

    def within_the_calendar(number: float) -> object:
        try:
            return convert(number)
        except (OverflowError, ValueError):
            return number

    return within_the_calendar


def _seconds(number: float) -> datetime.timedelta:
    return datetime.timedelta(seconds=number)


def _milliseconds(number: float) -> datetime.timedelta:
    return datetime.timedelta(milliseconds=number)


def _spss_date(number: float) -> datetime.datetime:
    return _SPSS_EPOCH + _seconds(number)


def _stata_date(number: float, unit: str) -> datetime.datetime:
    """A week, month, quarter or half-year is read as its first day."""
    if unit in "cC":
        return _STATA_EPOCH + _milliseconds(number)
    if unit == "d":
        return _STATA_EPOCH + datetime.timedelta(days=number)
    if unit == "w":
        # Every year has 52 weeks, and the first starts on 1 January.
        years, weeks = divmod(int(number // 1), 52)
        return datetime.datetime(_STATA_EPOCH.year + years, 1, 1) + datetime.timedelta(weeks=weeks)
    years, months = divmod(int(number // 1) * _MONTHS_PER_PERIOD[unit], 12)
    return datetime.datetime(_STATA_EPOCH.year + years, months + 1, 1)
