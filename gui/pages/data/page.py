"""The Data page: the table and its summaries, beside the data check."""

from PySide6.QtWidgets import QTabWidget, QWidget

from gui.document import Document
from gui.pages.data.check import CheckPanel
from gui.pages.data.grid import TablePanel
from gui.pages.data.summaries import CorrelationPanel, ScatterPanel, SummaryPanel
from gui.storage import Storage
from gui.widgets.controls import named, row


class Page(QWidget):
    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__()
        self.table, self.summary = TablePanel(document), SummaryPanel(document)
        self.correlations, self.scatter = CorrelationPanel(document), ScatterPanel(document)
        self.check, self.tabs = CheckPanel(document, storage), named(QTabWidget(), "Views of the data")
        named(self.tabs.tabBar(), "Views of the data")
        self.tabs.addTab(self.table, "Table")
        self.tabs.addTab(self.summary, "Columns")
        self.tabs.addTab(self.correlations, "Correlations")
        self.tabs.addTab(self.scatter, "Scatter plot")
        self.setLayout(row(self.tabs, self.check, spacing=14, grow=self.tabs))
