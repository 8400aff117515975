"""Columns that are computed from others."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pyarrow as pa

from model.data.cells import as_texts, name_key
from model.data.column import Column
from model.data.formulas.expressions import evaluate
from model.data.formulas.syntax import parse
from model.errors import InputError
from model.recipe import Formula, Recipe
from model.words import quoted


def computed_column(formula: Formula, columns: Mapping[str, Column]) -> Column:
    """A condition gives yes or no, and anything else a number."""
    result = evaluate(formula.text, columns)
    is_missing = np.isnan(result.values)
    if not result.is_condition:
        # To 12 digits, so that 0.3 - 0.1 is the same value as 0.2.
        with np.errstate(all="ignore"):
            scale = 10.0 ** (11 - np.floor(np.log10(np.abs(result.values))))
            rounded = np.round(result.values * scale) / scale
        values = np.where(np.isfinite(rounded) & (scale > 1), rounded, result.values)
        return Column(formula.name, "number", pa.array(values, mask=is_missing), values)
    codes, levels = np.where(is_missing, -1, result.values).astype(np.int32), as_texts(["no", "yes"])
    return Column(formula.name, "category", levels.take(pa.array(codes, mask=is_missing)).fill_null(""), codes, levels)


def inputs_of(formulas: Iterable[Formula], names: Collection[str]) -> dict[str, list[str]]:
    """For each formula, all columns that it rests on, also through other formulas. `names` are the file's columns."""
    known, inputs = dict.fromkeys(names), dict[str, list[str]]()
    for formula in formulas:
        direct = parse(formula.text, known).columns.values()
        inputs[formula.name] = list(dict.fromkeys(own for name in direct for own in (*inputs.get(name, ()), name)))
        known[formula.name] = None
    return inputs


def check_formulas(recipe: Recipe, names: Collection[str]) -> None:
    taken = set(map(name_key, names)) if recipe.shaping.formulas else set()
    for formula in recipe.shaping.formulas:
        if not formula.name.strip():
            raise InputError(f"The column for {formula.text} needs a name.")
        if name_key(formula.name) in taken:
            raise InputError(f"There is already a column {quoted(formula.name)}. Give the computed one another name.")
        taken.add(name_key(formula.name))
    for name, inputs in inputs_of(recipe.shaping.formulas, names).items():
        if recipe.target in inputs:
            raise InputError(
                f"The formula of {quoted(name)} uses {quoted(recipe.target or '')}, which is the column to predict, "
                "so it would give the answer away. Change or remove the formula."
            )


def sources_of_target(recipe: Recipe, names: Collection[str]) -> set[str]:
    """The columns that a computed class was worked out from, and all that are computed from those."""
    inputs = inputs_of(recipe.shaping.formulas, names)
    sources = set(inputs.get(recipe.target or "", ()))
    return (sources | {name for name, own in inputs.items() if sources & set(own)}) - {recipe.target}
