"""The rows and subjects that a second table, of test rows or new rows, shares with the training table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.data.check import signs
from model.data.check.review import Review
from model.data.coincidence import copied_rows
from model.data.column import Column
from model.data.matching import match_columns
from model.data.table import Table
from model.recipe import Recipe

MOST_IDENTIFIERS = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a table, with their feature values."""

    table: Table
    numbers: np.ndarray  # From 0.
    values: np.ndarray
    classes: np.ndarray  # -1 where unknown.


@dataclass(frozen=True, eq=False)
class Overlap:
    """Each array has an entry for each of the second table's rows that were looked at."""

    subjects: np.ndarray  # A code for the row's subject, or NaN.
    is_copy: np.ndarray
    is_known_subject: np.ndarray
    is_scored: np.ndarray  # By the recipe's choices.


def find_overlap(known: Rows, new: Rows, recipe: Recipe, review: Review) -> Overlap:
    table, group = known.table, review.named("group")[:1]
    matched = match_columns(table, new.table, recipe, (), group).columns
    is_copy = copied_rows(known.values, new.values, _namesakes(known, new, recipe, review)) | _is_same_table(known, new)
    subjects, is_known_subject = np.full(len(is_copy), np.nan), np.zeros(len(is_copy), bool)
    if matched:
        known_subjects, subjects = _subjects(table[group[0]], matched[group[0]])
        subjects = subjects[new.numbers]
        is_known_subject = np.isin(subjects, known_subjects[known.numbers])
    is_left_out = (is_copy & recipe.shaping.copies_together) | (is_known_subject & (not recipe.shaping.same_subjects))
    return Overlap(subjects, is_copy, is_known_subject, ~is_left_out)


def _namesakes(known: Rows, new: Rows, recipe: Recipe, review: Review) -> Iterator[np.ndarray]:
    """For each unused column that tells most rows apart. Matching labels is slow, so it waits until asked for."""
    table, unused = known.table, review.named("ignored") + review.named("time")
    identifiers = [name for name in unused if 2 * table[name].distinct > len(table)]
    identifiers = sorted(identifiers, key=lambda name: -table[name].distinct)[:MOST_IDENTIFIERS]
    for name, column in match_columns(table, new.table, recipe, (), identifiers).columns.items():
        yield _first_with_label(table[name].as_floats(known.numbers), column.as_floats(new.numbers))


def _is_same_table(known: Rows, new: Rows) -> bool:
    """Each row of a few yes-or-no columns may be equal by chance, but not all of them in the same order."""
    has_class = new.classes >= 0
    return np.array_equal(known.classes, new.classes[has_class]) and np.array_equal(
        known.values, new.values[has_class], equal_nan=True
    )


def _first_with_label(known: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each new label, the first place where it stands among the known ones, or -1."""
    labels, places = np.unique(known, return_index=True)
    found = pd.Index(labels).get_indexer(new)
    return np.where((found < 0) | np.isnan(new), -1, places[found])


def _subjects(own: Column, matched: Column) -> tuple[np.ndarray, np.ndarray]:
    """Codes for the subjects of both tables. `matched` has the levels of `own`, followed by its new ones."""
    first, second = own.as_floats(), matched.as_floats()
    if signs.is_identifier(own) and (stems := signs.stem_labels(matched)) is not None:
        codes = np.append(stems.dictionary_encode().indices.to_numpy(), np.nan)
        return codes[own.values], codes[matched.values]
    is_written_once = (signs.subject_codes(own, np.flatnonzero(own.is_missing)) >= 0).any()
    if is_written_once:
        return pd.Series(first).ffill().to_numpy(), pd.Series(second).ffill().to_numpy()
    return first, second
