"""From a table's columns to a dataset's features."""

import calendar
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from model.data import dates, ticked
from model.data.check.review import Review
from model.data.column import Column
from model.data.dataset import Dataset, Feature
from model.data.table import Table
from model.errors import AmbiguousError, InputError
from model.recipe import Recipe


def build_dataset(table: Table, recipe: Recipe, review: Review) -> Dataset:
    if review.target is None:
        raise review.problem or InputError("Choose the column to predict.")
    columns = [table[name] for name in review.named("feature")]
    if not columns:
        raise InputError(
            "No column is left to predict from: all others are empty, constant, identifiers or ignored. "
            "Give at least one the role of a feature.",
            "--use",
        )
    refuse_doubts(table[name] for name in review.named("feature") + review.named("time"))
    target = review.target
    features = tuple(feature for column in columns for feature in _features(column, recipe))
    times = next((table[name].values[target.rows] for name in review.named("time")), None)
    values = feature_values(columns, target.rows)
    return Dataset(features, values, target.classes, target.names, target.rows, review.groups, times)


def with_texts_of(dataset: Dataset, columns: Mapping[str, Column]) -> Dataset:
    """With the texts of a second table's matched columns, which start with the dataset's own."""
    features = tuple(
        replace(feature, levels=tuple(columns[feature.column].levels)) if feature.is_text else feature
        for feature in dataset.features
    )
    return replace(dataset, features=features)


def refuse_doubts(columns: Iterable[Column]) -> None:
    for column in columns:
        if column.doubt:
            raise AmbiguousError(column.doubt, "--dates dmy or --dates mdy")


def _features(column: Column, recipe: Recipe) -> Iterator[Feature]:
    if column.ticks is not None:
        yield from (Feature(f"{column.name} ({option})", column.name, ("no", "yes")) for option in column.ticks.options)
        return
    levels = tuple(column.levels) if column.has_levels else None
    fill = recipe.column(column.name).fill
    yield Feature(column.name, column.name, levels, fill, column.kind == "date", column.kind == "text")
    if column.kind == "date":
        yield Feature(f"{column.name} (month)", column.name, tuple(calendar.month_name[1:]))
        yield Feature(f"{column.name} (weekday)", column.name, tuple(calendar.day_name))


def feature_values(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    width = sum(map(_width, columns))
    values, position = np.empty((len(rows), width), order="F"), 0
    for column in columns:
        for part in _parts(column, rows):
            values[:, position] = part
            position += 1
    return values


def _width(column: Column) -> int:
    if column.ticks is not None:
        return len(column.ticks.options)
    return 3 if column.kind == "date" else 1


def _parts(column: Column, rows: np.ndarray) -> Iterable[np.ndarray]:
    if column.ticks is not None:
        return ticked.yes_or_no(column, rows)
    own = column.as_floats(rows)
    return (own, *dates.month_and_weekday(own)) if column.kind == "date" else (own,)
