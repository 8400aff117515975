"""The formulas and rules of a table, applied to test rows or new rows."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from model.data.cells import name_key
from model.data.edits import edited_column
from model.data.formulas.columns import computed_column, inputs_of
from model.data.formulas.syntax import parse
from model.data.headings import require_columns
from model.data.matching import match_columns
from model.data.row_choice import meets
from model.data.table import Table
from model.recipe import Conversion, Recipe


def file_columns(table: Table, recipe: Recipe, needed: Collection[str]) -> list[str]:
    """The columns that a file must have, for these to be read or computed."""
    inputs = inputs_of(recipe.shaping.formulas, table.by_name)
    return list(dict.fromkeys(own for name in needed for own in inputs.get(name, [name]) if own not in inputs))


def with_computed(
    first: Table, second: Table, recipe: Recipe, needed: Collection[str], conversions: Mapping[str, Conversion]
) -> Table:
    """The second table with every computed column whose inputs it has. It must have those of the needed ones."""
    if not recipe.shaping.formulas:
        return second
    inputs = inputs_of(recipe.shaping.formulas, first.by_name)
    as_read = replace(first, columns=tuple(column for column in first.columns if column.name not in inputs))
    require_columns(as_read, second, recipe, file_columns(first, recipe, needed))
    required = file_columns(first, recipe, [name for name in needed if name in inputs])
    optional = [name for name in file_columns(first, recipe, inputs) if name not in required]
    matching = match_columns(as_read, second, recipe, required, optional, conversions=conversions)
    known, computed = dict(matching.columns), []
    for formula in recipe.shaping.formulas:
        if known.keys() >= set(inputs[formula.name]):
            computed.append(computed_column(formula, known))
            known[formula.name] = edited_column(computed[-1], recipe.column(formula.name), first.style)
    replaced = {name_key(column.name) for column in computed}
    return replace(second, columns=(*(own for own in second.columns if name_key(own.name) not in replaced), *computed))


def rules_met(
    first: Table, second: Table, recipe: Recipe, conversions: Mapping[str, Conversion]
) -> dict[str, np.ndarray | None]:
    """For each rule, the rows of the second table that meet it; `None` if it lacks the rule's columns."""
    met = {}
    for rule in recipe.shaping.rules:
        names = list(dict.fromkeys(parse(rule, first.by_name).columns.values()))
        columns = match_columns(first, second, recipe, (), names, conversions=conversions).columns
        met[rule] = meets(rule, columns) if len(columns) == len(names) else None
    return met
