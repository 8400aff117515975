"""The bar above every page: what to predict, how, and the two main buttons."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from gui.document import Document, Topic
from gui.widgets.controls import STRETCH, Picker, button, label, named, row, styled
from gui.widgets.panel import Panel
from model.text.setup_line import setup_line

COMPARE = "Compare", "Test all chosen classifiers (Ctrl+R)"
STOP = "Stop", "Keeps what has finished (Esc)"


class QuestionBar(Panel):
    watches = Topic.TABLE | Topic.RECIPE | Topic.DRAFT | Topic.RUNNING

    def __init__(self, document: Document, compare: QAction, export: QAction, export_menu: QMenu) -> None:
        super().__init__(document)
        self.target = Picker("Column to predict", "The column that holds each row's class.", 20)
        self.positive = Picker("Class to look for", "The class that curves, precision and recall speak of.", 16)
        self.target.picked.connect(lambda name: document.edit(document.recipe.with_target(name)))
        self.positive.picked.connect(lambda name: document.change(positive=name, threshold=None))
        self.setup = button(
            "Classifiers and testing",
            lambda: None,
            tip="Choose the classifiers, and how to test them",
            icon="cog-outline",
        )
        self.setup.setCheckable(True)
        self.compare = button(
            "Compare", lambda: document.stop() if document.is_running else compare.trigger(), "primary"
        )
        # It keeps its width as Stop, so that nothing beside it moves.
        self.compare.setMinimumWidth(self.fontMetrics().horizontalAdvance("Compare") * 2)
        self.export = named(styled(QToolButton(), "menuButton"), "Export", "Write all reports to a new folder (Ctrl+E)")
        self.export.setText("Export")
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.export.setMenu(export_menu)
        self.export.clicked.connect(export.trigger)
        self.export.setEnabled(export.isEnabled())
        export.enabledChanged.connect(self.export.setEnabled)
        words = label("Outcome", "heading"), label("looking for", "heading")
        line = row(words[0], self.target, words[1], self.positive, STRETCH, self.setup, self.compare, self.export)
        for picker in (self.target, self.positive):
            line.setStretchFactor(picker, 100)
        self.setLayout(line)

    def refresh(self) -> None:
        document = self.document
        self.setup.setText(setup_line(document.recipe, document.study))
        text, tip = STOP if document.is_running else COMPARE
        named(self.compare, text, tip).setText(text)
        names = document.table.names if document.table else []
        self.target.offer(dict(zip(names, names, strict=True)), document.recipe.target)
        draft = document.draft
        if draft is None or (target := draft.review.target) is None or target.name != document.recipe.target:
            self.positive.offer({})
        else:
            wanted = draft.recipe.viewing.positive
            self.positive.offer({name: name for name in target.names}, target.names[target.positive(wanted)])
        self.positive.setEnabled(self.positive.count() > 0)
        for picker in (self.target, self.positive):
            # A long name may take the bar's free room.
            needed = picker.fontMetrics().horizontalAdvance(picker.currentText()) + 2 * picker.sizeHint().height()
            picker.setMaximumWidth(max(needed, picker.sizeHint().width()))
