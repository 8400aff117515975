"""The selected rows, shown below whichever page selected them."""

import numpy as np

from gui import places
from gui.document import Document, Topic
from gui.exports import Exports
from gui.widgets.panel import Panel
from gui.widgets.parts import column, label, link, row
from gui.widgets.rows import RowsModel
from gui.widgets.tables import GridView
from model.export.delimited import csv_writer
from model.words import counted


class SelectionPanel(Panel):
    watches = Topic.SELECTION

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading, self.rows = label(style="heading", wrap=True), GridView("Selected rows", RowsModel)
        self.export = link("Export rows…", self._export)
        self.clear = link("Clear selection", lambda: document.select(None))
        self.setLayout(column(row(self.heading, self.export, self.clear, grow=self.heading), self.rows, spacing=2))
        self.setFixedHeight(150)
        self.hide()
        document.changed.connect(lambda: self.setVisible(document.selection is not None))

    def refresh(self) -> None:
        selection, model = self.document.selection, self.rows.grid
        assert isinstance(model, RowsModel)
        model.present(selection.table if selection else None, selection.rows if selection else None)
        if selection:
            self.heading.setText(f"{counted(len(selection.rows), 'row')} selected: {selection.label}")

    def _export(self) -> None:
        if selection := self.document.selection:
            table, decimal = selection.table, places.decimal_mark()
            columns = np.arange(len(table.columns))
            Exports.of(self).save(
                "Export the selected rows",
                "selected rows.csv",
                lambda watch: csv_writer(table.frame(selection.rows, columns, numbered=True), decimal),
            )
