"""The bar above every page: what to predict, and the two main buttons."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from gui.document import Document, Topic
from gui.widgets.controls import STRETCH, Picker, button, label, named, row, styled
from gui.widgets.panel import Panel


class QuestionBar(Panel):
    watches = Topic.TABLE | Topic.RECIPE | Topic.DRAFT

    def __init__(self, document: Document, compare: QAction, export: QAction, export_menu: QMenu) -> None:
        super().__init__(document)
        self.target = Picker("Column to predict", "The column that holds each row's class.", 20)
        self.positive = Picker("Class to look for", "The class that curves, precision and recall speak of.", 16)
        self.target.picked.connect(lambda name: document.edit(document.recipe.with_target(name)))
        self.positive.picked.connect(lambda name: document.change(positive=name, threshold=None))
        self.compare = button("Compare", compare.trigger, "primary", "Test all chosen classifiers (Ctrl+R)")
        self.export = named(styled(QToolButton(), "menuButton"), "Export", "Write all reports to a new folder (Ctrl+E)")
        self.export.setText("Export")
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.export.setMenu(export_menu)
        self.export.clicked.connect(export.trigger)
        self.export.setEnabled(export.isEnabled())
        export.enabledChanged.connect(self.export.setEnabled)
        words = label("Predict", "heading"), label("looking for", "heading")
        self.setLayout(row(words[0], self.target, words[1], self.positive, STRETCH, self.compare, self.export))

    def refresh(self) -> None:
        document = self.document
        names = document.table.names if document.table else []
        self.target.offer(dict(zip(names, names, strict=True)), document.recipe.target)
        draft = document.draft
        if draft is None or (target := draft.review.target) is None or target.name != document.recipe.target:
            self.positive.offer({})
        else:
            wanted = draft.recipe.viewing.positive
            self.positive.offer({name: name for name in target.names}, target.names[target.positive(wanted)])
        self.positive.setEnabled(self.positive.count() > 0)
