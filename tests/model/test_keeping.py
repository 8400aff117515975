"""Nothing is lost, exposed or left behind."""

import json
import stat
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from model.errors import InputError
from model.evaluate import overfitting
from model.evaluate.scorecard import Scorecard
from model.experiment import resolve, study
from model.experiment.run import finish
from model.export.files import text_writer, write_files
from model.export.project import Project, open_project, save_project
from model.recipe import Threshold
from model.session import Session
from model.watch import Watch
from tests.tables import ROOT, mixed, study_of

QUICK = "run t.csv --target outcome --classifiers logistic"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="permissions and links differ")


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_two_writes_at_once_leave_one_whole_file(tmp_path):
    both = threading.Barrier(2, timeout=10)

    def write(letter):
        def halves(file):
            for _ in range(2):
                file.write(letter * 100_000)
                both.wait()

        write_files({tmp_path / "p": halves})

    threads = [threading.Thread(target=write, args=(letter,)) for letter in (b"a", b"b")]
    for act in (threading.Thread.start, threading.Thread.join):
        list(map(act, threads))
    assert [path.read_bytes() for path in tmp_path.iterdir()] in ([b"a" * 200_000], [b"b" * 200_000])


def test_what_a_killed_write_left_is_visible_and_goes_with_the_next_write(tmp_path):
    script = (
        "import os, pathlib, sys; from model.export.files import write_files;"
        "write_files({pathlib.Path(sys.argv[1]): lambda file: (file.write(b'half'), file.flush(), os._exit(9))})"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "p.tenfold"], cwd=ROOT)
    (leftover,) = tmp_path.iterdir()
    assert not leftover.name.startswith(".")
    write_files({tmp_path / "other.csv": text_writer("new")})
    assert [path.name for path in tmp_path.iterdir()] == ["other.csv"]


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_saving_through_a_link_replaces_its_file_and_keeps_the_permissions(tmp_path, mode):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch()
    real.chmod(mode)
    link.symlink_to(real)
    write_files({link: text_writer("new")})
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", mode)


def test_a_folder_loses_an_earlier_analysis_and_keeps_what_is_the_users(tenfold, capsys):
    assert tenfold(f"{QUICK} --explain --xlsx --out o") == 0
    Path("o/mistakes.csv").write_text("with my remarks")
    Path("o/why.csv").write_text("mine")
    assert tenfold(f"{QUICK} --out o") == 0
    assert tenfold(f"{QUICK} --out fresh") == 0
    assert names_in("o") - names_in("fresh") == {"mistakes.csv", "why.csv"}
    assert "mistakes.csv and why.csv" in capsys.readouterr().err


def test_a_failed_extra_costs_only_itself(tenfold, monkeypatch, capsys):
    monkeypatch.setattr(overfitting, "learning_curve", lambda *_: 1 / 0)
    assert tenfold(f"{QUICK} --curves --out o") == 0
    assert {"summary.csv", "setting_curve.csv"} <= names_in("o")
    assert "learning_curve.csv has nothing on logistic regression" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"--out {'x' * 300}", "too long"),
        (f"--out o/{'x' * 300}/deeper", "too long"),
        ("--out t.csv/o", "a file stands where a folder should be"),
        ("--out o --save o/summary.csv", "two different things"),
        ("--out o --save o", "two different things"),
        ("--out o --save .", "is a folder"),
        (f"--out o --test {'x' * 300}.csv", "cannot be read"),
    ],
    ids=range(7),
)
def test_an_unusable_path_is_refused_before_any_fit(tenfold, monkeypatch, capsys, options, cause):
    monkeypatch.setattr(Session, "compare", lambda session: pytest.fail("the comparison started"))
    assert tenfold(f"{QUICK} {options}") == 2
    assert cause in capsys.readouterr().err
    assert names_in(".") == {"t.csv"}


@pytest.mark.parametrize(("place", "is_edited"), [("data/t.csv", False), ("t.csv", True)])
def test_the_source_is_safe_after_its_folder_has_moved(tenfold, place, is_edited):
    Path("first/data").mkdir(parents=True)
    mixed(60, seed=2).to_csv(f"first/{place}", index=False)
    assert tenfold(f"run first/{place} --target outcome --classifiers tree --out o --save first/p.tenfold") == 0
    Path("first").rename("second")
    if is_edited:
        mixed(70, seed=2).to_csv(f"second/{place}", index=False)
    assert tenfold(f"predict second/p.tenfold t.csv --out second/{place}") == 2


def test_the_name_decides_the_format_of_predictions(tenfold):
    assert tenfold(f"{QUICK} --out o --save p.tenfold") == 0
    assert [tenfold(f"predict p.tenfold t.csv --out a.{suffix}") for suffix in ("csv", "xlsx", "tsv", "ods")] == [
        0,
        0,
        0,
        2,
    ]
    for other in (pd.read_excel("a.xlsx", engine="openpyxl"), pd.read_csv("a.tsv", sep="\t")):
        pd.testing.assert_frame_equal(other, pd.read_csv("a.csv"), check_dtype=False)


@pytest.fixture
def two_runs(pool, tmp_path):
    results = [finish(study_of(mixed(60), ["tree"], target=target), pool) for target in ("c0", "outcome")]
    last = results[-1].study
    save_project(Project(last.draft.source, last.recipe, results), tmp_path / "p.tenfold", (), Watch())
    return tmp_path / "p.tenfold"


@pytest.mark.parametrize("member", ["runs/0/probabilities.parquet", "tables/1.parquet", "project.json"])
def test_an_unreadable_run_costs_only_that_run(two_runs, member):
    with zipfile.ZipFile(two_runs) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    manifest["runs"][0]["roles"] = 7
    members[member] = json.dumps(manifest)
    with zipfile.ZipFile(two_runs, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    project = open_project(two_runs)
    assert [result.study.target.name for result in project.results] == ["outcome"]
    assert "1 of its 2 runs" in project.damage


def test_a_stored_run_opens_without_the_data_check_until_it_is_compared_again(two_runs, pool, monkeypatch):
    def refuse(*_):
        raise InputError("checked anew")

    monkeypatch.setattr(study, "review", refuse)
    session = Session(open_project(two_runs))
    session.settle(pool, Watch())
    assert session.card.is_final
    assert not session.is_outdated
    session.compare()
    session.settle(pool, Watch())
    assert str(session.complaints[0]) == "checked anew"


def test_an_unexpected_error_in_the_check_leaves_no_earlier_study_in_force(pool, monkeypatch):
    first = study_of(mixed(60), ["tree"])
    session = Session(Project(first.draft.source, first.recipe))
    session.settle(pool, Watch())
    monkeypatch.setattr(resolve.Draft, "of", lambda *_: 1 / 0)
    session.edit(session.recipe.with_target("c0"))
    (step,) = session.due()
    with pytest.raises(ZeroDivisionError):
        list(step.run(pool, Watch()))
    session.end(step)
    assert session.study is None


def test_a_version_2_file_opens_whole():
    project = open_project(ROOT / "tests" / "projects" / "version-2.tenfold")
    expected = json.loads((ROOT / "tests" / "projects" / "version-2.json").read_text("utf-8"))
    cards = [Scorecard(result) for result in project.results]
    assert [{name: own.confusion.tolist() for name, own in card.predictions.items()} for card in cards] == expected[
        "confusions"
    ]
    assert [card.chosen for card in cards] == expected["chosen"]
    assert project.recipe.viewing.threshold == Threshold("recall", 0.8)
    assert not project.damage
