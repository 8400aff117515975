"""CSV, TSV and other delimited text, and Orange's `.tab` with its three header lines."""

import codecs
import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from model.data import limits
from model.data.cells import Cells, Origin, Texts, as_text, as_texts
from model.data.readers import turning
from model.data.readers.body import HEAD_ROWS, Row
from model.data.readers.layout import Layout, crop, find_layout
from model.data.readers.quotes import StrayQuotes
from model.errors import AmbiguousError, InputError
from model.recipe import Kind, Reading, Role
from model.watch import Watch
from model.words import counted, listed

SNIFFED_CHARACTERS = 20_000
HEAD_BYTES = 1024**2
BLOCK_BYTES = 2 * 1024**2
PIECE_BYTES = 48 * 1024**2
# With these among the candidates, Western files with few accents were often taken for them.
_MISTAKEN_FOR_WESTERN = ("cp1257", "cp1258", "cp874", "tis-620")
_ORANGE_KINDS: dict[str, Kind] = {"c": "number", "continuous": "number", "d": "category", "discrete": "category"}
_ORANGE_KINDS |= {"s": "text", "string": "text", "text": "text", "t": "date", "time": "date"}
_ORANGE_ROLES: dict[str, Role] = {"class": "target", "c": "target"}
_ORANGE_ROLES |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "ignored")

csv.field_size_limit(2**31 - 1)


def as_utf8(data: bytes, reading: Reading, name: str) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it had."""
    import chardet

    examined = SNIFFED_CHARACTERS if data.isascii() else len(data)
    era = chardet.EncodingEra.MODERN_WEB
    encoding = (
        reading.encoding
        or chardet.detect(data, max_bytes=examined, encoding_era=era, exclude_encodings=_MISTAKEN_FOR_WESTERN)[
            "encoding"
        ]
    )
    if encoding is None:
        raise InputError(f"{name} is not a table: it holds no text, and is in no format that Tenfold reads.")
    try:
        if codecs.lookup(encoding).name not in ("ascii", "utf-8", "utf-8-sig") or reading.encoding:
            data = data.decode(encoding).encode()
    except (LookupError, UnicodeError) as error:
        raise AmbiguousError(
            f"{name} cannot be read as {encoding}. Set another encoding in the reading options.", "--encoding"
        ) from error
    return data.removeprefix(codecs.BOM_UTF8), encoding


def read_delimited(data: bytes, origin: Origin, reading: Reading, watch: Watch, known: Collection[str]) -> Cells:
    data, encoding = as_utf8(data, reading, origin.name)
    if data.isspace() or not data:
        raise InputError(f"{origin.name} is empty.")
    if b"\0" in data:
        raise InputError(
            f"{origin.name} holds a zero byte in line {data.count(10, 0, data.index(0)) + 1:,}, "
            "which no text does. The file may be damaged: save it again."
        )
    # Counting lines takes a while, so it is done only where the first ones suggest too many.
    if 2 * data.count(b"\n", 0, HEAD_BYTES) * len(data) / HEAD_BYTES > limits.ROWS:
        limits.check_shape(origin.name, rows=_count(data, b"\n") - HEAD_ROWS)
    text = _Text(data, origin.name, reading.separator)
    origin = origin.but(separator=text.separator, encoding=encoding)
    read = _read_turned if reading.transpose else _read_upright
    # Looking for stray quotation marks is slow, so it waits for a sign of them.
    try:
        grid = read(text, reading, watch, known)
    except InputError:
        if not text.mend_quotes():
            raise
        grid = read(text, reading, watch, known)
    else:
        if text.may_have_lost_cells(grid) and text.mend_quotes():
            grid = read(text, reading, watch, known)
    origin = origin.but(notes=(*text.notes, *grid.notes))
    del data, text
    cells = crop(origin, grid.layout, grid.columns)
    return _with_declarations(cells, grid.declarations) if grid.declarations else cells


class _Grid(NamedTuple):
    layout: Layout
    columns: list[Texts]
    records: int  # How many the text was split into.
    notes: tuple[str, ...] = ()
    declarations: list[Row] | None = None


def _read_upright(text: "_Text", reading: Reading, watch: Watch, known: Collection[str]) -> _Grid:
    top = []
    for record in islice(text.records(), max(HEAD_ROWS, reading.header_row or 0)):
        top.append(record)
        # Fewer rows of a very wide table tell as much.
        if len(top) > max(20, reading.header_row or 0) and record[1] > HEAD_BYTES:
            break
    head = [row for row, _ in top]
    limits.check_shape(text.name, columns=max(map(len, head)))
    declared = reading.header_row is None and _has_orange_header(head)
    layout = Layout(head[0], 3, reading=reading) if declared else find_layout(head, reading, text.name, known)
    widths = {len(row) for row in head[layout.start :] if len(row) > 1 or any(row)} or {len(layout.names or [""])}
    if layout.names and widths == {len(layout.names) + 1} and all(row[-1] for row in head[layout.start :] if row):
        # R leaves its column of row names without a heading.
        layout = replace(layout, names=["", *layout.names])
    offset = top[layout.start - 1][1] if layout.start else 0
    columns = text.even_columns(offset, widths.pop(), watch) if len(widths) == 1 else None
    notes: tuple[str, ...] = ()
    if columns is None:
        columns, notes = text.ragged_columns(layout, watch)
        # Without the empty line that `records` adds.
        columns = [column[:-1] for column in columns]
    return _Grid(layout, columns, layout.start + len(columns[0]), notes, head if declared else None)


def _read_turned(text: "_Text", reading: Reading, watch: Watch, known: Collection[str]) -> _Grid:
    lines = []
    for row, end in text.records():
        watch.step(0.5 * end / len(text.data), f"Reading {text.name}")
        lines.append(row)
        limits.check_shape(f"{text.name}, once turned,", columns=len(lines) - 1)
    layout, columns = _turned_columns(lines, reading, text.name, known)
    return _Grid(layout, columns, len(lines) - 1)


def turned_cells(cells: Cells, reading: Reading, known: Collection[str]) -> Cells:
    """Turns a file whose columns declare their types. Those do not hold for rows, so its cells become text."""
    limits.check_shape(f"{cells.origin.name}, once turned,", columns=len(cells.columns[0]))
    rows = zip(*(as_text(column).to_pylist() for column in cells.columns), strict=True)
    layout, columns = _turned_columns([cells.names, *map(list, rows)], reading, cells.origin.name, known)
    return crop(cells.origin.but(kinds={}, roles={}, codebooks={}), layout, columns)


def _turned_columns(
    lines: list[Row], reading: Reading, name: str, known: Collection[str]
) -> tuple[Layout, list[Texts]]:
    """Each line of text cells becomes a column."""
    lines = turning.table_lines(lines)
    head = list(map(list, islice(zip(*lines, strict=True), max(HEAD_ROWS, reading.header_row or 0))))
    layout = find_layout(head, reading, name, known)
    return layout, [as_texts(line[layout.start :]) for line in lines]


class _Text:
    def __init__(self, data: bytes, name: str, separator: str | None) -> None:
        self.data, self.name = data, name
        sample = data[:SNIFFED_CHARACTERS].decode(errors="ignore").replace("\r\n", "\n").replace("\r", "\n")
        if len(data) > SNIFFED_CHARACTERS and sample.count("\n") > 2:
            sample = sample[: sample.rindex("\n") + 1]
        candidates = separator or "".join(mark for mark in ",;\t|" if mark in sample) or " "
        dialect = None
        # The sniffer is slow to load, and most files leave it nothing to choose between.
        if len(candidates) > 1 or candidates == " " or any(mark in sample for mark in "'~\\"):
            import clevercsv

            dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(candidates))
        self.separator = separator or (dialect and dialect.delimiter) or candidates[0].strip(" ") or ","
        self.quote = (dialect and dialect.quotechar) or '"'
        self.escape = "\\" if dialect and dialect.escapechar == "\\" else None
        self.padded = self.separator == " " or f"{self.separator} {self.quote}" in sample
        self.notes: tuple[str, ...] = ()

    def may_have_lost_cells(self, grid: _Grid) -> bool:
        """Whether rows ended early, or there are fewer rows than lines."""
        if self.quote.encode() not in self.data:
            return False
        breaks = _count(self.data, b"\n" if b"\n" in self.data else b"\r", 0, -1)
        return bool(grid.notes) or grid.records <= breaks

    def mend_quotes(self) -> bool:
        """Makes stray quotation marks part of their cells' text, and says whether there were any."""
        widths: list[int] = []
        with suppress(InputError):
            for row, _ in islice(self.records(), HEAD_ROWS):
                widths.append(len(row))
        width = max(multimode(width for width in widths if width > 1), default=0)
        self.data, self.notes = StrayQuotes(self.data, self.separator, self.quote, self.escape, width).mended()
        return bool(self.notes)

    def records(self) -> Iterator[tuple[Row, int]]:
        """Each row, with the byte at which it ends."""
        end = 0

        def lines() -> Iterator[str]:
            nonlocal end
            for line in io.TextIOWrapper(io.BytesIO(self.data), "utf-8", "surrogateescape", newline=""):
                end += len(line.encode(errors="surrogateescape"))
                yield line

        # A quote that is never closed swallows this last, empty line.
        reader = csv.reader(
            chain(lines(), ["\n"]),
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        line, row = 0, []
        for row in reader:
            if end < len(self.data) or row:
                start, line = line + 1, reader.line_num
            yield row, end
        if row:
            raise InputError(f"In {self.name}, a quotation mark in line {start} is never closed. Add or remove it.")

    def even_columns(self, start: int, width: int, watch: Watch) -> list[Texts] | None:
        """The quick way, on all cores, for rows that all have the same number of cells."""
        data, quote, parts = self.data, self.quote.encode(), []
        has_quotes, names = quote in data, [str(position) for position in range(width)]
        if self.padded or (has_quotes and _count(data, quote) % 2):
            return None
        options = (
            pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES * (1 + width // 1_000)),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.quote,
                escape_char=self.escape or False,
                newlines_in_values=has_quotes,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
        # In pieces, so that it can show progress and be stopped. A piece ends with a line, outside quotation marks.
        while start < len(data):
            watch.step(0.5 * start / len(data), f"Reading {self.name}")
            end = data.find(b"\n", start + PIECE_BYTES) + 1 or len(data)
            if has_quotes and (self.escape or _count(data, quote, start, end) % 2):
                end = len(data)
            try:
                parts.append(pyarrow.csv.read_csv(pa.BufferReader(pa.py_buffer(data)[start:end]), *options))
            except pa.ArrowInvalid:
                return None
            start = end
        return pa.concat_tables(parts).columns if parts else None

    def ragged_columns(self, layout: Layout, watch: Watch) -> tuple[list[Texts], tuple[str, ...]]:
        """Short rows are filled up with missing cells. A row that is too long cannot be placed."""
        width = len(layout.names or max((row for row, _ in islice(self.records(), layout.start, HEAD_ROWS)), key=len))
        numbered = islice(enumerate(self.records(), 1), layout.start, None)
        chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        lengths: dict[int, list[int]] = {}
        while block := list(islice(numbered, 5_000)):
            watch.step(0.5 * block[-1][1][1] / len(self.data), f"Reading {self.name}")
            for line, (row, _) in block:
                if any(map(str.strip, row[width:])):
                    raise AmbiguousError(
                        f"Row {line} of {self.name} has {len(row)} cells, but the table has {counted(width, 'column')}"
                        ". A cell that holds the separator needs quotation marks around it. If the file is right, "
                        "set the separator or the header row in the reading options.",
                        "--separator, --header-row",
                    )
                if len(row) > 1:
                    lengths.setdefault(min(len(row), width), []).append(line)
            rows = ([""] * width, *(row[:width] for _, (row, _) in block))
            for chunk, cells in zip(chunks, zip_longest(*rows, fillvalue=""), strict=True):
                chunk.append(as_texts(cells[1:]))
        short = sorted(chain.from_iterable(lines for length, lines in lengths.items() if length < max(lengths)))
        note = f"{counted(len(short), 'line')} ended early ({listed(short)}); the last cells are taken as missing."
        return [pa.chunked_array(chunk, pa.string()) for chunk in chunks], (note,) if short else ()


def _count(data: bytes, byte: bytes, start: int = 0, end: int | None = None) -> int:
    """Several times quicker than `bytes.count`."""
    codes = np.frombuffer(data, np.uint8)[start:end]
    pieces = (codes[at : at + HEAD_BYTES] for at in range(0, len(codes), HEAD_BYTES))
    return sum(int(np.count_nonzero(piece == ord(byte))) for piece in pieces)


def _has_orange_header(head: list[Row]) -> bool:
    if len(head) < 4:
        return False
    named = sum(cell in _ORANGE_KINDS for cell in head[1])
    flags = [word for cell in head[2] for word in cell.split()]
    return (
        named > 0
        and all(cell in _ORANGE_KINDS or " " in cell or not cell for cell in head[1])
        and all(word in _ORANGE_ROLES or "=" in word for word in flags)
        and len(flags) < len(head[1])
    )


def _with_declarations(cells: Cells, head: list[Row]) -> Cells:
    kinds, roles = dict[str, Kind](), dict[str, Role]()
    for name, kind, flags in zip(cells.names, head[1], chain(head[2], [""] * len(head[1])), strict=False):
        if kind:
            kinds[name] = _ORANGE_KINDS.get(kind, "category")
        for word in _ORANGE_ROLES.keys() & flags.split():
            roles[name] = _ORANGE_ROLES[word]
    origin = cells.origin.but(format="Orange table", header_row=1, kinds=kinds, roles=roles)
    return Cells(origin, cells.names, cells.columns)
