"""Opening a file or pasted text as a table. A file's first bytes name its format, whatever it is called."""

import errno
import io
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from model.data import limits
from model.data.cells import Cells, Origin, as_texts, name_key
from model.data.fingerprint import fingerprint
from model.data.readers.delimited import read_delimited, turned_cells
from model.data.readers.statistics import read_statistics
from model.data.readers.typed import read_arff, read_parquet
from model.data.readers.workbook import read_workbook
from model.data.table import Table
from model.data.value_labels import with_value_labels
from model.errors import InputError
from model.recipe import Reading
from model.watch import StoppedError, Watch
from model.words import quoted, shortened


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    signature: bytes  # A pattern for the start of the file.
    read: Callable[[bytes, Origin, Reading, Watch, Collection[str]], Cells]
    point_decimal: bool = False  # Whether numbers always have a decimal point.


FORMATS = (
    Format("workbook", (".xlsx", ".xlsm", ".xls", ".ods"), rb"PK\x03\x04|\xd0\xcf\x11\xe0", read_workbook),
    Format("Parquet file", (".parquet",), rb"PAR1[\x00-\x1f]", read_parquet, True),
    Format("SPSS file", (".sav", ".zsav"), rb"\$FL[23]", read_statistics, True),
    Format("Stata file", (".dta",), rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", read_statistics, True),
    Format("ARFF file", (".arff",), rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation", read_arff, True),
    Format("text file", (".csv", ".tsv", ".txt", ".tab", ".data", ".dat"), rb"", read_delimited),
)
_NOT_TABLES = {
    rb"PARE[\x00-\x1f]": "an encrypted Parquet file",
    rb"(?s).{36}ENCRYPTEDSAV": "an SPSS file with a password",
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "a compressed archive",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)": "a web page or an XML file",
    rb'\s*(?:\[\s*)?\{\s*"': "a JSON file",
}
_UNSET = Reading()
Reader = Callable[[Reading, Watch], Table]  # A file or a text, which can be read again with other options.


def read_table(path: Path, reading: Reading = _UNSET, watch: Watch | None = None, like: Table | None = None) -> Table:
    """`like` is the table that this one accompanies, as test rows or new rows."""
    watch = watch or Watch()
    watch.step(0.0, f"Reading {path.name}")
    origin = Origin(path.name, "", os.path.realpath(path))
    return _read(lambda: read_bytes(path), origin, reading, watch, like)


def read_test_file(path: Path, reading: Reading, watch: Watch, like: Table) -> Table:
    """With the first table's options, unless those of its layout do not fit this file."""
    own_layout = reading.but(header_row=None, separator=None, encoding=None)
    *choices, last = dict.fromkeys([reading, own_layout, own_layout.but(transpose=False)])
    for choice in choices:
        with suppress(InputError):
            table = read_table(path, choice, watch, like)
            if 2 * len(set(map(name_key, table.names)) & set(map(name_key, like.names))) > len(table.names):
                return table
    return read_table(path, last, watch, like)


def reread_beside(second: Table, first: Table, reading: Reading) -> Table:
    """A second table's cells, understood anew after the first one's reading options have changed."""
    style = second.style
    reading = reading.but(
        decimal=style.decimal if style.decimal_is_set else reading.decimal,
        dates=style.dates if style.dates_are_set else reading.dates,
    )
    cells = Cells(second.origin, second.names, [column.cells for column in second.columns])
    return _table(cells, reading, Watch(), first)


def read_pasted(text: str, reading: Reading = _UNSET, watch: Watch | None = None, like: Table | None = None) -> Table:
    origin = Origin("Pasted table", "")
    return _read(lambda: text.encode(errors="replace"), origin, reading.but(encoding="utf-8"), watch or Watch(), like)


def typed_case(values: dict[str, str], like: Table, decimal: str) -> Table:
    """One row from a form. A value that cannot be read is an error here, since it can be typed again."""
    cells = Cells(Origin("the typed case", "form"), list(values), [as_texts([value]) for value in values.values()])
    table = _table(cells, Reading(), Watch(), replace(like, style=like.style.but(decimal=decimal)))
    for column in table.columns:
        if len(column.unreadable):
            raise InputError(f"{quoted(column.name)} needs a {column.kind}, not {quoted(values[column.name])}.")
    return table


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_size(path.name, path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and its folder.") from None
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG and path.is_dir():
            raise InputError(f"{path} is a folder. Choose a file inside it.") from None
        advice = " If another program has it open, close it there." if isinstance(error, PermissionError) else ""
        raise InputError(f"{path.name} cannot be read: {error.strerror}.{advice}") from None


def _read(load: Callable[[], bytes], origin: Origin, reading: Reading, watch: Watch, like: Table | None) -> Table:
    if reading.separator is not None and (len(reading.separator.encode()) != 1 or reading.separator in '"\r\n'):
        raise InputError(f"The separator must be one plain character, such as ; and not {reading.separator!r}.")
    held = [load()]
    if not held[0]:
        raise InputError(f"{origin.name} is empty.")
    if origin.path:
        origin = origin.but(fingerprint=fingerprint(io.BytesIO(held[0])), modified=Path(origin.path).stat().st_mtime)
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, held[0]):
            raise InputError(f"{origin.name} is {what}, not a table. Save the table as CSV or XLSX, and open that.")
    form = next(form for form in FORMATS if re.match(form.signature, held[0]))
    known = set(map(name_key, like.names)) if like else ()
    read = form.read
    if read is read_statistics and like and like.style.first_rules_only:
        read = partial(read_statistics, first_rules_only=True)
    try:
        # Handing over the only reference lets the reader free a large file early.
        cells = read(held.pop(), origin.but(format=form.name), reading, watch, known)
        if reading.transpose and not cells.origin.is_turned:
            cells = turned_cells(cells, reading, known)
    except (InputError, StoppedError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{origin.name} cannot be read as this kind of file: {form.name}. It may be damaged or cut short "
            f"({shortened(str(error), 120)}). Save it again from the program that made it."
        ) from error
    cells = with_value_labels(cells, like)
    return _table(cells, reading.but(decimal=".") if form.point_decimal else reading, watch, like)


def _table(cells: Cells, reading: Reading, watch: Watch, like: Table | None) -> Table:
    """What marks a missing value in a table does so in every file that accompanies it."""
    markers = dict.fromkeys((like.style.missing if like else ()) + reading.missing)
    return Table.from_cells(cells, reading.but(missing=tuple(markers)), watch, like)
