"""Frames as CSV files and as clipboard text, safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable
from typing import BinaryIO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from model.data.cells import Texts, as_texts
from model.export.files import Writer

Frames: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]  # A long report comes in pieces, to spare memory.


def pieces(frames: Frames) -> Iterable[pd.DataFrame]:
    return [frames] if isinstance(frames, pd.DataFrame) else frames


def csv_writer(frames: Frames, decimal: str = ".", separator: str | None = None) -> Writer:
    """With a decimal comma, semicolons separate the cells by default."""
    separator = separator or (";" if decimal == "," else ",")

    def write(file: BinaryIO) -> None:
        file.write(codecs.BOM_UTF8)
        for position, frame in enumerate(pieces(frames)):
            options = pyarrow.csv.WriteOptions(include_header=position == 0, delimiter=separator)
            pyarrow.csv.write_csv(_guarded_table(frame, decimal), file, options)

    return write


def clipboard_text(frame: pd.DataFrame, decimal: str = ".") -> str:
    table, text = _guarded_table(frame, decimal), io.StringIO()
    columns = (column.cast(pa.string()).to_pylist() for column in table.columns)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([table.column_names, *zip(*columns, strict=True)])
    return text.getvalue()


def _guarded_table(frame: pd.DataFrame, decimal: str) -> pa.Table:
    names = _guarded(as_texts(list(map(str, frame.columns))), decimal).to_pylist()
    return pa.table([_guarded_column(column, decimal) for _, column in frame.items()], names=names)


def _guarded_column(column: pd.Series, decimal: str) -> Texts:
    cells = pa.array(column, from_pandas=True)
    if pa.types.is_dictionary(cells.type):
        return _guarded(cells.dictionary.cast(pa.string()), decimal).take(cells.indices)
    if pa.types.is_floating(cells.type) and decimal == ",":
        return pc.replace_substring(cells.cast(pa.string()), ".", ",")
    if pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type):
        return cells
    return _guarded(cells.cast(pa.string()), decimal)


def _guarded(texts: Texts, decimal: str) -> Texts:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    is_number = pc.match_substring_regex(texts, rf"^[+-](?:\d+[.{decimal}]?\d*|[.{decimal}]\d+)(?:[eE][+-]?\d+)?$")
    risky = pc.and_not(pc.match_substring_regex(texts, r"(?s)^[=+\-@\t\r]."), is_number)
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
