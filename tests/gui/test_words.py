from PySide6.QtWidgets import QPlainTextEdit

from gui.pages.explore import VIEWS
from tests.texts import TOPICS, tickets


def test_the_window_shows_the_words_of_a_class_and_marks_them_in_a_typed_case(user):
    user.compare(tickets(150))
    views = {key: user.view(key) for key in VIEWS}
    view = user.view("words")
    user.pick(view.wanted, "billing")
    assert set(view.figure.plot.chart.labels[:3]) == set(TOPICS["billing"])
    assert views["row"].texts.toPlainText() == f"body: {tickets(150)['body'][0]}"
    page = user.page("predict")
    user.click("Type one case")
    user.type(user.dialog.findChild(QPlainTextEdit), "<b>my</b> parcel", enter=False)
    user.click("Classify")
    assert '"delivery"' in page.heading.text()
    assert page.texts.toPlainText() == "body: <b>my</b> parcel"
    assert page.texts.document().find("parcel").charFormat().background().color().alpha() < 255
    assert not user.errors
