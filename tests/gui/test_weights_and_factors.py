"""Class weights, rare factors and sets of columns, as the window shows them."""

import pytest
from PySide6.QtWidgets import QLabel

from tests.tables import patients


def test_with_class_weights_the_threshold_starts_at_the_share_of_the_cases(user):
    user.compare(patients(300, 1.0, 10), ["logistic"])
    user.document.change(class_weights=True)
    user.click("Compare")
    panel = user.view("roc").threshold
    recall = panel.scores["recall"].text()
    assert panel.rule.currentText() == "From the class's share"
    assert "from a probability of 0.1," in panel.remark.text()
    user.pick(panel.rule, "From a probability")
    assert user.document.recipe.viewing.threshold.value == pytest.approx(0.1)
    assert panel.scores["recall"].text() == recall


def test_the_data_page_shows_a_rare_factor_and_importance_one_bar_for_a_set(user):
    frame = patients(300, 1.0, 4)
    frame.insert(0, "gene", frame.index.isin(frame.index[frame["state"] == "sick"][:12]))
    user.compare(frame.assign(m1=2 * frame["m0"], m4=-frame["m0"]), ["logistic"])
    assert any("12 of the 12 rows" in label.text() for label in user.page("data").findChildren(QLabel))
    chart = user.view("importance").figure.plot.chart
    assert "m0 and 2 more" in chart.labels
    assert not {"m0", "m1", "m4"} & set(chart.labels)
    assert "One set is m0, m1 and m4." in chart.caption
