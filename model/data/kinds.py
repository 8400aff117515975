"""Deciding what a column's cells mean: numbers, dates, levels or text."""

import string
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data import (
    dates,
    digit_labels,
    durations,
    labels,
    mixed_forms,
    no_answer,
    numbers,
    prose,
    spellings,
    stored,
    ticked,
    worded_dates,
)
from model.data.cells import CellArray, Texts, as_text, as_texts
from model.data.column import Column, Style
from model.data.distinct import Distinct
from model.errors import AmbiguousError
from model.recipe import Kind, Reading
from model.words import quoted

MOST_LEVELS_OF_SPARSE_CATEGORY = 50
STYLE_SAMPLE_CELLS = 40_000
LARGEST_EXACT_WHOLE = 2**53
_DECIMAL_COMMA_SEPARATORS = (";", "\t")


def find_style(columns: Sequence[CellArray], reading: Reading, separator: str | None, like: Style | None) -> Style:
    """From the first rows. Where they show nothing, the file that this one accompanies decides."""
    depth = max(20, min(500, STYLE_SAMPLE_CELLS // len(columns)))
    numeric, gaps, written_dates, stored_numbers = set[str](), set[str](), set[str](), set[float]()
    for column in columns[: STYLE_SAMPLE_CELLS // depth]:
        head = as_text(column[:depth]).to_pylist()
        filled = set(head) - labels.MISSING_AMONG_NUMBERS
        is_numeric = _mostly(filled, lambda cell: numbers.looks_numeric(cell) or numbers.has_unit(cell))
        # The codes `1,4` are no sign of decimal commas.
        if is_numeric and not ("," in "".join(filled) and ticked.are_ticked(column, like or Style())):
            written = filled
            if (values := stored.numbers(column[:depth])) is not None:
                stored_numbers.update(values[~np.isnan(values)].tolist())
                written = filled & set(compress(head, np.isnan(values)))
            numeric |= {cell.rstrip(string.ascii_letters + " ") for cell in written}
            gaps |= set(head) & labels.SOMETIMES_MISSING
        if _mostly(filled, dates.looks_like_date):
            written_dates |= filled
    marked = as_texts([cell for cell in numeric if "." in cell or "," in cell])
    decimal = numbers.evident_decimal(numbers.bare(marked), np.array(list(stored_numbers)))
    return Style(
        decimal=reading.decimal or decimal or (like.decimal if like else None),
        dates=reading.dates or dates.evident_order(as_texts(written_dates)) or (like.dates if like else None),
        decimal_is_set=reading.decimal is not None,
        dates_are_set=reading.dates is not None,
        separator=separator,
        missing=reading.missing,
        gaps_among_numbers=tuple(sorted(gaps)),
        first_rules_only=like is not None and like.first_rules_only,
    )


def read_column(name: str, cells: CellArray, style: Style, kind: Kind | None = None, merge: bool = True) -> Column:
    """`kind` is given where the file or the user says what the column is. `merge` joins stray spellings."""
    column = _read_cells(name, cells, style, kind, merge)
    if column.kind != "number" or style.first_rules_only:
        return column
    if kind is None and digit_labels.are_labels(column):
        return _levels(name, cells, Distinct.of(cells).by_text(), style, None, merge)
    return no_answer.without_codes(column, style)


def _read_cells(name: str, cells: CellArray, style: Style, kind: Kind | None, merge: bool) -> Column:
    if kind in (None, "number") and (column := _plain_numbers(name, cells, style, kind)) is not None:
        return column
    if kind in (None, "date") and (column := _stored_dates(name, cells, style)) is not None:
        return column
    if kind == "options" or (kind is None and ticked.are_ticked(cells, style)):
        return ticked.read(name, cells, style)
    distinct = Distinct.of(cells)
    texts, counts = distinct.texts, distinct.counts
    filled = ~_among(texts, labels.MISSING_AMONG_NUMBERS, style)
    sample = texts.filter(filled)[:300].to_pylist()
    if kind == "date" or (kind is None and mixed_forms.are_dates(sample, style)):
        values, doubt = _dates(name, distinct, style)
        values, remark = mixed_forms.with_serials(values, distinct, style)
        if kind or _reads_as_quantity(values, counts, filled):
            return replace(_quantity(name, "date", cells, distinct, values, style), doubt=doubt, remark=remark)
    hours = distinct.stored(stored.hours)
    timed = set(compress(sample, ~np.isnan(hours[filled][: len(sample)])))
    if kind in (None, "number") and _mostly(
        sample, lambda cell: cell in timed or durations.looks_like_clock(cell, style)
    ):
        values, remark = durations.read(distinct, style)
        return replace(_quantity(name, "number", cells, distinct, values, style), remark=remark)
    unit = numbers.shared_unit(sample, name)
    if kind == "number" or (kind is None and _mostly(sample, lambda cell: _is_number(cell, unit))):
        values, limits = _numbers(name, distinct, unit, style), numbers.are_limits(texts)
        # Where most cells are limits, as in `<50` and `>=50`, they name ranges.
        ranges = 2 * counts[limits].sum() > counts[filled].sum() or (limits.any() and filled.sum() < 10)
        if kind or (_reads_as_quantity(values, counts, filled) and not ranges and not _loses_digits(texts, values)):
            values, remark = mixed_forms.with_fractions(values, distinct, style)
            return replace(_quantity(name, "number", cells, distinct, values, style), remark=remark)
    return _levels(name, cells, distinct.by_text(), style, kind, merge)


def _stored_or(stored_values: np.ndarray, parsed: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(stored_values), parsed, stored_values)


def _is_number(cell: str, unit: str) -> bool:
    return numbers.looks_numeric(cell[: -len(unit)] if unit and cell.lower().endswith(unit) else cell)


def _mostly(sample: Collection[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, sample)) > len(sample)


@cache
def _marker_set(markers: frozenset[str], extra: tuple[str, ...]) -> pa.Array:
    return as_texts([*markers, *extra])


def _among(texts: Texts, markers: frozenset[str], style: Style) -> np.ndarray:
    return pc.is_in(texts, _marker_set(markers, style.missing)).to_numpy(zero_copy_only=False)


def _without_markers(values: np.ndarray, cells: CellArray, style: Style) -> np.ndarray:
    return np.where(_among(as_text(cells), frozenset(), style), np.nan, values) if style.missing else values


def _stored_dates(name: str, cells: CellArray, style: Style) -> Column | None:
    """The quick way, for a column that holds nothing but typed dates and gaps."""
    values = stored.days(cells)
    if values is None or stored.other_text(cells, values) is not None:
        return None
    values = _without_markers(values, cells, style)
    return None if np.isnan(values).all() else Column(name, "date", cells, values)


def _cast(texts: Texts, style: Style) -> np.ndarray | None:
    absent = _marker_set(frozenset({""}), style.missing)

    def cast(part: Texts) -> np.ndarray | None:
        has_gaps = style.missing or pc.min(pc.binary_length(part)).as_py() == 0
        present = pc.if_else(pc.is_in(part, absent), None, part) if has_gaps else part
        return numbers.cast_plain(present, style.decimal or ".")

    # A cast that fails is slow, so the first rows go first.
    return None if len(texts) > 2_000 and cast(texts[:500]) is None else cast(texts)


def _plain_values(cells: CellArray, style: Style) -> np.ndarray | None:
    if pa.types.is_string(cells.type):
        return _cast(cells, style)
    if (values := stored.numbers(cells)) is None:
        return None
    if (texts := stored.other_text(cells, values)) is not None:
        if (parsed := _cast(texts, style)) is None:
            return None
        values = _stored_or(values, parsed)
    return _without_markers(values, cells, style)


def _plain_numbers(name: str, cells: CellArray, style: Style, kind: Kind | None) -> Column | None:
    """The quick way, for a column that holds nothing but plain numbers and gaps."""
    values = _plain_values(cells, style)
    if (
        values is None
        or (np.isnan(values[0]) and np.isnan(values).all())
        or (kind is None and _loses_digits(cells, values))
        or (kind is None and style.decimal == "," and ticked.are_ticked(cells, style))
    ):
        return None
    # Where decimal commas are possible, 1.234 beside 999 may be a thousand and more: that needs a closer look.
    if style.decimal is None and style.separator in _DECIMAL_COMMA_SEPARATORS and np.any(values % 1 > 0):
        return None
    infinite = np.flatnonzero(np.isinf(values))
    if len(infinite):
        values = np.where(np.isinf(values), np.nan, values)
    return Column(name, "number", cells, values, unreadable=infinite)


def _loses_digits(cells: CellArray, values: np.ndarray) -> bool:
    """Account numbers and the like are too long for a float, which would make different ones equal."""
    return bool(
        np.fmax.reduce(values[:1_000]) > LARGEST_EXACT_WHOLE
        and pc.all(pc.ascii_is_decimal(as_text(cells[:20]))).as_py()
    )


def _numbers(name: str, distinct: Distinct, unit: str, style: Style) -> np.ndarray:
    texts, typed = distinct.texts, distinct.stored(stored.numbers)
    bare = numbers.bare(pc.if_else(pa.array(np.isnan(typed)), texts, ""), unit)
    decimal = style.decimal if style.decimal_is_set else numbers.evident_decimal(bare, typed) or style.decimal
    values = _stored_or(typed, numbers.parse(bare, decimal or "."))
    other = _stored_or(typed, numbers.parse(bare, "." if decimal == "," else ","))
    if style.decimal_is_set:
        return values
    differs = ~np.isnan(values + other) & (values != other)
    if decimal is None and differs.any():
        example = texts[int(differs.argmax())].as_py()
        in_doubt = style.separator in _DECIMAL_COMMA_SEPARATORS or "€" in example
        if (in_doubt or ("," in example and style.separator != ",")) and np.nan_to_num(values[~differs]).any():
            raise AmbiguousError(
                f"In column {quoted(name)}, the mark in {example} may set off decimals or thousands. "
                "Set the decimal mark in the reading options.",
                "--decimal . or --decimal ,",
            )
        if style.separator == ";" and "," in example:
            return other
    # Among `2.5` and `4.1`, a stray `3,5` can mean only one thing, and so can a lone `2,345`.
    grouped = differs & (np.abs(other) < np.abs(values))
    rest = values[~grouped & ~np.isnan(values)]
    if 0 < 20 * grouped.sum() < len(rest) and (rest % 1).any() and np.abs(rest).max() < 100:
        values = np.where(grouped, other, values)
    return np.where(np.isnan(values), other, values)


def _dates(name: str, distinct: Distinct, style: Style) -> tuple[np.ndarray, str]:
    typed = distinct.stored(stored.days)
    texts = pc.if_else(pa.array(np.isnan(typed)), distinct.texts, "")
    texts = texts if style.first_rules_only else worded_dates.all_rewritten(texts)
    order = style.dates if style.dates_are_set else dates.evident_order(texts) or style.dates
    values = _stored_or(typed, dates.parse(texts, order or "dmy"))
    if order is None and pc.any(pc.match_substring_regex(texts, r"^\d\d?[-/.]\d")).as_py():
        differs = np.nan_to_num(values) != np.nan_to_num(_stored_or(typed, dates.parse(texts, "mdy")))
        if differs.any():
            return values, (
                f"In column {quoted(name)}, {texts[int(differs.argmax())].as_py()} may have the day or the month "
                "first. Say which, or ignore the column."
            )
    return values, ""


def _reads_as_quantity(values: np.ndarray, counts: np.ndarray, filled: np.ndarray) -> bool:
    """A few unreadable cells do not change what a column is, but `2, 4, more` is a set of levels."""
    good, bad = filled & ~np.isnan(values), filled & np.isnan(values)
    good_rows, bad_rows = counts[good].sum(), counts[bad].sum()
    share = bad_rows / max(1, good_rows + bad_rows)
    if good.sum() < 10:
        return bool(good_rows and (share <= 0.03 or (bad_rows <= 2 and share <= 0.25)))
    return bool(share <= 0.2 or (bad.sum() <= 5 and good.sum() >= 20 and share <= 0.6))


def _quantity(name: str, kind: Kind, cells: CellArray, distinct: Distinct, values: np.ndarray, style: Style) -> Column:
    texts, codes = distinct.texts, distinct.codes
    declared = _among(texts, frozenset({""}), style)
    values = np.where(declared | np.isinf(values), np.nan, values)
    unreadable = np.isnan(values) & ~declared
    limits = numbers.are_limits(texts) & ~np.isnan(values)
    return Column(
        name,
        kind,
        cells,
        values[codes],
        unreadable=np.flatnonzero(unreadable[codes]),
        limits=np.flatnonzero(limits[codes]),
    )


def _levels(name: str, cells: CellArray, different: Distinct, style: Style, kind: Kind | None, merge: bool) -> Column:
    texts, codes, counts = different.texts, different.codes, different.counts
    present = ~_among(texts, labels.ALWAYS_MISSING, style)
    distinct, rows = int(present.sum()), int(counts[present].sum())
    sparse = distinct > MOST_LEVELS_OF_SPARSE_CATEGORY and 2 * distinct > rows
    is_text = sparse or (rows >= 10 and distinct >= 0.95 * rows)
    if kind is None and not is_text and distinct > MOST_LEVELS_OF_SPARSE_CATEGORY and not style.first_rules_only:
        # Messages stay text when many of them are repeated.
        is_text = 20 * distinct > rows and prose.is_prose(name, texts.filter(present))
    if kind == "text" or (kind is None and is_text):
        recoded = np.where(present, np.cumsum(present) - 1, -1).astype(np.int32)
        return Column(name, "text", cells, recoded[codes], texts.filter(present))
    tidied = [labels.tidy(text, style.decimal or ".") for text in texts.to_pylist()]
    tally = Counter[str]()
    for index in np.flatnonzero(present):
        tally[tidied[index]] += int(counts[index])
    for label in labels.missing_levels(tally, style.gaps_among_numbers):
        del tally[label]
    for marker in () if style.first_rules_only else style.missing:
        del tally[labels.tidy(marker, style.decimal or ".")]
    find_strays = labels.stray_spellings if style.first_rules_only else spellings.all_strays
    strays = find_strays(tally) if merge else {}
    levels = sorted(tally.keys() - strays.keys(), key=labels.natural_order)
    place = {level: index for index, level in enumerate(levels)}
    recoded = np.array([place.get(strays.get(label, label), -1) for label in tidied], np.int32)
    kind = "category" if levels else "empty"
    return Column(name, kind, cells, recoded[codes], as_texts(levels), spellings=strays, strays=strays)
