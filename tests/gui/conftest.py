import gc

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication

from gui import dialogs
from gui.window import Window
from model.errors import InputError
from model.experiment.pool import Pool
from tests.gui.held_pool import HeldPool
from tests.gui.user import User


@pytest.fixture
def new_user(qtbot, tmp_path, monkeypatch, pool):
    """Opens a window. Unless it is to have its own workers, it borrows warm ones."""
    monkeypatch.setenv("TENFOLD_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "discard")
    users = []

    def make(own_workers=False, sized=True):
        window = Window()
        window.document.pool = HeldPool(Pool(2), is_lent=False) if own_workers else HeldPool(pool)
        users.append(User(window, qtbot, tmp_path))
        for asking in ("file_to_open", "file_to_save", "folder_to_fill"):
            monkeypatch.setattr(dialogs, asking, users[-1].answer_dialog)
        if sized:
            window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return users[-1]

    # As in the program, only the window's thread may collect, since collecting destroys Qt objects.
    gc.disable()
    yield make
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "discard")
    for user in users:
        user.window.close()
        qtbot.waitUntil(user.window.isHidden, timeout=60_000)
        assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))
        user.window.deleteLater()
        for error in user.errors:
            if not isinstance(error, InputError):
                raise error
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()


@pytest.fixture
def user(new_user):
    return new_user()
