"""The recipe's repairs, applied to a table. The file itself is never changed."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from model.data import blocks, digit_labels, labels, no_answer
from model.data.cells import as_texts
from model.data.column import Column, Style
from model.data.formulas.columns import check_formulas, computed_column
from model.data.kinds import read_column
from model.data.table import Table
from model.errors import InputError
from model.recipe import ColumnEdit, Recipe
from model.words import number_label


def edited_table(table: Table, recipe: Recipe) -> Table:
    """With the computed columns after the file's own."""

    def edited(column: Column) -> Column:
        if column.name not in recipe.shaping.columns and column.name != recipe.target:
            return column
        return edited_column(column, recipe.column(column.name), table.style, column.name == recipe.target)

    check_formulas(recipe, table.by_name)
    columns = {column.name: edited(column) for column in table.columns}
    for formula in recipe.shaping.formulas:
        columns[formula.name] = edited(computed_column(formula, columns))
    return replace(table, columns=tuple(columns.values()))


def unedited_column(table: Table, recipe: Recipe, name: str) -> Column:
    """As it was read or computed. `table` is the one that was read."""
    if name in table:
        return table[name]
    others = {own: edit for own, edit in recipe.shaping.columns.items() if own != name}
    return edited_table(table, recipe.but(columns=others, target=None))[name]


def edited_column(column: Column, edit: ColumnEdit, style: Style, as_classes: bool = False) -> Column:
    if edit.role == "time" and edit.kind is None and digit_labels.padded_level(column):
        edit = edit.but(kind="number")
    key = (edit.but(role=None, fill="median"), as_classes)
    if (result := column.edited.get(key)) is None:
        result = _apply(column, edit, style, as_classes)
        if result is not column:
            column.edited.clear()
            column.edited[key] = result
    return result


def _apply(column: Column, edit: ColumnEdit, style: Style, as_classes: bool) -> Column:
    if edit.fill_down:
        # Values that each stand only once look like free text until they are filled down.
        known = None if column.kind in ("text", "empty") else column.kind
        column = read_column(column.name, blocks.filled_down(column.cells), style, known)
    kind = edit.kind or column.kind
    if edit.cuts:
        kind = "number"
    elif (as_classes and not is_measurement(column, edit)) or edit.renames:
        kind = "category"
    if edit.as_written:
        style = style.but(as_written=True)
        column = read_column(column.name, column.cells, style, column.kind)
    if kind != column.kind or edit.missing or edit.keep_spellings or edit.dates:
        style = style.but(missing=style.missing + edit.missing)
        if edit.dates:
            style = style.but(dates=edit.dates, dates_are_set=True)
        if column.kind == "number":
            style = style.but(missing=style.missing + _gaps(column))
        column = read_column(column.name, column.cells, style, kind, merge=not edit.keep_spellings)
    if edit.codes is not None:
        column = no_answer.with_codes(column, edit.codes)
    if edit.missing and column.kind == "number":
        marked = read_column(
            column.name, as_texts(edit.missing), Style(separator=",", first_rules_only=True), "number"
        ).values
        column = replace(column, values=np.where(np.isin(column.values, marked), np.nan, column.values))
    elif edit.missing and column.kind == "category":
        column = _renamed(column, dict.fromkeys(map(labels.tidy, edit.missing), ""))
    if edit.cuts:
        column = _cut(column, sorted(set(edit.cuts)))
    return _renamed(column, dict(edit.renames)) if edit.renames else column


def _gaps(column: Column) -> tuple[str, ...]:
    """What is missing among numbers stays missing when they are taken as classes."""
    written = column.texts(column.unreadable).unique().to_pylist()
    return tuple(cell for cell in written if cell in labels.MISSING_AMONG_NUMBERS or "inf" in cell.lower())


def is_measurement(column: Column, edit: ColumnEdit) -> bool:
    """Whether a column of numbers or dates has too many values, or too thinly filled ones, to be classes."""
    if column.has_levels or edit.kind == "category" or edit.renames:
        return False
    values, counts = np.unique(column.values[~column.is_missing], return_counts=True)
    if len(values) > 5 and 2 * len(values) > counts.sum():
        return True
    if np.any(values % 1):
        return len(values) > 12
    return len(values) > 20 and (counts.min() < 5 or counts.max() > 20 * counts.min())


def parsed_cuts(text: str, asker: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        numbers = (math.nan,)
    if not all(map(math.isfinite, numbers)):
        raise InputError(f"{asker} takes numbers with commas between them, such as 50,70, not {text!r}.")
    return numbers


def range_names(cuts: list[float]) -> list[str]:
    ends = list(map(number_label, cuts))
    return [f"under {ends[0]}", *(f"{low} to under {high}" for low, high in pairwise(ends)), f"{ends[-1]} or more"]


def even_cuts(column: Column, classes: int) -> tuple[float, ...]:
    """Cuts that give classes of about equal size."""
    values = column.values[~column.is_missing]
    cuts = np.unique(np.quantile(values, np.linspace(0, 1, classes + 1)[1:-1], method="higher"))
    return tuple(float(cut) for cut in cuts if cut > values.min()) or (float(values.max()),)


def _cut(column: Column, cuts: list[float]) -> Column:
    codes = np.where(column.is_missing, -1, np.searchsorted(cuts, column.values, "right")).astype(np.int32)
    return replace(column, kind="category", values=codes, labels=as_texts(range_names(cuts)), uncut=column.values)


def _renamed(column: Column, renames: dict[str, str]) -> Column:
    """Levels that get one name are merged, and those that get none are missing."""
    names = [renames.get(level, level) for level in column.levels]
    place = {level: index for index, level in enumerate(dict.fromkeys(filter(None, names)))}
    recoded = np.array([*(place.get(name, -1) for name in names), -1], np.int32)
    spellings = {stray: renames.get(common, common) for stray, common in column.spellings.items()} | renames
    return replace(column, values=recoded[column.values], labels=as_texts(place), spellings=spellings)
