"""From a sheet with blank outcomes to a list that someone can act on."""

import pandas as pd
from PySide6.QtWidgets import QAbstractButton

from model.recipe import ModelSpec
from tests.tables import mixed


def test_from_a_sheet_with_blank_outcomes_to_a_ranked_workbook_with_reasons_takes_six_actions(user):
    customers = mixed(120)
    customers.insert(1, "customer id", [f"{number * 7919 % 1009:05}" for number in range(120)])
    customers.loc[100:, "outcome"] = None
    customers.to_excel(user.folder / "customers.xlsx", index=False)
    user.click("Open a table", user.folder / "customers.xlsx")
    user.document.change(classifiers=(ModelSpec("logistic"),))  # Only to be quick.
    user.click("Compare")
    assert user.button("Predict the blank rows").text() == "Predict the 20 blank rows"
    user.click("Predict the blank rows")
    user.click("Save as a workbook", user.folder / "calls.xlsx")
    assert user.actions <= 6

    calls = pd.read_excel(user.folder / "calls.xlsx", dtype={"customer id": str}, engine="openpyxl")
    assert list(calls)[:6] == ["rank", "customer id", "p_yes", "reason_1", "reason_2", "reason_3"]
    assert sorted(calls["customer id"]) == sorted(customers["customer id"][100:])
    assert calls["rank"].tolist() == list(range(1, 21))
    assert calls["p_yes"].is_monotonic_decreasing
    leading = calls.iloc[0]
    column = leading["reason_1"].split()[0]
    assert str(leading[column]).removesuffix(".0") in leading["reason_1"]
    shown = user.window.page("predict").rows.grid
    assert [shown.index(0, place).data() for place in range(4)] == [
        "1",
        leading["customer id"],
        f"{leading['p_yes']:.1%}",
        leading["reason_1"],
    ]


def test_a_table_without_blank_rows_gets_no_such_offer(user):
    user.compare(mixed(60), ["logistic"])
    for place in ("compare", "predict"):
        buttons = user.page(place).findChildren(QAbstractButton)
        (offer,) = (button for button in buttons if button.accessibleName() == "Predict the blank rows")
        assert not offer.isVisible()
