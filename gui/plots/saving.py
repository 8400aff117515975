"""The menu that copies or saves a plot."""

from functools import partial

from PySide6.QtCore import QPoint

from gui.plots.base import Plot
from gui.plots.figure_choices import remembered
from gui.plots.figure_dialog import FigureDialog, copy_picture, save_numbers
from gui.widgets.tables import passing_menu


def make_savable(plot: Plot) -> None:
    plot.menu_requested.connect(partial(_open_menu, plot))


def offer_saving(plot: Plot) -> None:
    if plot.chart is not None:
        FigureDialog(plot).open()


def _open_menu(plot: Plot, place: QPoint) -> None:
    if plot.chart is None:
        return
    menu = passing_menu(plot)
    plot.fill_menu(menu)
    menu.addAction("Copy picture", lambda: copy_picture(plot, plot.as_seen(), remembered().style))
    menu.addAction("Save the figure…", partial(offer_saving, plot))
    menu.addAction("Save the numbers…", lambda: save_numbers(plot, plot.as_seen()))
    menu.popup(place)
