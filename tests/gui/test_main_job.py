import pandas as pd
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QLabel, QLineEdit

from tests.gui.user import LEFT
from tests.tables import mixed, patients, table_of, visits


def test_stop_keeps_the_finished_folds_and_compare_goes_on_from_them(user):
    user.open(patients(100))
    user.start_held_comparison(fits=16)
    user.click("Stop")
    stopped = user.document.card.result
    assert stopped.status("forest") == "stopped"
    assert "stopped" in user.window.page("compare").verdict.lead.text()
    user.document.pool.release()
    user.click("Compare")
    assert user.document.card.is_final
    assert user.document.card.result.outcomes["forest"][0] is stopped.outcomes["forest"][0]


def test_closing_in_mid_run_leaves_no_process(new_user):
    user = new_user(own_workers=True)
    user.open(patients(100))
    user.start_held_comparison(fits=8)
    workers = user.document.pool.process_ids
    assert workers
    user.window.close()
    assert not any(map(psutil.pid_exists, workers))


def test_the_whole_job_by_keyboard_alone(user):
    def key(which):
        assert QApplication.focusWidget()
        QTest.keyClick(QApplication.focusWidget(), which)
        user.wait()

    def tab_to(name):
        for _ in range(80):
            if QApplication.focusWidget().accessibleName().startswith(name):
                return
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        pytest.fail(f"Tab never reaches {name}")

    mixed(100).to_csv(user.folder / "t.csv", index=False)
    user.answers = [user.folder / "t.csv"]
    key(Qt.Key.Key_Space)
    key(Qt.Key.Key_Up)
    assert user.document.recipe.target == "c1"
    key(Qt.Key.Key_Down)
    user.press("Ctrl+R")
    tab_to("Leaderboard")
    key(Qt.Key.Key_Down)
    assert user.document.focus == user.document.card.names[1]
    user.press("Ctrl+4")
    tab_to("ROC curve")
    key(Qt.Key.Key_Right)
    assert user.document.recipe.viewing.threshold.rule == "dragged"
    user.press("Ctrl+E", user.folder)
    user.press("Ctrl+5")
    for name, answer in (("Open new rows", "t.csv"), ("Save as CSV", "answers.csv")):
        tab_to(name)
        user.answers = [user.folder / answer]
        key(Qt.Key.Key_Space)
    user.press("Ctrl+S", user.folder / "work.tenfold")
    assert len(pd.read_csv(user.folder / "answers.csv")) == 100
    assert list(user.folder.glob("t reports */summary.csv"))
    assert (user.folder / "work.tenfold").exists()


def test_an_edit_outdates_the_results_and_undo_brings_them_back(user):
    page = user.compare(mixed())
    result = user.document.card.result
    user.type(user.drawer().validation.folds, "5")
    assert page.outdated.isVisible()
    assert user.document.card.result is result
    user.document.undo()
    user.wait()
    assert not page.outdated.isVisible()
    assert user.drawer().validation.folds.value() == 10


def test_changing_one_classifier_reruns_only_that_one(user):
    user.compare(mixed())
    before = user.document.card.result.outcomes
    user.drawer()
    user.click("Settings of Nearest neighbours")
    user.type(user.dialog.findChild(QDoubleSpinBox), "9", enter=False)
    user.click("Add as another")
    after = user.document.card.result
    assert after.study.specs["knn#2"].settings == {"k": 9}
    assert all(after.outcomes[name][0] is before[name][0] for name in before)


def test_metric_and_class_change_the_scores_without_a_fit(user):
    page = user.compare(mixed())
    before = user.document.card
    user.pick(page.leaderboard.ranking.picker, "Recall")
    user.pick(user.window.question.positive, "no")
    card = user.document.card
    assert card.result.outcomes is before.result.outcomes
    assert page.leaderboard.view.grid.frame["Recall"][0] == max(
        own.scores["specificity"] for own in before.predictions.values()
    )


def test_tuning_shows_an_estimate_then_twins_and_history_restores_the_earlier_run(user):
    page = user.compare(mixed(150), ["knn"])
    user.drawer()
    user.click("Tune")
    assert any(label.text().startswith("This takes about") for label in user.dialog.findChildren(QLabel))
    user.click("Tune")
    assert set(user.document.card.names) == {"knn", "knn+tuned", "baseline"}
    QTest.mouseClick(page.tabs.tabBar(), LEFT, pos=page.tabs.tabBar().tabRect(2).center())
    user.wait()
    QTest.keyClick(page.history.table, Qt.Key.Key_Down)
    user.click("Restore the selected run")
    assert set(user.document.card.names) == {"knn", "baseline"}


def test_classifiers_can_be_ticked_after_a_project_opens_over_the_compare_page(user):
    user.compare(mixed(60), ["tree"])
    user.document.load(user.document.session.as_project())
    user.click(user.drawer().classifiers.boxes["lda"])
    assert "lda" in user.document.card.names


def test_the_questions_choose_the_scheme(user):
    user.compare(mixed(), ["tree"])
    form = user.drawer().validation
    mixed(40, 1).to_csv(user.folder / "test.csv", index=False)
    user.pick(form.group, "Yes, by c1")
    assert (len(user.document.study.folds), user.document.study.dataset.groups.max()) == (5, 4)
    user.pick(form.group, "No")
    user.pick(form.time, "Yes, by n3")
    assert user.document.study.folds.scheme == "time"
    user.pick(form.scheme, "Separate test file…", user.folder / "test.csv")
    user.click("Compare")
    assert len(user.document.card.rivals[0].rows) == 40


def test_the_leaderboard_copies_to_a_spreadsheet(user):
    view = user.compare(mixed()).leaderboard.view
    QTest.keySequence(view, "Ctrl+C")
    user.wait()
    headings, first = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert float(first[headings.index("Accuracy")]) == user.document.card.rivals[0].scores["accuracy"]


def test_one_case_can_be_typed_and_rows_can_be_pasted(user):
    user.compare(patients(200, 3), ["logistic"])
    page = user.page("predict")
    user.click("Type one case")
    fields = {field.accessibleName(): field for field in user.dialog.findChildren(QLineEdit)}
    user.type(fields["m0"], "lots")
    assert '"m0" needs a number' in user.dialog.complaint.text()
    user.type(fields["m1"], "4", enter=False)
    user.type(fields["m0"], "4")
    assert 'answers "sick"' in page.heading.text()
    QApplication.clipboard().setText(patients(7).to_csv(sep="\t", index=False))
    user.press("Ctrl+V")
    assert len(page.classified.frame) == 7
    assert "with a known class" in page.remarks.text()


def test_the_tables_own_rows_are_ranked_by_their_tested_probabilities(user):
    user.compare(mixed(), ["tree"])
    page = user.page("predict")
    user.click("Open new rows", user.folder / "table.csv")
    assert "learned from 300 of these very rows" in page.remarks.text()
    user.click("Rank this table's rows")
    user.click("Save as CSV", user.folder / "ranked.csv")
    expected = sorted(user.document.card.rivals[0].probabilities[:, 1], reverse=True)
    assert pd.read_csv(user.folder / "ranked.csv")["p_yes"].tolist() == pytest.approx(expected)


def test_a_button_says_that_new_rows_come_from_the_same_subjects(user):
    def panel(seed):
        frame = visits(seed=seed)
        return frame.assign(day=frame.index % 5)[["day", *frame.columns]]

    user.compare(panel(0), ["logistic"])
    user.document.edit(user.document.recipe.with_role(["day"], "time"))
    user.page("data")
    assert (user.document.study.folds.assignment >= 0).sum() == 80
    user.click("New rows come from the same subjects")
    assert (user.document.study.folds.assignment >= 0).sum() == 160
    user.click("New rows come from new subjects")
    user.document.act(lambda session: session.use_test_file(table_of(panel(1))))
    user.page("data")
    assert "Nothing is left to score" in str(user.document.problem)
    user.click("New rows come from the same subjects")
    assert len(user.document.study.folds.test(0)) == 200


def test_stopping_a_tuning_run_keeps_the_verdict_that_stood(user):
    page = user.compare(mixed(), ["knn"])
    verdict = page.verdict.text.text()
    user.drawer()
    user.click("Tune")
    user.start_held_comparison(fits=1, button="Tune")
    user.click("Stop")
    assert page.verdict.text.text() == verdict
    assert not user.document.is_outdated


def test_an_unexpected_error_is_calm_and_the_work_stays(user):
    user.compare(mixed())
    user.document.jobs.start("broken", lambda watch: 1 / 0, print)
    user.wait()
    assert "still open" in user.window.banner.text.text()
    user.click("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert user.document.card.is_final
    user.errors.clear()
