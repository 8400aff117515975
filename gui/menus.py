"""The menus, with their shortcuts, and when each action applies."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from gui import desktop, help, places, text_size, theme
from gui.document import Document
from gui.navigation import TITLES
from gui.renewal import Renewal
from gui.reports import Reports
from gui.storage import Storage
from gui.widgets.column_sets import ask_sets
from gui.widgets.controls import literal, named
from gui.widgets.formula_dialogs import ask_formula, ask_rule
from model import VERSION
from model.data.samples import SAMPLES
from model.export.formats import FORMATS

Key = QKeySequence.StandardKey


class Commands(Protocol):
    """What the menus ask of their window."""

    document: Document
    storage: Storage
    reports: Reports
    renewal: Renewal

    def close(self) -> bool: ...
    def compare(self) -> None: ...
    def paste(self) -> None: ...
    def register(self) -> None: ...
    def go_to(self, place: str) -> None: ...
    def set_appearance(self, name: str) -> None: ...
    def change_text_size(self, steps: int) -> None: ...


class Menus(QObject):
    def __init__(self, bar: QMenuBar, window: Commands) -> None:
        super().__init__(bar)
        self.window, self.document = window, window.document
        self._conditions: dict[QAction, Callable[[], object]] = {}
        named(bar, "Menus")
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._table(bar.addMenu("&Table"))
        self._analysis(bar.addMenu("&Analysis"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        self.document.changed.connect(self._enable)
        self.document.jobs.changed.connect(self._enable)
        self._enable()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: Key | str = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, Key) else [QKeySequence(keys)])
        action.triggered.connect(lambda: act())
        if when:
            self._conditions[action] = when
        return action

    def _enable(self) -> None:
        for action, applies in self._conditions.items():
            action.setEnabled(bool(applies()))

    def _has_table(self) -> bool:
        return self.document.source is not None

    def _file(self, menu: QMenu) -> None:
        storage, reports = self.window.storage, self.window.reports
        self._add(menu, "&Open…", storage.choose_and_open, Key.Open)
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open a sa&mple")
        for sample in SAMPLES.values():
            self._add(samples, sample.title, partial(storage.open_sample, sample))
        self._add(menu, "Rea&ding options…", storage.change_reading, when=self._has_table)
        menu.addSeparator()
        self._add(menu, "&Save project", storage.save, Key.Save, self._has_table)
        self._add(menu, "Save project &as…", partial(storage.save, ask=True), "Ctrl+Shift+S", self._has_table)
        self.export_menu = menu.addMenu("&Export")
        self.export = self._add(
            self.export_menu, "All reports as &CSV…", reports.folder, "Ctrl+E", lambda: reports.card
        )
        for suffix, name in FORMATS.items():
            self._add(self.export_menu, f"{name}…", partial(reports.save, suffix), when=lambda: reports.card)
        self.export_menu.addSeparator()
        commas = self._add(
            self.export_menu,
            "Use &semicolons and decimal commas",
            lambda: places.preferences().setValue("decimal_comma", commas.isChecked()),
        )
        commas.setCheckable(True)
        commas.setChecked(places.decimal_mark() == ",")
        menu.addSeparator()
        self._add(menu, "&Close table", lambda: storage.replace(None, None), "Ctrl+W", self._has_table)
        self._add(menu, "&Quit", self.window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self.window.storage.recent():
            self._add(self.recent, literal(path.name), partial(self.window.storage.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("Files that you open are listed here").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        document = self.document
        self._add(menu, "&Undo", document.undo, Key.Undo, lambda: document.session and document.session.done)
        self._add(menu, "&Redo", document.redo, Key.Redo, lambda: document.session and document.session.undone)
        menu.addSeparator()
        self._add(menu, "&Paste a table", self.window.paste, Key.Paste)
        self._add(menu, "&Clear the selected rows", lambda: document.select(None), when=lambda: document.selection)

    def _table(self, menu: QMenu) -> None:
        document, renewal, parent = self.document, self.window.renewal, self.window.storage.window
        self._add(menu, "Use only some &rows…", lambda: ask_rule(parent, document), when=lambda: document.draft)
        self._add(menu, "&Compute a column…", lambda: ask_formula(parent, document), when=lambda: document.draft)
        self._add(menu, "&Join another file…", renewal.join_file, when=self._has_table)
        self._add(menu, "Join another &sheet…", renewal.join_sheet, when=renewal.other_sheets)
        menu.addSeparator()
        self._add(menu, "Re&load the file", renewal.reload, "F5", renewal.path)
        self._add(menu, "&Apply this setup to another file…", renewal.apply_to_other, when=self._has_table)

    def _analysis(self, menu: QMenu) -> None:
        self.compare = self._add(menu, "&Compare", self.window.compare, "Ctrl+R", self._has_table)
        self._add(menu, "&Stop", self.document.stop, "Esc", self.document.jobs.is_busy)
        menu.addSeparator()
        parent, show = self.window.storage.window, partial(self.window.go_to, "added_value")
        self._add(menu, "&Added value of columns…", lambda: ask_sets(parent, self.document, show), when=self._has_table)
        self.calibrate = self._add(
            menu,
            "Correct &probabilities that are off",
            lambda: self.document.change(calibrate=self.calibrate.isChecked()),
            when=self._has_table,
        )
        self.calibrate.setCheckable(True)
        menu.aboutToShow.connect(lambda: self.calibrate.setChecked(self.document.recipe.fitting.calibrate))

    def _view(self, menu: QMenu) -> None:
        for number, (place, title) in enumerate(TITLES.items(), 1):
            self._add(menu, f"&{title}", partial(self.window.go_to, place), f"Ctrl+{number}", self._has_table)
        menu.addSeparator()
        resize = self.window.change_text_size
        larger = self._add(
            menu,
            "&Larger text",
            partial(resize, 1),
            Key.ZoomIn,
            lambda: text_size.percent() < text_size.PERCENTAGES[-1],
        )
        # On many keyboards, + needs Shift.
        larger.setShortcuts([*larger.shortcuts(), QKeySequence("Ctrl+=")])
        self._add(menu, "&Smaller text", partial(resize, -1), Key.ZoomOut, lambda: text_size.percent() > 100)
        self._add(menu, "&Normal text size", partial(resize, 0), "Ctrl+0", lambda: text_size.percent() > 100)
        menu.addSeparator()
        appearance, group = menu.addMenu("&Appearance"), QActionGroup(self)
        for name in theme.APPEARANCES:
            action = group.addAction(self._add(appearance, f"&{name}", partial(self.window.set_appearance, name)))
            action.setCheckable(True)
            action.setChecked(name == places.preferences().value("appearance", "System"))

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Help and glossary", lambda: help.show_topic_at_focus(menu.parentWidget() or menu), "F1")
        self._add(menu, "Open the &log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(places.log_file())))
        if desktop.can_register():
            self._add(menu, "Add Tenfold to this &computer", self.window.register)
        about = (
            f"Tenfold {VERSION}\n\nCompares classifiers on your table, "
            "without a network.\nFree software under the MIT licence."
        )
        self._add(menu, "&About Tenfold", lambda: QMessageBox.about(menu.parentWidget(), "About Tenfold", about))
