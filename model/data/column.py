"""One column: its cells as written, and what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from model.data import dates, prose
from model.data.cells import CellArray, Texts, as_text
from model.recipe import Frozen, Kind
from model.words import number_label


class Style(Frozen, frozen=True):
    """The conventions that a whole file follows. `None` where it shows none."""

    decimal: str | None = None
    dates: str | None = None
    decimal_is_set: bool = False  # By the user, so that no column may differ.
    dates_are_set: bool = False
    separator: str | None = None
    missing: tuple[str, ...] = ()
    gaps_among_numbers: tuple[str, ...] = ()  # How the file writes a missing number.
    as_written: bool = False  # For one column, by the user: no cell is converted to fit the others.
    # A stored table is understood anew from its cells, so one that 0.1.0 read must be spared all later rules.
    first_rules_only: bool = False


@dataclass(frozen=True, eq=False)
class Ticks:
    """The options that a column's cells list."""

    separator: str
    options: tuple[str, ...]
    chosen: np.ndarray  # The column's levels by options.
    written: frozenset[str]  # The keys of all that the cells list, however rarely.


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    cells: CellArray
    values: np.ndarray  # Numbers, days since 1970, or codes into `labels`. NaN or -1 is missing.
    labels: pa.Array | None = None
    unreadable: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # Rows that became missing.
    limits: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # Rows such as `<7`.
    spellings: dict[str, str] = field(default_factory=dict)  # Labels that were merged into or renamed as another.
    strays: dict[str, str] = field(default_factory=dict)  # Those of them that Tenfold merged by itself.
    ticks: Ticks | None = None
    remark: str = ""  # How cells in another form than the rest were converted.
    no_answer: dict[float, np.ndarray] = field(default_factory=dict)  # Codes such as 999, with the rows made missing.
    doubt: str = ""  # Why the dates in it could not be read without guessing.
    uncut: np.ndarray | None = None  # The numbers of a column that was cut into ranges, for rules and formulas.
    edited: dict[object, "Column"] = field(default_factory=dict, init=False, repr=False)  # The latest edit, kept.

    def __len__(self) -> int:
        return len(self.values)

    @property
    def has_levels(self) -> bool:
        return self.labels is not None

    @cached_property
    def levels(self) -> list[str]:
        return [] if self.labels is None else self.labels.to_pylist()

    @cached_property
    def is_prose(self) -> bool:
        """Whether it holds sentences, and not names, addresses or codes."""
        return self.kind == "text" and prose.is_prose(self.name, self.labels)

    @cached_property
    def is_missing(self) -> np.ndarray:
        return self.values < 0 if self.has_levels else np.isnan(self.values)

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.is_missing))

    @cached_property
    def distinct(self) -> int:
        if self.labels is not None:
            return len(self.labels)
        ordered = np.sort(self.values)[: len(self) - self.missing_count]
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))

    def take(self, rows: np.ndarray) -> "Column":
        """These rows alone, understood as they are in the whole column."""

        def among_taken(marked: np.ndarray) -> np.ndarray:
            return np.flatnonzero(np.isin(rows, marked))

        return replace(
            self,
            cells=self.cells.take(rows),
            values=self.values[rows],
            unreadable=among_taken(self.unreadable),
            limits=among_taken(self.limits),
            no_answer={code: kept for code, marked in self.no_answer.items() if len(kept := among_taken(marked))},
            uncut=None if self.uncut is None else self.uncut[rows],
        )

    def codes(self, rows: np.ndarray) -> np.ndarray:
        """Equal values get equal codes, counted from 0; a missing one gets -1."""
        return pd.factorize(self.as_floats(rows))[0]

    def as_floats(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        values = self.values[rows]
        return np.where(values < 0, np.nan, values) if self.has_levels else values

    def places_among(self, names: Sequence[str]) -> np.ndarray:
        """For each row, where its level stands among `names`; -1 if it is missing or none of them."""
        place = {name: index for index, name in enumerate(names)}
        return np.array([*(place.get(level, -1) for level in self.levels), -1])[self.values]

    def texts(self, rows: np.ndarray | slice = slice(None)) -> Texts:
        """The cells of these rows, as written."""
        return as_text(self.cells[rows] if isinstance(rows, slice) else self.cells.take(rows))

    def cell(self, row: int) -> str:
        return as_text(self.cells.slice(row, 1))[0].as_py()

    def shown(self, row: int) -> str:
        """The value as Tenfold understands it; empty if missing."""
        value = self.values[row]
        if self.labels is not None:
            return self.labels[value].as_py() if value >= 0 else ""
        if np.isnan(value):
            return ""
        return dates.label(value) if self.kind == "date" else number_label(value)
