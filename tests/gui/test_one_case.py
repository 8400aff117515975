"""One typed case, the calculator, and what a saved project holds."""

import numpy as np
from PySide6.QtWidgets import QLabel, QLineEdit

from model.decision import DecisionRule
from model.recipe import ModelSpec, Recipe, Threshold
from model.text.one_case import why_this_answer
from tests.tables import patients


def test_a_case_is_typed_explained_and_cleared_and_the_model_is_handed_on(user):
    user.open(patients(120, 2).rename(columns={"m0": "Dose (mg)"}))
    user.document.change(
        classifiers=(ModelSpec("lasso", settings={"columns": 3}), ModelSpec("knn")),
        validation=Recipe().fitting.validation.but(folds=3),
    )
    user.click("Compare")
    user.document.change(chosen="lasso", threshold=Threshold("fixed", 0.05))
    user.wait()
    page = user.page("predict")

    def fields():
        return {field.accessibleName(): field for field in user.dialog.findChildren(QLineEdit)}

    user.click("Type one case")
    assert list(fields()) == ["Dose (mg)", "m1", "m2"]
    assert {"Dose", "mg"} <= {label.text() for label in user.dialog.findChildren(QLabel)}
    user.type(fields()["Dose (mg)"], "0.2")
    assert page.classified.frame["p_sick"].iloc[0] < 0.5
    assert 'answers "sick"' in page.heading.text() and "reaches the threshold of 5%" in page.heading.text()

    user.document.change(chosen="knn")
    user.wait()
    user.click("Complete the case")
    assert len(fields()) == 6 and fields()["Dose (mg)"].text() == "0.2"
    user.click("Clear")
    assert not any(field.text() for field in fields().values())
    user.click("Cancel")

    user.click("A calculator to hand on")
    assert "the best is the lasso" in user.dialog.sentence.text()
    user.click("Save the page", user.folder / "page.html")
    assert "Dose (mg)" in (user.folder / "page.html").read_text("utf-8")

    user.press("Ctrl+S", user.folder / "work.tenfold")
    assert "contains your whole table" in user.window.banner.text.text()


def test_an_answer_is_explained_only_where_the_chances_alone_do_not():
    def why(rule, *chances):
        return why_this_answer(rule, ("no", "yes", "maybe")[: len(chances)], np.array(chances))

    assert why(DecisionRule(1, 0.15), 0.82, 0.18) == 'The chance of "yes", 18%, reaches the threshold of 15%.'
    assert why(DecisionRule(1, 0.15), 0.851, 0.149) == 'The chance of "yes", 14.90%, is below the threshold of 15.00%.'
    assert why(DecisionRule(1), 0.82, 0.18) == ""
    assert '10% for "yes"' in why(DecisionRule(shares=np.array([0.7, 0.1, 0.2])), 0.6, 0.3, 0.1)
