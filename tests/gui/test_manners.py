import pytest

from gui.help import HelpWindow, glossary
from gui.launch import missing_library_message
from model.learn.catalogue import CATALOGUE
from model.metrics import METRICS
from model.splits import SCHEMES
from tests.tables import mixed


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
