import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel, QWidget

from gui.help import HelpWindow, glossary
from gui.launch import missing_library_message
from gui.pages.explore import VIEWS
from gui.window import PAGES
from model.learn.catalogue import CATALOGUE
from model.metrics import METRICS
from model.splits import SCHEMES
from tests.tables import mixed


def tour(user):
    """Builds every page, view and dialog, and stops at each."""
    user.compare(mixed(100))
    user.drawer()
    user.window.page("predict").open(user.folder / "table.csv")
    for name in PAGES:
        page = user.page(name)
        for position in range(page.tabs.count() if hasattr(page, "tabs") else 1)[::-1]:
            if hasattr(page, "tabs"):
                page.tabs.setCurrentIndex(position)
                user.wait()
            yield
    for name in VIEWS:
        user.view(name)
        yield
    for page, button in (
        ("data", "Reading options"),
        ("data", "Edit"),
        ("compare", "Tune"),
        ("compare", "Settings of Support vector machine"),
        ("predict", "Type one case"),
    ):
        user.page(page)
        user.click(button)
        yield
        user.click("Cancel")
    user.press("F1")
    yield


def test_every_control_has_an_accessible_name_and_everything_fits_1280_by_720(user):
    seen = set()
    for _ in tour(user):
        assert (user.window.width(), user.window.height()) == (1280, 720)
        for widget in user.window.findChildren(QWidget):
            is_part = isinstance(widget.parent(), QAbstractSpinBox | QComboBox) or widget.focusProxy() is not None
            if isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText or not set(widget.text()) & set("<&")
            elif widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_part:
                assert widget.accessibleName(), f"{widget} in {widget.parent()}"
                seen.add(widget.accessibleName())
            if widget.property("topic"):
                assert widget.property("topic") in glossary()
    assert len(seen) > 80


def test_help_explains_every_term_and_opens_at_the_one_in_hand(user):
    terms = (
        {own.term for own in METRICS.values()}
        | {own.name for own in CATALOGUE.values()}
        | {name for name, _ in SCHEMES.values()}
    )
    assert terms <= glossary().keys()
    user.compare(mixed(60))
    user.drawer().classifiers.boxes["forest"].setFocus()
    user.press("F1")
    assert CATALOGUE["forest"].sentence in user.window.findChild(HelpWindow).text.toPlainText()


def test_the_window_remembers_its_size(new_user):
    first = new_user()
    first.window.resize(1100, 640)
    first.window.close()
    assert new_user(sized=False).window.height() == 640


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libEGL.so.1", "libegl1"),
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_missing_system_library_is_named_with_its_package(library, package):
    assert f"apt install {package}\n" in missing_library_message(f"{library}: cannot open shared object file")
