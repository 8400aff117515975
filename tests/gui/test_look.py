import sys
from itertools import product

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QRadioButton, QScrollBar, QStyle

from gui import icons, theme
from gui.widgets import notice
from gui.widgets.controls import Number, Picker, button, column, framed, label
from gui.widgets.panel import ComputedPanel
from gui.window import FRAME
from model.errors import InputError


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in QColor(colour).getRgbF()[:3]]
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=True))

    low, high = sorted(map(luminance, colours))
    return (high + 0.05) / (low + 0.05)


def colours_in(picture):
    image = picture.toImage()
    return {image.pixelColor(x, y).name() for x in range(image.width()) for y in range(image.height())}


def place_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_contrast_is_measured_as_in_the_standard():
    assert contrast("black", "white") == pytest.approx(21)
    assert contrast("#767676", "white") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_texts_and_outlines_have_enough_contrast(colours):
    grounds = ("window", "surface", "highlight", "warning", "error_ground")
    texts = [*product(("text", "muted", "accent", "error"), grounds), ("on_accent", "accent")]
    outlines = [*product(("edge", "good"), ("window", "surface")), ("good", "highlight")]
    for pairs, least in ((texts, 4.5), (outlines, 3)):
        for pair in pairs:
            assert contrast(*(getattr(colours, name) for name in pair)) >= least, pair


@pytest.mark.parametrize("appearance", ["Light", "Dark"])
def test_controls_and_icons_are_painted_to_stand_out(user, appearance):
    user.qtbot.waitUntil(lambda: "gui.stock_icons" in sys.modules)
    stock = QApplication.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxQuestion)
    user.window.set_appearance(appearance)
    colours = theme.current()
    controls = [QCheckBox(), QRadioButton(), QLineEdit(), QScrollBar(), Picker("a"), Number("b", 0, 1), button("", int)]
    holder = framed(column(*controls))
    holder.setAutoFillBackground(True)
    holder.grab()
    for control in controls:
        painted = colours_in(holder.grab(control.geometry()))
        assert max(contrast(colour, colours.window) for colour in painted) >= 3, control
    assert colours.accent in colours_in(stock.pixmap(48))
    assert colours.faint in colours_in(icons.icon("table").pixmap(48, QIcon.Mode.Disabled))


def test_a_notice_moves_nothing_and_covers_no_button(user):
    window = user.window
    window.resize(1040, 620)
    QApplication.processEvents()
    buttons = [window.start.open, *window.start.samples.values()]
    before = list(map(place_of, buttons))
    window.banner.complain("A long story. " * 30, {"Mend": int})
    QApplication.processEvents()
    assert list(map(place_of, buttons)) == before
    assert window.rect().contains(window.banner.geometry())
    assert not any(map(window.banner.geometry().intersects, before))


def test_good_news_fades_and_an_error_stays_with_its_fix(user, qtbot, monkeypatch):
    monkeypatch.setattr(notice, "READING_MS", 1)
    banner = user.window.banner
    banner.tell("Saved", {})
    qtbot.waitUntil(banner.isHidden)
    banner.tell("Saved", {})
    (user.folder / "bad.csv").write_bytes(b"%PDF-1.4")
    user.press("Ctrl+O", user.folder / "bad.csv")
    qtbot.wait(notice.FADING_MS + 100)
    assert banner.isVisible()
    assert theme.current().error in colours_in(banner.grab())
    (user.folder / "good.csv").write_text("a,b\n1,x\n2,y\n3,x\n")
    user.click("Choose another file", user.folder / "good.csv")
    assert len(user.document.table) == 3
    assert banner.isHidden()


def test_a_failed_view_looks_unlike_an_empty_one(user):
    def refuse(watch):
        raise InputError("No.")

    panel = ComputedPanel(user.document)
    panel.resize(200, 170)
    panel.setLayout(column(panel.stack))
    panel.compute(refuse, print)
    user.wait()
    assert theme.current().error in colours_in(panel.grab())
    panel.say("Nothing yet.")
    assert theme.current().error not in colours_in(panel.grab())


def test_text_size_is_raised_remembered_and_put_back(new_user):
    user = new_user()
    normal, width = user.window.start.open.font().pointSizeF(), user.window.navigation.width()
    user.press("Ctrl+=")
    user.press("Ctrl++")
    assert user.window.start.open.font().pointSizeF() == pytest.approx(1.3 * normal)
    assert user.window.navigation.width() == pytest.approx(1.3 * width, abs=1)
    user.window.close()
    user = new_user()
    assert label().font().pointSizeF() == pytest.approx(1.3 * normal)
    user.press("Ctrl+0")
    assert user.window.start.open.font().pointSizeF() == pytest.approx(normal)


def test_a_first_or_remembered_size_fits_the_screen(new_user):
    window = new_user(sized=False).window
    assert window.screen().availableGeometry().contains(window.geometry())
    # Less a task bar: 1366x768, 1920x1080 at 150%, and 1366x768 at 125%.
    for screen in (QRect(0, 0, 1366, 720), QRect(0, 0, 1280, 672), QRect(0, 0, 1093, 566)):
        window.setGeometry(900, 500, 2400, 1300)
        window.fit_into(screen)
        assert screen.contains(window.geometry().marginsAdded(FRAME))
