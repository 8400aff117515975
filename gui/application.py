"""The running program: one window, and what has to be set up around it."""

import gc
import logging
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gui import places
from gui.window import Window
from model import RESOURCES, VERSION


class Application(QApplication):
    def __init__(self, argv: list[str]) -> None:
        super().__init__(["tenfold"])
        self.setApplicationName("Tenfold")
        self.setApplicationVersion(VERSION)
        self.setDesktopFileName("tenfold")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        share_interpreter(self)
        self.window = Window()
        self.window.warmed_up.connect(self.window.build_ahead, Qt.ConnectionType.QueuedConnection)
        for name in argv:
            self.window.storage.open(Path(name))

    def run(self) -> int:
        logging.basicConfig(handlers=[places.log_handler()], format="%(asctime)s %(message)s")
        sys.excepthook = lambda kind, error, trace: self.window.document.failed.emit(error)
        self.window.show()
        return self.exec()

    def event(self, event: QEvent) -> bool:
        # macOS hands over a double-clicked file in this way.
        if isinstance(event, QFileOpenEvent):
            self.window.storage.open(Path(event.file()))
        return super().event(event)


def share_interpreter(owner: QObject) -> None:
    """Lets background threads run Python without harming the window's."""
    # Painting takes the interpreter lock thousands of times, and by default would wait 5 ms for it each time.
    sys.setswitchinterval(0.0001)
    # A collection in a background thread would destroy Qt objects there, which crashes.
    gc.disable()
    gc.freeze()

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > 2_000:
            gc.collect(2 if old > 10 else 1 if middle > 5 else 0)

    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()
