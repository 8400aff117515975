"""What a second table shares with the first is not scored, and what is equal by chance is."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from model.charts.maps import fold_map
from model.charts.shapes import TRAINS
from model.errors import InputError, SameSubjectsError
from model.export.project import open_project
from model.learn.tuning import _inner_folds
from model.recipe import ColumnEdit
from tests.tables import mixed, patients, study_of, visits


def signs(rows, columns=5, seed=0, tie=0.0, cut=0.0):
    """Yes-or-no columns, which `tie` makes correlated and `cut` makes rare."""
    random = np.random.default_rng(seed)
    values = tie * random.normal(size=(rows, 1)) + random.normal(size=(rows, columns)) > cut
    frame = pd.DataFrame(np.where(values, "yes", "no")).add_prefix("sign ")
    return frame.assign(state=random.choice(["sick", "well"], rows))


def numbered(frame, start=0):
    return frame.assign(id=start + np.arange(len(frame)))[["id", *frame.columns]]


def scored(table, test, **choices):
    study = study_of(table, test=test, **choices)
    return study.dataset.rows[study.folds.test(0)].tolist()


@pytest.mark.parametrize("make", [patients, mixed])
@pytest.mark.parametrize("shared", [1, 3, 90])
@pytest.mark.parametrize("duplicates", [0, 200])
def test_exactly_the_copied_rows_are_left_out(make, shared, duplicates):
    table = make(200)
    test = pd.concat([table.sample(shared, random_state=0), make(100, seed=1)])
    assert scored(pd.concat([table, table[:duplicates]]), test) == list(range(shared, shared + 100))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "shape", [{}, {"columns": 12}, {"columns": 15, "tie": 2}, {"columns": 30, "tie": 1, "cut": 2.5}], ids=str
)
def test_rows_that_are_equal_by_chance_are_scored(shape, seed):
    frame = signs(600, seed=seed, **shape)
    assert len(scored(frame[:300], frame[300:])) == 300


def test_a_table_without_twins_does_not_make_common_patterns_rare():
    table = signs(300)
    assert len(scored(table.drop_duplicates(list(table.columns[:-1])), signs(300, seed=1))) == 300


def test_many_yes_or_no_columns_identify_a_row():
    table = signs(300, 24)
    assert scored(table, pd.concat([table[:40], signs(100, 24, seed=1)])) == list(range(40, 140))


def test_identifiers_tell_copies_among_common_patterns():
    table = numbered(signs(300))
    assert scored(table, pd.concat([table[100:140], numbered(signs(100, seed=1), 300)])) == list(range(40, 140))


@pytest.mark.parametrize("is_sorted", [False, True])
def test_files_that_both_count_from_one_share_nothing(is_sorted):
    frames = [signs(300, 3, seed) for seed in (0, 1)]
    table, test = (numbered(frame.sort_values(list(frame.columns)) if is_sorted else frame) for frame in frames)
    assert len(scored(table, test)) == 300


def test_a_new_identifier_does_not_hide_a_copy():
    test = numbered(pd.concat([patients()[:20], patients(50, seed=1)]), 900)
    assert scored(numbered(patients()), test) == list(range(20, 70))


@pytest.mark.parametrize("table", [patients(), signs(200)])
def test_the_table_is_refused_as_its_own_test_file(table):
    with pytest.raises(InputError, match="Nothing is left to score"):
        scored(table, table)
    assert len(scored(table, table, copies_together=False)) == 200


@pytest.mark.parametrize(
    "label",
    [
        lambda subject, visit: subject + 100,
        lambda subject, visit: f"P{subject}",
        lambda subject, visit: f"P{subject}_{visit}",
        lambda subject, visit: f"P{subject}" if visit % 5 == 0 else None,
    ],
    ids=["number", "text", "stem", "written once"],
)
def test_rows_of_known_subjects_are_scored_only_for_the_same_subjects(label):
    table = visits(40).assign(patient=[label(row // 5, row % 5) for row in range(200)])
    test = visits(20, seed=1).assign(patient=[label(49 - row // 5, 5 + row % 5) for row in range(100)])
    grouped = {"patient": ColumnEdit(role="group")}
    assert scored(table, test, columns=grouped) == list(range(50))
    assert len(scored(table, test, columns=grouped, same_subjects=True)) == 100
    with pytest.raises(SameSubjectsError, match="Nothing is left to score"):
        scored(table, test[50:], columns=grouped)


def test_new_rows_are_all_classified_but_only_unshared_ones_are_scored(tenfold, capsys):
    def said(line):
        capsys.readouterr()
        assert tenfold(line) == 0
        return " ".join(capsys.readouterr().out.split())

    visits().to_csv("v.csv", index=False)
    pd.concat([visits()[:7], visits(50, seed=1)[180:]]).to_csv("new.csv", index=False)
    run = "run v.csv --target state --classifiers logistic --out out --save p.tenfold"
    said(run)
    text = said("predict p.tenfold new.csv --out answers.csv")
    answers = pd.read_csv("answers.csv")
    assert len(answers) == 77
    assert "leave out 27 rows" in text
    assert f"50 other rows with a known class, {(answers.predicted == answers.state)[27:].mean():.0%} are right" in text
    assert "No row is left to score" in said("predict p.tenfold v.csv --out answers.csv")
    said(f"{run} --same-subjects")
    assert "Of the 70 other rows" in said("predict p.tenfold new.csv --out answers.csv")


def panel():
    frame = visits()
    return frame.assign(day=frame.index % 5)[["day", *frame.columns]]


@pytest.mark.parametrize(("option", "learned"), [("", [20, 40, 60, 80]), ("--same-subjects", [40, 80, 120, 160])])
def test_a_saved_run_in_time_keeps_its_training_rows(tenfold, option, learned):
    panel().to_csv("v.csv", index=False)
    assert tenfold(f"run v.csv --target state --time day --classifiers lda --out out --save p.tenfold {option}") == 0
    study = open_project(Path("p.tenfold")).results[-1].study
    assert [len(study.folds.train(index)) for index in range(4)] == learned
    assert (fold_map(study).uses == TRAINS).sum(1).tolist() == learned


@pytest.mark.parametrize("same_subjects", [False, True])
def test_tuning_in_time_treats_subjects_as_the_outer_folds_do(same_subjects):
    study = study_of(panel(), columns={"day": ColumnEdit(role="time")}, same_subjects=same_subjects)
    groups, times = study.dataset.groups, study.dataset.times
    pairs = _inner_folds(study.data.training_set(3))
    assert len(pairs) == 3
    for train, test in pairs:
        assert times[train].max() < times[test].min()
        assert bool(set(groups[train]) & set(groups[test])) == same_subjects
