"""Choices that decide which rows and columns take part, and as what. After a change, the data is checked again."""

from typing import Literal

from model.recipe.conversion import Conversion
from model.recipe.frozen import Frozen

Kind = Literal["number", "category", "options", "date", "text", "empty"]
Role = Literal["target", "feature", "group", "time", "ignored"]
Stance = Literal["cautious", "trusting"]
Fill = Literal["median", "mean", "zero"]


class ColumnEdit(Frozen, frozen=True, omit_defaults=True):
    kind: Kind | None = None
    role: Role | None = None
    missing: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()
    dates: Literal["dmy", "mdy"] | None = None
    keep_spellings: bool = False
    codes: tuple[float, ...] | None = None  # The numbers that mean "no answer"; `None` leaves them to Tenfold.
    fill_down: bool | None = None  # Whether empty cells take the value above them; `None` until the user has said.
    fill: Fill = "median"
    as_written: bool = False  # No serial numbers among dates, fractions among percentages or minutes among hours.


class Formula(Frozen, frozen=True):
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.name} = {self.text}"


class LeftOut(Frozen, frozen=True):
    """Rows that were left out by hand, known by their cells, so that a new version of the file keeps them out."""

    columns: tuple[str, ...]
    keys: tuple[str, ...]  # For each row, its cells in those columns.
    copies: tuple[int, ...] = ()  # For each row, which of those with its key it is, from 0. Without these, all are.


class Shaping(Frozen, frozen=True):
    target: str | None = None
    columns: dict[str, ColumnEdit] = {}  # noqa: RUF012 - msgspec copies the default
    formulas: tuple[Formula, ...] = ()
    rules: tuple[str, ...] = ()  # A row takes part if it meets all.
    left_out_rows: tuple[LeftOut, ...] = ()
    left_out_classes: tuple[str, ...] = ()
    copies_together: bool = True
    # Answers to the audit's doubts about rows. Those about columns are their roles.
    near_copies: Stance | None = None
    synthetic_rows: Stance | None = None
    row_order: Stance | None = None
    same_subjects: bool = False  # New rows will come from the table's subjects, so later rows of these may be scored.
    test_conversions: dict[str, Conversion] = {}  # noqa: RUF012 - for columns of the test file
    test_matches: dict[str, str] = {}  # noqa: RUF012 - the test file's heading for a column of the table
