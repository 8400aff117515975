"""Adding the columns of another sheet or file, matched on an identifier."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data import stored
from model.data.cells import CellArray, Join, Texts, name_key, unique_names
from model.data.check import signs
from model.data.column import Column
from model.data.kinds import read_column
from model.data.row_choice import plain_cells
from model.data.shaping.by_hand import counts_lines
from model.data.table import Table
from model.errors import InputError
from model.recipe import Reading
from model.words import counted, listed, quoted

MOST_TRIED_COLUMNS = 30


def reading_for_join(reading: Reading, sheet: str | None) -> Reading:
    """Of the table's own options, those that are not about its layout."""
    return Reading(sheet=sheet, dates=reading.dates, missing=reading.missing)


def guess_keys(table: Table, other: Table) -> tuple[str, str] | None:
    """Of the columns that tell the other table's rows apart, the one that pairs most. A shared name comes first."""
    named = {name_key(name): name for name in table.names}
    telling = [own for own in other.columns if own.distinct > max(1, 0.8 * (len(own) - own.missing_count))]
    pairs = [(named[name_key(own.name)], own.name) for own in telling if name_key(own.name) in named]
    # Under different names, numbers can be equal by chance.
    pairs = pairs or [
        (column.name, own.name)
        for own in telling[:MOST_TRIED_COLUMNS]
        for column in table.columns[:MOST_TRIED_COLUMNS]
        if own.has_levels and column.has_levels
    ]

    def paired(pair: tuple[str, str]) -> int:
        keys = plain_cells(other[pair[1]])
        return int(pc.count_distinct(keys.filter(pc.is_in(keys, plain_cells(table[pair[0]])))).as_py())

    counts = {pair: paired(pair) for pair in pairs[:MOST_TRIED_COLUMNS]}
    likely = [pair for pair, count in counts.items() if count and 2 * count >= max(counts.values())]
    # Line numbers pair every row, and each with the wrong one.
    return max(
        likely,
        key=lambda pair: (signs.can_label(other[pair[1]]), not counts_lines(other[pair[1]]), counts[pair]),
        default=None,
    )


def joined(table: Table, other: Table, reading: Reading, keys: tuple[str, str] | None = None) -> Table:
    """Every row of the table stays. `reading` is that of the other table, for reading it again."""
    file = other.origin.name + (f" (sheet {quoted(other.origin.sheet or '')})" if len(other.origin.sheets) > 1 else "")
    if (keys := keys or guess_keys(table, other)) is None:
        raise InputError(
            f"{table.origin.name} and {file} share no identifier to match their rows on. Say which columns match.",
            "--join-on",
        )
    key, other_key = table[table.find(keys[0])], other[other.find(keys[1])]
    added = [column for column in other.columns if column is not other_key]
    partners, has_several = _partners(key, other_key, added)
    if not added or (partners < 0).all():
        cause = "has no other column than" if not added else "gives no row exactly one partner by"
        raise InputError(f"{file} {cause} {quoted(other_key.name)}. Choose another file, or other columns to match.")
    added = [column for column in added if not _repeats(table, column, partners)]
    taken, source = set(map(name_key, table.names)), other.origin.sheet or Path(other.origin.name).stem
    wanted = [f"{own.name} ({source})" if name_key(own.name) in taken else own.name for own in added]
    columns = [
        read_column(name, _cells(own, partners), table.style, None if own.kind == "empty" else own.kind)
        for name, own in zip(unique_names([*table.names, *wanted])[len(table.names) :], added, strict=True)
    ]
    unused = ~pc.is_in(plain_cells(other_key), plain_cells(key)).to_numpy(zero_copy_only=False)
    notes = [f"{counted(len(columns), 'column')} joined from {file}, matched on {quoted(key.name)}."]
    for column, rows, text in (
        (key, (partners < 0) & ~has_several, f"found no partner in {file}, so the joined cells are empty"),
        (key, has_several, f"found several different partners in {file}, so the joined cells are empty"),
        (other_key, unused, f"of {file} found no partner, and stayed out"),
    ):
        if rows.any():
            names = [quoted(column.cell(row)) if column.cell(row) else f"row {row + 1}" for row in _first(rows)]
            notes.append(f"{counted(int(rows.sum()), 'row')} {text}: {listed(dict.fromkeys(names), 10)}.")
    notes += [f"{file}: {note}" for note in other.origin.notes]
    join = Join(other.origin, reading.but(sheet=other.origin.sheet), key.name, other_key.name)
    origin = table.origin.but(notes=(*table.origin.notes, *notes), joins=(*table.origin.joins, join))
    # New rows may hold the codes of a joined column's labels.
    renamed = {own.name: column.name for own, column in zip(added, columns, strict=True)}
    books = {renamed[name]: book for name, book in other.origin.codebooks.items() if name in renamed}
    origin = origin.but(codebooks=origin.codebooks | books)
    return replace(table, origin=origin, columns=(*table.columns, *columns))


def _first(rows: np.ndarray) -> list[int]:
    return np.flatnonzero(rows)[:1_000].tolist()


def _partners(key: Column, other_key: Column, added: list[Column]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place in the other table, or -1, and whether it has several partners that differ."""
    own, other = plain_cells(key), plain_cells(other_key)
    # Where `007` and `7`, or `a` and `A`, are different keys in one table, they must match as written.
    if any(
        pc.count_distinct(plain) != pc.count_distinct(column.texts())
        for plain, column in ((own, key), (other, other_key))
    ) and _found(key.texts(), other_key.texts()) >= _found(own, other):
        own, other = key.texts(), other_key.texts()
    firsts, is_unclear = pc.index_in(other, other).to_numpy(), np.zeros(len(other_key) + 1, bool)
    repeats = np.flatnonzero(firsts != np.arange(len(firsts)))
    for column in added if len(repeats) else ():
        differs = pc.not_equal(column.texts(repeats), column.texts(firsts[repeats])).to_numpy(zero_copy_only=False)
        is_unclear[firsts[repeats[differs]]] = True
    partners = np.where(key.is_missing, -1, pc.index_in(own, other).fill_null(-1).to_numpy())
    return np.where(is_unclear[partners], -1, partners), is_unclear[partners]


def _found(keys: Texts, among: Texts) -> int:
    return int(pc.sum(pc.is_in(keys, among)).as_py())


def _repeats(table: Table, column: Column, partners: np.ndarray) -> bool:
    rows = np.flatnonzero(partners >= 0)
    return (
        column.name in table and table[column.name].texts(rows).to_pylist() == column.texts(partners[rows]).to_pylist()
    )


def _cells(column: Column, partners: np.ndarray) -> CellArray:
    """Numbers and dates are stored as such, since the two files may write them differently."""
    texts = column.texts().take(pa.array(partners, mask=partners < 0)).fill_null("")
    if column.has_levels or column.doubt:
        return texts
    values = np.append(column.values, np.nan)[partners]
    if column.kind == "number":
        return stored.with_numbers(texts, values)
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    moments = pa.array(np.round(np.nan_to_num(values) * 86_400).astype("datetime64[s]"), mask=np.isnan(values))
    return pa.StructArray.from_arrays([texts, moments.cast(pa.timestamp("us"))], ["text", "date"])
