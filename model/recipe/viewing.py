"""Choices that decide how finished fits are scored and used. No change needs a new fit."""

from typing import Literal

from model.recipe.frozen import Frozen

MOST_AT_STAKE = 1_000_000_000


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


class Stakes(Frozen, frozen=True):
    """What acting on rows brings and costs, and on how many it can be done."""

    value: float | None = None  # Of acting on a row of the class looked for.
    cost: float = 0.0  # Of acting on any row. It counts only beside a value.
    capacity: int | None = None
    batch: int | None = None  # The rows to choose from. `None` for the blank rows, or as many as were tested.

    @property
    def is_given(self) -> bool:
        return self.value is not None or self.capacity is not None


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
    stakes: Stakes = Stakes()
