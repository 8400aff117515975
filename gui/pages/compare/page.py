"""The Compare page: the choices on the left, and the verdict, leaderboard and plots on the right."""

from PySide6.QtWidgets import QTabWidget, QWidget

from gui.document import Document, Topic
from gui.explore.confusion import LiveConfusionView
from gui.explore.curves import LiveRocView
from gui.explore.view import FigureView
from gui.jobs import Work
from gui.pages.compare.history import HistoryPanel
from gui.pages.compare.leaderboard import LeaderboardPanel
from gui.plots.heatmap import HeatmapPlot
from gui.storage import Storage
from gui.widgets.blank_rows import BlankRowsButton
from gui.widgets.controls import STRETCH, column, framed, label, named, row, scrolled
from gui.widgets.doubts import DoubtsPanel
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import Panel
from model.charts import grids
from model.evaluate.scorecard import Scorecard
from model.text.verdict import verdict


class VerdictPanel(Panel):
    watches = Topic.CARD

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = label(wrap=True)
        self.text.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.blank_rows = BlankRowsButton(document)
        self.setLayout(column(framed(column(self.text, row(self.blank_rows, STRETCH), margin=10), "card")))

    def refresh(self) -> None:
        card = self.document.card
        waiting = "Press Compare to test the ticked classifiers. What the results mean will stand here, in plain words."
        self.text.setText(
            waiting
            if card is None
            else verdict(card, with_doubts=False) or "Comparing… The verdict follows when all folds have finished."
        )


class DifferencesView(FigureView):
    awaited, needs_classifier = "which differences are more than luck", False
    topic = "Differences"

    def __init__(self, document: Document) -> None:
        super().__init__(document, HeatmapPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: grids.differences(card)


class Page(QWidget):
    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__()
        self.verdict, self.leaderboard = VerdictPanel(document), LeaderboardPanel(document)
        self.roc, self.confusion = LiveRocView(document), LiveConfusionView(document)
        self.differences, self.history = DifferencesView(document), HistoryPanel(document)
        plots = row(spacing=10)
        plots.addWidget(self.roc, 1)
        plots.addWidget(self.confusion, 1)
        self.tabs = named(QTabWidget(), "Results")
        named(self.tabs.tabBar(), "Results")
        self.tabs.addTab(framed(column(self.leaderboard, plots, spacing=6, grow=plots)), "Leaderboard")
        self.tabs.addTab(self.differences, "Differences")
        self.tabs.addTab(self.history, "History")
        self.tabs.setCornerWidget(self.leaderboard.options)
        self.outdated, self.doubts = OutdatedNotice(document), DoubtsPanel(document)
        # On a small screen, with rows selected below, the results scroll instead of stretching the window.
        results = scrolled(
            column(self.outdated, self.doubts, self.verdict, self.tabs, spacing=6, grow=self.tabs), "Results"
        )
        self.setLayout(row(results))
