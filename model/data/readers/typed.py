"""Formats that declare their columns: ARFF and Parquet."""

import re
from collections.abc import Collection, Sequence

import pyarrow as pa

from model.data import limits, stored
from model.data.cells import CellArray, Cells, Origin, as_text, as_texts, trimmed, unique_names
from model.data.readers.delimited import as_utf8
from model.errors import InputError
from model.recipe import Kind, Reading
from model.watch import Watch
from model.words import counted, quoted, shortened

_ARFF_NAME = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|[^\s'"{},%][^\s{},%]*)"""
_ARFF_DECLARATION = rf"(?im)^([ \t]*@attribute\s+({_ARFF_NAME})\s+)"
_ARFF_WEIGHT = re.compile(r"(?m)(?<=[^\s,])[ \t,]+\{[ \t]*([-+]?[\d.]+(?:[eE][-+]?\d+)?)[ \t]*\}[ \t]*$")


def read_arff(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    import arff

    data, encoding = as_utf8(data, reading, origin.name)
    text, weights = _plain_arff(data.decode(), origin.name)
    try:
        loaded = arff.loads(text)
    except arff.ArffException as error:
        cause = shortened(error.message.replace("%d", str(error.line), 1), 160).rstrip(".")
        raise InputError(f"{origin.name} breaks a rule of the ARFF format: {cause}. Correct that line.") from error
    # A row without a weight has the weight 1.
    if len(set(weights) | ({1.0} if len(weights) < len(loaded["data"]) else set())) > 1:
        note = (
            f"The file gives weights to {counted(len(weights), 'row')}, and not all rows weigh the same. "
            "Tenfold leaves the weights out, and counts every row once."
        )
        origin = origin.but(notes=(*origin.notes, note))
    names, types = zip(*loaded["attributes"], strict=True)
    columns = [as_text(pa.array(cells)) for cells in zip(*loaded["data"], strict=True)]
    kinds: list[Kind | None] = ["category" if isinstance(declared, list) else None for declared in types]
    return declared_cells(origin.but(encoding=encoding), names, columns, kinds)


def _plain_arff(text: str, file: str) -> tuple[str, list[float]]:
    """The same lines in the part of ARFF that the library knows, and the weights that rows had."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    if nested := re.search(_ARFF_DECLARATION + r"relational\b", head):
        raise InputError(
            f"In {file}, each cell of {quoted(nested[2])} holds a table of its own (a relational attribute). "
            "Tenfold needs one value in each cell. Flatten the file first."
        )
    if not rest:
        raise InputError(f"{file} has no line @data, so it holds no rows.")
    # The library strips empty lines from the top, which would shift the line numbers in its messages.
    head = "%" + head if head.startswith("\n") else head
    head = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation table", head)
    head = re.sub(rf"(?im)^[ \t]*@attribute[ \t]+({_ARFF_NAME})[ \t]*", r"@attribute \1 ", head)
    # It knows no dates, and would cut the decimals off a column that is declared as whole numbers.
    head = re.sub(_ARFF_DECLARATION + r"(?:date|string)\b.*", r"\1string", head)
    head = re.sub(_ARFF_DECLARATION + r"(?:integer|real|numeric)\b.*", r"\1numeric", head)
    head = re.sub(_ARFF_DECLARATION + rf"(\{{(?:{_ARFF_NAME}|[ \t,])*+\}}).*", r"\1\3", head)
    rows, weights = rest[0], []
    if "%" in rows:
        rows = re.sub(rf"(?m)^((?:{_ARFF_NAME}|[ \t,{{}}])*+)%.*", r"\1", rows)
    if "{" in rows:
        weights = list(map(float, _ARFF_WEIGHT.findall(rows)))
        rows = _ARFF_WEIGHT.sub("", rows)
    if "," not in rows and "{" not in rows:
        rows = "\n".join(",".join(re.findall(_ARFF_NAME, row)) for row in rows.split("\n"))
    return f"{head}@data{rows}", weights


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
    return declared_cells(origin, table.column_names, columns, kinds)


def _parquet_cells(column: pa.ChunkedArray) -> CellArray:
    if pa.types.is_nested(column.type):
        return as_texts(["" if cell is None else str(cell) for cell in column.to_pylist()])
    try:
        return column if stored.is_kept(column.type) else as_text(column)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        # Bytes that are no text, such as hashes and UUIDs.
        cells = (cell.hex() if isinstance(cell, bytes) else cell for cell in column.to_pylist())
        return as_texts(["" if cell is None else str(cell) for cell in cells])


def declared_cells(
    origin: Origin, names: Sequence[str], columns: list[CellArray], kinds: Sequence[Kind | None]
) -> Cells:
    if not columns or not len(columns[0]):
        raise InputError(f"{origin.name} is empty apart from its column names.")
    limits.check_shape(origin.name, len(columns[0]), len(columns))
    unique = unique_names(names)
    declared = {name: kind for name, kind in zip(unique, kinds, strict=True) if kind}
    return Cells(origin.but(kinds=declared), unique, [trimmed(column) for column in columns])
