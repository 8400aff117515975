"""Choices that decide how finished fits are scored and used. No change needs a new fit."""

from typing import Literal

from model.recipe.frozen import Frozen


class Threshold(Frozen, frozen=True):
    """A fixed probability, or a goal to find one for. For `cost`, the value is a miss's cost in false alarms."""

    rule: Literal["fixed", "dragged", "recall", "precision", "cost", "specificity", "youden"]
    value: float  # Youden's index needs none, and has 0.

    @property
    def is_goal(self) -> bool:
        return self.rule not in ("fixed", "dragged")


Audience = Literal["paper", "manager", "record"]


class ReportChoices(Frozen, frozen=True):
    audience: Audience = "paper"
    title: str = ""  # Empty leaves it to Tenfold.
    sections: tuple[str, ...] | None = None  # `None` for those that the audience usually gets.


class ColumnSet(Frozen, frozen=True):
    """Its fits are made when a view or a report asks for them, and leave the run as it is."""

    name: str
    columns: tuple[str, ...]


class Subgrouping(Frozen, frozen=True):
    """A column whose values are scored one by one. Its cuts serve only that, and no classifier sees them."""

    column: str
    cuts: tuple[float, ...] = ()


class Viewing(Frozen, frozen=True):
    """`None` leaves a choice to Tenfold."""

    positive: str | None = None
    metric: str | None = None
    threshold: Threshold | None = None
    chosen: str | None = None  # The classifier for new rows.
    report: ReportChoices = ReportChoices()
    prevalence: float | None = None  # Of the positive class elsewhere, for the predictive values there.
    column_sets: tuple[ColumnSet, ...] = ()
    subgroups: tuple[Subgrouping, ...] = ()
    subgroup_metric: str | None = None
    matches: dict[str, str] = {}  # noqa: RUF012 - for later files: the table's column, by a heading's `name_key`
