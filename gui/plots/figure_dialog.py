"""The dialog that saves a plot as a figure for a journal."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLineEdit, QWidget

from gui import dialogs
from gui.plots.base import Plot
from gui.plots.figure_choices import FigureChoices, remember, remembered
from gui.plots.figure_preview import FigurePreview, figure_image
from gui.saver import Saver
from gui.text_size import scaled
from gui.widgets.controls import Number, Picker, button, column, label, named, row
from gui.widgets.form_dialog import FormDialog
from model.charts.drawing import FigureStyle, render
from model.charts.drawing.style import DOUBLE_COLUMN_MM, MM_PER_INCH, SINGLE_COLUMN_MM
from model.charts.shapes import Chart

_WIDTHS = {SINGLE_COLUMN_MM: "Single column", DOUBLE_COLUMN_MM: "Double column", None: "Other"}
_FORMATS = {".png": "PNG, for Word and slides", ".tiff": "TIFF", ".pdf": "PDF (vector)", ".svg": "SVG (vector)"}
_TEXTS = {"title": "Title", "x_label": "Horizontal axis", "y_label": "Vertical axis"}
LONGEST_FILE_STEM = 60


class FigureDialog(FormDialog):
    def __init__(self, plot: Plot) -> None:
        body = QWidget()
        sentence = "The font size is as printed at this width. The legend is always included."
        super().__init__(plot.window(), "Save the figure", sentence, body, "Save…", self._save)
        self.chart, self.saver, self._wording = plot.as_seen(), Saver.of(plot), plot.wording
        self._own_texts = dict(zip(_TEXTS, (self.chart.title, *self.chart.axis_labels()), strict=True))
        self._make_fields(remembered())
        self.preview, self.size_note = FigurePreview(self.chart, self.saver.document.jobs), label(style="quiet")
        shown = column(self.preview, self.size_note, grow=self.preview)
        body.setLayout(row(self._form(), shown, spacing=16, grow=shown))
        self.buttons.insertWidget(0, button("Copy picture", self._copy))
        self.buttons.insertWidget(1, button("Save the numbers…", lambda: save_numbers(self, self.chart)))
        self.columns.setFocus()
        self.preview.drawn.connect(self._tell_size)
        self.preview.refused.connect(self._tell_refusal)
        self._refresh()

    def _make_fields(self, choices: FigureChoices) -> None:
        style = choices.style
        self.columns, self.file_format = Picker("Width", letters=13), Picker("Format")
        self.file_format.offer(_FORMATS, choices.suffix)
        self.file_format.picked.connect(self._refresh)
        self.columns.picked.connect(self._pick_width)
        self.millimetres = Number("Width in millimetres", 40, 400, 1, suffix=" mm")
        self.dpi = Number("Resolution", 72, 1_200, tip="Journals ask for 300 to 1200.", suffix=" dpi")
        self.font_points = Number("Font size", 5, 24, 1, suffix=" pt")
        numbers = (
            (self.millimetres, style.width_mm, 5),
            (self.dpi, style.dpi, 50),
            (self.font_points, style.font_points, 0.5),
        )
        for number, value, step in numbers:
            number.setStepType(Number.StepType.DefaultStepType)
            number.setSingleStep(step)
            number.setFixedWidth(scaled(104))
            number.display(value)
            number.entered.connect(self._refresh)
        self.greyscale, self.with_title = (named(QCheckBox(text), text) for text in ("Greyscale", "Show the title"))
        for box, is_ticked in ((self.greyscale, style.greyscale), (self.with_title, style.with_title)):
            box.setChecked(is_ticked)
            box.toggled.connect(self._refresh)
        self.texts = {key: named(QLineEdit(), name) for key, name in _TEXTS.items()}
        for key, field in self.texts.items():
            own = self._own_texts[key]
            field.setText(self._wording.get((key, own or ""), own or ""))
            field.setCursorPosition(0)
            field.setEnabled(own is not None)
            field.textEdited.connect(self._refresh)

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        form.addRow("Width", row(self.columns, self.millimetres, grow=self.columns))
        form.addRow("Format", self.file_format)
        form.addRow("Resolution", self.dpi)
        form.addRow("Font size", self.font_points)
        form.addRow("", self.greyscale)
        form.addRow("", self.with_title)
        for key, name in _TEXTS.items():
            form.addRow(name, self.texts[key])
        return form

    @property
    def _layout_style(self) -> FigureStyle:
        """What carries over to other figures."""
        return FigureStyle(
            width_mm=self.millimetres.value(),
            dpi=int(self.dpi.value()),
            font_points=self.font_points.value(),
            greyscale=self.greyscale.isChecked(),
            with_title=self.with_title.isChecked(),
        )

    @property
    def figure_style(self) -> FigureStyle:
        title, x_label, y_label = (field.text() for field in self.texts.values())
        return replace(self._layout_style, title=title, x_label=x_label, y_label=y_label)

    def _pick_width(self, millimetres: int | None) -> None:
        if millimetres is None:
            self.millimetres.setFocus()
            self.millimetres.selectAll()
        else:
            self.millimetres.setValue(millimetres)

    def _refresh(self, *_: object) -> None:
        style = self.figure_style
        self.columns.offer(_WIDTHS, style.width_mm if style.width_mm in _WIDTHS else None)
        self.texts["title"].setEnabled(style.with_title)
        self.preview.request(style)
        self._tell_size()

    def _tell_size(self) -> None:
        style, image = self.figure_style, self.preview.image
        if image.isNull():
            return
        proportion = image.height() / image.width()
        size = f"{style.width_mm:g} × {style.width_mm * proportion:.0f} mm"
        pixels = f", {round(style.width_mm / MM_PER_INCH * style.dpi):,} pixels wide"
        self.size_note.setText(size + pixels if self.file_format.value in (".png", ".tiff") else size)
        self.complaint.hide()
        self.confirm.setEnabled(True)

    def _tell_refusal(self, reason: str) -> None:
        self.size_note.clear()
        self.complaint.setText(reason)
        self.complaint.show()
        self.confirm.setEnabled(False)

    def _take_typed_numbers(self) -> None:
        for number in (self.millimetres, self.dpi, self.font_points):
            number.interpretText()

    def _copy(self) -> None:
        self._take_typed_numbers()
        copy_picture(self, self.chart, self.figure_style)

    def _save(self) -> bool:
        chart, style, suffix = self.chart, self.figure_style, self.file_format.value
        name = (style.title or chart.title)[:LONGEST_FILE_STEM] + suffix
        if path := dialogs.file_to_save(self, "Save the figure", name):
            self.saver.write(path, lambda watch: lambda file: file.write(render(chart, style, suffix)))
        return path is not None

    def _try(self) -> None:
        """Backing out of the choice of a file leaves this dialog open."""
        self._take_typed_numbers()
        if self._save():
            self.accept()

    def done(self, result: int) -> None:
        remember(FigureChoices(self._layout_style, self.file_format.value))
        self._wording |= {(key, self._own_texts[key] or ""): field.text() for key, field in self.texts.items()}
        super().done(result)
        # Closing takes the focus from a number, which may ask for one more preview.
        self.preview.stop()


def copy_picture(widget: QWidget, chart: Chart, style: FigureStyle) -> None:
    jobs, clipboard = Saver.of(widget).document.jobs, QApplication.clipboard()
    jobs.start("copy picture", lambda watch: figure_image(chart, style), clipboard.setImage)


def save_numbers(widget: QWidget, chart: Chart) -> None:
    Saver.of(widget).save_table("Save the numbers", chart.title, lambda path: chart.frame())
