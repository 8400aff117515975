"""Findings about the form in which a column's cells are written."""

from collections.abc import Iterator

from model.data import ticked
from model.data.check.finding import Finding, Remedy
from model.data.column import Column
from model.recipe import Recipe
from model.words import counted, listed, quoted


def about_forms(column: Column, recipe: Recipe) -> Iterator[Finding]:
    name = quoted(column.name)
    if column.ticks is not None:
        options = column.ticks.options
        message = (
            f"{name} lists ticked options. Tenfold makes a yes or no of each of its "
            f"{counted(len(options), 'option')}: {listed(map(quoted, options), 4)}."
        )
        if ticked.OTHER in options:
            message += f" The rarest answers count together as {quoted(ticked.OTHER)}."
        remedy = Remedy("Read as categories", column.name, {"kind": "category"})
        yield Finding("ticked_options", "note", column.name, "split", message, (remedy,))
    elif column.remark:
        remedy = Remedy("Read as written", column.name, {"as_written": True})
        yield Finding("mixed_forms", "note", column.name, "converted", f"In {name}, {column.remark}", (remedy,))
    elif recipe.column(column.name).as_written:
        remedy = Remedy("Convert them", column.name, {"as_written": False})
        message = f"By your choice, the cells of {name} are read as written."
        yield Finding("mixed_forms", "note", column.name, "kept", message, (remedy,))
