"""The status bar: what is going on, and Stop."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from gui.document import Document
from gui.widgets.controls import STRETCH, framed, label, link, named, row

QUIET_SECONDS = 0.3


class Progress(QStatusBar):
    def __init__(self, document: Document) -> None:
        super().__init__(sizeGripEnabled=False)
        self.document = document
        self.bar = named(QProgressBar(maximum=1_000, textVisible=False), "Progress")
        self.bar.setFixedWidth(180)
        self.text, self.stop = label(style="quiet"), link("Stop", document.stop, "Keeps what has finished (Esc)")
        line = row(self.bar, self.stop, self.text, STRETCH)
        line.setContentsMargins(12, 0, 12, 0)
        self.addWidget(framed(line), 1)
        self.setFixedHeight(self.stop.sizeHint().height() + 8)
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._update)
        document.jobs.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        jobs = self.document.jobs
        if not jobs.is_busy():
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        job, can_stop = jobs.shown() or (None, False)
        if job is not None and time.monotonic() - job.started_at < QUIET_SECONDS and not self.document.is_running:
            job = None
        self.bar.setVisible(job is not None)
        # A comparison has its Stop in the top bar.
        self.stop.setVisible(job is not None and can_stop and not self.document.is_running)
        self.text.setText(job.progress[1] if job else "")
        self.bar.setValue(round(1_000 * job.progress[0]) if job else 0)
