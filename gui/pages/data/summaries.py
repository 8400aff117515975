"""The further tabs of the Data page: columns, correlations and the scatter plot."""

import numpy as np
from PySide6.QtWidgets import QMenu

from gui.document import Document, Selection, Topic
from gui.pages.data.header import ROLE_NAMES
from gui.pages.data.repairs import fill_column_menu
from gui.plots.frame import PlotFrame
from gui.plots.heatmap import HeatmapPlot
from gui.plots.points import PointsPlot
from gui.widgets.controls import STRETCH, Picker, button, column, label, row
from gui.widgets.panel import ComputedPanel
from gui.widgets.tables import FrameView, passing_menu
from model.charts import grids, maps
from model.charts.shapes import Points
from model.data import describe
from model.experiment.study import Draft


class _DraftPanel(ComputedPanel):
    watches = Topic.TABLE | Topic.DRAFT | Topic.THEME

    def refresh(self) -> None:
        if self.document.draft is None:
            self.give_up("Checking the data…")
        else:
            self.describe(self.document.draft)

    def describe(self, draft: Draft) -> None:
        raise NotImplementedError


class _ColumnList(FrameView):
    def __init__(self, document: Document) -> None:
        super().__init__("Column summary")
        self.document = document

    def fill_changes(self, menu: QMenu) -> None:
        fill_column_menu(menu, self, self.document, self.grid.frame["Column"].iloc[self.selected()[0]].tolist())

    def fill_menu(self, menu: QMenu) -> None:
        self.fill_changes(menu)
        menu.addSeparator()
        super().fill_menu(menu)


class SummaryPanel(_DraftPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table, self.change = _ColumnList(document), button("Change the selected columns…", self._offer_changes)
        hint = label("Hold Shift or Ctrl to select several.", "quiet")
        self.set_body(column(row(self.change, hint, STRETCH), self.table, spacing=6))
        self.setLayout(column(self.stack))

    def describe(self, draft: Draft) -> None:
        self.compute(
            lambda watch: describe.column_summary(draft.table, draft.review).replace({"Role": ROLE_NAMES}),
            self.table.present,
        )

    def _offer_changes(self) -> None:
        menu = passing_menu(self)
        self.table.fill_changes(menu)
        if menu.isEmpty():
            menu.addAction("Select one or more columns in the list first").setEnabled(False)
        menu.popup(self.change.mapToGlobal(self.change.rect().bottomLeft()))


class CorrelationPanel(_DraftPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.figure = PlotFrame(HeatmapPlot())
        self.set_body(column(self.figure))
        self.setLayout(column(self.stack))

    def describe(self, draft: Draft) -> None:
        self.compute(
            lambda watch: grids.correlations(describe.associations(draft.table, draft.review)), self.figure.present
        )


class ScatterPanel(_DraftPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.across, self.up, self.plot = (
            Picker("Column across", letters=16),
            Picker("Column up", letters=16),
            PointsPlot(),
        )
        self.figure, self.rows = PlotFrame(self.plot), np.empty(0, int)
        self.across.picked.connect(self.refresh)
        self.up.picked.connect(self.refresh)
        self.plot.picked.connect(self._pick)
        document.changed.connect(self._mark)
        self.set_body(column(self.figure))
        self.setLayout(
            column(row(label("Across"), self.across, label("Up"), self.up, STRETCH), self.stack, grow=self.stack)
        )

    def describe(self, draft: Draft) -> None:
        usable = {own.name: own for own in draft.table.columns if own.kind not in ("text", "empty")}
        if len(usable) < 2:
            self.give_up("A scatter plot needs two columns of numbers, dates or categories.")
            return
        likely = sorted(
            list(usable)[:50], key=lambda name: (draft.review.roles[name] != "feature", usable[name].distinct < 10)
        )
        for picker, default in zip((self.across, self.up), likely, strict=False):
            picker.offer(dict(zip(usable, usable, strict=True)), picker.value if picker.value in usable else default)
        across, up = usable[self.across.value], usable[self.up.value]
        self.compute(lambda watch: maps.scatter(across, up, draft.review.target), self._display)

    def _display(self, outcome: tuple[Points, np.ndarray]) -> None:
        self.rows = outcome[1]
        self.figure.present(outcome[0])
        self._mark(Topic.SELECTION)

    def _pick(self, positions: np.ndarray) -> None:
        if self.document.source is not None and not self.document.jobs.is_busy(self.channel):
            self.document.select(
                Selection(self.document.source.table, self.rows[positions], "picked in the scatter plot")
            )

    def _mark(self, topics: Topic) -> None:
        selection, source = self.document.selection, self.document.source
        if Topic.SELECTION in topics:
            rows = selection.rows if selection and source and selection.table is source.table else np.empty(0, int)
            self.plot.mark(np.flatnonzero(np.isin(self.rows, rows)))
