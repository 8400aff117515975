"""Which tested rows belong to which subgroup, and which site each round leaves out."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from model.data.cells import name_key
from model.data.column import Column
from model.data.edits import even_cuts, range_names
from model.data.matching import before_cutting, match_columns
from model.data.shaping.second import with_computed
from model.errors import InputError
from model.experiment.study import Study
from model.recipe import Subgrouping
from model.words import quoted, rounded_label

MOST_SUBGROUPS = 50
MOST_NUMBERS = 20  # With more, a column of numbers is a measurement.
FEWEST_ROWS_TO_A_SITE = 10  # On average. Smaller groups are subjects, whose own scores say little.
MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Subgroups:
    column: str
    values: list[str]
    codes: np.ndarray  # For each row of the dataset, its place in `values`; -1 if it is never tested.
    are_groups: bool  # Each subgroup is one value of the group column.


def subgroups_of(study: Study, wanted: Subgrouping) -> Subgroups:
    column = _tested_column(study, wanted.column)
    if column.name == study.target.name:
        raise InputError(f"{quoted(column.name)} is what is predicted, so each subgroup would hold only one class.")
    tested = _tested_rows(study)
    rows, are_groups = study.dataset.rows[tested], column.name == group_column(study) and not wanted.cuts
    if wanted.cuts:
        names, codes = _ranges(column, rows, sorted(set(wanted.cuts)))
    else:
        names, codes = _values(column, rows, are_groups)
    present, codes = np.unique(np.where(codes < 0, len(names), codes), return_inverse=True)
    all_codes = np.full(len(study.dataset), -1)
    all_codes[tested] = codes
    return Subgroups(column.name, [[*names, MISSING][code] for code in present], all_codes, are_groups)


def shown_subgroups(study: Study) -> list[Subgroups]:
    """The sites that were left out in turn, and the chosen columns. An outdated study may lack some of those."""
    found = {}
    sites = [Subgrouping(name) for name in filter(None, [site_column(study)])]
    for wanted in (*sites, *study.recipe.viewing.subgroups):
        with suppress(InputError):
            found[wanted.column] = subgroups_of(study, wanted)
    return list(found.values())


def offered_columns(study: Study) -> list[str]:
    """Those that may give subgroups, as they are or once they are cut."""
    table, test = study.draft.table, study.draft.source.test
    known = set(map(name_key, table.names))
    columns = [*table.columns, *(own for own in (test.columns if test else ()) if name_key(own.name) not in known)]
    return [
        column.name
        for column in columns
        if column.name != study.target.name and (column.kind == "number" or 0 < column.distinct <= MOST_SUBGROUPS)
    ]


def usual_subgrouping(study: Study, name: str) -> Subgrouping:
    """A measurement is cut into thirds."""
    column = _tested_column(study, name)
    if column.kind != "number" or column.distinct <= _most_values(column, name == group_column(study)):
        return Subgrouping(name)
    return Subgrouping(name, even_cuts(column, 3))


def group_column(study: Study) -> str | None:
    return next(iter(study.draft.review.named("group")), None)


def left_out_column(study: Study) -> str | None:
    """The column whose values are left out one at a time."""
    return group_column(study) if study.folds.scheme == "loo" else None


def site_column(study: Study) -> str | None:
    """The left-out column, if its values are few and large enough to be scored one by one."""
    if (name := left_out_column(study)) is None:
        return None
    count = len(np.unique(study.draft.table[name].codes(study.dataset.rows)))
    return name if count <= min(MOST_SUBGROUPS, len(study.dataset) / FEWEST_ROWS_TO_A_SITE) else None


def fold_labels(study: Study) -> list[str]:
    """The left-out value of each round, or else its number."""
    folds = study.folds
    if (name := left_out_column(study)) is None:
        return [folds.label(index) for index in range(len(folds))]
    column = study.draft.table[name]

    def label(rows: np.ndarray) -> str:
        # Copied rows can tie several values into one group.
        firsts = rows[np.unique(column.values[rows], return_index=True)[1]]
        values = [column.shown(row) or MISSING for row in firsts[:4]]
        return " + ".join(values if len(firsts) < 4 else [*values[:2], f"{len(firsts) - 2:,} more"])

    return [label(study.dataset.rows[folds.test(index)]) for index in range(len(folds))]


def _tested_rows(study: Study) -> np.ndarray:
    return np.flatnonzero((study.folds.assignment >= 0).any(0))


def _tested_column(study: Study, wanted: str) -> Column:
    """With a test file it is that file's column, read like the table's if the table has it too."""
    table, test, recipe = study.draft.table, study.draft.source.test, study.recipe
    if test is None:
        return table[table.find(wanted)]
    try:
        name = table.find(wanted)
    except InputError:
        return test[test.find(wanted)]
    conversions = recipe.shaping.test_conversions
    test = with_computed(table, test, recipe, [name], conversions)
    matching = match_columns(table, test, recipe, (), [name], conversions=conversions)
    if name not in matching.columns:
        raise InputError(
            f"Subgroups are those of the tested rows, and {test.origin.name} lacks the column {quoted(name)}. "
            "Add or rename it there."
        )
    return replace(matching.columns[name], name=name)


def _ranges(column: Column, rows: np.ndarray, cuts: list[float]) -> tuple[list[str], np.ndarray]:
    column = before_cutting(column)
    if column.kind != "number":
        raise InputError(f"{quoted(column.name)} is not a column of numbers, so it cannot be cut into ranges.")
    if len(cuts) >= MOST_SUBGROUPS:
        raise InputError(f"A column can have at most {MOST_SUBGROUPS} subgroups. Cut it at fewer values.")
    return range_names(cuts), np.where(column.is_missing[rows], -1, np.searchsorted(cuts, column.values[rows], "right"))


def _most_values(column: Column, are_groups: bool) -> int:
    return MOST_NUMBERS if column.kind == "number" and not are_groups else MOST_SUBGROUPS


def _values(column: Column, rows: np.ndarray, are_groups: bool) -> tuple[list[str], np.ndarray]:
    is_known, codes = ~column.is_missing[rows], np.full(len(rows), -1)
    known = rows[is_known]
    _, firsts, codes[is_known] = np.unique(column.values[known], return_index=True, return_inverse=True)
    if len(firsts) <= (most := _most_values(column, are_groups)):
        return [column.shown(row) for row in known[firsts]], codes
    start = f"{quoted(column.name)} has {len(firsts):,} different values, and subgroups can have at most {most}."
    if column.kind != "number":
        raise InputError(f"{start} Choose another column, or compute one that merges values.")
    cuts = ",".join(rounded_label(cut, 3) for cut in even_cuts(column, 3))
    raise InputError(f"{start} Cut it into ranges.", f'--by "{column.name}={cuts}"')
