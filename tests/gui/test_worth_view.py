"""From a list to what it is worth, and back to where it stops."""

from model.recipe import Stakes
from tests.tables import mixed


def test_stakes_given_in_the_view_mark_the_list_and_can_be_undone(user):
    frame = mixed(150)
    frame.loc[120:, "outcome"] = None
    user.compare(frame, ("logistic",))
    page = user.page("predict")
    user.click("Predict the blank rows")
    assert "act" not in page.classified.frame
    user.click("What is it worth?")
    view = user.window.page("explore").view("worth")
    assert view.isVisible()
    for field, text in ((view.value, "100"), (view.cost, "10"), (view.capacity, "8")):
        user.type(field, text)
    assert user.document.recipe.viewing.stakes == Stakes(100, 10, 8)
    assert "Of the 30 blank rows, act on the 8" in view.advice.text()
    user.page("predict")
    marks = page.classified.frame["act"].iloc[page.classified.ranking.order]
    assert marks.tolist() == ["yes"] * 8 + ["no"] * 22
    assert "Act on the 8 rows" in page.stop_line.advice.text()
    user.document.undo()
    assert user.view("worth").capacity.text() == "any"
