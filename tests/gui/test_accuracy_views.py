from model.recipe import Threshold
from tests.tables import patients


def test_a_goal_and_a_prevalence_reach_the_table_of_a_single_marker(user):
    user.compare(patients(120, columns=1), ("logistic",))
    user.pick(user.view("roc").threshold.rule, "Highest Youden's index")
    assert user.document.recipe.viewing.threshold == Threshold("youden", 0)
    view = user.view("accuracy")
    view.prevalence.setValue(5)
    measure = "Positive predictive value at a prevalence of 5%"
    user.qtbot.waitUntil(lambda: measure in view.table.grid.frame["Measure"].tolist())
    assert 'where "m0" was' in view.footnote.text()
    assert "calibration slope was" in user.view("calibration").figure.caption.text()
    assert not user.errors
