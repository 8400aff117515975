import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from gui.plots.forest import Scale
from model.charts.shapes import Forest
from model.recipe import Subgrouping
from tests.tables import mixed


def test_columns_cuts_and_the_score_are_chosen_in_the_view_and_kept_in_the_recipe(user):
    frame = mixed(120)
    user.compare(frame, ["logistic"])
    view = user.view("subgroups")
    user.pick(view.column, "c0")
    user.pick(view.column, "n0")
    user.type(next(field for field in view.findChildren(QLineEdit) if field.isVisible()), "50")
    user.pick(view.score, "Accuracy")
    assert user.document.recipe.viewing.subgroups == (Subgrouping("c0"), Subgrouping("n0", (50,)))
    chart, own = view.figure.plot.chart, user.document.card.rivals[0]
    is_low = frame["n0"].to_numpy()[own.rows] < 50
    assert chart.labels[-2] == f"under 50 (n = {is_low.sum()})"
    assert chart.values[-2] == pytest.approx((own.actual == own.predicted)[is_low].mean())
    user.click("c0 ×")
    assert len(view.figure.plot.chart.labels) == 4


def test_the_list_of_schemes_and_the_folds_page_name_the_sites(user):
    user.open(mixed(120).rename(columns={"c1": "hospital"}))
    form = user.drawer().validation
    user.pick(form.group, "Yes, by hospital")
    user.pick(form.scheme, "Leave one hospital out")
    assert sorted(user.page("folds").plot.chart.rounds) == ["centre", "east", "north", "south", "west"]


def test_a_logarithmic_axis_gives_equal_ratios_equal_room_and_takes_endless_intervals():
    values, lows, highs = np.array([[0.1, 10], [0, 5], [0.5, np.inf]])
    texts = {"title": "", "caption": "", "x_label": "", "labels": ["a", "b"], "texts": ["", ""]}
    scale = Scale(Forest(**texts, frame=None, values=values, lows=lows, highs=highs, is_logarithmic=True))
    assert [scale.place(value) for value in (0, 1, np.inf)] == pytest.approx([0, 0.5, 1])
    assert scale.ticks(4) == pytest.approx([0.1, 1, 10])
