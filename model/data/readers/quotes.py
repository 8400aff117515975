"""Quotation marks that open no quoted cell, such as ditto marks, and would swallow the rows up to the next one."""

import re
from enum import Enum, auto
from itertools import islice, takewhile

from model.data.labels import MISSING_AMONG_NUMBERS
from model.data.readers.body import is_quantity
from model.words import counted, listed

EXAMINED_LINES = 50
# A file with this many true cells of several lines was written by a program that quotes properly.
ENOUGH_TRUE_CELLS = 200
_LINE = re.compile(rb"[^\r\n]+")


class _Mark(Enum):
    OPENS_CELL = auto()
    STRAY = auto()
    LIKELY_STRAY = auto()  # It is closed properly, but the lines in between look like rows.


class StrayQuotes:
    def __init__(self, data: bytes, separator: str, quote: str, escape: str | None, width: int) -> None:
        """`width` is the usual number of cells in a row."""
        self.data, self.quote, self.width = data, quote.encode(), width
        self.separator = separator.encode()
        self.ends = (self.separator, b"\r", b"\n", b"")
        mark, ends = re.escape(quote), re.escape(separator) + r"\r\n"
        inner = rf"\\.|[^{mark}\\\r\n]++|{mark}{mark}" if escape else rf"[^{mark}\r\n]++|{mark}{mark}"
        on_one_line = rf" *{mark}(?![{ends}])(?:{inner})*+{mark}"
        self.plain_cell = re.compile(rf"[^{ends}]*".encode())
        self.cell = re.compile(rf"(?:{on_one_line} *(?![^{ends}])|[^{ends}]*)".encode())
        self.harmless = re.compile(rf"(?:(?:{on_one_line}|(?! *{mark}))[^{ends}]*+(?:[{ends}]|\Z))*+ *".encode())
        self.quoted = re.compile(rf"{mark}(?:{inner}|[\r\n])*+".encode(), re.DOTALL)

    def mended(self) -> tuple[bytes, tuple[str, ...]]:
        """The text with the cells of stray marks properly quoted, and a note if there are any."""
        parts, lines, end, line = [], [], 0, 1
        line_break = b"\n" if b"\n" in self.data else b"\r"
        for start in self._strays():
            line += self.data.count(line_break, end, start)
            lines.append(line)
            parts.append(self.data[end:start])
            end = _end_of(self.plain_cell, self.data, start)
            parts += [self.quote, self.data[start:end].replace(self.quote, 2 * self.quote), self.quote]
        if not lines:
            return self.data, ()
        numbers = list(dict.fromkeys(lines))
        note = (
            f"{counted(len(lines), 'stray quotation mark')} kept as text "
            f"({'line' if len(numbers) == 1 else 'lines'} {listed(numbers)}), so that no rows are joined."
        )
        return b"".join([*parts, self.data[end:]]), (note,)

    def _strays(self) -> list[int]:
        found: dict[int, _Mark] = {}
        at = true_cells = 0
        while (at := _end_of(self.harmless, self.data, at)) < len(self.data):
            if not found and true_cells >= ENOUGH_TRUE_CELLS:
                break
            close = _end_of(self.quoted, self.data, at)
            mark = self._judge(at, close)
            if mark is _Mark.OPENS_CELL:
                true_cells += 1
                at = min(close + 1, len(self.data))
            else:
                found[at] = mark
            at = _end_of(self.plain_cell, self.data, at)
        return [start for start, mark in found.items() if mark is _Mark.STRAY or len(found) > true_cells]

    def _judge(self, start: int, close: int) -> _Mark:
        """`close` is where the next mark would end the cell, or the end of the text."""
        data = self.data
        line_start = data.rfind(b"\n", 0, start) + 1
        line_start = max(line_start, data.rfind(b"\r", line_start, start) + 1)
        lines = islice(_LINE.finditer(data, line_start), EXAMINED_LINES)
        rows = [self._cells(line[0]) for line in takewhile(lambda line: line.start() <= close, lines)]
        whole = [row for row in rows if len(row) == self.width]
        if len(rows[0]) != self.width or len(whole) < 0.8 * len(rows):
            return _Mark.OPENS_CELL
        stands_alone = data[start + 1 : start + 2] in self.ends
        if close == len(data):
            # In the last line, it is more likely that the file was cut short.
            return _Mark.STRAY if stands_alone or len(rows) > 1 else _Mark.OPENS_CELL
        closes_badly = data[close + 1 : close + 20].lstrip(b" ")[:1] not in self.ends
        if closes_badly or (stands_alone and (len(rows) == 1 or data[close - 1 : close] == self.separator)):
            return _Mark.STRAY
        return _Mark.LIKELY_STRAY if len(rows) > 1 and _are_alike(whole) else _Mark.OPENS_CELL

    def _cells(self, line: bytes) -> list[str]:
        """The cells of a line on its own, where a mark that is not closed is text."""
        cells, at = [], 0
        while at <= len(line):
            end = _end_of(self.cell, line, at)
            cells.append(line[at:end].strip(b" " + self.quote).decode(errors="replace"))
            at = end + 1
        return cells


def _end_of(pattern: re.Pattern[bytes], data: bytes, start: int) -> int:
    match = pattern.match(data, start)
    return match.end() if match else start


def _are_alike(rows: list[list[str]]) -> bool:
    """Whether the lines have their numbers in the same places. Without numbers, it takes many lines."""
    shares = []
    for cells in zip(*rows, strict=True):
        if values := [cell for cell in cells if cell not in MISSING_AMONG_NUMBERS]:
            shares.append((sum(map(is_quantity, values)) / len(values), len(values)))
    return len(rows) >= 10 or any(share > 0.9 and count > 1 for share, count in shares)
