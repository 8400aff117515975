"""The main window: it assembles the pages, the menus and the status bar."""

import gc
import importlib
import logging
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QRect, QSize, QTimer, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from gui import desktop, icons, places, text_size, theme
from gui.document import Document, Topic
from gui.menus import Menus
from gui.navigation import TITLES, Place
from gui.pages.compare.drawer import Drawer
from gui.pages.start import StartPage
from gui.recovery import Recovery
from gui.renewal import Renewal
from gui.reports import Reports
from gui.saver import Saver
from gui.storage import Storage
from gui.widgets.controls import Stack, column, framed, row, side_list
from gui.widgets.guide import Guide
from gui.widgets.notice import Actions, Notice
from gui.widgets.progress import Progress
from gui.widgets.question import QuestionBar
from gui.widgets.selection import SelectionPanel
from model import VERSION
from model.errors import ChangedElsewhereError, InputError
from model.export.project import HOLDS_THE_TABLE

# Pages are imported once the window shows, since the plotting library is slow to load.
PAGES: dict[str, str] = {
    Place.DATA: "gui.pages.data.page",
    Place.COMPARE: "gui.pages.compare.page",
    Place.FOLDS: "gui.pages.folds",
    Place.EXPLORE: "gui.pages.explore",
    Place.PREDICT: "gui.pages.predict",
    Place.REPORT: "gui.pages.report",
}
ICONS = {
    Place.DATA: "table",
    Place.COMPARE: "trophy-outline",
    Place.FOLDS: "view-week-outline",
    Place.EXPLORE: "compass-outline",
    Place.PREDICT: "target",
    Place.REPORT: "file-document-outline",
}
FIRST_SIZE, SMALLEST_SIZE = QSize(1280, 800), QSize(1040, 620)
# The system tells the size of the title bar and borders only once the window shows.
FRAME = QMargins(4, 32, 4, 4)
LOADED_LATER = ("chardet", "clevercsv", "psutil", "scipy.special", "model.export.folder")


class Window(QMainWindow):
    warmed_up = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        text_size.apply()
        self.document = Document(self)
        self.storage, self.saver = Storage(self.document, self), Saver(self.document, self)
        self.reports = Reports(self.saver)
        self.recovery, self.renewal = Recovery(self.storage), Renewal(self.storage)
        self.menus = Menus(self.menuBar(), self)
        self.banner, self.guide = Notice(self), Guide(self.document, self.go_to, self.page)
        self.start = StartPage(self.storage)
        self.question = QuestionBar(self.document, self.menus.compare, self.menus.export, self.menus.export_menu)
        self.navigation = side_list("Pages", TITLES.values(), 10)
        self.navigation.setFixedWidth(
            self.fontMetrics().horizontalAdvance(max(TITLES.values(), key=len)) + text_size.scaled(64)
        )
        for position, place in enumerate(TITLES):
            self.navigation.item(position).setIcon(icons.icon(ICONS[place], "muted"))
        self.pages, self._built = Stack(), dict[str, QWidget]()
        self.selection = SelectionPanel(self.document)
        self.drawer = Drawer(self.document)
        self.question.setup.toggled.connect(self.drawer.setVisible)
        shown = row(self.pages, self.drawer, grow=self.pages)
        work = column(self.question, self.guide, shown, self.selection, grow=shown)
        self.screens = Stack()
        self.screens.addWidget(self.start)
        self.screens.addWidget(framed(row(self.navigation, work, spacing=12, grow=work)))
        whole = column(self.screens)
        whole.setContentsMargins(12, 8, 12, 0)
        self.setCentralWidget(framed(whole))
        # Only now, since a style sheet is worked through again whenever a widget gets a new parent.
        theme.apply()
        self.progress = Progress(self.document)
        self.setStatusBar(self.progress)
        self._may_close = self._closes_after_writing = False

        self.navigation.currentRowChanged.connect(
            lambda index: self.pages.setCurrentWidget(self.page(list(PAGES)[index]))
        )
        self.document.changed.connect(self._on_change)
        self.document.failed.connect(self._report)
        self.document.blank_rows_wanted.connect(self._predict_blank_rows)
        self.document.view_wanted.connect(self.go_to)
        self.renewal.file_changed.connect(self._offer_reload)
        self.renewal.renewed.connect(self._show_renewed)
        self.storage.sample_opened.connect(self.guide.offer)
        self.document.jobs.changed.connect(self._close_if_written)
        self.storage.saved_as.connect(lambda path: self.banner.tell(f"Saved {path.name}. {HOLDS_THE_TABLE}", {}))
        self.storage.refused.connect(self._offer_another_file)
        self.saver.written.connect(self._announce)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._on_change(Topic.TABLE)
        self.resize(FIRST_SIZE)
        if isinstance(geometry := places.preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.fit_into(self.screen().availableGeometry())
        self.recovery.offer_orphan()
        self._is_warm = False

    def fit_into(self, screen: QRect) -> None:
        room = screen.marginsRemoved(FRAME)
        self.setMinimumSize(SMALLEST_SIZE.boundedTo(room.size()))
        if not room.contains(self.geometry()) and not (self.isMaximized() or self.isFullScreen()):
            fitted = QRect(room.topLeft(), self.size().boundedTo(room.size()))
            fitted.moveCenter(room.center())
            self.setGeometry(fitted)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_warm:
            self._is_warm = True
            QTimer.singleShot(30, self, self._warm_up)

    def _warm_up(self) -> None:
        if not self._may_close:
            _ = self.document.pool
            importlib.import_module("gui.stock_icons").install()
            for module in PAGES.values():
                importlib.import_module(module)
            gc.freeze()
            self.warmed_up.emit()
            self.document.jobs.start(
                "warm up", lambda watch: list(map(importlib.import_module, LOADED_LATER)), lambda _: gc.freeze()
            )

    def build_ahead(self, names: Sequence[str] = (Place.DATA, Place.COMPARE, Place.EXPLORE)) -> None:
        """Builds the costliest pages, one at a time. Building and first showing one in a single step would stall."""
        if names and not self._may_close:
            self.page(names[0]).ensurePolished()
            QTimer.singleShot(20, self, lambda: self.build_ahead(names[1:]))

    def page(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = importlib.import_module(PAGES[name]).Page(self.document, self.storage)
            self.pages.addWidget(self._built[name])
        return self._built[name]

    def go_to(self, place: str) -> None:
        """A page, or a view of the Explore page."""
        self.navigation.setCurrentRow(list(PAGES).index(place if place in PAGES else Place.EXPLORE))
        if place not in PAGES:
            self.page(Place.EXPLORE).show_view(place)  # type: ignore[attr-defined]

    def compare(self) -> None:
        self.banner.hide()
        if self.document.problem is None:
            self.go_to(Place.COMPARE)
        self.document.compare()

    def _predict_blank_rows(self) -> None:
        self.go_to(Place.PREDICT)
        self.page(Place.PREDICT).predict_blank_rows()  # type: ignore[attr-defined]

    def _receiver(self) -> Storage:
        """On the Predict page, a pasted or dropped table holds new rows."""
        on_predict = self.document.card is not None and self.pages.currentWidget() is self._built.get(Place.PREDICT)
        return self.pages.currentWidget() if on_predict else self.storage  # type: ignore[return-value]

    def paste(self) -> None:
        self._receiver().paste()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._receiver().open(Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())))

    def register(self) -> None:
        desktop.register()
        self.banner.tell("Project files now open in Tenfold with a double click. Leave its folder where it is.", {})

    def set_appearance(self, name: str) -> None:
        places.preferences().setValue("appearance", name)
        self._follow_theme()

    def change_text_size(self, steps: int) -> None:
        text_size.choose(steps)
        self._follow_theme()

    def _follow_theme(self) -> None:
        if theme.apply():
            self.document.changed.emit(Topic.THEME)

    def _on_change(self, topics: Topic) -> None:
        is_open = self.document.source is not None
        if Topic.TABLE in topics:
            self.banner.hide()
            self.guide.hide()
            if is_open:
                self.go_to(Place.COMPARE if self.document.results else Place.DATA)
            self.screens.setCurrentIndex(int(is_open))
            (self.question.target if is_open else self.start.open).setFocus()
        if Topic.SAVED in topics:
            self.banner.hide()
        self.setWindowTitle(f"{self.storage.name}[*] – Tenfold" if is_open else "Tenfold[*]")
        self.setWindowModified(self.storage.has_unsaved_work)

    def _offer_another_file(self, error: InputError, choose: Callable[[], object]) -> None:
        self.banner.complain(str(error), {"Choose another file…": choose})

    def _report(self, error: BaseException) -> None:
        self._closes_after_writing = False
        if isinstance(error, ChangedElsewhereError):
            ways: Actions = {
                "Save under another name…": lambda: self.storage.save(ask=True),
                "Replace the other version": lambda: self.storage.save(overwrite=True),
            }
            self.banner.complain(str(error), ways)
        elif isinstance(error, InputError):
            self.banner.complain(str(error), {})
        elif isinstance(error, MemoryError):
            self.banner.complain(
                "There is not enough memory for that. Close other programs, or use a part of the table.", {}
            )
        else:
            details = f"Tenfold {VERSION}\n" + "".join(traceback.format_exception(error))
            logging.error(details)
            text = "Something went wrong inside Tenfold, and the last step was not completed. Your work is still open."
            self.banner.complain(text, {"Copy details": lambda: QApplication.clipboard().setText(details)})

    def _offer_reload(self, files: str) -> None:
        text = f"There is a newer version of {files}. Reloading keeps your setup and your earlier results."
        self.banner.ask(text, {"Reload": self.renewal.reload})

    def _show_renewed(self) -> None:
        self.banner.hide()
        self.go_to(Place.DATA)

    def _announce(self, path: Path) -> None:
        folder = QUrl.fromLocalFile(path if path.is_dir() else path.parent)
        actions: Actions = {"Show folder": lambda: QDesktopServices.openUrl(folder)}
        self.banner.tell(
            f"Saved {path}",
            actions | ({"Also a report to read": lambda: self.go_to(Place.REPORT)} if path.is_dir() else {}),
        )

    def _close_if_written(self) -> None:
        if self._closes_after_writing and not self.document.jobs.is_writing:
            self._closes_after_writing = False
            QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        def allow() -> None:
            self._may_close = True
            QTimer.singleShot(0, self, self.close)

        if self.document.jobs.is_writing:
            # The window stays until its files are written, and for good if one of them fails.
            self._may_close, self._closes_after_writing = False, True
            event.ignore()
            return
        if not self._may_close:
            self.storage.unless_cancelled(allow)
        if not self._may_close:
            event.ignore()
            return
        places.preferences().setValue("geometry", self.saveGeometry())
        self.document.close()
        self.recovery.close()
