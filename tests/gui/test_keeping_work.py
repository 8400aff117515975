import shutil
import sys
import threading

import pytest

from gui import dialogs, storage
from model.export.project import open_project
from model.recipe import Threshold, Validation
from tests.tables import ROOT, mixed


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
    assert second.window.page("compare").verdict.text.text() == verdict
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
        lambda: recovery._copied_revision == first.document.session.revision and recovery.path.exists(), timeout=20_000
    )
    first.wait()
    assert not new_user().window.recovery.offer.isVisible()

    # A crash leaves the copy, and frees its lock.
    recovery._lock.unlock()
    second = new_user()
    second.click("Recover it")
    assert second.document.card.rivals[0].scores == scores
    assert second.window.isWindowModified()
    second.window.close()
    assert not list(recovery.path.parent.glob("*.tenfold"))


def runs_in(path):
    return len(open_project(path).results)


def test_reopening_the_open_project_after_saving_it_shows_what_was_saved(user, monkeypatch):
    user.open(mixed(80))
    user.press("Ctrl+S", user.folder / "work.tenfold")
    user.click("Compare")
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "save")
    user.press("Ctrl+O", user.folder / "work.tenfold")
    assert user.document.card.is_final
    user.press("Ctrl+S")
    assert runs_in(user.folder / "work.tenfold") == 1


def test_a_second_window_cannot_overwrite_a_project_unasked(new_user):
    first = new_user()
    first.open(mixed(80))
    first.press("Ctrl+S", path := first.folder / "work.tenfold")
    second = new_user()
    second.click("work.tenfold")
    first.click("Compare")
    first.press("Ctrl+S")
    second.document.change(metric="f1")
    second.press("Ctrl+S")
    assert "another window" in second.window.banner.text.text()
    assert second.window.isWindowModified()
    assert runs_in(path) == 1
    second.click("Replace the other version")
    assert open_project(path).recipe.viewing.metric == "f1"


def test_a_running_comparison_is_unsaved_work_and_its_finished_folds_are_saved(user, monkeypatch):
    user.open(mixed(80))
    user.start_held_comparison(fits=16)
    assert user.window.isWindowModified()
    monkeypatch.setattr(dialogs, "about_unsaved", lambda *_: "save")
    user.answers = [user.folder / "work.tenfold"]
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    (stopped,) = open_project(user.folder / "work.tenfold").results
    assert stopped.scored_folds("forest") == [0, 1]


def test_a_save_during_a_save_follows_it(user, monkeypatch):
    user.open(mixed(80))
    gate, save = threading.Event(), storage.save_project
    monkeypatch.setattr(storage, "save_project", lambda *given, **named: gate.wait(30) and save(*given, **named))
    user.answers = [user.folder / "work.tenfold"]
    user.window.storage.save()
    user.document.change(metric="f1")
    user.window.storage.save()
    gate.set()
    user.wait()
    assert open_project(user.folder / "work.tenfold").recipe.viewing.metric == "f1"
    assert not user.window.isWindowModified()


def test_a_pdf_is_finished_though_the_user_quits_at_once(user):
    user.compare(mixed(80), ["tree"])
    user.answers = [user.folder / "report.pdf"]
    user.window.reports.save(".pdf")
    user.window.close()
    user.qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=60_000)
    assert (user.folder / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_copy_for_recovery_is_private_and_its_offer_outlasts_opening_a_file(new_user):
    first = new_user()
    first.compare(mixed(60), ["tree"])
    recovery = first.window.recovery
    first.qtbot.waitUntil(recovery.path.exists, timeout=20_000)
    first.wait()
    assert sys.platform == "win32" or not (recovery.path.stat().st_mode | recovery.path.parent.stat().st_mode) & 0o077
    recovery._lock.unlock()
    second = new_user()
    second.open(mixed(30), "other.csv")
    second.click("Recover it")
    assert len(second.document.table) == 60


def test_no_grid_saves_over_a_file_that_was_read_even_after_it_has_moved(user):
    user.compare(mixed(60), ["tree"])
    mixed(9, seed=1).to_csv(user.folder / "new.csv", index=False)
    page = user.page("predict")
    user.click("Open new rows", user.folder / "new.csv")
    (user.folder / "table.csv").rename(user.folder / "moved.csv")
    for name in ("new.csv", "moved.csv"):
        before, user.answers = (user.folder / name).read_bytes(), [user.folder / name]
        page.rows.save()
        user.wait()
        assert f"{name} is the file that the data came from" in user.window.banner.text.text()
        assert (user.folder / name).read_bytes() == before


def open_released_project(user):
    user.click(
        "Open a table", shutil.copy(ROOT / "tests" / "projects" / "version-1.tenfold", user.folder / "old.tenfold")
    )


def test_stopping_a_new_comparison_costs_no_stored_run(user):
    open_released_project(user)
    stored = len(user.document.results)
    user.document.pool.hold(after=3)
    user.click("Compare", wait=False)
    user.qtbot.waitUntil(lambda: user.document.card.result.is_running, timeout=60_000)
    user.press("Esc")
    assert [result.is_complete for result in user.document.results] == [True] * stored + [False]


def test_a_new_goal_for_a_stored_run_is_not_met_on_its_test_file(user):
    open_released_project(user)
    assert user.document.card.result.selection is None
    user.document.change(threshold=Threshold("recall", 0.6))
    user.wait()
    assert user.document.card.result.selection.is_complete


def test_restoring_a_run_keeps_the_folds_of_one_under_way_and_an_empty_one_is_not_kept(user):
    user.compare(mixed(60), ["tree"])
    document = user.document
    (first,) = document.results
    document.change(validation=Validation(folds=4))
    for fits in (0, 4):
        document.pool.hold(after=fits)
        user.click("Compare", wait=False)
        user.qtbot.waitUntil(lambda fits=fits: len(document.session.as_project().results) == 1 + bool(fits))
        if fits:
            document.restore(first)
        else:
            document.stop()
        user.wait()
    assert [len(result.study.folds) for result in document.results] == [4, 10]
