"""The rules and formulas that can be put together by pointing."""

from model.data.column import Column
from model.data.formulas.syntax import written_name, written_text
from model.recipe import Formula

_ORDER_TESTS = {
    "is at least": "{} >= {}",
    "is more than": "{} > {}",
    "is at most": "{} <= {}",
    "is less than": "{} < {}",
}
_OTHER_TESTS = {"is": "{} = {}", "is not": "{} != {}", "is missing": "missing({})", "is not missing": "not missing({})"}
# The formula, and the name that is proposed for its column.
OPERATIONS = {
    "minus": ("{0} - {1}", "{0} minus {1}"),
    "plus": ("{0} + {1}", "{0} plus {1}"),
    "times": ("{0} * {1}", "{0} times {1}"),
    "divided by": ("{0} / {1}", "{0} per {1}"),
    "its distance from": ("abs({0} - {1})", "gap of {0} and {1}"),
    "days until": ("days({0}, {1})", "days from {0} to {1}"),
    "its logarithm": ("log({0})", "log {0}"),
    "its square root": ("sqrt({0})", "root of {0}"),
    "its square": ("{0} ^ 2", "{0} squared"),
}


def tests_for(column: Column) -> list[str]:
    return [*(_ORDER_TESTS if is_quantity(column) else ()), *_OTHER_TESTS]


def needs_value(test: str) -> bool:
    return (_ORDER_TESTS | _OTHER_TESTS)[test].count("{}") == 2


def rule(column: Column, test: str, value: str) -> str:
    """Empty while it lacks its value."""
    if needs_value(test) and not value.strip():
        return ""
    is_number = is_quantity(column) and column.kind != "date"
    # `1,500` may be one and a half or more than a thousand, so it is left for the rule to refuse.
    is_decimal_comma = value.count(",") == 1 and len(value.strip().partition(",")[2]) != 3
    written = (value.replace(",", ".") if is_decimal_comma else value).strip() if is_number else written_text(value)
    return (_ORDER_TESTS | _OTHER_TESTS)[test].format(written_name(column.name), written)


def is_quantity(column: Column) -> bool:
    return not column.has_levels or column.uncut is not None


def needs_second(operation: str) -> bool:
    return "{1}" in OPERATIONS[operation][0]


def formula(operation: str, first: str, second: str) -> Formula:
    text, name = OPERATIONS[operation]
    return Formula(name.format(first, second), text.format(written_name(first), written_name(second)))
