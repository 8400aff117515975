import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from gui.plots.frame import PlotFrame
from tests.tables import patients


@pytest.fixture
def figure(user):
    user.compare(patients(80), ["logistic"])
    return next(frame for frame in user.view("roc").findChildren(PlotFrame) if frame.isVisible())


def test_the_choices_shape_the_preview_and_the_file_and_are_remembered(user, figure):
    user.click(figure.save)
    dialog = user.dialog
    assert dialog.width() <= 1_300
    assert dialog.height() <= 660
    assert not dialog.preview.image.allGray()
    user.pick(dialog.columns, "Double column")
    user.pick(dialog.file_format, "TIFF")
    user.click(dialog.greyscale)
    assert dialog.preview.image.allGray()
    user.type(dialog.texts["y_label"], "Sensitivity", enter=False)
    user.click("Save")
    assert dialog.isVisible(), "No file was chosen"
    user.type(dialog.dpi, "150", enter=False)
    user.click("Save", user.folder / "roc.tiff")
    with Image.open(user.folder / "roc.tiff") as saved:
        assert (saved.width, saved.mode, saved.info["dpi"]) == (1033, "L", (150, 150))

    figure.plot.menu_requested.emit(QPoint())
    user.choose("Copy picture")
    assert QApplication.clipboard().image().width() == 1033
    QApplication.clipboard().clear()
    figure.plot.menu_requested.emit(QPoint())
    user.choose("Save the figure")
    style = user.dialog.figure_style
    assert (style.width_mm, style.dpi, style.greyscale, style.y_label) == (175, 150, True, "Sensitivity")
    assert user.dialog.file_format.value == ".tiff"

    user.dialog.millimetres.setValue(40)
    user.dialog.font_points.setValue(24)
    user.wait()
    assert "smaller font" in user.dialog.complaint.text()
    assert not user.dialog.confirm.isEnabled()
    user.click("Cancel")
