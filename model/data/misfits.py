"""Columns of a second table that cannot mean what the first one's did: empty, unreadable or in other units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc
import scipy

from model.data import dates, labels, units
from model.data.cells import as_texts
from model.data.check.finding import Finding
from model.data.column import Column
from model.data.dataset import Dataset
from model.data.formulas.columns import inputs_of
from model.data.matching import Matching, before_cutting
from model.data.shaping.second import rules_met
from model.data.table import Table
from model.errors import InputError
from model.recipe import Conversion, Recipe
from model.words import counted, listed, number_label, quoted, rounded_label, shortened

FEWEST_ROWS = 10  # Fewer can be all gaps, or all extreme, by chance.
SAMPLE_ROWS = 5_000
RARE_ZEROS = 0.02
MOST_DESCRIBED = 3
EVERY_COLUMN = "*"

Cause = Literal["empty", "unreadable", "in other units", "outside the known range"]


@dataclass(frozen=True)
class Misfit:
    column: str
    cause: Cause
    message: str  # It shows what both tables hold.
    can_refuse: bool
    proposal: Conversion | None = None
    follows_input: bool = False  # It is computed from another misfit, whose conversion would mend it too.

    @property
    def is_about_size(self) -> bool:
        return self.cause in ("in other units", "outside the known range")

    @property
    def can_convert(self) -> bool:
        return self.is_about_size and not self.follows_input

    @property
    def finding(self) -> Finding:
        return Finding("misfit", "warning", self.column, "kept", self.message)


class MisfitError(InputError):
    """Columns that matter do not fit. Each needs a conversion, or the user's word that it is right as it is."""

    def __init__(self, misfits: Sequence[Misfit]) -> None:
        self.misfits, self.columns = misfits, [misfit.column for misfit in misfits]
        described, first = misfits[:MOST_DESCRIBED], misfits[0]
        sentences = [misfit.message for misfit in described]
        if others := [quoted(misfit.column) for misfit in misfits[MOST_DESCRIBED:]]:
            sentences.append(f"There is also a problem with {listed(others)}.")
        it, it_is = ("it", "it is") if len(misfits) == 1 else ("them", "they are")
        can_convert = [misfit for misfit in described if misfit.can_convert]
        sentences.append(
            f"The answers depend on {it}, and could not be trusted. "
            f"{f'Convert {it}, correct' if can_convert else 'Correct'} the file, or choose to use {it} as {it_is}."
        )
        convert = " ".join(f'--convert "{misfit.column}={_option(misfit.proposal)}"' for misfit in can_convert)
        as_is = f'--as-is "{first.column if len(misfits) == 1 else EVERY_COLUMN}"'
        super().__init__(" ".join(sentences), f"{convert} or {as_is}" if convert else as_is)


def _option(conversion: Conversion | None) -> str:
    if conversion is None:
        return "FACTOR"
    return ",".join(map(number_label, filter(None, [conversion.factor, conversion.offset])))


def find_misfits(
    known: Dataset,
    first: Table,
    second: Table,
    matching: Matching,
    recipe: Recipe,
    conversions: Mapping[str, Conversion],
) -> Iterator[Misfit]:
    """`known` holds rows of `first` only. A column that the user has decided on can still be warned about."""
    sample = sample_places(len(known))
    rows, classes = known.rows[sample], known.classes[sample]
    judged = _rows_to_judge(first, second, recipe, conversions)
    new_rows = sample_places(len(judged))
    inputs, found = inputs_of(recipe.shaping.formulas, first.by_name), set[str]()
    for name in known.columns:
        own, column = first[name], _part(matching.columns[name], judged)
        conversion, proposed = conversions.get(name), None
        if conversion == Conversion():
            continue
        cause = _lack(own, rows, column, matching.unseen[name][judged] if name in matching.unseen else None)
        own, column = before_cutting(own), before_cutting(column)
        is_enough = cause is not None
        if cause is None and own.kind == column.kind == "number":
            cause, proposed = _scale(name, own.values[rows], classes, column.values[new_rows])
            present = column.values[~column.is_missing]
            is_enough = len(present) >= FEWEST_ROWS and 2 * int(np.count_nonzero(present)) >= FEWEST_ROWS
        if cause is None or not (is_enough or proposed):
            continue
        follows_input = not found.isdisjoint(inputs.get(name, ()))
        proposed = None if follows_input else proposed
        found.add(name)
        verb = {"empty": "is all but" if column.distinct else "is", "in other units": "seems to be"}.get(cause, "is")
        message = (
            f"In {second.origin.name}, {quoted(name)} {verb if is_enough else 'may be'} {cause}: "
            f"it has {_contents(column)}, where {first.origin.name} has {_contents(own)}.{_advice(proposed)}"
        )
        can_refuse = is_enough and conversion is None and cause != "outside the known range"
        yield Misfit(name, cause, message, can_refuse, proposed.conversion if proposed else None, follows_input)


def _rows_to_judge(first: Table, second: Table, recipe: Recipe, conversions: Mapping[str, Conversion]) -> np.ndarray:
    """Rows that a rule leaves out may differ at will. If it leaves out all, other units may be the reason."""
    kept = np.ones(len(second), bool)
    for met in rules_met(first, second, recipe, conversions).values():
        if met is not None and (kept & met).any():
            kept &= met
    return np.flatnonzero(kept)


def _part(column: Column, rows: np.ndarray) -> Column:
    if len(rows) == len(column):
        return column
    return replace(
        column,
        cells=column.cells.take(rows),
        values=column.values[rows],
        unreadable=np.flatnonzero(np.isin(rows, column.unreadable)),
        uncut=None if column.uncut is None else column.uncut[rows],
    )


def sample_places(count: int) -> np.ndarray:
    return np.arange(count) if count <= SAMPLE_ROWS else np.random.default_rng(0).choice(count, SAMPLE_ROWS, False)


def _lack(own: Column, rows: np.ndarray, column: Column, unseen: np.ndarray | None) -> Cause | None:
    """Whether far fewer cells can be used than the first table leads one to expect."""
    share = 1 - own.is_missing[rows].mean()
    if own.has_levels and (unseen is not None or own.kind != "text"):
        # As many new rows will have an unseen level as known rows have one of their own (Good-Turing).
        share -= np.count_nonzero(np.bincount(own.values[rows] + 1)[1:] == 1) / len(rows)
    if unseen is not None and column.ticks is not None:
        # Known options still count beside an unseen one.
        unseen = unseen & ~np.asarray(column.ticks.chosen.any(1))[column.values]
    expected, unknown = share * len(column), 0 if unseen is None else int(unseen.sum())
    usable = len(column) - column.missing_count - unknown
    if own.kind == "number" and np.mean(own.values[rows] == 0) < RARE_ZEROS and own.distinct > FEWEST_ROWS:
        # Some exports write 0 for what was not measured.
        usable -= int(np.count_nonzero(column.values == 0))
    if len(column) < FEWEST_ROWS or expected < FEWEST_ROWS / 2 or usable > 0.6 * expected:
        return None
    usual = _written_count(own) / len(own) * len(column)
    if _written_count(column) + unknown - usual >= 0.4 * expected:
        return "unreadable"
    return "empty" if usable <= 0.2 * expected else None


def _written_count(column: Column) -> int:
    """How many unreadable cells hold something other than a usual mark for a gap."""
    is_gap = pc.is_in(column.texts(column.unreadable), as_texts(labels.MISSING_AMONG_NUMBERS))
    return int(np.count_nonzero(~np.asarray(is_gap)))


def _scale(
    name: str, known: np.ndarray, classes: np.ndarray, new: np.ndarray
) -> tuple[Cause | None, units.Units | None]:
    # A zero is the same in most units, and often stands for a gap.
    is_telling = np.nan_to_num(known) != 0
    known, classes, new = known[is_telling], classes[is_telling], new[np.nan_to_num(new) != 0]
    if len(known) < FEWEST_ROWS or not len(new):
        return None, None
    beyond = units.share_beyond(known, new)
    if beyond < 0.5 or _is_like_a_class(known, classes, new):
        return None, None
    proposed = units.fitting_units(name, known, new)
    if units.is_on_another_scale(known, new) or (proposed and beyond >= 0.75):
        return "in other units", proposed
    return "outside the known range" if beyond >= 0.75 else None, None


def _is_like_a_class(known: np.ndarray, classes: np.ndarray, new: np.ndarray) -> bool:
    """A file of nothing but cases of a rare class is unlike most known rows, and rightly so."""
    middle = np.median(np.abs(new))
    ranges = (
        np.quantile(np.abs(known[classes == code]), (0.2, 0.8)) for code in np.flatnonzero(np.bincount(classes) >= 5)
    )
    return any(low <= middle <= high for low, high in ranges)


def _contents(column: Column) -> str:
    present = column.values[~column.is_missing]
    if _written_count(column) > len(present) / 2:
        return f"cells such as {listed(map(quoted, column.texts(column.unreadable[:200]).unique().to_pylist()[:3]))}"
    if not len(present):
        return "no values"
    if column.has_levels:
        held = listed((quoted(shortened(column.levels[code], 60)) for code in np.unique(present)), 4)
    else:
        ends = (
            dates.label(end) if column.kind == "date" else rounded_label(end, 4) for end in np.sort(present)[[0, -1]]
        )
        held = " to ".join(dict.fromkeys(ends))
    return f"{held} in only {counted(len(present), 'row')}" if 2 * len(present) < len(column) else held


def _advice(proposed: units.Units | None) -> str:
    if proposed is None:
        return ""
    example = f", as from {proposed.source} to {proposed.goal}" if proposed.source else ""
    return f" It would fit if {proposed.conversion.in_words}{example}."


def tells_classes_apart(known: Dataset, name: str) -> bool:
    """Whether the column alone sets some class apart from the others, clearly and beyond chance."""
    sample = sample_places(len(known))
    return any(
        _has_effect(known.values[sample, index], known.classes[sample], feature.levels is not None)
        for index, feature in enumerate(known.features)
        if feature.column == name
    )


def _has_effect(values: np.ndarray, classes: np.ndarray, has_levels: bool) -> bool:
    present = values[~np.isnan(values)]
    if not has_levels and len(np.unique(present)) > 5:
        fifths = np.searchsorted(np.quantile(present, (0.2, 0.4, 0.6, 0.8)), values)
        values = np.where(np.isnan(values), np.nan, fifths)
    bins, classes = np.unique(values, return_inverse=True)[1], np.unique(classes, return_inverse=True)[1]
    counts = np.zeros((classes.max() + 1, bins.max() + 1))
    np.add.at(counts, (classes, bins), 1)
    if min(counts.shape) < 2:
        return False
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    p_value = scipy.special.chdtrc(
        (len(counts) - 1) * (counts.shape[1] - 1), ((counts - expected) ** 2 / expected).sum()
    )
    others = counts.sum(0) - counts
    apart = np.abs(counts / counts.sum(1, keepdims=True) - others / others.sum(1, keepdims=True)).sum(1) / 2
    return bool(p_value < 0.005 and apart.max() >= 0.15)
