"""Clocks for the benchmarks: time, peak memory with workers, and stalls of the event loop."""

import os
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil


def memory_of(process, with_children=True):
    total = 0
    for own in (process, *(process.children(recursive=True) if with_children else ())):
        with suppress(psutil.Error):
            total += own.memory_info().rss
    return total / 1024**2


@contextmanager
def measured(process=None, with_children=True):
    """Gives an object whose `seconds` and `peak` (in MB) are set at the end."""
    process, found, done = process or psutil.Process(), SimpleNamespace(peak=0.0), threading.Event()

    def sample():
        while not done.wait(0.2 if with_children else 0.02):
            with suppress(psutil.Error):
                found.peak = max(found.peak, memory_of(process, with_children))

    watcher, started = threading.Thread(target=sample), time.perf_counter()
    watcher.start()
    try:
        yield found
    finally:
        found.seconds = time.perf_counter() - started
        done.set()
        watcher.join()
        with suppress(psutil.Error):
            found.peak = max(found.peak, memory_of(process, with_children))


class Stage:
    """The real window with warm workers. It uses the screen if there is one."""

    def __init__(self):
        os.environ["TENFOLD_HOME"] = tempfile.mkdtemp()
        if not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        from gui import dialogs
        from gui.application import Application

        dialogs.about_unsaved = lambda *_: "discard"
        self.application = Application([])
        self.window, self.document = self.application.window, self.application.window.document
        self.document.failed.connect(lambda error: print("FAILED:", repr(error)))
        self.window.resize(1280, 720)
        self.window.show()
        self.run(lambda: None, lambda: self.document.pool.is_warm)

    def run(self, action, until=None, with_children=True):
        """Time until the condition holds, or all work has ended, with the longest stall in `stall` (ms)."""
        from PySide6.QtCore import QEvent

        jobs, stall = self.document.jobs, 0.0
        with measured(with_children=with_children) as found:
            step = action
            while True:
                started = time.perf_counter()
                step()
                stall = max(stall, time.perf_counter() - started)
                self.application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                if step is not action and (until() if until else not jobs.is_busy()):
                    break
                step = self.application.processEvents
                time.sleep(0.002)
            self.application.processEvents()
        found.stall = 1_000 * stall
        return found

    def settle(self):
        self.run(lambda: None, lambda: self.document.pool.is_warm and not self.document.jobs.is_busy())
