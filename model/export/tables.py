"""One table as a file, in the format that the file's name asks for."""

from pathlib import Path

import pandas as pd

from model.errors import InputError
from model.export.delimited import csv_writer
from model.export.files import Writer
from model.export.workbook import sheet_writer
from model.watch import Watch

_OTHER_FORMATS = {".xls", ".xlsm", ".xlsb", ".ods", ".parquet", ".sav", ".zsav", ".dta", ".arff", ".json", ".tenfold"}
_OTHER_FORMATS |= {".pdf", ".docx", ".html", ".htm", ".png", ".svg", ".zip", ".gz"}


def check_table_name(path: Path) -> None:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"Tenfold cannot write a table as {path.suffix}. End the name in .csv or .xlsx.")


def table_writer(path: Path, frame: pd.DataFrame, decimal: str, watch: Watch) -> Writer:
    check_table_name(path)
    if path.suffix.lower() == ".xlsx":
        return sheet_writer(frame, watch)
    return csv_writer(frame, decimal, "\t" if path.suffix.lower() == ".tsv" else None)
