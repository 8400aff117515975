"""A finding of the data check, with the edit of the recipe that reverses or follows it."""

from typing import Any, Literal

from model.recipe import Frozen, Recipe, Role, Threshold


class Remedy(Frozen, frozen=True):
    label: str
    column: str | None = None  # With one, `changes` apply to its edit, and else to the recipe.
    changes: dict[str, Any] = {}  # noqa: RUF012

    def apply(self, recipe: Recipe) -> Recipe:
        if self.column is not None:
            return recipe.with_columns([self.column], **self.changes)
        if "threshold" in self.changes:
            return recipe.but(threshold=Threshold("fixed", self.changes["threshold"]))
        return recipe.but(**self.changes)


def role_remedy(label: str, column: str, role: Role | None) -> Remedy:
    return Remedy(label, column, {"role": role})


class Finding(Frozen, frozen=True):
    kind: str
    severity: Literal["warning", "note"]
    column: str
    action: str  # What was done about it, in a word or two.
    message: str
    remedies: tuple[Remedy, ...] = ()
