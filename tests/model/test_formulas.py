"""Rules and formulas give what plain arithmetic and logic give, and are never code."""

import math
import operator
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.data.cells import as_texts
from model.data.formulas.columns import computed_column
from model.data.formulas.syntax import written_name, written_text
from model.data.row_choice import meets
from model.errors import InputError
from model.recipe import Formula
from tests.tables import table_of

NAN = float("nan")
FRAME = pd.DataFrame(
    {
        "a": [1, 2.5, -3, 0, None],
        "Age (y)": [18, 9, 40, 7, 3],
        "Weight [kg]": [50, 60, 70, 80, 90],
        "class": ["Leeds", "York", None, 'say "no"', "York"],
        "in": ["2024-02-28", "2023-12-31", "2024-01-01", None, "2024-01-01"],
        "Sepal.out": ["2024-03-01", "2024-01-01", "2024-01-01", "2024-01-01", "2025-01-01"],
    }
)
COLUMNS = table_of(FRAME).by_name
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


def values(text):
    return computed_column(Formula("new", text), COLUMNS).as_floats()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-A ^ 2 + 1", [0, -5.25, -8, 1, NAN]),
        ("[weight [kg]] / a", [50, 24, -70 / 3, NAN, NAN]),
        ("LOG(a)", [0, math.log(2.5), NAN, NAN, NAN]),
        ("round(a) + max(a; 2)", [3, 5.5, -1, 2, NAN]),
        ("days([in], Sepal.out)", [2, 1, 0, NAN, 366]),
        ("year([in])", [2024, 2023, 2024, NAN, 2024]),
        ('class = "york"', [0, 1, NAN, 0, 1]),
        ("a > 0 or [Age (y)] < 5", [1, 1, 0, 0, 1]),
        ("a ^ 0", [1, 1, 1, 1, NAN]),
        ("a + 9 ^ 9 ^ 9 ^ 9", [NAN] * 5),
    ],
)
def test_worked_formulas(text, expected):
    np.testing.assert_allclose(values(text), expected)


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("7 < [Age (y)] ≤ 18", [0, 1]),
        ("a >= 0", [0, 1, 3]),
        ("not a >= 0", [2]),
        ('class <> "York"', [0, 2, 3]),
        ("class NOT IN ('York', 'Leeds') AND not missing(class)", [3]),
        ('class = "say ""no"""', [3]),
        ('[in] >= "2024-01-01"', [0, 2, 4]),
        ("a in (0, 001)", [0, 3]),
    ],
)
def test_worked_rules(rule, rows):
    assert np.flatnonzero(meets(rule, COLUMNS)).tolist() == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("open('f')", 'no function "open"'),
        ("a.__class__", "no column"),
        ("nose + 1", 'no column "nose"'),
        ("class * 2", "holds text"),
        ("abs(a, [Age (y)])", "number of them"),
        ("a * 1,5", "decimals have a point"),
        ("a + {}", "cannot read"),
        ("1 + 1", "uses no column"),
        ('[in] > "01/02/2024"', "2024-12-31"),
        ("(" * 900 + "a" + ")" * 900, "parentheses"),
        ("a" + "+a" * 1_000, "2,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        values(text)
    assert COLUMNS["Age (y)"].values.tolist() == FRAME["Age (y)"].tolist()


def by_hand(tree, row):
    if not isinstance(tree, tuple):
        return float(FRAME[tree][row]) if isinstance(tree, str) else tree
    left, right = by_hand(tree[1], row), by_hand(tree[2], row)
    if tree[0] in ("and", "or"):
        return (left and right) if tree[0] == "and" else (left or right)
    return NAN if tree[0] == "/" and right == 0 else (ARITHMETIC | ORDER)[tree[0]](left, right)


def spelled(tree):
    if isinstance(tree, tuple):
        return f"({spelled(tree[1])} {tree[0]} {spelled(tree[2])})"
    return written_name(tree) if isinstance(tree, str) else f"({tree})"


NAMES = st.sampled_from(["a", "Age (y)", "Weight [kg]"])
SUMS = st.recursive(
    NAMES | st.integers(-9, 99), lambda part: st.tuples(st.sampled_from(list(ARITHMETIC)), part, part), max_leaves=6
)
TESTS = st.tuples(st.sampled_from(list(ORDER)), NAMES, NAMES | st.integers(-3, 60))


@given(st.tuples(st.sampled_from(list(ARITHMETIC)), NAMES, SUMS))
def test_a_formula_equals_arithmetic_row_by_row(tree):
    np.testing.assert_allclose(values(spelled(tree)), [by_hand(tree, row) for row in range(5)], rtol=1e-10)


@given(st.recursive(TESTS, lambda part: st.tuples(st.sampled_from(["and", "or"]), part, part), max_leaves=5))
def test_a_rule_equals_logic_row_by_row(tree):
    assert meets(spelled(tree), COLUMNS).tolist() == [by_hand(tree, row) for row in range(5)]


@given(
    st.lists(
        st.sampled_from([*"a()[],+-*^=<\"'`. 1", "class", "not ", "in ", "log(", "max(", "missing("]), max_size=9
    ).map("".join)
    | st.text(max_size=12)
)
def test_any_text_gives_a_value_for_each_row_or_a_message(text):
    try:
        assert len(values(text)) == 5
    except InputError as error:
        assert str(error).endswith(".")


@given(st.text("ab[]`\"' =()é", min_size=1, max_size=8).filter(str.strip), st.text("xy\"'[]\\", min_size=1, max_size=6))
def test_any_name_and_any_level_can_be_written(name, level):
    column = table_of(pd.DataFrame({"x": ["k", "k", "other"]}))["x"]
    column = replace(column, labels=as_texts([level, "other"]))
    assert meets(f"{written_name(name)} = {written_text(level)}", {name: column}).tolist() == [True, True, False]
