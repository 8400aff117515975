"""Carrying a table's setup over to a newer version of its file, or to another file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from model.data.cells import Origin, name_key
from model.data.fingerprint import SAMPLED_BYTES, fingerprint
from model.data.formulas.columns import check_formulas
from model.data.formulas.syntax import parse
from model.data.read import Reader, read_table
from model.data.row_choice import find_rows
from model.data.shaping.by_hand import describe_rows
from model.data.shaping.join import joined
from model.data.table import Table
from model.errors import InputError
from model.recipe import Reading, Recipe
from model.watch import Watch
from model.words import counted, listed, quoted


def changed_files(origin: Origin) -> dict[str, str]:
    """The names of the table's files that now hold something else, each with a mark of that version."""
    changed = {}
    for own in origin.with_joined:
        path = Path(own.path or "")
        try:
            if not path.is_file():
                continue
            with path.open("rb") as file:
                mark, status = fingerprint(file), path.stat()
        except OSError:
            continue
        # A fingerprint misses a change in the middle of a large file.
        is_touched = status.st_size > 2 * SAMPLED_BYTES and own.modified not in (None, status.st_mtime)
        if own.fingerprint and (mark != own.fingerprint or is_touched):
            changed[own.name] = f"{mark} {status.st_mtime}"
    return changed


def with_joins(reader: Reader, before: Origin) -> Reader:
    """Reads a table, and joins to it what was joined before. Another sheet of the same workbook is the new file's."""

    def read(reading: Reading, watch: Watch) -> Table:
        table = reader(reading, watch)
        for join in before.joins:
            path = table.origin.path if join.origin.path == before.path else join.origin.path
            other = read_table(Path(path or join.origin.name), join.reading, watch)
            table = joined(table, other, join.reading, (join.key, join.other_key))
        return table

    return read


def carried_over(recipe: Recipe, before: Table, table: Table) -> tuple[Recipe, Table]:
    """As much of the recipe as fits the table, and the table with a note on each choice that does not."""
    shaping, misfits = recipe.shaping, list[str]()
    formulas = shaping.formulas[:0]
    for formula in shaping.formulas:
        try:
            check_formulas(Recipe().but(formulas=(*formulas, formula)), table.names)
            formulas += (formula,)
        except InputError as error:
            misfits.append(f"the formula {formula} is dropped. {_cause(error)}")
    names = [*table.names, *(formula.name for formula in formulas)]
    by_key = {name_key(name): name for name in names} | {name: name for name in names}

    def now(name: str) -> str | None:
        return by_key.get(name) or by_key.get(name_key(name))

    rules = []
    for rule in shaping.rules:
        try:
            parse(rule, names)
            rules.append(rule)
        except InputError as error:
            misfits.append(f"the rule {rule} is dropped. {_cause(error)}")
    left_out_rows = []
    for left_out in shaping.left_out_rows:
        # Rows that 0.1.0 knew by their position are described while their table is at hand.
        left_out = left_out if left_out.columns else describe_rows(before, find_rows(before, left_out)[0])
        if lacking := [name for name in left_out.columns if now(name) is None]:
            count = counted(len(left_out.keys), "row")
            misfits.append(f"{count} that you left out cannot be recognised without {quoted(lacking[0])}.")
        else:
            left_out_rows.append(left_out.but(columns=tuple(map(now, left_out.columns))))
    columns = {new: edit for name, edit in shaping.columns.items() if (new := now(name))}
    if lacking := [name for name in shaping.columns if now(name) is None]:
        misfits.append(f"there is no column for your choices about {listed(map(quoted, lacking), 10)}.")
    column_sets = tuple(
        own.but(columns=tuple(now(name) or name for name in own.columns)) for own in recipe.viewing.column_sets
    )
    if lacking := [name for own in column_sets for name in own.columns if now(name) is None]:
        misfits.append(f"the sets of columns are dropped, since there is no {quoted(lacking[0])}.")
        column_sets = ()
    target = now(recipe.target) if recipe.target else None
    if recipe.target and target is None:
        misfits.append(f"the column to predict, {quoted(recipe.target)}, is gone.")
        recipe = recipe.but(positive=None, threshold=None, left_out_classes=())
    recipe = recipe.but(
        target=target,
        columns=dict(sorted(columns.items())),
        column_sets=column_sets,
        formulas=formulas,
        rules=tuple(rules),
        left_out_rows=tuple(left_out_rows),
    )
    return recipe, with_misfits(table, [f"Part of the setup no longer fits: {misfit}" for misfit in misfits])


def with_differences(before: Table, table: Table) -> Table:
    """With notes on the columns that have come, gone, or changed their kind."""
    return with_misfits(table, list(_differences(before, table)))


def _differences(before: Table, table: Table) -> Iterator[str]:
    old, new = ({name_key(column.name): column for column in own.columns} for own in (before, table))
    for text, names in (
        ("this one lacks", [old[key].name for key in old if key not in new]),
        ("this one adds", [new[key].name for key in new if key not in old]),
        (
            "another kind of value stands in",
            [new[key].name for key in new if key in old and new[key].has_levels != old[key].has_levels],
        ),
    ):
        if names:
            yield f"Compared with the earlier table, {text} {listed(map(quoted, names), 10)}."


def _cause(error: InputError) -> str:
    return str(error).split(". ")[0] + "."


def with_misfits(table: Table, misfits: list[str]) -> Table:
    return replace(table, origin=table.origin.but(misfits=(*table.origin.misfits, *misfits))) if misfits else table
