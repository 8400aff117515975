"""Shaping by pointing and clicking."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from gui.pages.explore import VIEWS
from model.recipe import ModelSpec
from tests.model.test_shaping import GAP, hands, with_ticks


def from_menu(user, entry, answer=None):
    bar = user.window.menuBar()
    action = next(own for own in bar.actions() if own.text() == "&Table")
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(action).center())
    user.choose(entry, answer=answer)


def field(user, name):
    return next(own for own in user.dialog.findChildren(QWidget) if own.accessibleName() == name and own.isVisible())


def shown(place):
    return " ".join(own.text() for own in place.findChildren(QLabel) if own.isVisible())


def add_rule(user):
    from_menu(user, "Use only some")
    user.pick(field(user, "Column"), "age")
    user.type(field(user, "Value").lineEdit(), "18", enter=False)
    assert "90 of 120 rows meet the rules" in shown(user.dialog)
    user.click("Add the rule")


def test_a_rule_is_built_reported_and_removed(user):
    user.open(hands())
    add_rule(user)
    assert len(user.document.study.target.rows) == 90
    user.click("Remove the rule")
    assert len(user.document.study.target.rows) == 120


def test_a_column_is_computed_shown_and_undone(user):
    frame = hands()
    user.open(frame)
    from_menu(user, "Compute")
    user.pick(field(user, "Operation"), "its distance from")
    assert field(user, "Preview").grid.names == ["left", "right", "gap of left and right"]
    user.click("Add the column")
    np.testing.assert_allclose(user.document.study.dataset.values[:, -1], (frame["left"] - frame["right"]).abs())
    grid = user.window.page("data").table.view.grid
    assert grid.names[-1] == "gap of left and right"
    user.press("Ctrl+Z")
    assert grid.names == list(frame.columns)


def test_a_bad_formula_keeps_its_dialog_open(user):
    user.open(hands())
    from_menu(user, "Compute")
    user.type(field(user, "Formula"), "uneven = 'yes'", enter=False)
    user.click("Add the column")
    assert "give the answer away" in shown(user.dialog)
    assert not user.document.recipe.shaping.formulas


def test_a_file_is_joined_after_a_preview(user, tmp_path):
    hands()[["code", "age"]][2:].to_csv(tmp_path / "ages.csv", index=False)
    user.open(hands().drop(columns="age"))
    from_menu(user, "Join another file", tmp_path / "ages.csv")
    assert "2 rows found no partner" in shown(user.dialog)
    user.click("Join")
    assert user.document.table["age"].values[2:].tolist() == hands()["age"][2:].tolist()


@pytest.mark.parametrize("is_other_file", [False, True])
def test_the_setup_moves_to_a_newer_file(user, tmp_path, is_other_file):
    user.open(hands())
    add_rule(user)
    path = tmp_path / ("next.csv" if is_other_file else "table.csv")
    hands(200).drop(columns="left")[::-1].to_csv(path, index=False)
    if is_other_file:
        from_menu(user, "Apply", path)
    else:
        QApplication.instance().applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
        user.wait()
        user.click("Reload")
    assert len(user.document.study.target.rows) == 150
    assert 'this one lacks "left"' in shown(user.window)
    user.press("Ctrl+Z")
    assert len(user.document.study.target.rows) == 90


def test_every_view_copes_with_ticked_options_a_rule_and_a_formula(user):
    user.open(with_ticks(hands()))
    user.document.change(formulas=(GAP,), rules=("age >= 18",), classifiers=(ModelSpec("logistic"), ModelSpec("tree")))
    user.wait()
    page = user.page("data")
    for tab in range(page.tabs.count()):
        page.tabs.setCurrentIndex(tab)
        user.wait()
    user.click("Compare")
    for name in VIEWS:
        user.view(name)
        user.wait()
    user.page("folds")
    assert user.document.card.study.dataset.columns == ["signs", "left", "right", "age", "gap"]
    assert not user.errors
