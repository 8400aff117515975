"""The dialog that names sets of columns."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from gui.document import Document
from gui.widgets.controls import STRETCH, button, column, link, named, row, scrolled
from gui.widgets.form_dialog import FormDialog
from model.experiment.column_sets import MOST_SETS, check_sets
from model.experiment.study import Study
from model.recipe import ColumnSet

SENTENCE = (
    "Tick the columns of each set. The others are compared with the first, so put what is already known there, "
    "and the same with your marker in the second. All are tested on the same rows and folds."
)


class SetEditor(QWidget):
    def __init__(self, start: ColumnSet, columns: Sequence[str], remove: Callable[["SetEditor"], None]) -> None:
        super().__init__()
        self.name = named(QLineEdit(start.name, placeholderText="Name"), "Name of the set")
        self.list = named(QListWidget(), "Columns of the set")
        self.list.setUniformItemSizes(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        ticked = set(start.columns)
        # A column that is no longer used stays on offer while it is ticked, so that it is not dropped unseen.
        self.items = [QListWidgetItem(name, self.list) for name in dict.fromkeys([*columns, *start.columns])]
        for item in self.items:
            item.setSizeHint(QSize(0, 3 * self.fontMetrics().height() // 2))
            item.setCheckState(Qt.CheckState.Checked if item.text() in ticked else Qt.CheckState.Unchecked)
        links = row(
            link("All", partial(self._tick_shown, Qt.CheckState.Checked)),
            link("None", partial(self._tick_shown, Qt.CheckState.Unchecked)),
            STRETCH,
            link("Remove", lambda: remove(self)),
        )
        self.setLayout(column(self.name, self.list, links, spacing=4, grow=self.list))
        self.setMinimumWidth(190)

    @property
    def value(self) -> ColumnSet:
        ticked = (item.text() for item in self.items if item.checkState() == Qt.CheckState.Checked)
        return ColumnSet(" ".join(self.name.text().split()), tuple(ticked))

    def show_only(self, wanted: str) -> None:
        for item in self.items:
            item.setHidden(wanted.casefold() not in item.text().casefold())

    def _tick_shown(self, state: Qt.CheckState) -> None:
        for item in self.items:
            if not item.isHidden():
                item.setCheckState(state)


class SetsDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, study: Study) -> None:
        self.document, self.study, self.editors = document, study, list[SetEditor]()
        self.search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.add, self.sets = button("Add a set", self._add_another), row(spacing=12)
        area = scrolled(self.sets, "Sets of columns")
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        fields = column(row(self.search, self.add), area, grow=area)
        super().__init__(parent, "Sets of columns", SENTENCE, fields, "Compare the sets", self._apply)
        self.search.textChanged.connect(self._filter)
        for own in document.recipe.viewing.column_sets or (ColumnSet("Known", ()), ColumnSet("With marker", ())):
            self._add(own)
        self.resize(680, 520)

    def _add(self, start: ColumnSet) -> None:
        self.editors.append(SetEditor(start, self.study.dataset.columns, self._remove))
        self.sets.addWidget(self.editors[-1])
        self.add.setEnabled(len(self.editors) < MOST_SETS)
        self._filter()

    def _add_another(self) -> None:
        self._add(ColumnSet(f"Set {len(self.editors) + 1}", self.editors[0].value.columns if self.editors else ()))

    def _remove(self, editor: SetEditor) -> None:
        self.editors.remove(editor)
        editor.hide()
        editor.deleteLater()
        self.add.setEnabled(True)

    def _filter(self) -> None:
        for editor in self.editors:
            editor.show_only(self.search.text())

    def _apply(self) -> None:
        """Removing every set ends the comparison of sets."""
        sets = tuple(editor.value for editor in self.editors)
        if sets:
            check_sets(sets, self.study)
        self.document.change(column_sets=sets)
        if sets and not self.document.is_running and (self.document.card is None or self.document.is_outdated):
            self.document.compare()


def ask_sets(parent: QWidget, document: Document, then: Callable[[], object] = lambda: None) -> None:
    if document.study:
        dialog = SetsDialog(parent, document, document.study)
        dialog.accepted.connect(then)
        dialog.open()
    elif document.problem:
        document.failed.emit(document.problem)
