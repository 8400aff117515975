"""Every choice that the user can make, as frozen data. A table and a recipe determine the result."""

from collections.abc import Iterable
from typing import Any, Self

from model.recipe.conversion import Conversion
from model.recipe.fitting import (
    BASELINE,
    ENSEMBLE,
    STANDARD,
    Fitting,
    Mixture,
    ModelName,
    ModelSpec,
    Settings,
    Validation,
    Value,
)
from model.recipe.frozen import Frozen
from model.recipe.reading import Reading
from model.recipe.shaping import ColumnEdit, Fill, Formula, Kind, LeftOut, Role, Shaping, Stance
from model.recipe.viewing import Audience, ColumnSet, ReportChoices, Stakes, Subgrouping, Threshold, Viewing

__all__ = ["BASELINE", "STANDARD", "ColumnEdit", "Fill", "Fitting", "Frozen", "Kind", "ModelName", "ModelSpec"]
__all__ += ["Reading", "Recipe", "Role", "Settings", "Shaping", "Stance", "Threshold", "Validation", "Value", "Viewing"]
__all__ += ["ENSEMBLE", "Audience", "ColumnSet", "Conversion", "Formula", "LeftOut", "Mixture", "ReportChoices"]
__all__ += ["Stakes", "Subgrouping"]

_UNEDITED = ColumnEdit()


class Recipe(Frozen, frozen=True):
    """In sections, by what a change invalidates: each undoes the work of those after it."""

    reading: Reading = Reading()
    shaping: Shaping = Shaping()
    fitting: Fitting = Fitting()
    viewing: Viewing = Viewing()

    def but(self, **changes: Any) -> Self:
        """Replaces whole sections, or single choices such as `metric`, whichever section holds them."""
        for name in ("shaping", "fitting", "viewing"):
            section = changes.get(name, getattr(self, name))
            inside = {field: changes.pop(field) for field in section.__struct_fields__ if field in changes}
            changes[name] = section.but(**inside)
        return super().but(**changes)

    @property
    def target(self) -> str | None:
        return self.shaping.target

    def column(self, name: str) -> ColumnEdit:
        return self.shaping.columns.get(name, _UNEDITED)

    def columns_given(self, role: Role) -> list[str]:
        """The columns that the user gave this role."""
        return [name for name, edit in self.shaping.columns.items() if edit.role == role and name != self.target]

    def with_columns(self, names: Iterable[str], **changes: Any) -> Self:
        columns = self.shaping.columns | {name: self.column(name).but(**changes) for name in names}
        # In order of name, so that the order of the edits leaves no trace in a report.
        return self.but(columns={name: edit for name, edit in sorted(columns.items()) if edit != _UNEDITED})

    def with_role(self, names: Iterable[str], role: Role | None) -> Self:
        """Only one column can be the target, the group or the time."""
        names = list(names)
        if role == "target":
            return self.with_target(names[0])
        if role in ("group", "time"):
            former = [name for name, edit in self.shaping.columns.items() if edit.role == role]
            return self.with_columns(former, role=None).with_columns(names[:1], role=role)
        return self.with_columns(names, role=role)

    def with_target(self, name: str) -> Self:
        if name == self.target:
            return self
        return self.but(
            target=name, positive=None, threshold=None, prevalence=None, stakes=Stakes(), left_out_classes=()
        )

    def with_formula(self, formula: Formula) -> Self:
        """Replaces the one of the same name, or else adds it."""
        return self.but(
            formulas=tuple(({own.name: own for own in self.shaping.formulas} | {formula.name: formula}).values())
        )

    def without_formula(self, name: str) -> Self:
        return self.but(
            formulas=tuple(own for own in self.shaping.formulas if own.name != name),
            columns={own: edit for own, edit in self.shaping.columns.items() if own != name},
            target=None if self.target == name else self.target,
        )

    def without_rule(self, rule: str) -> Self:
        return self.but(rules=tuple(own for own in self.shaping.rules if own != rule))

    def with_spec(self, spec: ModelSpec) -> Self:
        """Replaces the classifier of the same name."""
        spec = spec.but(trials=0, members=(), calibrated=False, mixture=None)
        return self.but(classifiers=tuple(spec if old.name == spec.name else old for old in self.fitting.classifiers))

    def with_copy_of(self, spec: ModelSpec) -> Self:
        """Adds the classifier under the next free name."""
        copy = 1 + max((other.copy for other in self.fitting.classifiers if other.key == spec.key), default=0)
        return self.but(classifiers=(*self.fitting.classifiers, ModelSpec(spec.key, spec.settings, copy)))
