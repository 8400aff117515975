"""The window's ways out where a column of new rows or of a test file does not fit."""

import pytest

from model.recipe import Conversion
from tests.tables import mixed, table_of


def in_thousandths(frame):
    return frame.assign(n0=frame["n0"] * 1000)


def test_new_rows_in_other_units_are_converted_or_overridden_by_a_button(user):
    mixed(40, seed=1).to_csv(user.folder / "same.csv", index=False)
    in_thousandths(mixed(40, seed=1)).to_csv(user.folder / "other.csv", index=False)
    user.compare(mixed(150), ["logistic"])
    page = user.page("predict")
    user.click("Open new rows", user.folder / "same.csv")
    expected = page.classified.frame["p_yes"].tolist()
    user.click("Open new rows", user.folder / "other.csv")
    assert not page.has_content
    user.click("Use it as it is")
    assert "used as it is" in page.remarks.text()
    user.click("Take back")
    user.click('Convert "n0"')
    user.click("Convert")
    assert page.classified.frame["p_yes"].tolist() == pytest.approx(expected)
    assert "multiplied by 0.001" in page.remarks.text()
    user.click("Open new rows", user.folder / "same.csv")
    assert page.classified.frame["p_yes"].tolist() == expected


def test_a_test_file_is_converted_in_the_data_check(user):
    user.open(mixed(150))
    user.document.act(lambda session: session.use_test_file(table_of(in_thousandths(mixed(40, seed=1)))))
    user.page("data")
    user.click('Convert "n0"')
    user.click("Convert")
    assert user.document.study.recipe.shaping.test_conversions == {"n0": Conversion(0.001)}
    user.click("Take back all such choices")
    assert "other units" in str(user.document.problem)
