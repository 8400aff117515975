"""Runs without stratification or scaling, and two runs side by side."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier

from model.charts.added_value import fold_scores
from model.evaluate.added_value import of_runs
from model.evaluate.explain import coefficients
from model.evaluate.intervals import _evenness, intervals
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.experiment.run_differences import how_it_differs
from model.metrics import METRICS
from model.recipe import Validation
from model.report.sections.added_value import runs_result, runs_table
from model.splits import split
from model.text.methods import methods
from model.text.verdict import verdict
from model.watch import Watch
from tests.tables import fitted_here, patients, study_of

AT_RANDOM = Validation(stratified=False)


def run_of(frame, key="logistic", **choices):
    return fitted_here(study_of(frame, [key], calibrate=False, **choices))


def test_unstratified_folds_are_even_in_size_blind_to_the_classes_and_keep_groups():
    classes, groups = (np.arange(100) < 10).astype(int), np.arange(100) // 2
    dealt = split(classes, None, AT_RANDOM).assignment[0]
    assert set(np.bincount(dealt)) == {10}
    assert np.array_equal(dealt, split(classes[::-1], None, AT_RANDOM).assignment[0])
    grouped = split(classes, groups, AT_RANDOM).assignment[0]
    assert np.array_equal(grouped[::2], grouped[1::2])


def test_a_fold_that_lacks_a_class_has_no_balanced_accuracy_and_all_intervals_hold_their_score():
    own = Predictions(run_of(patients(120, one_in=12), validation=AT_RANDOM), "logistic")
    expected = [
        balanced_accuracy_score(own.actual[fold], own.predicted[fold]) if np.ptp(own.actual[fold]) else np.nan
        for fold in own.slices
    ]
    assert np.isnan(expected).any()
    assert own.fold_scores["balanced_accuracy"] == pytest.approx(expected, nan_ok=True)
    assert not np.isnan(own.fold_scores["accuracy"]).any()
    assert all(low <= own.scores[key] <= high for key, (low, high) in intervals(own).items())
    # The mean of the folds' means of independent values has the variance of a plain mean of this many.
    cases = np.bincount(own.fold_of_row, own.actual == own.positive)
    weights = np.repeat(1 / cases[cases > 0], cases[cases > 0].astype(int)) / np.count_nonzero(cases)
    assert _evenness(own, own.positive)[0] * cases.sum() == pytest.approx(1 / (weights**2).sum())


def test_unscaled_neighbours_are_those_of_the_raw_numbers():
    frame = patients(80).assign(m5=lambda own: 1_000 * own["m5"])
    result = run_of(frame, "knn", scale_numbers=False)
    own, dataset, train = Predictions(result, "knn"), result.study.dataset, result.study.folds.train(0)
    reference = KNeighborsClassifier(5).fit(dataset.values[train], dataset.classes[train])
    assert own.predicted[own.slices[0]].tolist() == reference.predict(dataset.values[own.rows[own.slices[0]]]).tolist()
    assert own.scores["auc"] < Predictions(run_of(frame, "knn"), "knn").scores["auc"] - 0.1


def test_unscaled_weights_are_still_for_one_standard_deviation(pool):
    frame = patients(80).assign(m0=lambda own: 100 * own["m0"])
    found = coefficients(run_of(frame, scale_numbers=False), "logistic", pool, Watch()).set_index("term").loc["m0"]
    assert found["weight"] == pytest.approx(found["weight_per_unit"] * frame["m0"].std(ddof=0), rel=1e-4)


@pytest.mark.parametrize(
    ("choices", "name", "in_methods"),
    [
        ({"validation": AT_RANDOM}, "stratification", "unstratified 10-fold"),
        ({"scale_numbers": False}, "scaling", "not scaled"),
    ],
)
def test_a_run_says_what_was_switched_off(choices, name, in_methods):
    usual, run = run_of(patients(60)), run_of(patients(60), **choices)
    assert f"{name} was switched off" in verdict(Scorecard(run))
    assert "switched off" not in verdict(Scorecard(usual))
    assert in_methods in methods(Scorecard(run))
    assert how_it_differs(usual.study, run.study) == f"Without {name}"
    assert how_it_differs(run.study, usual.study) == f"With {name}"


def test_the_command_line_switches_both_off(tenfold):
    start = "run t.csv --target outcome --out o --classifiers tree --unscaled --unstratified"
    assert tenfold(f"{start} --holdout 0.3") == 0
    settings = pd.read_csv("o/settings.csv", index_col="name")["value"]
    assert settings["validation"] == "an unstratified hold-out of 30%"
    assert settings[["stratified", "scaled"]].str.lower().tolist() == ["false", "false"]
    assert tenfold(f"{start} --folds loo") == 2


def test_a_single_split_stands_beside_five_folds_without_a_paired_test():
    ways = {"One": Validation("holdout"), "Five": Validation(folds=5)}
    contest = of_runs({name: (run_of(patients(100), validation=way), "logistic") for name, way in ways.items()})
    assert "no paired test" in runs_result(contest)
    assert runs_table(contest).headings[1:] == ["One", "Five"]
    assert fold_scores(contest, METRICS["accuracy"]).frame()["run"].tolist() == ["One"] + ["Five"] * 5
