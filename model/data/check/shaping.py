"""What the rules and formulas did, for the data check."""

from collections.abc import Iterator

import numpy as np

from model.data.check.finding import Finding, Remedy
from model.data.check.notes import in_rows
from model.data.formulas.syntax import parse
from model.data.row_choice import find_rows, meets
from model.data.table import Table
from model.recipe import Recipe
from model.words import counted, quoted


def about_shaping(table: Table, recipe: Recipe) -> Iterator[Finding]:
    for rule in recipe.shaping.rules:
        failing = ~meets(rule, table.by_name)
        message = f"The rule {rule} leaves out {counted(int(failing.sum()), 'row')}"
        if unknown := int((failing & _lacks_input(table, rule)).sum()):
            message += f", {unknown:,} of them with a missing value"
        remedy = Remedy("Remove the rule", None, {"without_rule": rule})
        yield Finding("rule", "note", "", "left out", f"{message}.", (remedy,), int(failing.sum()))
    if lost := sum(find_rows(table, left_out)[1] for left_out in recipe.shaping.left_out_rows):
        message = (
            f"Of the rows that you left out, {lost:,} cannot be found in this table. "
            "If their cells have changed, they take part again."
        )
        yield Finding("rule", "warning", "", "kept", message)
    for formula in recipe.shaping.formulas:
        if len(rows := np.flatnonzero(table[formula.name].is_missing & ~_lacks_input(table, formula.text))):
            message = (
                f"{quoted(formula.name)} has no value in {in_rows(rows)}, where its formula has no result, "
                "as with a division by 0 or the logarithm of 0."
            )
            yield Finding("unreadable_cells", "warning", formula.name, "set missing", message)


def columns_worked_with(table: Table, recipe: Recipe) -> set[str]:
    """How their cells were read matters, even if they are no features."""
    texts = (*recipe.shaping.rules, *(formula.text for formula in recipe.shaping.formulas))
    return {name for text in texts for name in parse(text, table.by_name).columns.values()}


def _lacks_input(table: Table, written: str) -> np.ndarray:
    return np.any([table[name].is_missing for name in parse(written, table.by_name).columns.values()], axis=0)
