from PySide6.QtWidgets import QMenu

from gui.pages.data.repairs import fill_column_menu
from tests.tables import patients


def test_a_class_written_once_is_filled_down_by_a_click_and_emptied_from_the_menu(user):
    user.open(patients(60).assign(state=["sick", *[""] * 29, "well", *[""] * 29]))
    page = user.page("data")
    user.click("Fill them down")
    assert user.document.draft.review.target.counts.tolist() == [30, 30]
    menu = QMenu(page)
    fill_column_menu(menu, page, user.document, ["state"])
    next(action for action in menu.actions() if action.text() == "Fill empty cells down").trigger()
    user.wait()
    assert "58 empty cells" in str(user.document.problem)
