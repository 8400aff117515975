import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.explore import list_reasons
from tests.model.test_reasons import customers


def numbered(frame, first):
    frame.insert(0, "customer", [f"C{first + row}" for row in range(len(frame))])
    return frame


def test_a_list_gets_its_reasons_and_a_row_opens_its_explanation(user, monkeypatch):
    monkeypatch.setattr(list_reasons, "MOST_ROWS", 10)
    user.compare(numbered(customers(120), 100), ["logistic"])
    page = user.page("predict")
    numbered(customers(30), 500).drop(columns="left").to_csv(user.folder / "new.csv", index=False)
    user.click("Open new rows", user.folder / "new.csv")
    user.pick(page.order, 'Most likely "yes" first')
    rows, grid = page.rows, page.rows.grid
    first = grid.text(grid.order[0], grid.names.index("Reason 1"))
    assert first == "complaints is 7, higher than usual"
    assert "Only the 10 " in page.remarks.text()

    place = rows.visualRect(grid.index(0, 0)).center()
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=place)
    for open_row in (
        lambda: QTest.mouseDClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=place),
        lambda: QTest.keyClick(rows, Qt.Key.Key_Return),
    ):
        open_row()
        user.wait()
        chart = user.dialog.panel.figure.plot.chart
        assert chart.labels[0] == "complaints = 7"
        assert user.dialog.windowTitle() == f"Why this row: C{grid.order[0] + 500}"
        user.click("Close")

    user.click("Save as CSV", user.folder / "list.csv")
    assert pd.read_csv(user.folder / "list.csv")["reason_1"][0] == first
    assert not user.errors
