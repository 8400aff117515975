"""A file's cells, before anything is decided about their meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.recipe import Frozen, Kind, Reading, Role

Texts: TypeAlias = pa.Array | pa.ChunkedArray
CellArray: TypeAlias = pa.Array | pa.ChunkedArray  # Text, or typed values as `stored` describes them.


class Codebook(Frozen, frozen=True):
    """What an SPSS or Stata file says about the codes of one column."""

    labels: dict[str, str] = {}  # noqa: RUF012
    missing: tuple[tuple[float, float], ...] = ()  # Ranges of codes, with both ends.


class Origin(Frozen, frozen=True):
    """Where a table came from, and how it was read."""

    name: str
    format: str
    path: str | None = None
    fingerprint: str = ""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None
    has_header: bool = True
    header_row: int | None = None
    notes: tuple[str, ...] = ()  # Lines that were set aside, as sentences.
    is_turned: bool = False
    class_rows: tuple[str, ...] = ()  # Rows that seem to hold classes, as where the samples are in columns.
    kinds: dict[str, Kind] = {}  # noqa: RUF012 - what the file itself declares
    roles: dict[str, Role] = {}  # noqa: RUF012
    codebooks: dict[str, Codebook] = {}  # noqa: RUF012
    modified: float | None = None  # The file's time when it was read.
    joins: tuple["Join", ...] = ()
    misfits: tuple[str, ...] = ()  # Where an earlier table's setup did not fit this one, as sentences.

    @property
    def with_joined(self) -> list["Origin"]:
        return [self, *(join.origin for join in self.joins)]


class Join(Frozen, frozen=True):
    """Another table whose columns were added, with all that it takes to add them again."""

    origin: Origin
    reading: Reading
    key: str
    other_key: str


@dataclass(frozen=True)
class Cells:
    origin: Origin
    names: list[str]
    columns: list[CellArray]


def as_texts(values: Iterable[str]) -> pa.Array:
    return pa.array(values, pa.string())


def as_text(column: CellArray) -> Texts:
    """Cells as they are written or shown; empty where there is none."""
    if pa.types.is_string(column.type) and not column.null_count:
        return column
    if pa.types.is_struct(column.type):
        return pc.struct_field(column, "text")
    if pa.types.is_timestamp(column.type):
        seconds = pc.cast(column, pa.timestamp("s"), safe=False).cast(pa.string())
        return pc.replace_substring(seconds, " 00:00:00", "").fill_null("")
    return column.cast(pa.string()).fill_null("")


def trimmed(column: CellArray) -> CellArray:
    """A look at the raw bytes is far quicker than trimming, and most columns hold no space at all."""
    if not pa.types.is_string(column.type):
        return column
    buffers = (chunk.buffers()[2] for chunk in getattr(column, "chunks", [column]))
    # As signed bytes, those of letters beyond ASCII are negative.
    if any(buffer and np.frombuffer(buffer, np.int8).min() <= ord(" ") for buffer in buffers):
        return pc.utf8_trim_whitespace(column)
    return column


def unique_names(names: Sequence[str]) -> list[str]:
    result: dict[str, None] = {}
    for position, raw in enumerate(names, 1):
        name = stem = " ".join(raw.split()) or f"column_{position}"
        copy = 1
        while name in result:
            copy += 1
            name = f"{stem} ({copy})"
        result[name] = None
    return list(result)


def name_key(name: str) -> str:
    """Names match whatever their case and spacing."""
    return " ".join(name.split()).casefold()
