"""A plot under its title, with the sentence on how to read it."""

from PySide6.QtWidgets import QWidget

from gui.plots.base import Chart, Plot
from gui.widgets.parts import column, label, link, named, row
from gui.widgets.tables import passing_menu


class Figure(QWidget):
    def __init__(self, plot: Plot, compact: bool = False) -> None:
        """A compact one has its sentence as the title's tooltip."""
        super().__init__()
        self.plot, self.title, self.caption = plot, label(style="heading", wrap=True), label(style="quiet", wrap=True)
        self.save = link("Save…", self._offer_saving, "Save or copy this plot")
        self.setLayout(column(row(self.title, self.save, grow=self.title), plot, self.caption, spacing=4, grow=plot))
        self.caption.setVisible(not compact)

    def present(self, chart: Chart) -> None:
        self.describe(chart)
        self.plot.present(chart)

    def describe(self, chart: Chart) -> None:
        named(self.title, chart.title, chart.caption).setText(chart.title)
        self.caption.setText(chart.caption)

    def _offer_saving(self) -> None:
        if self.plot.chart is not None:
            menu = passing_menu(self)
            self.plot.fill_menu(menu)
            menu.popup(self.save.mapToGlobal(self.save.rect().bottomLeft()))
