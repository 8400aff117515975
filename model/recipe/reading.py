"""Choices that decide how a file becomes a table. After a change, the file is read again."""

from typing import Literal

from model.recipe.frozen import Frozen


class Reading(Frozen, frozen=True):
    """`None` leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None  # From 1; 0 says that there is none.
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    transpose: bool = False  # The samples are in columns.
    keep_lines: bool = False  # Totals, notes, units and legends stay in the table.
