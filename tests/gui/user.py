"""Someone at the window, who acts only by mouse and keyboard. File dialogs get their answer in advance."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMenu

from gui.window import PAGES
from model.learn.catalogue import CATALOGUE
from model.recipe import ModelSpec

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, window, qtbot, folder):
        self.window, self.document, self.qtbot, self.folder = window, window.document, qtbot, folder
        self.actions, self.answers, self.errors = 0, [], []
        self.document.failed.connect(self.errors.append)

    def answer_dialog(self, *_):
        self.actions += 1
        return self.answers.pop(0) if self.answers else None

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.document.jobs.is_busy(), timeout=120_000)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()

    def button(self, name):
        place = self.dialog or self.window
        return next(
            own for own in place.findChildren(QAbstractButton) if own.isVisible() and own.accessibleName() == name
        )

    @property
    def dialog(self):
        return next((own for own in self.window.findChildren(QDialog) if own.isVisible() and own.isModal()), None)

    def click(self, target, answer=None, wait=True):
        self.answers += [answer] * (answer is not None)
        self.actions += 1
        button = self.button(target) if isinstance(target, str) else target
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(
            button,
            LEFT,
            pos=button.rect().center() if button.width() < 20 else QPointF(10, button.height() / 2).toPoint(),
        )
        if wait:
            self.wait()

    def pick(self, picker, text, answer=None):
        self.answers += [answer] * (answer is not None)
        self.actions += 1
        assert picker.isVisible()
        assert picker.findText(text) >= 0
        picker.showPopup()
        picker.view().setCurrentIndex(picker.model().index(picker.findText(text), 0))
        QTest.keyClick(picker.view(), Qt.Key.Key_Return)
        self.wait()

    def type(self, field, text, enter=True):
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def choose(self, *path, answer=None):
        """In the menu that is open."""
        self.answers += [answer] * (answer is not None)
        menu = next(own for own in self.window.findChildren(QMenu) if own.isVisible())
        for text in path:
            action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(text))
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu() if action.menu() else None
        self.wait()

    def choose_in_menu_bar(self, title, *path, answer=None):
        """One action, like a choice in a list."""
        self.actions += 1
        bar = self.window.menuBar()
        heading = next(action for action in bar.actions() if action.text().replace("&", "") == title)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(heading).center())
        self.choose(*path, answer=answer)

    def press(self, keys, answer=None):
        self.answers += [answer] * (answer is not None)
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)
        self.wait()

    def _click_item(self, items, position):
        self.actions += 1
        items.scrollToItem(items.item(position))
        QTest.mouseClick(items.viewport(), LEFT, pos=items.visualItemRect(items.item(position)).center())
        self.wait()

    def page(self, name):
        self._click_item(self.window.navigation, list(PAGES).index(name))
        return self.window.page(name)

    def drawer(self):
        if not self.window.drawer.isVisible():
            self.click("Classifiers and testing")
        return self.window.drawer

    def view(self, name):
        page = self.page("explore")
        entry = page.list.entries[name]
        if entry.isHidden():
            self._click_item(page.list, page.list.row(page.list.headings[page.list.question_of[name]]))
        if entry.isHidden():  # It does not apply to this table, so only a link leads there.
            page.show_view(name)
            self.wait()
        elif page.list.key != name:
            self._click_item(page.list, page.list.row(entry))
        return page.view(name)

    def open(self, frame, name="table.csv"):
        frame.to_csv(self.folder / name, index=False)
        if self.document.source is None:
            self.click("Open a table", self.folder / name)
        else:
            self.press("Ctrl+O", self.folder / name)

    def start_held_comparison(self, fits, button="Compare"):
        """Returns once that many models have been fitted and shown. The run then waits for `pool.release` or Stop."""
        before = self.document.card
        reused = sum(map(len, before.result.outcomes.values())) if before else 0

        def is_shown():
            card = self.document.card
            return card is not before and sum(map(len, card.result.outcomes.values())) == reused + fits

        self.document.pool.hold(after=fits)
        self.click(button, wait=False)
        self.qtbot.waitUntil(is_shown, timeout=60_000)
        self.qtbot.waitUntil(lambda: self.window.question.compare.text() == "Stop")

    def compare(self, frame, keys=("logistic", "knn", "tree")):
        """With fewer classifiers than the standard ones, to be quick."""
        self.open(frame)
        self.document.change(classifiers=tuple(ModelSpec(key) for key in CATALOGUE if key in keys))
        self.click("Compare")
        return self.window.page("compare")


def pixel(plot, x, y):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def drag(plot, places):
    QTest.mousePress(plot.viewport(), LEFT, pos=pixel(plot, *places[0]))
    for place in places[1:]:
        QTest.mouseMove(plot.viewport(), pixel(plot, *place))


def release(plot, place):
    QTest.mouseRelease(plot.viewport(), LEFT, pos=pixel(plot, *place))
