"""The table itself: sorting, finding, and the menus of its columns and rows."""

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from gui.document import Document, Selection, Topic
from gui.pages.data.header import ColumnHeader
from gui.pages.data.repairs import fill_column_menu
from gui.text_size import scaled
from gui.widgets.controls import STRETCH, column, label, link, named, row
from gui.widgets.formula_dialogs import ask_formula, ask_rule
from gui.widgets.panel import Panel
from gui.widgets.rows import RowsModel
from gui.widgets.tables import GridView, passing_menu
from model.data import search
from model.data.row_choice import left_out_by_hand
from model.data.shaping.by_hand import describe_rows
from model.data.table import Table
from model.recipe import LeftOut
from model.watch import Watch
from model.words import counted

MOST_WIDENED = 200  # Columns of sentences, among the first so many.


class DataView(GridView):
    grid: RowsModel

    def __init__(self, panel: "TablePanel") -> None:
        super().__init__("Table", RowsModel, panel.header)
        self.panel = panel

    def fill_menu(self, menu: QMenu) -> None:
        (rows, columns), document = self.selected(), self.panel.document
        if len(rows) and document.source is not None:
            selection = Selection(document.source.table, np.sort(rows), "picked in the table")
            menu.addAction(f"Mark {counted(len(rows), 'row')} in all views", lambda: document.select(selection))
            menu.addAction(f"Leave out {counted(len(rows), 'row')}", lambda: self.panel.leave_out(rows))
            self.panel.fill_menu(
                menu.addMenu("Column" if len(columns) == 1 else f"{len(columns):,} columns"), columns.tolist()
            )
            menu.addSeparator()
        super().fill_menu(menu)


class TablePanel(Panel):
    watches = Topic.TABLE | Topic.DRAFT | Topic.SELECTION | Topic.THEME

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.header = ColumnHeader(document)
        self.view = DataView(self)
        self.search = named(QLineEdit(placeholderText="Find in the table"), "Find in the table")
        self.search.setFixedWidth(scaled(220))
        self.count = label(style="quiet")
        self.bring_back = link("Bring back", lambda: document.change(left_out_rows=()))
        self._source: Table | None = None
        self._typing = QTimer(self, singleShot=True, interval=200)
        self._typing.timeout.connect(self._arrange)
        self.search.textEdited.connect(lambda: self._typing.start())
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        # A click on a heading opens its menu, and must not select a million cells first.
        self.header.sectionPressed.disconnect()
        self.header.sectionEntered.disconnect()
        self.header.sectionClicked.connect(self._open_menu)
        self.header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.customContextMenuRequested.connect(lambda point: self._open_menu(self.header.logicalIndexAt(point)))
        hint = label("Click a heading to sort or change its column.", "quiet")
        self.setLayout(column(row(self.search, self.count, self.bring_back, STRETCH, hint), self.view, spacing=6))

    def refresh(self) -> None:
        document, model = self.document, self.view.grid
        source = document.source.table if document.source else None
        if source is not self._source or (document.table and document.table.names != model.names):
            self._source, self.header.sorted_by = source, None
            document.jobs.cancel("arrange")
            self.search.clear()
            model.present(document.table)
            self.view.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(str(len(model.order))) + 18)
            for place, own in enumerate(model.table.columns[:MOST_WIDENED] if model.table else ()):
                self.view.setColumnWidth(place, self.header.width_for(own))
        elif model.table is not document.table and self.header.sorted_by:
            self._arrange()
        model.table = document.table
        if source is not None:
            target = document.draft.review.target if document.draft else None
            model.dimmed_rows, model.marked_rows = np.full(len(source), target is not None), np.zeros(len(source), bool)
            if document.draft:
                model.dimmed_rows[target.rows if target else []] = False
                model.dimmed_columns = np.array([role == "ignored" for role in document.draft.review.roles.values()])
            if document.selection and document.selection.table is source:
                model.marked_rows[document.selection.rows] = True
        self.header.forget()
        self.view.viewport().update()
        self._show_count()

    def _show_count(self) -> None:
        shown = len(self.view.grid.order)
        left_out = sum(len(own.keys) for own in self.document.recipe.shaping.left_out_rows)
        parts = [f"{counted(shown, 'row')} found"] * bool(self.search.text().strip())
        self.count.setText(" · ".join(parts + [f"{counted(left_out, 'row')} left out"] * bool(left_out)))
        self.bring_back.setVisible(bool(left_out))

    def sort(self, position: int | None, descending: bool = False) -> None:
        self.header.sorted_by = None if position is None else (position, descending)
        self._arrange()

    def _arrange(self) -> None:
        table, text, by = self.document.table, self.search.text().strip(), self.header.sorted_by
        if table is None:
            return

        def order(watch: Watch) -> np.ndarray:
            rows = search.sorted_rows(table.columns[by[0]], by[1]) if by else np.arange(len(table))
            return rows[search.rows_holding(table, text, watch)[rows]] if text else rows

        def show(rows: np.ndarray) -> None:
            self.view.grid.reorder(rows)
            self._show_count()

        self.document.jobs.start("arrange", order, show)

    def leave_out(self, rows: np.ndarray) -> None:
        document = self.document
        assert document.source is not None
        table, shaping = document.source.table, document.recipe.shaping

        def describe(watch: Watch) -> LeftOut | None:
            new = np.setdiff1d(rows, np.flatnonzero(left_out_by_hand(table, shaping)))
            return describe_rows(table, new) if len(new) else None

        def add(left_out: LeftOut | None) -> None:
            if left_out and document.source is not None and document.source.table is table:
                document.change(left_out_rows=(*document.recipe.shaping.left_out_rows, left_out))

        document.jobs.start("leave out", describe, add)

    def _open_menu(self, position: int) -> None:
        if position >= 0:
            selected, menu = self.view.selected()[1].tolist(), passing_menu(self)
            self.fill_menu(menu, selected if position in selected else [position])
            menu.popup(
                self.header.mapToGlobal(QPoint(self.header.sectionViewportPosition(position), self.header.height()))
            )

    def fill_menu(self, menu: QMenu, positions: list[int]) -> None:
        if len(positions) == 1:
            menu.addAction("Sort, lowest first", lambda: self.sort(positions[0]))
            menu.addAction("Sort, highest first", lambda: self.sort(positions[0], descending=True))
        if self.header.sorted_by:
            menu.addAction("Back to the file's order", lambda: self.sort(None))
        menu.addSeparator()
        if len(positions) == 1:
            name, document = self.view.grid.names[positions[0]], self.document
            menu.addAction("Use only rows where it…", lambda: ask_rule(self, document, name))
            menu.addAction("Compute a column from it…", lambda: ask_formula(self, document, name))
            menu.addSeparator()
        fill_column_menu(menu, self, self.document, [self.view.grid.names[position] for position in positions])
