from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.pages.explore import VIEWS
from tests.tables import patients


def test_the_keyboard_reaches_every_view_that_applies_and_the_list_never_scrolls(user):
    user.open(patients(60))
    views = user.page("explore").list
    seen = [views.key]
    for _ in VIEWS:
        QTest.keyClick(views, Qt.Key.Key_Down)
        seen.append(views.key)
        assert not views.currentItem().isHidden()
        assert views.verticalScrollBar().maximum() == 0
    assert list(dict.fromkeys(seen)) == [key for key in VIEWS if key != "words"]
    QTest.keyClick(views, Qt.Key.Key_Left)
    assert views.question_of[views.key] == "What does it rely on?"


def test_views_agree_on_the_classifier_the_colour_of_a_class_and_the_name_of_a_row(user):
    frame = patients(60, shift=1.5, columns=4)
    frame.insert(0, "patient_id", [f"P-{7 * row + 100}" for row in range(60)])
    user.compare(frame, ["logistic", "tree"])
    selector, classes = user.page("explore").classifier, user.document.card.study.dataset.class_names
    user.pick(selector, "Decision tree")
    for key, shown in (("weights", "Logistic regression"), ("gain", "Decision tree")):
        assert shown in user.view(key).figure.title.text()
        assert selector.currentText() == shown
    assert user.view("odds_ratios").figure.plot.chart.labels[0].startswith("m0")
    assert not selector.isEnabled()

    weights = user.view("weights").figure.plot.chart
    assert weights.sets[0].tints[weights.labels.index("m0")] == classes.index("sick")

    table = user.view("mistakes").table
    mistakes = table.grid.frame
    assert mistakes["patient_id"].tolist() == [f"P-{7 * row + 93}" for row in mistakes["Row"]]
    table.selectRow(0)
    assert user.window.selection.rows.grid.headerData(0, Qt.Orientation.Vertical) == mistakes["patient_id"].iloc[0]

    why = user.view("row")
    user.type(why.identifier, "p-114")
    assert "P-114 (row 3)" in why.figure.title.text()
    user.type(why.identifier, "P-1")
    assert 'No tested row has "P-1"' in why.message.text()
    assert not user.errors
