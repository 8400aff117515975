"""The selected rows, shown below whichever page selected them."""

import numpy as np

from gui.document import Document, Topic
from gui.saver import Saver
from gui.text_size import scaled
from gui.widgets.controls import column, label, link, row
from gui.widgets.panel import Panel
from gui.widgets.rows import RowsModel
from gui.widgets.tables import GridView
from model.evaluate.ranking import identifier_of
from model.words import counted


class SelectionPanel(Panel):
    watches = Topic.SELECTION

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading, self.rows = label(style="heading", wrap=True), GridView("Selected rows", RowsModel)
        self.export = link("Export rows…", self._export)
        self.clear = link("Clear selection", lambda: document.select(None))
        self.setLayout(column(row(self.heading, self.export, self.clear, grow=self.heading), self.rows, spacing=2))
        self.setFixedHeight(scaled(150))
        self.hide()
        document.changed.connect(lambda: self.setVisible(document.selection is not None))

    def refresh(self) -> None:
        selection, model = self.document.selection, self.rows.grid
        assert isinstance(model, RowsModel)
        draft = self.document.draft
        model.identifier = identifier_of(draft, selection.table) if draft and selection else None
        model.present(selection.table if selection else None, selection.rows if selection else None)
        if selection:
            self.rows.fit_columns()
            self.heading.setText(f"{counted(len(selection.rows), 'row')} selected: {selection.label}")

    def _export(self) -> None:
        if selection := self.document.selection:
            table, columns = selection.table, np.arange(len(selection.table.columns))
            Saver.of(self).save_table(
                "Export the selected rows",
                "selected rows",
                lambda path: table.frame(selection.rows, columns, numbered=True),
            )
