"""What acting on the likeliest rows is worth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.evaluate.worth import Worth, best_cut
from model.recipe import ColumnEdit, Stakes, Validation
from model.report.sections import brief
from model.report.sections.worth import worth_section
from model.report.subject import Subject
from model.text.verdict import verdict
from tests.tables import fitted_here, mixed, patients, study_of, visits


@pytest.fixture(scope="module")
def result():
    return fitted_here(study_of(patients(200, one_in=5), ["logistic"], positive="sick"))


def stated(result, chances, is_case):
    """The result's predictions, with these chances and outcomes."""
    own = Predictions(result, "logistic")
    index = own.study.of_interest
    own.probabilities, own.actual = np.column_stack([chances, chances]), np.where(is_case, index, 1 - index)
    return own


@pytest.fixture
def three_tiers(result):
    """40 rows at 80% with 30 finds, 60 at 30% with 20, and 100 at 5% without any; the same in every fold."""
    chances = np.tile([0.8] * 4 + [0.3] * 6 + [0.05] * 10, 10)
    return stated(result, chances, np.tile([1, 1, 1, 0, 1, 1] + [0] * 14, 10))


def test_the_best_cut_splits_no_tie_and_may_take_all_or_none():
    chances = np.array([0.9, 0.5, 0.5, 0.5, 0.1])
    assert best_cut(chances, np.array([3, 3, -2, -2, -2])) == pytest.approx(0.7)
    assert best_cut(chances, np.ones(5)) == 0
    assert best_cut(chances, -np.ones(5)) == np.inf


def test_a_worked_example(three_tiers):
    plan = Worth(three_tiers, Stakes(100, 10, batch=1_000)).plan
    assert (plan.cut, plan.outlook.acted, plan.outlook.finds.value) == pytest.approx((0.175, 500, 250))
    assert plan.outlook.total.value == pytest.approx(250 * 100 - 500 * 10)
    assert (plan.everyone.total.value, plan.at_random.total.value) == pytest.approx((15_000, 7_500))
    # The first tier, and half of the second.
    limited = Worth(three_tiers, Stakes(100, 10, 350, 1_000))
    assert limited.plan.outlook.total.value == pytest.approx((150 + 50) * 100 - 3_500)
    assert limited.curve().set_index("acted_on").loc[200, ["finds", "total"]].tolist() == pytest.approx([150, 13_000])
    assert Worth(three_tiers, Stakes(100, 90)).plan.outlook.acted == 0


def test_the_interval_covers_the_luck_of_the_test_and_of_the_batch(three_tiers):
    finds = Worth(three_tiers, Stakes(capacity=40)).plan.outlook.finds
    assert finds.value == pytest.approx(30)
    assert (finds.low, finds.high) == pytest.approx(stats.betabinom(40, 30.5, 10.5).interval(0.95), abs=1)


def test_a_list_is_judged_by_tested_rows_with_like_chances(three_tiers):
    chances = np.array([0.05] * 5 + [0.3] * 9 + [0.8] * 4)
    stop = Worth(three_tiers, Stakes(100, 10)).stop_among(chances)
    assert stop.is_acted_on.tolist() == [False] * 5 + [True] * 13
    assert stop.outlook.finds.value == pytest.approx(9 / 3 + 4 * 0.75)
    assert Worth(three_tiers, Stakes(100, 10, 4)).stop_among(chances).is_acted_on.tolist() == [False] * 14 + [True] * 4
    assert Worth(three_tiers, Stakes(100, 10)).stop_among(chances[:5]).outlook.acted == 0


def test_noise_earns_far_less_than_the_peak_of_its_curve(result):
    random, planned, peaks = np.random.default_rng(0), [], []
    for _ in range(25):
        worth = Worth(stated(result, random.random(200), random.permutation(200) < 100), Stakes(2, 1))
        planned.append(worth.plan.outlook.total.value)
        peaks.append(np.cumsum(np.where(worth.is_case, 1, -1)[np.argsort(-worth.chances)]).max())
    assert np.mean(planned) < 2 < 6 < np.mean(peaks)


def test_groups_widen_the_interval_and_repeats_do_not_narrow_it():
    def width(**choices):
        result = fitted_here(study_of(visits(40, 5), ["logistic"], **choices))
        finds = Worth(Predictions(result, "logistic"), Stakes(capacity=100)).plan.everyone.finds
        return finds.high - finds.low

    grouped = {"patient": ColumnEdit(role="group")}
    once = width(columns=grouped)
    assert once > 1.8 * np.ptp(stats.betabinom(200, 100, 100).interval(0.95))
    assert width(columns=grouped, validation=Validation(repeats=3)) > 0.85 * once


def test_the_verdict_and_the_reports_speak_of_finds(result):
    study = result.study.with_recipe(result.study.recipe.but(stakes=Stakes(100, 10, 30)))
    card = Scorecard(replace(result, study=study))
    assert 'Of 200 new rows, act on the 30 that logistic regression ranks highest for "sick"' in verdict(card)
    assert "right" not in verdict(card)
    subject = Subject(card, "logistic", None, None)
    assert "Expect to find" in " ".join(brief.what_to_do(subject).blocks[0].items)
    assert worth_section(subject).blocks[1].rows[2][:2] == ["Everyone", "200"]
    assert not worth_section(Subject(Scorecard(result), "logistic", None, None)).blocks


def test_the_command_line_plans_for_the_blank_rows_and_marks_a_list(tenfold, capsys):
    frame = mixed(180, classes=3)
    frame.loc[150:, "outcome"] = None
    frame.replace("kind 2", "top").to_csv("t.csv", index=False)
    run = "run t.csv --target outcome --positive top --classifiers logistic --out o"
    assert tenfold(f"{run} --find-value 50 --action-cost 5 --capacity 6 --save p.tenfold") == 0
    plan = pd.read_csv("o/worth.csv").iloc[0]
    assert plan[["class", "batch", "acted_on"]].tolist() == ["top", 30, 6]
    assert plan["total"] == pytest.approx(50 * plan["finds"] - 30)
    assert pd.read_csv("o/worth_curve.csv")["acted_on"].tolist() == list(range(31))
    mixed(40, seed=1).drop(columns="outcome").to_csv("new.csv", index=False)
    for options, count in (("", 6), ("--capacity 3", 3)):
        assert tenfold(f"predict p.tenfold new.csv --out a.csv {options}") == 0
        listed = pd.read_csv("a.csv").sort_values("p_top", ascending=False)
        assert listed["act"].tolist() == ["yes"] * count + ["no"] * (40 - count)
        assert f"Act on the {count} rows" in capsys.readouterr().out
    for bad in ("--action-cost 5", "--find-value nan", "--capacity 0", "--batch 9"):
        assert tenfold(f"{run} {bad}") == 2
        assert bad.split()[0] in capsys.readouterr().err
