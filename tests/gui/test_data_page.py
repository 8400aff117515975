import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableWidget

from model.data.row_choice import left_out_by_hand
from tests.gui.user import LEFT, drag, release
from tests.tables import mixed


@pytest.fixture
def page(user):
    frame = mixed(80)
    frame.insert(0, "id", range(80))
    user.open(frame)
    return user.window.page("data")


def click_heading(page, position):
    header = page.table.header
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(position) + 30, 10))


def click_tab(user, page, position):
    QTest.mouseClick(page.tabs.tabBar(), LEFT, pos=page.tabs.tabBar().tabRect(position).center())
    user.wait()


def cells(page, position):
    model = page.table.view.grid
    return [model.data(model.index(line, position)) for line in range(model.rowCount())]


def test_the_table_sorts_and_finds(user, page):
    click_heading(page, 1)
    user.choose("Sort, highest")
    assert list(map(float, cells(page, 1))) == sorted(mixed(80)["n0"], reverse=True)
    user.type(page.table.search, "CENTRE")
    expected = mixed(80).query("c0 == 'centre' or c1 == 'centre'")["n0"]
    user.qtbot.waitUntil(lambda: list(map(float, cells(page, 1))) == sorted(expected, reverse=True))


def test_roles_and_kinds_change_from_the_heading_and_undo(user, page):
    click_heading(page, 2)
    user.choose("Ignore it")
    click_heading(page, 1)
    user.choose("Read as", "Free text")
    draft = user.document.draft
    assert (draft.review.roles["n1"], draft.table["n0"].kind) == ("ignored", "text")
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.document.study.dataset.columns[:2] == ["n0", "n1"]


def test_many_columns_change_at_once(user, page):
    click_tab(user, page, 1)
    table = page.summary.table
    for line, modifier in ((1, Qt.KeyboardModifier.NoModifier), (4, Qt.KeyboardModifier.ShiftModifier)):
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.grid.index(line, 0)).center())
    user.click("Change the selected columns")
    user.choose("Ignore it")
    assert user.document.study.dataset.columns == ["c0", "c1"]


def test_a_finding_is_reversed_by_its_button(user, page):
    user.click("Use it anyway")
    assert "id" in user.document.study.dataset.columns
    user.click("Ignore it")
    assert "id" not in user.document.study.dataset.columns


def test_a_measurement_as_target_offers_to_be_cut_and_the_file_stays(user, page):
    before = (user.folder / "table.csv").read_bytes()
    user.pick(user.window.question.target, "n0")
    user.click("Compare")
    assert "looks like a measurement" in user.window.banner.text.text()
    user.click("Cut into classes")
    user.click("Cut")
    assert user.document.study.target.counts.tolist() == [40, 40]
    assert (user.folder / "table.csv").read_bytes() == before


def test_classes_merge_values_go_missing_and_rows_are_left_out(user, page):
    user.pick(user.window.question.target, "c0")
    user.click("Edit")
    grid = user.dialog.findChild(QTableWidget)
    grid.item(0, 2).setText("east")
    grid.item(4, 0).setCheckState(Qt.CheckState.Unchecked)
    user.click("Apply")
    assert user.document.study.dataset.class_names == ("east", "north", "south")
    click_heading(page, 1)
    user.choose("Mark values")
    user.type(user.dialog.findChild(QLineEdit), str(mixed(80)["n0"][0]))
    assert user.document.table["n0"].is_missing[0]
    view = page.table.view
    place = view.visualRect(view.grid.index(2, 0)).center()
    QTest.mouseClick(view.viewport(), LEFT, pos=place)
    QApplication.sendEvent(
        view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.mapToGlobal(place))
    )
    user.choose("Leave out 1 row")
    assert np.flatnonzero(left_out_by_hand(user.document.table, user.document.recipe.shaping)).tolist() == [2]


def test_a_lasso_in_the_scatter_plot_selects_the_rows_inside(user, page):
    click_tab(user, page, 3)
    left, _, bottom, top = page.scatter.plot.extent
    frame, plot = mixed(80), page.scatter.plot
    border = frame["n0"].sort_values().iloc[[7, 8]].mean()
    corners = [(left, bottom), (left, top), (border, top), (border, bottom)]
    drag(plot, corners)
    release(plot, corners[-1])
    assert user.document.selection.rows.tolist() == frame.index[(frame["n0"] < border) & frame["n1"].notna()].tolist()


def test_an_ambiguous_file_opens_the_reading_options_with_a_preview(user):
    user.open(pd.DataFrame({"x;y": [f"{value};{label}" for value, label in [("1.234", "a"), ("999", "b")] * 6]}))
    dialog = user.dialog
    assert "decimals or thousands" in dialog.summary.text()
    user.pick(dialog.pickers["decimal"], "Comma: 1.234,5")
    assert dialog.preview.grid.data(dialog.preview.grid.index(0, 0)) == "1234"
    user.click("Use these options")
    assert user.document.table["x"].values[:2].tolist() == [1234, 999]


def test_reading_options_change_an_open_table(user, page):
    user.click("Reading options")
    user.type(user.dialog.missing, "north", enter=False)
    user.click("Use these options")
    assert "north" not in user.document.table["c0"].levels


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"%PDF-1.4", "PDF"), (None, "no file")])
def test_a_bad_file_gets_a_message_and_the_open_work_stays(user, page, content, cause):
    table = user.document.source.table
    if content is not None:
        (user.folder / "bad.csv").write_bytes(content)
    user.press("Ctrl+O", user.folder / "bad.csv")
    assert cause in user.window.banner.text.text()
    assert user.document.source.table is table


def test_a_table_can_be_pasted_or_dropped(user):
    QApplication.clipboard().setText(mixed(30).to_csv(sep="\t", index=False))
    user.click("Paste")
    assert len(user.document.table) == 30
    mixed(50).to_csv(user.folder / "dropped.csv", index=False)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(user.folder / "dropped.csv")])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier))
    user.wait()
    assert len(user.document.table) == 50
