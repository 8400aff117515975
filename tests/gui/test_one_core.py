"""The window and the command line mean the same by the same choices."""

import contextlib
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PySide6.QtWidgets import QTableWidget

from model import cli
from model.data.read import read_table
from model.recipe import ModelSpec, Reading, Threshold
from model.session.edits import with_level_names
from model.watch import Watch
from tests.tables import mixed, patients


@pytest.fixture
def tenfold(pool, monkeypatch):
    monkeypatch.setattr(cli, "Pool", lambda jobs: contextlib.nullcontext(pool))
    return lambda *words: cli.main(list(map(str, words)))


def with_gaps(frame):
    frame = frame.assign(ward=[f"w{row % 9}" for row in range(len(frame))])
    frame.loc[::7, "n0"] = -1
    return frame[["ward", *frame.columns[:-1]]]


def change(**changes):
    return lambda document, folder: document.change(**changes)


def column(name, **changes):
    return lambda document, folder: document.edit(document.recipe.with_columns([name], **changes))


def validation(**changes):
    return lambda document, folder: document.change(validation=document.recipe.fitting.validation.but(**changes))


def mark_missing(document, folder):
    reading = Reading(missing=("-1.0",))
    table = read_table(folder / "table.csv", reading)
    document.act(lambda session: session.use_table(table, reading))


def use_test_file(document, folder):
    reader, reading = document.session.test_file_reader(folder / "test.csv")
    document.act(lambda session: session.use_test_file(reader(reading, Watch())))


def rename(document, folder):
    names = {"no": "no", "yes": "gone"}
    document.edit(with_level_names(document.recipe, "outcome", names, document.draft.review.target))


def look_for(document, folder):
    document.change(positive=next(name for name in document.draft.review.target.names if name != "no"))


def add_copy(document, folder):
    document.edit(document.recipe.with_copy_of(ModelSpec("knn", {"k": 3})))


# At most one of each list is drawn. An entry is an edit in the window, and the options that mean the same.
CHOICES = [
    [(mark_missing, "--missing=-1.0"), (column("n0", missing=("-1",)), "--missing-in n0=-1")],
    [
        (use_test_file, "--test {folder}/test.csv"),
        (validation(scheme="holdout", holdout=0.3), "--holdout 0.3"),
        (validation(folds=4), "--folds 4"),
        (validation(repeats=2), "--repeats 2"),
        (column("n3", role="time"), "--time n3"),
    ],
    [(column("ward", role="group"), "--group ward"), (column("ward", role="ignored"), "--ignore ward")],
    [(column("n2", cuts=(50.0,)), "--cut n2=50"), (column("n1", fill="zero"), "--fill n1=zero")],
    [(rename, "--rename yes=gone")],
    [(change(metric="f1"), "--metric f1"), (change(metric="log_loss"), "--metric log_loss")],
    [
        (change(threshold=Threshold("fixed", 0.3)), "--threshold 0.3"),
        (change(threshold=Threshold("recall", 0.9)), "--recall 0.9"),
        (change(threshold=Threshold("cost", 3.0)), "--cost 3"),
    ],
    [(change(class_weights=True), "--weights"), (change(best_columns=3), "--best-columns 3")],
    [(validation(seed=5), "--seed 5")],
    [(add_copy, "--classifiers logistic,knn,knn --set knn#2.k=3")],
]


def contents(folder):
    def untimed(path):
        frame = pd.read_csv(path, dtype=str)
        return frame.drop(columns=[name for name in frame if name.endswith("_seconds")]).to_csv(index=False)

    # Only the command line writes into a folder twice, so only it keeps a hidden inventory.
    reports = folder.glob("[!.]*")
    return {path.name: untimed(path) if path.suffix == ".csv" else path.read_text("utf-8") for path in reports}


@settings(max_examples=15, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_random_edits_in_the_window_give_the_reports_of_the_same_options(user, tenfold, data):
    document, folder = user.document, Path(tempfile.mkdtemp(dir=user.folder))
    with_gaps(mixed(90)).to_csv(folder / "table.csv", index=False)
    with_gaps(mixed(40, seed=1)).to_csv(folder / "test.csv", index=False)
    drawn = [data.draw(st.sampled_from([None, *ways])) for ways in CHOICES]
    edits = data.draw(st.permutations([way for way in drawn if way]))
    user.press("Ctrl+O", folder / "table.csv")
    document.change(classifiers=(ModelSpec("logistic"), ModelSpec("knn")))
    look_for(document, folder)
    for edit, _ in edits:
        edit(document, folder)
        for detour in data.draw(
            st.lists(st.sampled_from(["compare", "undo and redo", "another target", "wait"]), max_size=2)
        ):
            if detour == "compare":
                document.compare()
            elif detour == "undo and redo":
                document.undo()
                document.redo()
            elif detour == "another target":
                document.edit(document.recipe.with_target("c0"))
                user.wait()
                document.undo()
            else:
                user.wait()
        user.qtbot.waitUntil(lambda: document.draft is not None and document.draft.recipe == document.recipe)
    user.press("Ctrl+R")  # The button reads Stop if a detour has started a run.
    user.click("Export", folder)

    options = " ".join(options for _, options in edits).format(folder=folder)
    positive = "gone" if "--rename" in options else "yes"
    common = f"--target outcome --positive {positive} --classifiers logistic,knn {options}"
    assert tenfold("run", folder / "table.csv", "--out", folder / "cli", *common.split()) == 0
    assert contents(next(folder.glob("table reports *"))) == contents(folder / "cli")
    shutil.rmtree(folder)


def test_markers_of_missing_values_reach_a_test_file_and_new_rows(user):
    with_gaps(mixed(42, seed=1)).to_csv(user.folder / "second.csv", index=False)
    user.compare(with_gaps(mixed(100)), ["logistic"])
    form = user.drawer().validation
    user.page("data")
    user.click("Reading options")
    user.type(user.dialog.missing, "-1.0", enter=False)
    user.click("Use these options")
    user.page("compare")
    user.pick(form.scheme, "Separate test file…", user.folder / "second.csv")
    user.click("Compare")
    page = user.page("predict")
    user.click("Open new rows", user.folder / "second.csv")
    assert user.document.source.test["n0"].missing_count == page.new_rows["n0"].missing_count == 6


def test_an_edit_that_fails_outdates_the_results_and_blocks_a_comparison(user):
    frame = mixed(80).round(0).astype({"n0": int}).drop(columns=["n1", "n2", "n3"])
    frame.insert(0, "dose", ["1,250", "750", "low", "high"] * 20)
    frame.to_csv(user.folder / "t.csv", sep=";", index=False)
    user.click("Open a table", user.folder / "t.csv")
    user.document.change(classifiers=(ModelSpec("tree"),))
    user.click("Compare")
    user.document.edit(user.document.recipe.with_columns(["dose"], kind="number"))
    user.wait()
    user.pick(user.window.question.target, "c0")
    user.click("Compare")
    assert "decimals or thousands" in user.window.banner.text.text()
    assert "out of date" in user.window.page("compare").outdated.text.text()
    user.document.edit(user.document.recipe.with_columns(["dose"], kind=None))
    user.click("Compare")
    assert user.document.card.study.target.name == "c0"


def rename_class(user, line, name):
    user.page("data")
    user.click("Edit")
    user.dialog.findChild(QTableWidget).item(line, 2).setText(name)
    user.click("Apply")


def test_the_class_looked_for_and_its_threshold_follow_a_renaming(user):
    user.compare(patients(150, one_in=3), ["logistic"])
    user.pick(user.window.question.positive, "well")
    rename_class(user, 1, "healthy")
    user.pick(user.view("roc").threshold.rule, "Find a share of the cases")
    rename_class(user, 1, "fine")
    study, scores = user.document.card.study, user.document.card.rivals[0].scores
    assert study.dataset.class_names[study.positive] == "fine"
    assert study.recipe.viewing.threshold == Threshold("recall", 0.9)
    assert scores["recall"] == pytest.approx(0.9, abs=0.03)


def test_a_choice_that_an_edit_makes_meaningless_is_dropped_aloud_and_blocks_no_later_one(user):
    user.compare(mixed(150, classes=3), ["tree"])
    user.pick(user.window.question.positive, "kind 2")
    user.document.change(left_out_classes=("kind 2",))
    user.wait()
    assert 'no class "kind 2"' in user.window.banner.text.text()
    user.document.change(threshold=Threshold("fixed", 0.2))
    user.click("Compare")
    assert user.document.card.rivals[0].threshold == 0.2


def test_a_project_saved_with_another_spelling_of_the_class_opens_looking_for_it(user, tenfold):
    patients(90, one_in=3).to_csv(user.folder / "t.csv", index=False)
    options = ["--target", "state", "--classifiers", "tree", "--positive", "Well", "--threshold", "0.8"]
    tenfold("run", user.folder / "t.csv", *options, "--out", user.folder / "o", "--save", user.folder / "p.tenfold")
    user.click("Open a table", user.folder / "p.tenfold")
    assert (user.window.question.positive.value, user.document.card.rivals[0].threshold) == ("well", 0.8)


def test_rank_by_names_the_metric_in_use_on_every_tab(user):
    page = user.compare(mixed(80), ["tree"])
    user.pick(page.leaderboard.ranking.picker, "Recall")
    page.tabs.setCurrentIndex(1)
    user.press("Ctrl+Z")
    assert page.leaderboard.ranking.picker.value == user.document.card.metric.key == "accuracy"


def test_only_tested_rows_are_explained_under_a_hold_out(user):
    user.compare(mixed(100), ["logistic"])
    form = user.drawer().validation
    user.pick(form.scheme, "Single split (hold-out)")
    user.click("Compare")
    view, folds = user.view("row"), user.document.study.folds
    assert view.has_content
    assert view.number.value() == folds.test(0)[0] + 1
    user.type(view.number, str(folds.train(0)[0] + 1))
    assert "not among the rows that are tested" in view.message.text()


def test_an_axis_keeps_no_scale_from_an_earlier_chart(user):
    frame = patients(80).assign(m0=lambda own: own["m0"] * 1e10, m1=lambda own: own["m1"] / 1e4)
    user.open(frame)
    page = user.window.page("data")
    page.tabs.setCurrentIndex(3)
    user.wait()
    axis = page.scatter.plot.axes.getAxis("bottom")
    for name in ("m1", "m2", "m0", "m2"):
        user.pick(page.scatter.across, name)
        assert axis.tickStrings([0.1], axis.autoSIPrefixScale * axis.scale, 0.1) == ["0.1"]


def test_predictions_saved_under_a_workbooks_name_are_a_workbook(user):
    user.compare(mixed(60), ["logistic"])
    page = user.page("predict")
    user.click("Open new rows", user.folder / "table.csv")
    user.click("Save as a workbook", user.folder / "calls.xlsx")
    saved = pd.read_excel(user.folder / "calls.xlsx", dtype=object, engine="openpyxl")
    np.testing.assert_allclose(saved["p_yes"].tolist(), page.classified.frame["p_yes"])
    assert saved["n0"].tolist() == mixed(60)["n0"].tolist()
