"""Formats that declare their columns: ARFF, Parquet, SPSS and Stata."""

import io
import re
from collections.abc import Collection, Sequence

import pyarrow as pa

from model.data import limits, stored
from model.data.cells import CellArray, Cells, Origin, as_text, as_texts, trimmed, unique_names
from model.data.readers.delimited import as_utf8
from model.errors import InputError
from model.recipe import Kind, Reading
from model.watch import Watch
from model.words import number_label


def read_arff(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    import arff

    data, encoding = as_utf8(data, reading, origin.name)
    # The library knows no dates, and would cut the decimals off a column that is declared as whole numbers.
    declaration = r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)"""
    text = re.sub(declaration + r"date\b.*", r"\1string", data.decode())
    loaded = arff.loads(re.sub(declaration + r"(?:integer|real|numeric)\b.*", r"\1numeric", text))
    names, types = zip(*loaded["attributes"], strict=True)
    columns = [as_text(pa.array(cells)) for cells in zip(*loaded["data"], strict=True)]
    kinds: list[Kind | None] = ["category" if isinstance(declared, list) else None for declared in types]
    return _cells(origin.but(encoding=encoding), names, columns, kinds)


def read_parquet(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="ms")
    about = file.metadata
    limits.check_shape(origin.name, about.num_rows, about.num_columns)
    limits.check_size(origin.name, sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
    table, columns = file.read(), list[CellArray]()
    for column in table.columns:
        watch.step(0.5 * len(columns) / table.num_columns, f"Reading {origin.name}")
        columns.append(_parquet_cells(column))
    kinds: list[Kind | None] = ["category" if pa.types.is_dictionary(field.type) else None for field in table.schema]
    return _cells(origin, table.column_names, columns, kinds)


def _parquet_cells(column: pa.ChunkedArray) -> CellArray:
    if pa.types.is_nested(column.type):
        return as_texts(["" if cell is None else str(cell) for cell in column.to_pylist()])
    return column if stored.is_kept(column.type) else as_text(column)


def read_statistics(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    import pyreadstat

    read = pyreadstat.read_sav if data.startswith(b"$FL") else pyreadstat.read_dta
    about = read(io.BytesIO(data), metadataonly=True)[1]
    limits.check_shape(origin.name, about.number_rows or 0, about.number_columns or 0)
    values, about = read(io.BytesIO(data), output_format="dict", encoding=reading.encoding)
    columns, kinds = list[CellArray](), list[Kind | None]()
    for name, cells in values.items():
        watch.step(0.5 * len(columns) / len(values), f"Reading {origin.name}")
        labels, present = about.variable_value_labels.get(name, {}), {cell for cell in cells if cell == cell} - {None}
        # A measurement may label a few special values; its numbers must stay numbers.
        labelled = bool(labels) and 2 * len(present & labels.keys()) > len(present)
        texts = {cell: labels[cell] if labelled and cell in labels else _text(cell) for cell in present}
        shown = [texts.get(cell, "") for cell in cells]
        columns.append(as_texts(shown) if labelled else stored.mixed_cells(cells, shown))
        kinds.append("category" if labelled else None)
    return _cells(origin, list(values), columns, kinds)


def _text(cell: object) -> str:
    return number_label(cell) if isinstance(cell, float) else str(cell)


def _cells(origin: Origin, names: Sequence[str], columns: list[CellArray], kinds: Sequence[Kind | None]) -> Cells:
    if not columns or not len(columns[0]):
        raise InputError(f"{origin.name} is empty apart from its column names.")
    limits.check_shape(origin.name, len(columns[0]), len(columns))
    unique = unique_names(names)
    declared = {name: kind for name, kind in zip(unique, kinds, strict=True) if kind}
    return Cells(origin.but(kinds=declared), unique, [trimmed(column) for column in columns])
