"""Leaving out the rows with one level of a feature."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget

from gui.pages.data.repairs import ask_classes
from model.cli.arguments import parser
from model.cli.choices import table_recipe
from model.data.edits import edited_table
from model.data.row_choice import taking_part
from model.errors import InputError
from model.recipe import Recipe
from model.text.methods_data import exclusions
from tests.tables import mixed, table_of


def edit_level(user, level, ticked, name=None):
    ask_classes(user.window, user.document, "c0")
    grid = user.dialog.findChild(QTableWidget)
    old = next(own for own in grid.findItems(level, Qt.MatchFlag.MatchExactly) if own.column() == 0)
    was_ticked = old.checkState() == Qt.CheckState.Checked
    old.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    if name:
        grid.item(old.row(), 2).setText(name)
    user.click("Apply")
    return was_ticked


def test_an_unticked_level_is_left_out_and_counted_under_any_name_until_it_is_ticked_again(user):
    frame = mixed(120)
    frame.loc[:4, "c0"] = None
    eastern = int((frame["c0"] == "east").sum())
    user.open(frame)
    assert edit_level(user, "east", ticked=False)
    assert exclusions(user.document.study) == [(eastern, f'{eastern} that did not meet the rule c0 != "east"')]
    assert not edit_level(user, "east", ticked=False, name="orient")
    assert exclusions(user.document.study) == [(eastern, f'{eastern} that did not meet the rule c0 != "orient"')]
    assert not edit_level(user, "east", ticked=True)
    assert len(user.document.study.target.rows) == 120
    edit_level(user, "east", ticked=False, name="west")
    assert "both ticked and unticked" in user.dialog.complaint.text()


def recipe_for(table, text):
    options = parser().parse_args(["inspect", "table.csv", "--target", "outcome", "--leave-out-level", text])
    return table_recipe(options, table, Recipe())


@pytest.mark.parametrize("level", ["east", ">=65", 'the "far" east'])
def test_the_command_line_leaves_out_a_level_whatever_its_name(level):
    frame = mixed(60).replace({"c0": {"east": level}}).rename(columns={"c0": "Home [area]"})
    table = table_of(frame)
    recipe = recipe_for(table, f"Home [area]={level}")
    assert taking_part(edited_table(table, recipe), recipe.shaping).tolist() == (frame["Home [area]"] != level).tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("c0=up", "has no level"), ("n0=5", "--where"), ("outcome=no", "--leave-out"), ("c0", "two parts")],
)
def test_a_level_that_cannot_be_left_out_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        recipe_for(table_of(mixed(60)), text)
