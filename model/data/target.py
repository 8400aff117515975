"""The column to predict: a first guess, and its classes."""

from dataclasses import dataclass

import numpy as np

from model.data import labels, limits
from model.data.blocks import is_written_once
from model.data.column import Column
from model.data.names import name_words, says_quantity
from model.data.table import Table
from model.errors import InputError, MeasurementError
from model.recipe import Recipe
from model.words import counted, listed, quoted

_OUTCOME_WORDS = {"target", "outcome", "label", "y", "diagnosis", "classification", "survived", "churn", "churned"}
_OUTCOME_WORDS |= {"attrition", "species", "result", "response", "fraud", "exited", "died", "approved"}
_WEAKER_WORDS = {"class", "status", "type", "category", "quality", "disease", "grade"}
_DESIGN_WORDS = {"group", "condition", "treatment", "arm", "phenotype", "gruppe", "groupe", "grupo"}
_REMARK_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "feedback", "description", "kommentar"}
_REMARK_WORDS |= {"bemerkung", "bemerkungen", "commentaire", "commentaires", "comentarios", "observaciones"}
_LOGISTICS_WORDS = {"batch", "plate", "run", "lane", "replicate", "rep", "site", "centre", "center", "operator"}
_LOGISTICS_WORDS |= {"technician", "instrument", "fold", "split", "wave", "session", "cage", "lot"}


def guess_target(table: Table) -> str:
    """A column of a few classes, by preference one that is named like an outcome or stands last or first."""
    # Taking every nth row would see one class only, where the classes take turns.
    sample = np.random.default_rng(0).permutation(len(table))[:4_000]

    def merit(position: int) -> float:
        column = table.columns[position]
        named = _merit_of_name(column.name)
        placed = 3 * (position == last) + 1.5 * (position == 0)
        head = column.as_floats(sample)
        filled = head[~np.isnan(head)]
        distinct, empty = len(np.unique(filled)), 1 - len(filled) / len(head)
        if empty > 0.4 and named >= 0 and (named or position == 0) and is_written_once(column):
            distinct, empty = column.distinct, 0
        if distinct < 2 or 2 * distinct > (1 - empty) * len(head) or distinct > (100 if column.has_levels else 20):
            return -10 + placed
        shape = (
            1.75 * column.has_levels * (position in (0, last))
            + 0.5 * column.has_levels
            + 0.25 * (distinct == 2)
            - 3 * (not column.has_levels and named <= 0 and says_quantity(column.name))
            - 4 * empty
            - 4 * (empty > 0.5 and named <= 0)
        )
        return named + placed + shape + position / (10 * len(table.columns))

    for name, role in table.origin.roles.items():
        if role == "target":
            return name
    last = len(table.columns) - 1
    best = table.columns[max((at for at in range(last + 1) if at < 300 or at > last - 50), key=merit)]
    return (
        best.name
        if best.has_levels
        else next((own.name for own in table.columns[:300] if _spells_out(own, best)), best.name)
    )


def _merit_of_name(name: str) -> float:
    words = name_words(name)
    last, weight = "".join(words[-1:]), 1.2 if len(words) == 1 else 1
    if last in _OUTCOME_WORDS:
        return 6 * weight
    # An age group or a blood group is no arm of a study.
    is_design = last in _DESIGN_WORDS and set(words[:-1]) <= _DESIGN_WORDS | {"study", "experimental", "patient"}
    if last in _WEAKER_WORDS or is_design:
        return 2 * weight
    return -6 if (_REMARK_WORDS | _LOGISTICS_WORDS) & set(words) else 0


def _spells_out(words: Column, codes: Column) -> bool:
    """Whether one column has names for the other's three or more codes."""
    if words.kind != "category" or not 2 < words.distinct == codes.distinct:
        return False
    return (
        len(np.unique(np.column_stack([words.values, np.nan_to_num(codes.values)])[:5_000], axis=0)) == words.distinct
    )


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    rows: np.ndarray  # The table's rows that take part.
    classes: np.ndarray  # Of those rows, as indices into `names`.
    names: tuple[str, ...]
    pinned_positive: str | None = None  # The guess that a stored run was saved with.

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.classes, minlength=len(self.names))

    def positive(self, wanted: str | None) -> int:
        wanted = self.pinned_positive if wanted is None else wanted
        if wanted is None:
            return labels.guess_positive(self.names, self.counts.tolist())
        if wanted in self.names:
            return self.names.index(wanted)
        for index, name in enumerate(self.names):
            if labels.match_key(name) == labels.match_key(labels.tidy(wanted)):
                return index
        raise InputError(
            f"{quoted(self.name)} has no class {quoted(wanted)}. Its classes are {listed(map(quoted, self.names), 12)}."
        )


def read_target(column: Column, recipe: Recipe, usable: np.ndarray) -> Target:
    name = quoted(column.name)
    if not column.has_levels:
        raise MeasurementError(
            f"{name} has {column.distinct:,} different {'dates' if column.kind == 'date' else 'numbers'}, so it looks "
            "like a measurement, not a set of classes. Choose another column, or cut this one into ranges.",
            "--cut",
        )
    left_out = [index for index, level in enumerate(column.levels) if level in recipe.shaping.left_out_classes]
    takes_part = ~column.is_missing & ~np.isin(column.values, left_out)
    rows = np.flatnonzero(takes_part & usable)
    present = np.flatnonzero(np.bincount(column.values[rows], minlength=len(column.levels)))
    names = tuple(column.levels[index] for index in present)
    if len(names) < 2:
        what = f"has only one class, {quoted(names[0])}" if names else "has no values"
        raise InputError(f"{name} {what}, so there is nothing to tell apart. Choose another column.")
    if len(names) > limits.CLASSES:
        raise InputError(
            f"{name} has {len(names):,} different values, and Tenfold's limit is {limits.CLASSES:,} classes. "
            "Choose another column."
        )
    if len(names) > 5 and 2 * len(names) > len(rows):
        raise InputError(
            f"{name} has {len(names):,} different values in {counted(len(rows), 'row')}, too few rows for each to be "
            "a class. Choose another column."
        )
    return Target(column.name, rows, np.searchsorted(present, column.values[rows]).astype(np.int32), names)
