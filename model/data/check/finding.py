"""A finding of the data check, with the edit of the recipe that reverses or follows it."""

from typing import Any, Literal

from model.recipe import Frozen, Recipe, Role, Threshold

FindingKind = Literal[
    "ticked_options", "mixed_forms",
    "identifier", "restates_target", "suspicious_column", "repeated_subjects", "copied_rows", "constant", "free_text",
    "rare_class", "imbalance", "missing_target", "missing_time", "test_overlap", "unseen_class", "validation",
    "misfit", "converted", "matched_columns",
    "reading", "unreadable_cells", "similar_labels", "unseen_category", "rescaled", "ambiguous_dates",
    "rare_factor", "missing_codes", "heap_of_zeros", "leading_zeros", "rule", "setup", "samples_in_columns",
]  # fmt: skip
Action = Literal[
    "split", "converted", "noted",
    "kept", "ignored", "grouped", "ordered", "split by time", "left out", "adjusted", "ranked by AUC",
    "set missing", "read as limit", "needs a choice", "merged", "matched", "rescaled", "treated as rare",
    "clustered", "in blocks", "not scored",
]  # fmt: skip


class Remedy(Frozen, frozen=True):
    label: str
    column: str | None = None  # With one, `changes` apply to its edit, and else to the recipe.
    changes: dict[str, Any] = {}  # noqa: RUF012

    def apply(self, recipe: Recipe) -> Recipe:
        if self.column is not None:
            # A saved remedy comes back with lists in the place of tuples.
            changes = {key: tuple(value) if isinstance(value, list) else value for key, value in self.changes.items()}
            return recipe.with_columns([self.column], **changes)
        if "without_rule" in self.changes:
            return recipe.without_rule(self.changes["without_rule"])
        if "threshold" in self.changes:
            return recipe.but(threshold=Threshold("fixed", self.changes["threshold"]))
        return recipe.but(**self.changes)


def role_remedy(label: str, column: str, role: Role | None) -> Remedy:
    return Remedy(label, column, {"role": role})


def same_subjects_remedy(same_subjects: bool) -> Remedy:
    label = "New rows come from the same subjects" if same_subjects else "New rows come from new subjects"
    return Remedy(label, None, {"same_subjects": same_subjects})


class Finding(Frozen, frozen=True):
    kind: FindingKind
    severity: Literal["warning", "note"]
    column: str
    action: Action  # What was done about it, in a word or two.
    message: str
    remedies: tuple[Remedy, ...] = ()
    rows: int = 0  # How many it is about, where a text needs the number.
