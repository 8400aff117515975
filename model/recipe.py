"""Every choice that the user can make, as frozen data. A table and a recipe determine the result."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import msgspec

Kind = Literal["number", "category", "date", "text", "empty"]
Role = Literal["target", "feature", "group", "time", "ignored"]
Fill = Literal["median", "mean", "zero"]
Value = bool | int | float | str
Settings = dict[str, Value]

BASELINE = "baseline"
STANDARD = ("logistic", "knn", "naive_bayes", "tree", "forest", "boosting", "svm")


class Frozen(msgspec.Struct, frozen=True):
    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


class Reading(Frozen, frozen=True):
    """How to read the file. `None` leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None  # From 1; 0 says that there is none.
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()


class ColumnEdit(Frozen, frozen=True, omit_defaults=True):
    kind: Kind | None = None
    role: Role | None = None
    missing: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()
    dates: Literal["dmy", "mdy"] | None = None
    keep_spellings: bool = False
    fill: Fill = "median"


class Validation(Frozen, frozen=True):
    """What the user asks for. A group column, a time column or a test file refines it."""

    scheme: Literal["folds", "holdout", "loo"] = "folds"
    folds: int = 10
    repeats: int = 1
    holdout: float = 0.2
    seed: int = 0


class Choice(Frozen, frozen=True):
    """A classifier as it is entered in the comparison. `settings` holds only departures from the defaults."""

    key: str
    settings: Settings = {}
    copy: int = 1
    tuned: bool = False

    @property
    def name(self) -> str:
        return self.key + (f"#{self.copy}" if self.copy > 1 else "") + ("+tuned" if self.tuned else "")


class Threshold(Frozen, frozen=True):
    """A fixed probability, or a goal to find one for. For `cost`, the value is a miss's cost in false alarms."""

    rule: Literal["fixed", "dragged", "recall", "precision", "cost"]
    value: float

    @property
    def is_goal(self) -> bool:
        return self.rule not in ("fixed", "dragged")


class Recipe(Frozen, frozen=True):
    reading: Reading = Reading()
    columns: dict[str, ColumnEdit] = {}
    target: str | None = None
    positive: str | None = None
    left_out_rows: tuple[int, ...] = ()  # From 0.
    left_out_classes: tuple[str, ...] = ()
    copies_together: bool = True
    validation: Validation = Validation()
    class_weights: bool = False
    best_columns: int = 0  # 0 uses all.
    classifiers: tuple[Choice, ...] = tuple(Choice(key) for key in STANDARD)
    trials: int = 20
    metric: str | None = None
    threshold: Threshold | None = None
    chosen: str | None = None  # The classifier for new rows; by default the best.

    def column(self, name: str) -> ColumnEdit:
        return self.columns.get(name, _UNEDITED)

    def with_columns(self, names: Iterable[str], **changes: Any) -> Self:
        columns = self.columns | {name: self.column(name).but(**changes) for name in names}
        return self.but(columns={name: edit for name, edit in columns.items() if edit != _UNEDITED})

    def with_role(self, names: Iterable[str], role: Role | None) -> Self:
        """Only one column can be the target, the group or the time."""
        names = list(names)
        if role == "target":
            return self.with_target(names[0])
        if role in ("group", "time"):
            former = [name for name, edit in self.columns.items() if edit.role == role]
            return self.with_columns(former, role=None).with_columns(names[:1], role=role)
        return self.with_columns(names, role=role)

    def with_target(self, name: str) -> Self:
        if name == self.target:
            return self
        return self.but(target=name, positive=None, threshold=None, left_out_classes=())

    def with_choice(self, choice: Choice) -> Self:
        """In the place of the one with its name."""
        return self.but(classifiers=tuple(choice if own.name == choice.name else own for own in self.classifiers))

    def with_copy_of(self, choice: Choice) -> Self:
        copy = 1 + max((other.copy for other in self.classifiers if other.key == choice.key), default=0)
        return self.but(classifiers=(*self.classifiers, choice.but(copy=copy, tuned=False)))


_UNEDITED = ColumnEdit()
