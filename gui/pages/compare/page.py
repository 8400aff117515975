"""The Results page: the answer, the evidence, and what to do next."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QTabWidget, QWidget

from gui.document import Document
from gui.explore.confusion import LiveConfusionView
from gui.explore.curves import LiveRocView
from gui.explore.view import FigureView
from gui.jobs import Work
from gui.pages.compare.history import HistoryPanel
from gui.pages.compare.leaderboard import LeaderboardPanel
from gui.pages.compare.legend import Legend
from gui.pages.compare.next_steps import NextSteps
from gui.pages.compare.verdict import VerdictPanel
from gui.plots.heatmap import HeatmapPlot
from gui.storage import Storage
from gui.widgets.controls import column, framed, named, row, scrolled
from gui.widgets.doubts import DoubtsPanel
from gui.widgets.outdated import OutdatedNotice
from model.charts import grids
from model.evaluate.scorecard import Scorecard

# The least room for the two plots.
PLOT_LINES, PLOT_LETTERS = 12, 64


class DifferencesView(FigureView):
    awaited, needs_classifier = "which differences are more than luck", False
    topic = "Differences"

    def __init__(self, document: Document) -> None:
        super().__init__(document, HeatmapPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: grids.differences(card)


class Evidence(QWidget):
    """The leaderboard, with the plots beside it, or below it where the page is narrow."""

    def __init__(self, leaderboard: LeaderboardPanel, roc: QWidget, confusion: QWidget, legend: Legend) -> None:
        super().__init__()
        self.leaderboard, plots = leaderboard, row()
        for plot in (roc, confusion):
            plot.setMinimumHeight(PLOT_LINES * self.fontMetrics().height())
            plots.addWidget(plot, 1)
        self.plots = framed(column(plots, legend, spacing=4, grow=plots))
        self.sides = row(leaderboard, self.plots, grow=self.plots)
        self.setLayout(self.sides)
        self.sides.setContentsMargins(0, 4, 0, 0)
        leaderboard.fitted.connect(self._arrange)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self.sides.setSpacing(0 if self.leaderboard.view.isHidden() else 16)
        left_over = self.width() - self.leaderboard.view.sizeHint().width()
        is_wide = left_over >= self.fontMetrics().horizontalAdvance("x" * PLOT_LETTERS)
        self.sides.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)


class Page(QWidget):
    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__()
        self.verdict, self.leaderboard = VerdictPanel(document), LeaderboardPanel(document)
        self.roc, self.confusion = LiveRocView(document), LiveConfusionView(document)
        self.differences, self.history = DifferencesView(document), HistoryPanel(document)
        self.legend = Legend(document)
        self.tabs = named(QTabWidget(), "Evidence")
        named(self.tabs.tabBar(), "Evidence")
        self.tabs.addTab(Evidence(self.leaderboard, self.roc, self.confusion, self.legend), "Leaderboard")
        self.tabs.addTab(self.differences, "Differences")
        self.tabs.addTab(self.history, "History")
        self.tabs.setCornerWidget(self.leaderboard.options)
        self.outdated, self.doubts = OutdatedNotice(document), DoubtsPanel(document)
        # On a small screen, with rows selected below, the results scroll instead of stretching the window.
        results = scrolled(column(self.outdated, self.verdict, self.doubts, self.tabs, grow=self.tabs), "Results")
        self.setLayout(column(results, NextSteps(document), grow=results))
