"""The reading options, with a live preview."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from gui.document import Document
from gui.text_size import scaled
from gui.widgets.controls import STRETCH, Number, Picker, button, column, label, named, row
from gui.widgets.rows import RowsModel
from gui.widgets.tables import GridView
from model.data.read import Reader
from model.data.table import SEPARATORS, Table
from model.errors import InputError
from model.recipe import Reading
from model.words import capitalised

AUTOMATIC: dict[str | None, str] = {None: "Automatic"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese (simplified)",
    "cp950": "Chinese (traditional)",
    "cp949": "Korean",
}
PREVIEW_ROWS = 100


class ReadingDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        reader: Reader,
        accept: Callable[[Table, Reading], None],
        reading: Reading,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reading options")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.document, self.reader, self.on_accept, self.reading = document, reader, accept, reading
        self.table: Table | None = None
        form, self.pickers = QFormLayout(), dict[str, Picker]()
        for field, name, choices in (
            ("sheet", "Sheet", {reading.sheet: reading.sheet} if reading.sheet else {}),
            ("separator", "Separator", {mark: capitalised(name) for mark, name in SEPARATORS.items()}),
            ("decimal", "Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
            ("dates", "Dates", {"dmy": "Day first: 31/12/2024", "mdy": "Month first: 12/31/2024"}),
            ("encoding", "Encoding", ENCODINGS),
        ):
            picker = self.pickers[field] = Picker(name, letters=22)
            picker.offer({**AUTOMATIC, **choices}, getattr(reading, field))
            picker.picked.connect(partial(self._change, field))
            form.addRow(name, picker)
        self.header_row = Number("Row of column names", -1, 10_000, tip="0 says that the file has no column names.")
        self.header_row.setSpecialValueText("Automatic")
        self.header_row.setFixedWidth(scaled(120))
        self.header_row.display(-1 if reading.header_row is None else reading.header_row)
        self.header_row.entered.connect(lambda value: self._change("header_row", None if value < 0 else value))
        form.addRow("Names in row", self.header_row)
        self.missing = named(
            QLineEdit("; ".join(reading.missing), placeholderText="such as -999; unknown"), "Also missing"
        )
        self.missing.textEdited.connect(lambda text: self._change("missing", split_values(text)))
        form.addRow("Also missing", self.missing)
        self.boxes = dict[str, QCheckBox]()
        for field, name, tip in (
            ("transpose", "Samples are in columns", "Turns the table, so that each column of the file becomes a row."),
            ("keep_lines", "Keep totals and notes", "Keeps what looks like totals, notes, units or a legend."),
        ):
            box = self.boxes[field] = named(QCheckBox(name), name, tip)
            box.setChecked(getattr(reading, field))
            box.toggled.connect(partial(self._change, field))
            form.addRow("", box)
        self.summary, self.preview = label(wrap=True), GridView("Preview", RowsModel)
        self.use = button("Use these options", self.accept, "primary")
        right = column(self.summary, self.preview, grow=self.preview)
        body = row(form, right, spacing=16, grow=right)
        self.setLayout(column(body, row(STRETCH, button("Cancel", self.reject), self.use), margin=14, grow=body))
        self.resize(940, 480)
        self._read()

    def _change(self, field: str, value: object) -> None:
        # A field that is still being typed in reports its value as the dialog closes.
        if self.isVisible():
            self.reading = self.reading.but(**{field: value})
            self._read()

    def _read(self) -> None:
        self.use.setEnabled(False)
        self.summary.setText("Reading…")
        self.document.jobs.start("preview", partial(self.reader, self.reading), self._show, self._show)

    def _show(self, outcome: Table | Exception) -> None:
        model = self.preview.grid
        assert isinstance(model, RowsModel)
        if isinstance(outcome, Exception):
            self.summary.setText(str(outcome))
            model.present(None)
            if not isinstance(outcome, InputError):
                self.document.failed.emit(outcome)
            return
        self.table, origin = outcome, outcome.origin
        self.use.setEnabled(True)
        self.summary.setText(outcome.how_read())
        model.present(outcome, np.arange(min(len(outcome), PREVIEW_ROWS)))
        self.preview.widen_for_headings()
        self.pickers["sheet"].offer({**AUTOMATIC, **{name: name for name in origin.sheets}}, self.reading.sheet)
        self.pickers["sheet"].setEnabled(bool(origin.sheets))
        self.pickers["separator"].setEnabled(origin.separator is not None)

    def done(self, code: int) -> None:
        super().done(code)
        self.document.jobs.cancel("preview")
        if code and self.table is not None:
            self.on_accept(self.table, self.reading)


def split_values(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))
