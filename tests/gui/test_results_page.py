from PySide6.QtWidgets import QAbstractButton

from model.recipe import ModelSpec, Validation
from tests.tables import mixed


def test_compare_leads_to_the_results_and_the_only_stop_takes_its_place(user):
    user.open(mixed(60))
    user.document.change(classifiers=(ModelSpec("tree"),), validation=Validation(folds=3))
    user.page("folds")
    assert user.window.question.setup.text() == "1 classifier · 3 folds"
    user.start_held_comparison(fits=2)
    page = user.window.page("compare")
    assert (page.isVisible(), page.verdict.lead.text()) == (True, "Comparing…")
    words = [button.text() for button in user.window.findChildren(QAbstractButton) if button.isVisible()]
    assert (words.count("Stop"), words.count("Compare")) == (1, 0)
    user.document.pool.release()
    user.wait()

    view = page.leaderboard.view
    assert "Overfits" in [view.grid.text(line, view.grid.columnCount() - 1) for line in range(view.grid.rowCount())]
    assert view.horizontalScrollBar().maximum() == view.verticalScrollBar().maximum() == 0
    assert not page.verdict.text.isVisible()
    user.click("More")
    assert page.verdict.text.isVisible()
    user.click("What matters most", wait=False)
    assert user.window.page("explore").view("importance").isVisible()
