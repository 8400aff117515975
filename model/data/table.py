"""A table: columns that have been understood, and how the file was read."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from model.data import dates, numbers
from model.data.cells import CellArray, Cells, Origin, name_key, unique_names
from model.data.column import Column, Style
from model.data.kinds import find_style, read_column
from model.data.readers.headings import is_last_part
from model.data.readers.turning import names_a_row
from model.data.threads import column_map
from model.errors import InputError
from model.recipe import Reading
from model.watch import Watch
from model.words import counted, listed, quoted

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


@dataclass(frozen=True, eq=False)
class Table:
    origin: Origin
    style: Style
    columns: tuple[Column, ...]

    @classmethod
    def from_cells(cls, cells: Cells, reading: Reading, watch: Watch, like: "Table | None" = None) -> "Table":
        """`like` is the table that this one accompanies, whose kinds its columns take."""
        kinds = {name_key(column.name): column.kind for column in like.columns} if like else {}
        # A few rows cannot show that `1,4` is no decimal, but the first table has.
        telling = list(compress(cells.columns, (kinds.get(name_key(name)) != "options" for name in cells.names)))
        style = find_style(telling or cells.columns, reading, cells.origin.separator, like.style if like else None)

        def read(name_and_cells: tuple[str, CellArray]) -> Column:
            name, own_cells = name_and_cells
            kind = kinds.get(name_key(name)) or cells.origin.kinds.get(name)
            return read_column(name, own_cells, style, None if kind == "empty" else kind)

        columns: list[Column] = []
        for column in column_map(read, zip(cells.names, cells.columns, strict=True), len(cells.columns[0])):
            watch.step(0.5 + 0.5 * len(columns) / len(cells.names), f"Reading the columns of {cells.origin.name}")
            columns.append(column)
        return cls(cells.origin, style, tuple(columns))

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, name: str) -> Column:
        return self.by_name[name]

    def __contains__(self, name: object) -> bool:
        return name in self.by_name

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    def find(self, wanted: str) -> str:
        """The name of a column that is given by name, or by its position from 1."""
        if wanted in self:
            return wanted
        for name in self.names:
            if name_key(name) == name_key(wanted):
                return name
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1].name
        if len(under_heading := [name for name in self.names if is_last_part(wanted, name)]) == 1:
            return under_heading[0]
        columns = f"Its columns are {listed(map(quoted, self.names), 20)}."
        if names_a_row(wanted, self.origin, self.columns[0].cells):
            raise InputError(
                f"{quoted(wanted)} names a row of {self.origin.name}, and no column. {columns} "
                "If the samples are in columns, turn the table in the reading options.",
                "--transpose",
            )
        raise InputError(f"{self.origin.name} has no column {quoted(wanted)}. {columns}")

    def frame(
        self, rows: np.ndarray, positions: np.ndarray, numbered: bool = False, typed: bool = False
    ) -> pd.DataFrame:
        """Cells as written. `numbered` puts each row's number first. `typed` gives numbers and dates as such."""
        columns = [self.columns[position] for position in positions]
        names = unique_names(["row"] * numbered + [column.name for column in columns])
        cells = [pa.array(rows + 1)] * numbered
        cells += [_typed_cells(column, rows) if typed else column.texts(rows) for column in columns]
        return pa.table(cells, names=names).to_pandas()

    def how_read(self) -> str:
        origin = self.origin
        parts = [f"{counted(len(self), 'row')} and {counted(len(self.columns), 'column')}", origin.format]
        if origin.sheet:
            parts.append(f"sheet {quoted(origin.sheet)}")
        if origin.is_turned:
            parts.append("turned, so that the file's columns are rows")
        if origin.separator:
            parts.append(f"separated by {SEPARATORS.get(origin.separator, quoted(origin.separator))}")
        if self.style.decimal == ",":
            parts.append("decimal commas")
        if self.style.dates:
            parts.append(f"dates with the {'day' if self.style.dates == 'dmy' else 'month'} first")
        if origin.encoding and origin.encoding.lower() != "ascii":
            is_sure = origin.encoding.lower().startswith("utf")
            parts.append(f"encoded in {origin.encoding}" + " (check that accented letters look right)" * (not is_sure))
        if not origin.has_header:
            parts.append("no column names")
        elif origin.header_row and origin.header_row > 1:
            parts.append(f"column names in row {origin.header_row}")
        return "; ".join(parts) + "."


def _typed_cells(column: Column, rows: np.ndarray) -> CellArray:
    """Numbers or dates, if they say all that these cells do."""
    texts = column.texts(rows)
    if column.kind not in ("number", "date") or column.doubt:
        return texts
    values, is_empty = column.values[rows], pc.equal(texts, "").to_numpy(zero_copy_only=False)
    if column.kind == "number":
        is_plain, typed = numbers.are_plain(texts), pa.array(values)
    else:
        is_plain = dates.are_plain(texts, values)
        typed = pa.array(np.round(values * 86_400), from_pandas=True).cast(pa.int64()).cast(pa.timestamp("s"))
    return typed if (is_empty | (is_plain & ~column.is_missing[rows])).all() else texts
