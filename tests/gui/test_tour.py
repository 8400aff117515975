"""Every page, tab, view and dialog fits a small screen and an enlarged one, in light and dark."""

import importlib
import json
import os
import pkgutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QListWidget, QTabBar, QTableWidget, QWidget

import gui
from gui.pages.explore import VIEWS
from gui.widgets.controls import button, label, named
from gui.window import PAGES
from tests.gui.flaws import flaws
from tests.tables import ROOT

SCREENS = {"1366x768": (1366, 768, 1.0), "1920x1080 at 150%": (1920, 1080, 1.5)}
WORDS = "Several words that need their room"


def toured(folder, width, height, scale):
    """Qt reads the screen and its scale once, so each needs a process of its own."""
    screen = {"name": "screen", "x": 0, "y": 0, "width": width, "height": height, "logicalDpi": 96, "dpr": 1}
    (folder / f"{width}.json").write_text(json.dumps({"screens": [screen]}))
    # A colon in the path would end the option, so the path is relative.
    settings = {"QT_QPA_PLATFORM": f"offscreen:configfile={width}.json", "QT_SCALE_FACTOR": str(scale)}
    ended = subprocess.run(
        [sys.executable, "-m", "tests.gui.tour"],
        cwd=folder,
        env=os.environ | settings | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def tours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    with ThreadPoolExecutor() as threads:
        return dict(zip(SCREENS, threads.map(lambda screen: toured(folder, *screen), SCREENS.values()), strict=True))


def dialog_classes():
    modules = [importlib.import_module(found.name) for found in pkgutil.walk_packages(gui.__path__, "gui.")]
    return {
        name
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, QDialog) and value.__module__ == module.__name__
    }


@pytest.mark.parametrize("appearance", ["Light", "Dark"])
@pytest.mark.parametrize("screen", SCREENS)
def test_everything_is_visited_and_nothing_is_clipped_outside_or_unnamed(tours, screen, appearance):
    tour, (width, _, scale) = tours[screen], SCREENS[screen]
    assert (tour["scale"], tour["size"][0]) == (scale, width / scale)
    stops = [stop for stop in tour["stops"] if stop["appearance"] == appearance]
    assert {stop["name"] for stop in stops} >= {*PAGES, *(f"view {key}" for key in VIEWS)}
    assert dialog_classes() - {stop["class"] for stop in stops} == set()
    assert [f"{stop['name']}: {flaw}" for stop in stops for flaw in stop["flaws"]] == []


def tabs():
    bar = QTabBar()
    bar.addTab(WORDS)
    return bar


def table():
    grid = QTableWidget(1, 1)
    grid.setHorizontalHeaderLabels([WORDS])
    grid.horizontalHeader().setStretchLastSection(True)
    return grid


def listing(kind):
    made = kind()
    made.addItem(WORDS)
    return made


def side_list():
    made = listing(QListWidget)
    made.setHorizontalScrollBarPolicy(made.horizontalScrollBarPolicy().ScrollBarAlwaysOff)
    return made


def flaws_at(qtbot, widget, *place):
    window = QWidget()
    qtbot.addWidget(window)
    window.resize(600, 200)
    widget.setParent(window)
    widget.setGeometry(*place)
    with qtbot.waitExposed(window):
        window.show()
    return " ".join(flaws(window))


@pytest.mark.parametrize(
    "make",
    [
        lambda: label(WORDS),
        lambda: label(f"{WORDS} {WORDS}", wrap=True),
        lambda: button(WORDS, print),
        lambda: listing(QComboBox),
        side_list,
        tabs,
        table,
    ],
)
def test_the_checker_tells_clipped_text_from_text_with_room(qtbot, make):
    assert "clipped" in flaws_at(qtbot, named(make(), "Name"), 0, 0, 90, 60)
    assert flaws_at(qtbot, named(make(), "Name"), 0, 0, 500, 100) == ""


def test_the_checker_finds_what_is_outside_or_unnamed(qtbot):
    assert "outside" in flaws_at(qtbot, label(WORDS), 0, 190, 500, 40)
    assert "no accessible name" in flaws_at(qtbot, QLineEdit(), 0, 0, 500, 40)
