"""What a sign proposes: the one change that would explain the score."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from model.data.check.copies import joined
from model.data.check.doubt import CAUTIOUS_ROLES, DoubtKind
from model.data.check.review import Review
from model.data.column import Column
from model.data.table import Table
from model.data.target import Target
from model.recipe import Recipe, Role, Stance


@dataclass(frozen=True, eq=False)
class Suspect:
    kind: DoubtKind
    columns: tuple[str, ...] = ()
    is_strong: bool = True  # Cautious is the default, if the score moves.
    is_certain: bool = False  # Cautious is the default, whatever the score does.
    answer: Stance | None = None  # The user's.
    groups: np.ndarray | None = None  # For each row of the table.
    left_out: np.ndarray | None = None  # A mask of the table's rows.
    count: int = 0  # Of the subjects or rows in question.
    is_about_text: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """The table under one reading."""

    table: Table
    recipe: Recipe
    review: Review
    has_test_file: bool = False

    @property
    def target(self) -> Target:
        assert self.review.target is not None
        return self.review.target

    @property
    def features(self) -> list[Column]:
        return [self.table[name] for name in self.review.named("feature")]

    def is_chosen(self, name: str) -> bool:
        """Whether the user gave the column its role."""
        return self.recipe.column(name).role is not None

    def by_table_row(self, codes: np.ndarray) -> np.ndarray:
        """Spreads codes of the rows that take part over all rows."""
        spread = np.full(len(self.table), -1)
        spread[self.target.rows] = codes
        return spread

    def only(self, kept: np.ndarray) -> "Scene":
        """With only the rows of a mask over those that take part."""
        target, groups = self.target, self.review.groups
        target = replace(target, rows=target.rows[kept], classes=target.classes[kept])
        groups = None if groups is None else pd.factorize(groups[kept])[0]
        return replace(self, review=replace(self.review, target=target, groups=groups))

    def with_roles(self, roles: dict[str, Role]) -> "Scene":
        return replace(self, review=replace(self.review, roles=self.review.roles | roles))

    def cautious(self, suspect: Suspect) -> "Scene":
        scene = self
        if suspect.kind == "subjects":
            scene = scene.with_roles(dict.fromkeys(self.review.named("group"), "ignored"))
        if suspect.columns:
            scene = scene.with_roles(dict.fromkeys(suspect.columns, CAUTIOUS_ROLES[suspect.kind]))
        if suspect.left_out is not None:
            scene = scene.only(~suspect.left_out[scene.target.rows])
        if suspect.groups is not None:
            codes = suspect.groups[scene.target.rows]
            codes = pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]
            scene = replace(scene, review=replace(scene.review, groups=joined(scene.review.groups, codes)))
        return scene

    def trusting(self, suspect: Suspect) -> "Scene":
        return self.with_roles({name: "feature" for name in suspect.columns if self.table[name].kind != "text"})
