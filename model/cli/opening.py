"""The table that `inspect` and `run` work on, and the setup that they start from."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from model.cli.choices import reading_of
from model.data.cells import Origin
from model.data.read import Reader, read_table
from model.data.shaping.join import joined, reading_for_join
from model.data.shaping.renewal import carried_over, with_differences, with_joins, with_misfits
from model.data.table import Table
from model.errors import InputError
from model.export.project import open_project
from model.recipe import Reading, Recipe
from model.watch import Watch


def opened(options: Namespace, watch: Watch) -> tuple[Table, Recipe]:
    reader: Reader = partial(read_table, options.data)
    if options.like is None:
        reading = reading_of(options)
        return _with_join(reader(reading, watch), reading, options, watch), Recipe(reading)
    project = open_project(options.like, watch)
    before, reading = project.source.table, reading_of(options, project.recipe.reading)
    if not (options.join or options.join_sheet):
        reader = with_joins(reader, before.origin)
    table = with_differences(before, _with_join(reader(reading, watch), reading, options, watch))
    if project.source.test and options.command == "run" and not options.test:
        misfit = f"The project was tested on {project.source.test.origin.name}. Without --test, this run is not."
        table = with_misfits(table, [misfit])
    recipe, table = carried_over(project.recipe.but(reading=reading), before, table)
    return table, recipe


def project_origin(path: Path) -> Origin:
    return Origin(path.name, "project", str(path))


def setup_origins(options: Namespace) -> list[Origin]:
    """No report may overwrite the project that gave the setup."""
    return [project_origin(options.like)] if options.like else []


def _with_join(table: Table, reading: Reading, options: Namespace, watch: Watch) -> Table:
    if not (options.join or options.join_sheet):
        if options.join_on:
            raise InputError("--join-on needs --join or --join-sheet.")
        return table
    own = reading_for_join(reading, options.join_sheet)
    key, _, other_key = (options.join_on or "").partition("=")
    keys = (key, other_key or key) if key else None
    return joined(table, read_table(options.join or options.data, own, watch), own, keys)
