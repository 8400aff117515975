"""Values that a file stores as such, so that no decimal mark or order of dates applies to them.

A column whose file gives it one type is an Arrow array of that type. Where each cell has a type of its own, as in a
workbook, the column is a struct: `text` has every cell as it is shown, and there is one more field for each type that
occurs, null in the other rows. Parquet keeps both forms, which it could not do with a union.
"""

import datetime
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data.cells import CellArray, as_text, as_texts, trimmed
from model.words import number_label

_DAY = np.timedelta64(1, "D")


def shown(value: object) -> str:
    """The text of a stored value."""
    if isinstance(value, float):
        return number_label(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        whole_hours, rest = divmod(abs(value), datetime.timedelta(hours=1))
        sign = "-" if value.days < 0 else ""
        return f"{sign}{whole_hours}{shown((datetime.datetime.min + rest).time())[2:]}"
    if isinstance(value, datetime.time) and value.microsecond:
        return str(value).rstrip("0")
    return str(value)


def with_numbers(texts: CellArray, values: np.ndarray) -> CellArray:
    """A column that shows these texts and stores these numbers, where they are not NaN."""
    if np.isnan(values).all():
        return texts
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return pa.StructArray.from_arrays([texts, pa.array(values, from_pandas=True)], ["text", "number"])


def number_cells(values: Sequence[object]) -> CellArray:
    """The quick way to `mixed_cells` for floats alone, which writes each different one once."""
    encoded = pa.array(values, pa.float64()).dictionary_encode()
    texts, sizes = encoded.dictionary.cast(pa.string()), np.abs(encoded.dictionary.to_numpy())
    # Arrow writes short numbers of everyday size as `number_label` does, and far more quickly.
    is_unusual = (pc.binary_length(texts).to_numpy() > 15) | ~((sizes >= 1e-4) & (sizes < 1e9))
    unusual = as_texts(list(map(number_label, encoded.dictionary.filter(is_unusual).to_pylist())))
    texts = pc.replace_with_mask(texts, pa.array(is_unusual), unusual)
    return pa.StructArray.from_arrays([texts, texts.cast(pa.float64())], ["text", "number"]).take(encoded.indices)


def mixed_cells(values: Sequence[object], written: Sequence[str]) -> CellArray:
    """A column from Python values and the text of each. Without any typed value, it is plain text."""
    texts, types = trimmed(as_texts(written)), set(map(type, values))
    fields = {}
    # Numbers go to the 15 digits that are shown. Beyond them lies the noise of formulas, as in 0.1 + 0.2.
    if types & {int, float}:
        is_number = [type(value) in (int, float) and text != "" for value, text in zip(values, written, strict=True)]
        fields["number"] = pc.if_else(pa.array(is_number), texts, None).cast(pa.float64())
    if types & {datetime.date, datetime.datetime}:
        fields["date"] = pa.array(map(_moment, values), pa.timestamp("us"))
    if types & {datetime.time, datetime.timedelta}:
        fields["duration"] = pa.array(map(_duration, values), pa.duration("us"))
    if bool in types:
        fields["boolean"] = pa.array([value if isinstance(value, bool) else None for value in values], pa.bool_())
    return pa.StructArray.from_arrays([texts, *fields.values()], ["text", *fields]) if fields else texts


def _moment(value: object) -> datetime.datetime | None:
    if isinstance(value, datetime.datetime):
        return value
    return datetime.datetime.combine(value, datetime.time()) if isinstance(value, datetime.date) else None


def _duration(value: object) -> datetime.timedelta | None:
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    return value if isinstance(value, datetime.timedelta) else None


def is_kept(kind: pa.DataType) -> bool:
    """Whether a column of this Arrow type stays as it is. Any other becomes text."""
    return _is_number(kind) or _is_date(kind) or pa.types.is_time(kind) or pa.types.is_boolean(kind)


def _is_number(kind: pa.DataType) -> bool:
    # A Parquet file's durations are counts of its own unit, and saved projects were trained on those.
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_duration)
    return any(test(kind) for test in tests)


def _is_date(kind: pa.DataType) -> bool:
    return pa.types.is_timestamp(kind) or pa.types.is_date(kind)


def _field(cells: CellArray, name: str) -> CellArray | None:
    return pc.struct_field(cells, name) if pa.types.is_struct(cells.type) and name in cells.type.names else None


def numbers(cells: CellArray) -> np.ndarray | None:
    """Each cell's stored number, or NaN. `None` for a column that stores none, here and below."""
    part = cells if _is_number(cells.type) else _field(cells, "number")
    if part is None:
        return None
    if pa.types.is_duration(part.type):
        part = part.cast(pa.int64())
    elif not pa.types.is_integer(part.type) and not pa.types.is_float64(part.type):
        # The nearest float to the decimal that is meant: widened directly, a 32-bit 0.1 is 0.10000000149.
        part = part.cast(pa.string())
    return part.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def days(cells: CellArray) -> np.ndarray | None:
    """Each cell's stored date, in days since 1970 and to the second."""
    part = cells if _is_date(cells.type) else _field(cells, "date")
    if part is None:
        return None
    moments = part.cast(pa.timestamp("s"), safe=False).to_numpy(zero_copy_only=False)
    return (moments - np.datetime64(0, "s")) / _DAY


def hours(cells: CellArray) -> np.ndarray | None:
    """Each cell's stored duration or time of day, in hours."""
    if pa.types.is_time(cells.type):
        part = cells.cast(pa.time64("us"), safe=False)
    elif (part := _field(cells, "duration")) is None:
        return None
    seconds = part.cast(pa.int64()).to_numpy(zero_copy_only=False) / 1e6
    # Summed as a written time is, so that both give the very same number.
    return seconds // 3_600 + seconds % 3_600 // 60 / 60 + seconds % 60 / 3_600


def other_text(cells: CellArray, values: np.ndarray) -> CellArray | None:
    """The text of the cells that `values` has nothing for, and empty text for the rest. `None` if all is empty."""
    if not pa.types.is_struct(cells.type):
        return None
    texts = pc.if_else(pa.array(np.isnan(values)), as_text(cells), "")
    return texts if pc.max(pc.binary_length(texts)).as_py() else None
