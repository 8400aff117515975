import pytest

from gui import dialogs
from tests.tables import mixed


def test_a_project_reopens_with_its_results_and_no_refit_when_the_source_has_gone(new_user, pool, monkeypatch):
    first = new_user()
    verdict = first.compare(mixed()).verdict.text.text()
    assert first.window.isWindowModified()
    first.press("Ctrl+S", first.folder / "work.tenfold")
    assert not first.window.isWindowModified()
    first.window.close()
    (first.folder / "table.csv").unlink()

    monkeypatch.setattr(pool, "run", lambda *_, **__: pytest.fail("something was refitted"))
    second = new_user()
    second.click("work.tenfold")
    assert second.window.page("Compare").verdict.text.text() == verdict
    assert not second.document.is_outdated
    assert not second.window.isWindowModified()


def test_unsaved_work_is_asked_about_and_can_be_kept_or_saved(user, monkeypatch):
    user.compare(mixed())
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "cancel")
    user.open(mixed(50), "other.csv")
    assert len(user.document.table) == 300
    assert not user.window.close()
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "save")
    user.answers = [user.folder / "work.tenfold"]
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert (user.folder / "work.tenfold").exists()


def test_a_failed_save_says_so_and_the_work_stays_unsaved(user):
    user.compare(mixed())
    user.press("Ctrl+S", user.folder / "table.csv" / "work.tenfold")
    assert "could not be written" in user.window.banner.text.text()
    assert user.window.isWindowModified()


def test_work_is_recovered_after_a_crash_but_not_from_a_running_program(new_user):
    first = new_user()
    first.compare(mixed())
    scores, recovery = first.document.card.rivals[0].scores, first.window.recovery
    first.qtbot.waitUntil(
        lambda: recovery._copied_revision == first.document.revision and recovery.path.exists(), timeout=20_000
    )
    first.wait()
    assert not new_user().window.banner.isVisible()

    # A crash leaves the copy, and frees its lock.
    recovery._lock.unlock()
    second = new_user()
    second.click("Recover it")
    assert second.document.card.rivals[0].scores == scores
    assert second.window.isWindowModified()
    second.window.close()
    assert not list(recovery.path.parent.glob("*.tenfold"))
