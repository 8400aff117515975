"""A question that only the user can answer, and on which the score depends."""

from typing import Literal

from model.recipe import Frozen, Recipe, Role, Stance

DoubtKind = Literal["subjects", "near_copies", "synthetic_rows", "row_order", "time", "leak", "dominant"]
# A doubt about columns is answered by their role. One about rows has a choice of its own name in the recipe.
CAUTIOUS_ROLES: dict[DoubtKind, Role] = {"subjects": "group", "time": "time", "leak": "ignored", "dominant": "ignored"}
ROW_DOUBTS: tuple[DoubtKind, ...] = ("near_copies", "synthetic_rows", "row_order")


class Doubt(Frozen, frozen=True):
    kind: DoubtKind
    columns: tuple[str, ...]
    assumed: Stance
    cautious: float  # The probe's AUC, both ways.
    trusting: float

    def is_open(self, recipe: Recipe) -> bool:
        if self.kind in CAUTIOUS_ROLES:
            return any(recipe.column(name).role is None for name in self.columns)
        return getattr(recipe.shaping, self.kind) is None

    def answered(self, recipe: Recipe, stance: Stance) -> Recipe:
        if self.kind in CAUTIOUS_ROLES:
            return recipe.with_role(self.columns, CAUTIOUS_ROLES[self.kind] if stance == "cautious" else "feature")
        return recipe.but(**{self.kind: stance})
