import csv
import errno
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from model.data.cells import Origin
from model.errors import InputError
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment.result import Refit
from model.experiment.run import finish
from model.export.delimited import clipboard_text, csv_writer
from model.export.files import text_writer, write_files
from model.export.folder import report_files
from model.export.project import Project, open_project, project_writer
from model.recipe import ColumnEdit, ModelSpec, Threshold, Validation
from model.watch import Watch
from tests.tables import ROOT, at_positions, mixed, patients, study_of, table_of, visits

HOSTILE = ["=1+1", "<b>x</b>", "<r>y</r>"]


def content(writer):
    file = io.BytesIO()
    writer(file)
    return file.getvalue()


def reports(result):
    return {path.name: content(writer) for path, writer in report_files(Scorecard(result), ROOT).items()}


@pytest.fixture(scope="module")
def hostile(pool):
    frame = mixed(90, classes=3).rename(columns={"outcome": "@<i>it</i>"})
    return Scorecard(
        finish(study_of(frame.replace({f"kind {at}": text for at, text in enumerate(HOSTILE)}), ["tree"]), pool)
    )


def test_csv_guards_formulas_but_not_numbers_or_single_characters():
    frame = pd.DataFrame({"=x": ["=1+1", "-low", "@a", "-1.5", "+", "plain"], "n": [0.1 + 0.2, np.nan, -2, 3, 4, 5]})
    written = content(csv_writer(frame))
    assert written.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(written.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=x", "'=1+1", "'-low", "'@a", "-1.5", "+", "plain"]
    assert [row[1] for row in rows[1:3]] == ["0.30000000000000004", ""]
    assert clipboard_text(frame[:1], ",") == "'=x\tn\n'=1+1\t0,30000000000000004\n"


def test_semicolons_go_with_decimal_commas():
    written = content(csv_writer(pd.DataFrame({"a": [1.5], "b": ["x.y"]}), ","))
    assert pd.read_csv(io.BytesIO(written), sep=";", decimal=",").to_dict("list") == {"a": [1.5], "b": ["x.y"]}


def test_a_failed_write_leaves_every_earlier_file_whole(tmp_path):
    def full(file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    write_files({first: text_writer("old"), second: text_writer("old")})
    with pytest.raises(InputError, match=r"b\.csv.*disk is full"):
        write_files({first: text_writer("new"), second: full})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.csv": "old", "b.csv": "old"}


def test_a_file_held_by_another_program_says_what_to_do(tmp_path, monkeypatch):
    def held(path, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr("pathlib.Path.replace", held)
    with pytest.raises(InputError, match="Close it there"):
        write_files({tmp_path / "a.csv": text_writer("new")})
    assert not list(tmp_path.iterdir())


def test_the_source_is_never_overwritten_under_any_name(tmp_path):
    (tmp_path / "t.csv").write_text("data")
    (tmp_path / "other.csv").hardlink_to(tmp_path / "t.csv")
    with pytest.raises(InputError, match="never overwritten"):
        write_files({tmp_path / "other.csv": text_writer("new")}, [Origin("t.csv", "", str(tmp_path / "t.csv"))])


def test_a_process_killed_during_a_save_leaves_the_old_file(tmp_path):
    (tmp_path / "p.tenfold").write_text("old")
    script = (
        "import os, pathlib, sys; from model.export.files import write_files;"
        "write_files({pathlib.Path(sys.argv[1]): lambda file: (file.write(b'half'), file.flush(), os._exit(9))})"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "p.tenfold"], cwd=ROOT).returncode == 9
    assert (tmp_path / "p.tenfold").read_text() == "old"


def saved(results, path):
    study = results[-1].study
    write_files({path: project_writer(Project(study.draft.source, study.recipe, results), Watch())})
    return path


@pytest.mark.parametrize(
    ("frame", "choices"),
    [
        (visits(), {"threshold": Threshold("recall", 0.8), "validation": Validation(folds=3, repeats=2), "trials": 2}),
        (
            mixed(classes=3),
            {"test": mixed(40, 1, 3), "columns": {"n0": ColumnEdit(cuts=(50.0,))}, "left_out_rows": at_positions(3)},
        ),
        (mixed(), {"columns": {"n1": ColumnEdit(role="time")}, "validation": Validation(folds=3)}),
    ],
    ids=["grouped", "test file", "time"],
)
def test_saving_and_reopening_gives_identical_reports(pool, tmp_path, frame, choices):
    result = finish(study_of(frame, ["tree", ModelSpec("knn", tuned=True), "blend"], **choices), pool)
    (reopened,) = open_project(saved([result], tmp_path / "p.tenfold")).results
    assert reports(reopened) == reports(result)
    assert reopened.refit_for(result.study) is Refit.NOTHING


def test_a_version_1_file_opens_whole(pool):
    project = open_project(ROOT / "tests" / "projects" / "version-1.tenfold")
    expected = json.loads((ROOT / "tests" / "projects" / "version-1.json").read_text("utf-8"))
    cards = [Scorecard(result) for result in project.results]
    assert [{name: own.confusion.tolist() for name, own in card.predictions.items()} for card in cards] == expected[
        "confusions"
    ]
    assert cards[-1].study.draft.review.roles == expected["roles"]
    assert project.recipe.viewing.threshold == Threshold("recall", 0.8)
    assert len(classify(cards[-1], project.source.test, None, pool, Watch()).frame) == 20


def test_damaged_and_newer_projects_are_refused_plainly(hostile, tmp_path):
    path = saved([hostile.result], tmp_path / "p.tenfold")
    whole = path.read_bytes()
    for damaged in (whole[:2_000], whole[:300] + b"\0" * 50 + whole[350:], b""):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            open_project(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", '{"format": 99}')
    with pytest.raises(InputError, match="newer version"):
        open_project(path)


def test_new_rows_are_classified_marked_and_scored(pool):
    card, new = (
        Scorecard(finish(study_of(mixed(), ["logistic"], threshold=Threshold("fixed", 0.2)), pool)),
        mixed(50, seed=1),
    )
    new.loc[0, "c0"], new.loc[1, "n0"] = "abroad", 5_000
    classified = classify(card, table_of(new), None, pool, Watch())
    frame = classified.frame
    assert frame.columns.tolist() == [*new.columns, "predicted", "p_no", "p_yes", "warning"]
    assert frame["warning"].tolist()[:3] == ["c0 has an unseen value", "n0 is far outside the known range", ""]
    assert ((frame["predicted"] == "yes") == (frame["p_yes"] >= 0.2)).all()
    assert classified.scores["accuracy"] == np.mean(frame["predicted"] == new["outcome"])
    with pytest.raises(InputError, match='lacks the column "n2"'):
        classify(card, table_of(new.drop(columns="n2")), None, pool, Watch())


def test_a_model_that_other_library_versions_fitted_differently_is_called_out(pool):
    result = replace(finish(study_of(patients(), ["logistic"]), pool), versions={"scikit-learn": "0.1"})
    new = table_of(patients(5, seed=1).drop(columns="state"))
    assert not classify(Scorecard(result), new, None, pool, Watch()).cautions
    result.outcomes["logistic"][0].probabilities[:] = 0.5
    assert "differently" in classify(Scorecard(result), new, None, pool, Watch()).cautions[0]
