"""Answers to "tick all that apply", which list several options in one cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data import labels, stored
from model.data.cells import CellArray, Texts, as_text, as_texts
from model.data.column import Column, Style, Ticks
from model.data.distinct import Distinct

OTHER = "(other)"
MOST_OPTIONS = 100
SAMPLED_ROWS = 1_500
_SEPARATORS = "|;,"  # An option may hold a later one of these.
_ANY_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_GAPS = labels.ALWAYS_MISSING | (labels.SOMETIMES_MISSING - {"None", "none"})
_AMOUNT = r"^[^A-Za-z|;]*,\d{3}|^[-+][\d,.]+$"
_PAIR = re.compile(r"(\d+),(\d+)")


def are_ticked(cells: CellArray, style: Style) -> bool:
    """Whether a sample of these cells lists options."""
    if style.first_rules_only or not (pa.types.is_string(cells.type) or pa.types.is_struct(cells.type)):
        return False
    if any(map(_is_decimal, as_text(cells[:8]).to_pylist())):
        return False
    different = pc.unique(_written(_sample(cells)))
    lists = list(filter(_ANY_SEPARATOR.search, different.to_pylist()))
    if len(lists) < 3 or _are_numbers(as_texts(lists), style):
        return False
    different = different.filter(pa.array(~_are_gaps(different, style)))
    answers: dict[int, list[str]] = defaultdict(list)
    places, parts = _split(different, _separator(different))
    for place, part in zip(places.tolist(), parts.to_pylist(), strict=True):
        answers[place].append(labels.match_key(part))
    return _combine_freely(list(answers.values()))


def _is_decimal(cell: str) -> bool:
    """A quick way out for most columns of numbers, of which a table may have thousands."""
    return bool(re.fullmatch(r"-\d+,\d+|\d+,(?:0\d*|\d{3,})|\d{3,},\d+|(\d+),\1", cell))


def _sample(cells: CellArray) -> CellArray:
    if len(cells) <= SAMPLED_ROWS:
        return cells
    # From several places, since the table may be sorted.
    size = SAMPLED_ROWS // 5
    parts = [cells.slice(start, size) for start in np.linspace(0, len(cells) - size, 5, dtype=int).tolist()]
    return pa.concat_arrays([part.combine_chunks() if isinstance(part, pa.ChunkedArray) else part for part in parts])


def _written(cells: CellArray) -> Texts:
    """A spreadsheet with decimal commas stores `1,4` as a number, and leaves `1,4,5` as text."""
    texts, numbers = as_text(cells), stored.numbers(cells)
    if numbers is None or np.isnan(numbers).all():
        return texts
    if pa.types.is_struct(cells.type) and pc.any(pc.match_substring_regex(texts, r"^\d+,\d+,\d")).as_py():
        return pc.if_else(pa.array(np.isnan(numbers)), texts, pc.replace_substring(texts, ".", ","))
    return texts


def _are_numbers(lists: Texts, style: Style) -> bool:
    """Whether the commas in these cells set off thousands or decimals."""
    if pc.mean(pc.match_substring_regex(lists, _AMOUNT)).as_py() > 0.2:
        return True
    if pc.mean(pc.match_substring_regex(lists, r"^[^A-Za-z|;,]*\d,\d[^|;,]*$")).as_py() <= 0.95:
        return False
    # Hardly a cell has three codes, so only their order tells: 1,4 and 2,3 occur, but never 4,1 or 2,2.
    pairs = filter(None, map(_PAIR.fullmatch, lists.to_pylist()))
    firsts = set()
    for pair in pairs:
        if not 0 < float(pair[1]) < float(pair[2]) or pair[2].startswith("0") or len(pair[2]) > len(pair[1]) + 1:
            return True
        firsts.add(pair[1])
    return len(lists) < 6 or len(firsts) < 3 or (style.decimal_is_set and style.decimal == ",")


def _combine_freely(answers: Sequence[list[str]]) -> bool:
    """A few options recur in many combinations. The parts of a name or an address keep their places instead."""
    mentions = Counter(option for answer in answers for option in answer)
    options = {option for option, count in mentions.most_common(MOST_OPTIONS) if count > 1}
    if sum(mentions[option] for option in options) < 0.7 * mentions.total():
        return False
    # A ranking lists the same options in every cell, and a series of readings repeats its values.
    if len({frozenset(answer) & options for answer in answers}) <= len(options):
        return False
    if sum(len(set(answer)) < len(answer) for answer in answers) > 0.05 * len(answers):
        return False
    from_start, from_end = defaultdict(set), defaultdict(set)
    for answer in answers:
        for place, option in enumerate(answer):
            from_start[option].add(place)
            from_end[option].add(len(answer) - place)
    moving = sum(len(from_start[option]) > 1 and len(from_end[option]) > 1 for option in options)
    # In the order of a questionnaire, the first and the last option cannot move.
    return moving >= max(1, (len(options) - 2) / 2)


def _are_gaps(texts: Texts, style: Style) -> np.ndarray:
    return pc.is_in(texts, as_texts([*_GAPS, *style.missing])).to_numpy(zero_copy_only=False)


def _separator(texts: Texts) -> str:
    counts = {mark: pc.sum(pc.match_substring(texts, mark)).as_py() or 0 for mark in _SEPARATORS}
    return next(mark for mark in _SEPARATORS if 2 * counts[mark] >= max(counts.values()))


def _split(texts: Texts, separator: str) -> tuple[np.ndarray, pa.Array]:
    """The parts of all texts, each with the place of its text. What stands in brackets stays together."""
    ended = pc.binary_join_element_wise(texts, separator, "")
    if pc.any(pc.match_substring(texts, "(")).as_py():
        ended = pc.replace_substring_regex(ended, rf"((?:\([^()]*\)|[^{separator}])*)[{separator}]", "\\1\x1f")
        separator = "\x1f"
    lists = pc.split_pattern(ended, separator)
    parts = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    is_filled = pc.not_equal(parts, "")
    return pc.list_parent_indices(lists).filter(is_filled).to_numpy(), parts.filter(is_filled)


def read(name: str, cells: CellArray, style: Style) -> Column:
    """Its levels are the cells as written, and its `ticks` say which options each of them lists."""
    distinct = Distinct.of(_written(cells))
    is_answer = ~_are_gaps(distinct.texts, style)
    answers = distinct.texts.filter(is_answer)
    codes = np.where(is_answer, np.cumsum(is_answer) - 1, -1).astype(np.int32)[distinct.codes]
    separator = _separator(answers)
    places, parts = _split(answers, separator)
    parts = pc.dictionary_encode(parts)
    spellings, spelling_of_part = parts.dictionary.to_pylist(), parts.indices.to_numpy()
    rows = np.bincount(spelling_of_part, distinct.counts[is_answer][places], len(spellings))
    option_of = _options(
        {text: count for text, count in zip(spellings, rows, strict=True) if text not in style.missing}
    )
    options = sorted(set(option_of.values()), key=lambda option: (option == OTHER, labels.natural_order(option)))
    place = {option: index for index, option in enumerate(options)}
    option_of_spelling = np.array([place[option_of[text]] if text in option_of else -1 for text in spellings], int)
    chosen = np.zeros((len(answers), len(options) + 1), bool)
    chosen[places, option_of_spelling[spelling_of_part]] = True
    ticks = Ticks(separator, tuple(options), chosen[:, :-1], frozenset(map(_key, spellings)))
    return Column(name, "options", cells, codes, answers, ticks=ticks)


def _key(option: str) -> str:
    key = labels.match_key(labels.tidy(option))
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def _options(rows: dict[str, float]) -> dict[str, str]:
    """For each spelling, the commonest one of its option. What only one row wrote in counts as `OTHER`."""
    names, totals = dict[str, str](), defaultdict[str, float](float)
    for spelling in sorted(rows, key=lambda spelling: (-rows[spelling], spelling)):
        names.setdefault(_key(spelling), spelling)
        totals[_key(spelling)] += rows[spelling]
    common = {key for key in sorted(totals, key=lambda key: -totals[key])[:MOST_OPTIONS] if totals[key] > 1}
    return {spelling: names[_key(spelling)] if _key(spelling) in common else OTHER for spelling in rows}


def with_options(known: Ticks, column: Column) -> tuple[Column, np.ndarray, list[str]]:
    """A second table's column with the first one's options; its rows that list unseen options; and those options."""
    assert column.labels is not None
    place = {_key(option): index for index, option in enumerate(known.options)}
    chosen = np.zeros((column.distinct, len(known.options)), bool)
    has_unseen, unseen = np.zeros(column.distinct + 1, bool), dict[str, None]()
    levels, parts = _split(column.labels, known.separator)
    parts = pc.dictionary_encode(parts)
    by_part = np.split(levels[np.argsort(parts.indices)], np.cumsum(np.bincount(parts.indices))[:-1])
    for part, own_levels in zip(parts.dictionary.to_pylist(), by_part, strict=False):
        for option in _resplit(part, known.written):
            if (index := place.get(_key(option), place.get(OTHER))) is not None:
                chosen[own_levels, index] = True
            if _key(option) not in known.written and option != OTHER:
                has_unseen[own_levels], unseen[option] = True, None
    return replace(column, ticks=replace(known, chosen=chosen)), has_unseen[column.values], list(unseen)


def _resplit(part: str, known: Collection[str]) -> list[str]:
    """Another file may use another separator, or have turned `1,4` into 1.4."""
    if _key(part) in known:
        return [part]
    for mark in f"{_SEPARATORS}." if re.fullmatch(r"\d+\.\d+", part) else _SEPARATORS:
        pieces = [piece.strip() for piece in part.split(mark) if piece.strip()]
        if any(_key(piece) in known for piece in pieces):
            return pieces
    return [part]


def option_columns(column: Column) -> Iterator[Column]:
    """Each option as a category of its own."""
    for values in yes_or_no(column, np.arange(len(column))):
        yield Column(column.name, "category", column.cells, values.astype(np.int32), as_texts(["no", "yes"]))


def yes_or_no(column: Column, rows: np.ndarray) -> np.ndarray:
    """Options by rows. An empty cell ticks nothing."""
    assert column.ticks is not None
    return np.pad(column.ticks.chosen, ((0, 1), (0, 0)))[column.values[rows]].T
