"""Which column of a second table may be a lacking one under another heading. Only the user can say that it is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

import numpy as np

from model.data import labels
from model.data.column import Column
from model.data.kinds import read_column
from model.data.names import name_words
from model.data.table import Table
from model.errors import InputError
from model.recipe import Kind
from model.words import listed, quoted

SAMPLE_ROWS = 500
MOST_PAIRS = 2_000  # Beyond that, only headings that differ in units or punctuation are tried.
MOST_NAMED = 6
SIMILAR_SPELLING = 0.8
FITTING_SHARE = 0.8
_UNIT = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")


@dataclass(frozen=True)
class Proposal:
    heading: str
    reason: str


@dataclass(frozen=True)
class OpenMatches:
    """What the user is asked: for each of the table's columns, which of the file's headings stands for it."""

    file: str
    proposals: Mapping[str, Proposal | None]
    headings: Sequence[str]
    required: Sequence[str] = ()


class LackingColumnsError(InputError):
    """The second table lacks needed columns, which it may have under other headings."""

    def __init__(self, first: Table, second: Table, matches: OpenMatches) -> None:
        self.matches, lacking = matches, matches.required
        noun, it = ("column", "it") if len(lacking) == 1 else ("columns", "them")
        sentences = [f"{matches.file} lacks the {noun} {listed(map(quoted, lacking))}, which {first.origin.name} has."]
        if not second.origin.has_header:
            sentences.append("It seems to have no row of column names.")
        proposed = [(name, proposal) for name, proposal in matches.proposals.items() if proposal]
        for name, proposal in proposed[:MOST_NAMED]:
            sentences.append(f"{quoted(name)} may be its {quoted(proposal.heading)} ({proposal.reason}).")
        options = " ".join(f'--match "{name}={proposal.heading}"' for name, proposal in proposed[:MOST_NAMED])
        if matches.headings:
            sentences.append(f"Match {it} with the file's columns, or add {it} to the file.")
            options = options or f'--match "{lacking[0]}=HEADING"'
        else:
            sentences.append(f"Add or rename {it}, and try again.")
        super().__init__(" ".join(sentences), options)


def propose(first: Table, second: Table, lacking: Sequence[str], headings: Sequence[str]) -> dict[str, Proposal | None]:
    """A heading is proposed if it is the one best fit for a column, and that column is the one best fit for it."""

    @cache
    def read_as(heading: str, kind: Kind) -> Column:
        cells = second[heading].cells.take(np.arange(0, len(second), 1 + len(second) // SAMPLE_ROWS))
        return read_column(heading, cells, second.style, kind)

    merits: dict[tuple[str, str], tuple[int, str]] = {}
    for name, heading in _pairs(lacking, headings):
        column = first[name]
        kind = column.kind if column.uncut is None else "number"
        if merit := _merit(name, heading, _value_fit(column, read_as(heading, kind))):
            merits[name, heading] = merit
    by_name, by_heading = dict[str, list[int]](), dict[str, list[int]]()
    for (name, heading), (rank, _) in merits.items():
        by_name.setdefault(name, []).append(rank)
        by_heading.setdefault(heading, []).append(rank)
    proposals: dict[str, Proposal | None] = dict.fromkeys(lacking)
    for (name, heading), (rank, reason) in merits.items():
        if all(sum(other >= rank for other in rivals) == 1 for rivals in (by_name[name], by_heading[heading])):
            proposals[name] = Proposal(heading, reason)
    return proposals


def _pairs(lacking: Sequence[str], headings: Sequence[str]) -> list[tuple[str, str]]:
    if len(lacking) * len(headings) <= MOST_PAIRS:
        return [(name, heading) for name in lacking for heading in headings]
    by_stem: dict[str, list[str]] = {}
    for heading in headings:
        by_stem.setdefault(_stem(heading), []).append(heading)
    return [(name, heading) for name in lacking for heading in by_stem.get(_stem(name), [])[:MOST_NAMED]]


def _merit(name: str, heading: str, values_fit: bool | None) -> tuple[int, str] | None:
    if values_fit is None:
        return None
    if _letters(name) == _letters(heading) and values_fit:
        return 5, "similar name and values"
    if _stem(name) == _stem(heading):
        return (4, "similar name and values") if values_fit else (2, "similar name, but other values")
    if not values_fit:
        return None
    if _are_similar(name, heading):
        return 3, "similar name and values"
    # "Marker 12" is not "Marker 13", however alike their values are.
    return None if name_words(name) == name_words(heading) else (1, "similar values")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def _stem(name: str) -> str:
    """Without punctuation, and without a unit in brackets at the end."""
    return _letters(_UNIT.sub("", name) or name)


def _are_similar(name: str, heading: str) -> bool:
    if re.findall(r"\d+", _stem(name)) != re.findall(r"\d+", _stem(heading)):
        return False
    fewer, more = sorted((set(name_words(name)), set(name_words(heading))), key=len)
    is_shortened = bool(fewer) and all(
        any(word == other or (min(len(word), len(other)) >= 3 and word[:4] == other[:4]) for other in more)
        for word in fewer
    )
    return is_shortened or SequenceMatcher(None, _stem(name), _stem(heading)).ratio() >= SIMILAR_SPELLING


def _value_fit(known: Column, new: Column) -> bool | None:
    """Whether the values are like the known ones. `None` if they are not even of their kind."""
    present = new.values[~new.is_missing]
    if len(present) <= len(new.unreadable):
        return None
    if known.kind == "date":
        return True
    if known.kind == "text":
        return new.is_prose == known.is_prose
    if known.ticks is not None:
        return new.ticks is not None and not known.ticks.written.isdisjoint(new.ticks.written)
    if new.has_levels:
        keys = {labels.match_key(level) for level in [*known.levels, *known.spellings]}
        is_known = np.array([labels.match_key(level) in keys for level in new.levels])
        return bool(is_known[present].mean() >= FITTING_SHARE)
    numbers = (known.values if known.uncut is None else known.uncut)[:: 1 + len(known) // (10 * SAMPLE_ROWS)]
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return False
    low, high = np.quantile(numbers, (0.05, 0.95))
    is_inside = (numbers.min() <= present) & (present <= numbers.max())
    return bool(is_inside.mean() >= FITTING_SHARE and low <= np.median(present) <= high)
