"""The menu that copies or saves a plot."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from gui.plots import picture
from gui.plots.base import Plot
from gui.saver import Saver
from gui.widgets.tables import passing_menu


def make_savable(plot: Plot) -> None:
    plot.menu_requested.connect(partial(open_menu, plot))


def open_menu(plot: Plot, place: QPoint) -> None:
    if plot.chart is None:
        return
    menu = passing_menu(plot)
    plot.fill_menu(menu)
    menu.addAction("Copy picture", lambda: QApplication.clipboard().setImage(picture.image(plot.as_seen())))
    menu.addAction("Save as PNG…", partial(_save_picture, plot, ".png"))
    menu.addAction("Save as SVG…", partial(_save_picture, plot, ".svg"))
    menu.addAction("Save the numbers…", partial(_save_numbers, plot))
    menu.popup(place)


def _save_picture(plot: Plot, suffix: str) -> None:
    chart = plot.as_seen()
    encode = partial(picture.png, picture.image(chart)) if suffix == ".png" else partial(bytes, picture.svg(chart))
    Saver.of(plot).save("Save the picture", chart.title + suffix, lambda watch: lambda file: file.write(encode()))


def _save_numbers(plot: Plot) -> None:
    chart = plot.as_seen()
    Saver.of(plot).save_table("Save the numbers", chart.title, lambda path: chart.frame())
