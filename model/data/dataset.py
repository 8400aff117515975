"""The arrays that classifiers learn from. Workers receive this, and need nothing else of the table."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from model.data.tokens import Corpus
from model.recipe import Fill


@dataclass(frozen=True)
class Feature:
    name: str
    column: str  # A date gives several features.
    levels: tuple[str, ...] | None = None
    fill: Fill = "median"
    is_date: bool = False
    is_text: bool = False  # Its levels are then the column's different texts.

    @cached_property
    def corpus(self) -> Corpus:
        """Only workers ask for it, and each keeps it for all folds."""
        return Corpus(self.levels or ())


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[Feature, ...]
    values: np.ndarray  # Rows by features: numbers or level codes, and NaN where missing.
    classes: np.ndarray
    class_names: tuple[str, ...]
    rows: np.ndarray  # Each row's place in its file, from 0.
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    @property
    def units(self) -> np.ndarray:
        """What counts as one independent observation: the group, or else the row."""
        return np.arange(len(self)) if self.groups is None else self.groups

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(feature.column for feature in self.features))

    def places(self, columns: Collection[str]) -> np.ndarray | slice:
        """Where these columns' features stand. All of them give a slice, so that indexing copies nothing."""
        wanted = set(columns)
        is_wanted = [feature.column in wanted for feature in self.features]
        return slice(None) if all(is_wanted) else np.flatnonzero(is_wanted)

    def only(self, columns: Collection[str]) -> "Dataset":
        wanted = set(columns)
        features = tuple(feature for feature in self.features if feature.column in wanted)
        return replace(self, features=features, values=self.values[:, self.places(wanted)])
