"""A second table, of test rows or new rows, read with the first one's columns, kinds and levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from model.data import durations, labels, no_answer, spellings, ticked
from model.data.cells import as_texts
from model.data.check import notes
from model.data.check.finding import Finding
from model.data.column import Column, Style, Ticks
from model.data.edits import edited_column
from model.data.headings import require_columns
from model.data.kinds import read_column
from model.data.synonyms import synonyms, with_answers_as_numbers
from model.data.table import Table
from model.errors import InputError
from model.recipe import ColumnEdit, Conversion, Recipe
from model.words import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Matching:
    """Keyed by the first table's names. Codes past the first table's levels are levels that it lacks."""

    sources: dict[str, str]
    columns: dict[str, Column]
    unseen: dict[str, np.ndarray]
    findings: list[Finding]


def match_columns(
    first: Table,
    second: Table,
    recipe: Recipe,
    needed: Sequence[str],
    optional: Sequence[str],
    *,
    conversions: Mapping[str, Conversion] | None = None,
) -> Matching:
    """`first` has the recipe's edits applied, and `second` gets them here."""
    sources = require_columns(first, second, recipe, needed)
    matching = Matching({}, {}, {}, [])
    for name in dict.fromkeys([*needed, *(name for name in optional if name in sources)]):
        edit = recipe.column(name)
        if edit.codes is None:
            edit = edit.but(codes=no_answer.codes_beside(first[name], second[sources[name]]))
        edit = edit.but(kind=None if edit.cuts else first[name].kind, keep_spellings=first[name].has_levels)
        style = second.style.but(gaps_among_numbers=second.style.gaps_among_numbers + first.style.gaps_among_numbers)
        column = edited_column(second[sources[name]], edit, style)
        if column.kind == "number" and first[name].distinct:
            column = column if style.first_rules_only else durations.like(first[name], column)
            if not first.style.first_rules_only:
                column, read_as = with_answers_as_numbers(first[name], column)
                matching.findings.extend(_about_spellings(name, read_as, second.origin.name))
            column = _on_scale_of(first[name], column, second, matching)
        if conversions and name in conversions:
            column = _converted(column, edit, style, conversions[name])
            matching.findings.append(_about_conversion(name, conversions[name], second.origin.name))
        matching.findings.extend(
            finding.but(message=f"{second.origin.name}: {finding.message}", remedies=())
            for finding in notes.about_cells(column, Recipe())
        )
        matching.sources[name] = sources[name]
        if first[name].kind == "text" and name in needed and not first.style.first_rules_only:
            matching.columns[name] = _with_texts(first[name], column)
            continue
        is_literal = first.style.first_rules_only or recipe.column(name).keep_spellings
        own = first[name] if is_literal else spellings.with_spellings_in(first[name], column)
        matching.columns[name] = (
            _with_levels(own, column, second.origin.name, matching, first.style) if column.has_levels else column
        )
    return matching


def before_cutting(column: Column) -> Column:
    """The numbers behind a column that was cut into ranges. Any other column stays as it is."""
    if column.uncut is None:
        return column
    return replace(column, kind="number", values=column.uncut, labels=None, spellings={}, uncut=None)


def _converted(column: Column, edit: ColumnEdit, style: Style, conversion: Conversion) -> Column:
    if conversion == Conversion():
        return column
    if edit.cuts:
        numbers = _converted(before_cutting(column), ColumnEdit(), style, conversion)
        return edited_column(numbers, ColumnEdit(cuts=edit.cuts, renames=edit.renames), style)
    if column.kind != "number":
        raise InputError(f"{quoted(column.name)} is not a column of numbers, so it cannot be converted.")
    return replace(column, values=conversion.apply(column.values))


def _about_conversion(name: str, conversion: Conversion, file: str) -> Finding:
    if conversion == Conversion():
        message = f"By your choice, {quoted(name)} in {file} is used as it is, though it may not fit the training rows."
        return Finding("converted", "warning", name, "kept", message)
    message = f"By your choice, {quoted(name)} in {file} is {conversion.in_words}."
    return Finding("converted", "note", name, "rescaled", message)


def _about_spellings(name: str, read_as: dict[str, str], file: str) -> list[Finding]:
    pairs = listed((f"{quoted(label)} as {quoted(known)}" for label, known in read_as.items()), 4)
    message = f"{file} spells labels of {quoted(name)} differently. Tenfold reads {pairs}."
    return [Finding("similar_labels", "note", name, "matched", message)] if read_as else []


def _on_scale_of(own: Column, column: Column, second: Table, matching: Matching) -> Column:
    """`45%` is 0.45 in a workbook, and a few rows may not show what `1,234` means. The first table's range decides."""
    low, high = np.fmin.reduce(own.values), np.fmax.reduce(own.values)

    def fitting(values: np.ndarray) -> int:
        return int(np.count_nonzero(np.abs(values - (low + high) / 2) <= 0.6 * (high - low)))

    def has(marks: str, of: Column) -> bool:
        return bool(pc.any(pc.match_substring_regex(of.texts(slice(1_000)), marks)).as_py())

    readings = {}
    if has("%", own) != has("%", column):
        readings["as percentages on the first table's scale"] = column.values * (100 if has("%", own) else 0.01)
    if not second.style.decimal_is_set and 2 * fitting(column.values) <= len(column) - column.missing_count:
        for mark in ".," if has("[.,]", column) else "":
            other = read_column(column.name, column.cells, Style(mark, decimal_is_set=True), "number").values
            if not np.isnan(other[~column.is_missing]).any():
                readings[f'with "{mark}" as the decimal mark'] = np.where(column.is_missing, np.nan, other)
    for how, values in readings.items():
        # Of two readings that both fit, the one nearer to the middle of the first table's values is meant.
        if (fitting(values), -_distance(values, own)) > (fitting(column.values), -_distance(column.values, own)):
            message = f"In {second.origin.name}, {quoted(own.name)} is read {how}, which fits its known range."
            matching.findings.append(Finding("rescaled", "note", own.name, "rescaled", message))
            return replace(column, values=values)
    return column


def _distance(values: np.ndarray, own: Column) -> float:
    return float(np.nansum(np.abs(values - np.mean(own.values[~own.is_missing]))))


def _with_options(known: Ticks, name: str, column: Column, file: str, matching: Matching) -> Column:
    column, rows, unseen = ticked.with_options(known, column)
    if unseen:
        matching.unseen[name] = rows
        message = (
            f"In {counted(int(rows.sum()), 'row')} of {file}, {quoted(name)} lists an option that the classifiers "
            f"never saw: {listed(map(quoted, unseen), 4)}. The known options beside it count as usual."
        )
        matching.findings.append(Finding("unseen_category", "warning", name, "treated as rare", message))
    return column


def _with_texts(own: Column, column: Column) -> Column:
    """A text that the first table lacks is the rule, and no cause for a warning."""
    place = {text: index for index, text in enumerate(own.levels)}
    codes = [place.setdefault(text, len(place)) for text in column.levels]
    return replace(column, values=np.array([*codes, -1], np.int32)[column.values], labels=as_texts(place))


def _with_levels(own: Column, column: Column, file: str, matching: Matching, style: Style) -> Column:
    if own.ticks is not None:
        return _with_options(own.ticks, own.name, column, file, matching)
    place = {level: index for index, level in enumerate(own.levels)}
    alike = {labels.match_key(stray): common for stray, common in own.spellings.items()}
    alike |= {labels.match_key(level): level for level in own.levels}
    if not style.first_rules_only:
        alike |= synonyms(alike, [labels.match_key(level) for level in column.levels])
    respelled, codes = {}, []
    for level in column.levels:
        known = level if level in place else alike.get(labels.match_key(level), level)
        if known != level and known:
            respelled[level] = known
        if not known or (known not in place and known in labels.SOMETIMES_MISSING):
            codes.append(-1)
        else:
            codes.append(place.setdefault(known, len(place)))
    values = np.array([*codes, -1], np.int32)[column.values]
    # Alone in a short file, a real level such as NA can look like a gap.
    for level in labels.SOMETIMES_MISSING & set(own.levels):
        values[np.asarray(column.texts().to_numpy(zero_copy_only=False) == level)] = place[level]
    name, new = quoted(own.name), list(place)[len(own.levels) :]
    matching.findings.extend(_about_spellings(own.name, respelled, file))
    if new:
        matching.unseen[own.name] = values >= len(own.levels)
        message = (
            f"In {counted(int(matching.unseen[own.name].sum()), 'row')} of {file}, {name} has a value that the "
            f"classifiers never saw: {listed(map(quoted, new), 4)}."
        )
        matching.findings.append(Finding("unseen_category", "warning", own.name, "treated as rare", message))
    return replace(column, values=values, labels=as_texts(place))
