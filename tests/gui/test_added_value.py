from PySide6.QtCore import Qt

from model.recipe import ColumnSet
from tests.tables import patients


def test_sets_are_chosen_in_a_dialog_and_compared(user):
    user.compare(patients(shift=1.5), ["logistic"])
    view = user.view("added_value")
    user.click("Choose sets of columns")
    user.click("Compare the sets")
    assert "has no columns" in user.dialog.complaint.text()
    for editor, count in zip(user.dialog.editors, (1, 3), strict=True):
        for item in editor.items[:count]:
            item.setCheckState(Qt.CheckState.Checked)
    user.click("Compare the sets")
    assert user.document.recipe.viewing.column_sets[1] == ColumnSet("With marker", ("m0", "m1", "m2"))
    assert "which was better" in view.body.sentence.text()
    assert view.body.figure.plot.chart.lines[0].label.endswith(")  Known")


def test_runs_are_renamed_and_compared_in_history(user):
    page = user.compare(patients(shift=1.5), ["logistic"])
    user.document.edit(user.document.recipe.with_role(["m1", "m2"], "ignored"))
    user.click("Compare")
    page.tabs.setCurrentWidget(page.history)
    user.wait()
    user.click("Rename")
    user.type(user.dialog.focusWidget(), "<b>Fewer")
    assert page.history.table.grid.frame["Name"].tolist() == ["<b>Fewer", "Run 1"]
    user.click("Compare two runs")
    assert "which was worse" in user.dialog.panel.sentence.text()
    user.click("Close")
