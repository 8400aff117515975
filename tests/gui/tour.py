"""A walk through every page, tab, view and dialog.

`python -m tests.gui.tour` prints what it visited and the flaws that it found, and can keep a picture of each stop.
"""

import argparse
import json
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QDialog, QPushButton, QTabWidget

from gui import dialogs
from gui.explore.list_reasons import ListReasons
from gui.help import show_topic_at_focus
from gui.pages.compare.history import HistoryPanel
from gui.pages.data import repairs
from gui.pages.explore import VIEWS
from gui.plots.base import Plot
from gui.plots.saving import offer_saving
from gui.widgets.column_sets import ask_sets
from gui.widgets.formula_dialogs import ask_formula, ask_rule
from gui.widgets.remarks import Remarks
from gui.window import PAGES
from model.errors import InputError
from model.recipe import ModelSpec, Stakes
from tests.benchmarks.measure import Stage
from tests.gui.flaws import flaws
from tests.tables import mixed

FRAME_HEIGHT = 70  # What the title bar and the task bar take from the screen.
LONG = "as the nurse measured it on the morning of admission (mmol per litre)"
TABLES = {
    "small": lambda: mixed(120),
    "wide": lambda: mixed(120, numbers=150),
    "classes": lambda: mixed(360, classes=12),
    "long": lambda: (
        mixed(120)
        .rename(columns=lambda name: f"{name} {LONG}")
        .replace({"yes": "came back to the hospital within thirty days", "south": "south of the river and the railway"})
    ),
}


class Tour:
    """Each stop is a name and the action that leads there. The caller lets the action's work end."""

    def __init__(self, window, frame, classifiers=("logistic", "tree")):
        self.window, self.document, self.classifiers = window, window.document, classifiers
        self.folder = Path(tempfile.mkdtemp())
        self.number, self.category = frame.columns[0], frame.select_dtypes(exclude="number").columns[0]
        self.target = frame.columns[-1]
        frame = frame.assign(id=[f"P{position * 7919 % 1_000_003}" for position in range(len(frame))])
        frame = frame[["id", *frame.columns[:-1]]]
        new, numbers = frame.drop(columns=self.target), frame[self.number]
        files = {
            "table": frame.assign(**{self.target: frame[self.target].mask(frame.index % 10 == 0)}),
            "new": new,
            "moved": new.assign(**{self.number: numbers + numbers.std()}),
            "renamed": new.rename(columns={self.number: f"{self.number} 2"}),
            "other units": new.assign(**{self.number: numbers * 1000}),
            "joined": frame[["id"]].assign(extra=numbers.to_numpy()[::-1]),
        }
        for name, content in files.items():
            content.to_csv(self.folder / f"{name}.csv", index=False)
        dialogs.file_to_open = lambda *_: self.folder / "joined.csv"

    @property
    def dialog(self):
        return next((own for own in self.window.findChildren(QDialog) if own.isVisible()), None)

    def press(self, name):
        place = self.dialog or self.window
        buttons = [own for own in place.findChildren(QAbstractButton) if own.accessibleName().startswith(name)]
        max(buttons, key=QAbstractButton.isVisible).click()

    def arrival(self):
        yield "start", lambda: None
        yield "opened", partial(self.window.storage.open, self.folder / "table.csv")
        validation = self.document.recipe.fitting.validation.but(folds=3)
        specs = tuple(map(ModelSpec, self.classifiers))
        recipe = self.document.recipe.with_target(self.target).but(classifiers=specs, validation=validation)
        yield "set up", partial(self.document.edit, recipe)
        for place in PAGES:
            yield f"{place}, empty", partial(self.window.go_to, place)

    def comparisons(self):
        validation = self.document.recipe.fitting.validation
        yield "compared", self.window.compare
        yield "with another seed", partial(self.document.change, validation=validation.but(seed=5))
        yield "compared again", self.window.compare

    def everywhere(self):
        for place in PAGES:
            yield str(place), partial(self.window.go_to, place)
            yield from self._tabs(place)
            yield from self._unfolded(place)
        for key in VIEWS:
            yield f"view {key}", partial(self.window.go_to, key)
            yield from self._tabs("explore")
        yield from self._data_dialogs()
        yield from self._results_dialogs()
        yield from self._predictions()

    def _tabs(self, place):
        for tabs in self.window.page(place).findChildren(QTabWidget):
            if tabs.isVisible():
                for position in reversed(range(tabs.count())):
                    yield f"{place}, {tabs.tabText(position)}", partial(tabs.setCurrentIndex, position)

    def _unfolded(self, place):
        for toggle in self.window.findChildren(QPushButton):
            if toggle.isVisible() and toggle.isCheckable() and not toggle.isChecked():
                yield f"{place}, with {toggle.accessibleName()}", toggle.click
                toggle.click()

    def _dialog(self, name, action):
        yield f"dialog {name}", action
        assert self.dialog, f"The dialog {name} did not open."
        self.dialog.reject()

    def _data_dialogs(self):
        window, document = self.window, self.document
        window.go_to("data")
        for name, action in {
            "reading": window.storage.change_reading,
            "missing": partial(repairs.ask_missing, window, document, [self.number]),
            "cuts": partial(repairs.ask_cuts, window, document, self.number),
            "classes": partial(repairs.ask_classes, window, document, self.target),
            "levels": partial(repairs.ask_classes, window, document, self.category),
            "rule": partial(ask_rule, window, document, self.category),
            "formula": partial(ask_formula, window, document),
            "join": window.renewal.join_file,
            "sets": partial(ask_sets, window, document),
            "help": partial(show_topic_at_focus, window),
        }.items():
            yield from self._dialog(name, action)

    def _results_dialogs(self):
        yield "results", partial(self.window.go_to, "compare")
        yield "drawer", partial(self.press, "Classifiers and testing")
        yield from self._dialog("tune", partial(self.press, "Tune"))
        yield from self._dialog("settings", partial(self.press, "Settings of Support vector machine"))
        yield "drawer shut", partial(self.press, "Classifiers and testing")
        history = self.window.findChild(HistoryPanel)
        yield "history", history.refresh
        yield from self._dialog("rename", history.rename.click)
        yield from self._dialog("two runs", history.contrast.click)
        yield "figure", partial(self.window.go_to, "roc")
        plot = next(own for own in self.window.findChildren(Plot) if own.isVisible())
        yield from self._dialog("figure", partial(offer_saving, plot))

    def _predictions(self):
        page = self.window.page("predict")
        yield "blank rows", self.document.blank_rows_wanted.emit
        yield from self._tabs("predict")
        yield from self._dialog("reasons", partial(page.findChild(ListReasons)._open, 0))
        yield "with a value per find", partial(self.document.change, stakes=Stakes(100, 30))
        yield "own rows", partial(self.press, "Rank this table's rows")
        yield "new rows", partial(page.open, self.folder / "new.csv")
        yield "warnings", partial(page.open, self.folder / "moved.csv")
        yield from self._dialog("remarks", page.findChild(Remarks).more.click)
        yield "lacking column", partial(page.open, self.folder / "renamed.csv")
        yield from self._dialog("matches", partial(self.press, "Match columns"))
        yield "misfit", partial(page.open, self.folder / "other units.csv")
        yield from self._dialog("conversion", partial(self.press, "Convert"))
        yield from self._dialog("calculator", partial(self.press, "A calculator to hand on"))
        yield "dialog one case", partial(self.press, "Type one case")
        yield "one case", partial(self.press, "Classify")
        yield "refused file", partial(self.window.storage.open, self.folder / "absent.csv")
        self.document.change(stakes=Stakes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=TABLES, default="small")
    parser.add_argument("--appearances", nargs="+", default=["Light", "Dark"])
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    options, stage, stops = parser.parse_args(), Stage(), []
    window, crashes = stage.window, []
    sys.excepthook = lambda *error: (crashes.append(repr(error[1])), sys.__excepthook__(*error))
    stage.document.failed.connect(lambda error: isinstance(error, InputError) or crashes.append(repr(error)))
    room = window.screen().size()
    size = room.width(), room.height() - FRAME_HEIGHT
    window.resize(*size)
    tour = Tour(window, TABLES[options.table]())

    def visit(appearance, way):
        window.set_appearance(appearance)
        for name, action in way:
            stage.run(action, with_children=False)
            # Each turn of the event loop settles one more level of nested layouts.
            for _ in range(4):
                stage.application.processEvents()
            shown = tour.dialog or window
            found = flaws(shown) + crashes
            crashes.clear()
            if window.size().toTuple() != size or shown.height() > size[1]:
                found.append(f"grown to {shown.width()} by {shown.height()}")
            stops.append({"name": name, "appearance": appearance, "class": type(shown).__name__, "flaws": found})
            print(appearance, name, *found, sep="; ", file=sys.stderr)
            if options.pictures:
                shown.grab().save(str(options.pictures / f"{appearance} {re.sub(r'[^a-zA-Z ]', '', name)}.png"))

    try:
        for appearance in options.appearances:
            stage.document.load(None)
            visit(appearance, tour.arrival())
        visit(appearance, tour.comparisons())
        for appearance in reversed(options.appearances):
            visit(appearance, tour.everywhere())
    finally:
        print(json.dumps({"scale": window.devicePixelRatioF(), "size": size, "stops": stops}))
        stage.document.close()


if __name__ == "__main__":
    main()
