"""A plot under its title, with the sentence on how to read it."""

from PySide6.QtWidgets import QWidget

from gui.plots.base import Plot
from gui.plots.saving import make_savable, offer_saving
from gui.widgets.controls import column, label, link, named, row
from model.charts.shapes import (
    Chart,
)


class PlotFrame(QWidget):
    def __init__(self, plot: Plot, compact: bool = False) -> None:
        """A compact one has its sentence as the title's tooltip."""
        super().__init__()
        self.plot, self.title, self.caption = plot, label(style="heading", wrap=True), label(style="quiet", wrap=True)
        self.save = link("Save…", self._offer_saving, "Save or copy this plot")
        self.setLayout(column(row(self.title, self.save, grow=self.title), plot, self.caption, spacing=4, grow=plot))
        self.caption.setVisible(not compact)
        make_savable(plot)

    def present(self, chart: Chart) -> None:
        self.describe(chart)
        self.plot.present(chart)

    def describe(self, chart: Chart) -> None:
        caption = f"{chart.caption} {chart.handling}".strip()
        named(self.title, chart.title, caption).setText(chart.title)
        self.caption.setText(caption)

    def _offer_saving(self) -> None:
        offer_saving(self.plot)
