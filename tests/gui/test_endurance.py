import gc
import os
import random

import psutil
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from gui import dialogs
from gui.help import HelpWindow
from gui.widgets.panel import ComputedPanel, Panel
from model.recipe import Validation
from model.text.headline import headline
from model.text.verdict import verdict
from tests.gui.user import LEFT
from tests.tables import mixed, patients, visits

CONTROLS = (QAbstractButton, QComboBox, QDoubleSpinBox, QLineEdit, QTabBar, QAbstractItemView, QGraphicsView)
SHORTCUTS = ["Ctrl+R"] * 5 + ["Ctrl+Z"] * 3 + ["Ctrl+Shift+Z", "Esc", "Ctrl+O", "Ctrl+S", "Ctrl+E", "Ctrl+V"]
SHORTCUTS += ["Ctrl+1", "Ctrl+2", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+4", "Ctrl+4", "Ctrl+5"]
# These would leave the program.
SPARED = ("Show folder",)


def act_at_random(window, dialog, draw):
    if menus := [menu for menu in window.findChildren(QMenu) if menu.isVisible()]:
        menus[-1].setActiveAction(draw.choice(menus[-1].actions()))
        QTest.keyClick(menus[-1], draw.choice([Qt.Key.Key_Return] * 3 + [Qt.Key.Key_Escape]))
        return
    if dialog is None and draw.random() < 0.25:
        window.activateWindow()
        QTest.keySequence(window, draw.choice(SHORTCUTS))
        return
    controls = [own for own in (dialog or window).findChildren(QWidget) if isinstance(own, CONTROLS)]
    controls = [own for own in controls if own.isVisible() and own.isEnabled() and own.accessibleName() not in SPARED]
    widget = draw.choice([own for own in controls for _ in range(5 if isinstance(own, CONTROLS[-2:]) else 1)])
    surface = widget.viewport() if isinstance(widget, CONTROLS[-2:]) else widget
    first, second = (
        QPoint(draw.randrange(surface.width() + 1), draw.randrange(surface.height() + 1)) for _ in range(2)
    )
    if isinstance(widget, QAbstractButton):
        QTest.keyClick(widget, Qt.Key.Key_Space)
    elif isinstance(widget, QComboBox | QDoubleSpinBox):
        QTest.keyClick(widget, draw.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        QTest.keyClicks(widget, draw.choice(["0", "3", "1; 2", "no", "<b>", "-1"]))
    elif draw.random() < 0.25:
        QApplication.sendEvent(
            surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, first, surface.mapToGlobal(first))
        )
    else:
        QTest.mousePress(surface, LEFT, pos=first)
        for place in [second, QPoint(first.x(), second.y())] * (draw.random() < 0.3):
            QTest.mouseMove(surface, place)
        QTest.mouseRelease(surface, LEFT, pos=first)


def assert_nothing_is_stale(window):
    document, card = window.document, window.document.card
    if document.source is None:
        return
    assert window.question.target.value == document.recipe.target == document.draft.recipe.target
    assert document.draft.source is document.source
    assert card is None or not card.result.is_running
    if card and not document.is_outdated:
        assert card.study is document.study
    for panel in window.findChildren(Panel):
        if panel.isVisible():
            was_stopped = isinstance(panel, ComputedPanel) and panel.message.text().startswith("Stopped")
            assert not panel.is_stale or was_stopped, panel
            assert not isinstance(panel, ComputedPanel) or panel.has_content or panel.message.text() != "Working…", (
                panel
            )
    page = window.page("compare")
    if card and page.isVisible():
        assert page.verdict.text.text() == verdict(card, with_doubts=False)
        assert page.verdict.lead.text() == headline(card).lead
        assert page.leaderboard.view.grid.card is card or not page.leaderboard.isVisible()
        assert page.outdated.isVisible() == bool(document.is_outdated or document.problem)


def test_a_thousand_random_actions_raise_nothing_and_leave_no_view_stale(user, monkeypatch):
    draw = random.Random(int(os.environ.get("TENFOLD_MONKEY_SEED", 0)))
    frames = [mixed(60), mixed(50, 1, classes=3), visits(12, 4), patients(40, 1, 8, columns=1)]
    paths = [user.folder / f"{position}.csv" for position in range(len(frames))]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_csv(path, index=False)
    QApplication.clipboard().setText(frames[0].to_csv(index=False))
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: draw.choice([*paths, *user.folder.glob("*.tenfold"), None]))
    monkeypatch.setattr(
        dialogs, "file_to_save", lambda parent, title, name, *_: user.folder / f"saved.{name.rpartition('.')[2]}"
    )
    monkeypatch.setattr(dialogs, "folder_to_fill", lambda *_: user.folder)
    user.window.storage.open(paths[0])
    user.wait()
    during_runs = with_results = 0
    for step in range(1_000):
        if step % 20 == 0:
            user.document.pool.hold(after=draw.choice([0, 3, 12, 1_000]))
        during_runs += user.document.is_running
        with_results += user.document.card is not None
        act_at_random(user.window, user.dialog, draw)
        for helper in user.window.findChildren(HelpWindow):
            helper.hide()
        user.qtbot.wait(draw.choice([1, 1, 20]))
        if step % 20 == 19:
            user.document.pool.release()
            user.wait()
            user.qtbot.wait(10)
            user.wait()
            assert_nothing_is_stale(user.window)
            gc.collect(0)
    assert during_runs > 30
    assert with_results > 200


def test_80_rounds_of_open_run_stop_and_close_do_not_grow_memory(user):
    patients(4_000, columns=20).to_csv(user.folder / "t.csv", index=False)
    process, document, sizes = psutil.Process(), user.document, []
    for _ in range(80):
        user.window.storage.open(user.folder / "t.csv")
        user.wait()
        document.change(classifiers=document.recipe.fitting.classifiers[2:3], validation=Validation(folds=20))
        user.start_held_comparison(fits=4)
        document.jobs.stop()
        user.wait()
        user.press("Ctrl+W")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        sizes.append(sum(own.memory_info().rss for own in (process, *process.children())) / 1024**2)
    # One table left behind in each round would add over 50 MB.
    assert min(sizes[-10:]) < max(sizes[20:30]) + 25
