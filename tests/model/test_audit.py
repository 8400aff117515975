"""The audit finds each kind of trap by experiment, and leaves look-alikes alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from model.evaluate.scorecard import Scorecard
from model.export.project import open_project
from model.recipe import ColumnEdit
from model.text.methods import methods
from model.text.verdict import verdict
from tests import traps
from tests.tables import audited_here, draft_of, fitted_here, patients, study_of, visits

ROWS = 300
SICK = (patients(ROWS, 0.4)["state"] == "sick").to_numpy()


def audit(frame, **choices):
    return audited_here(study_of(frame, ["knn"], **choices))


def auc(study):
    return Scorecard(fitted_here(study)).rivals[0].scores["auc"]


def with_columns(frame, **columns):
    return pd.concat([pd.DataFrame(columns, index=frame.index), frame], axis=1)


def flipped(share, seed=0):
    return SICK ^ (np.random.default_rng(seed).random(ROWS) < share)


def unnamed_visits(labels=str, **options):
    frame = visits(60, 5, 0, **options)
    return with_columns(frame.drop(columns="patient"), q7=frame["patient"].str[1:].astype(int).map(labels))


def smote(frame, count):
    random, rare = np.random.default_rng(0), frame[frame["state"] == "sick"].iloc[:, :-1].to_numpy()
    first = random.integers(0, len(rare), count)
    second = np.linalg.norm(rare[:, None] - rare, axis=2).argsort(1)[first, random.integers(1, 6, count)]
    made = rare[first] + random.random((count, 1)) * (rare[second] - rare[first])
    return pd.concat([frame, pd.DataFrame(made.round(4), columns=frame.columns[:-1]).assign(state="sick")])


def jittered_copies(frame):
    noise = np.random.default_rng(0).normal(0, 0.02, (len(frame), frame.shape[1] - 1))
    return pd.concat([frame, (frame.iloc[:, :-1] + noise).round(4).assign(state=frame["state"])])


@pytest.mark.parametrize("order", ["as made", "shuffled", "by class"])
@pytest.mark.parametrize(
    ("kind", "frame"),
    [
        ("subjects", unnamed_visits(lambda code: f"k{code}")),
        ("subjects", unnamed_visits(lambda code: 7 * code + 100)),
        ("near_copies", jittered_copies(patients(150, 0))),
        (
            "near_copies",
            with_columns(pd.concat([patients(150, 0)] * 2, ignore_index=True), source=["a"] * 150 + ["b"] * 150),
        ),
        ("synthetic_rows", smote(patients(300, 0, 6), 200)),
        ("leak", with_columns(patients(ROWS, 0), q7=np.where(flipped(0.02), "x", "y"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_noise_with_a_trap_scores_like_noise_in_any_order(kind, frame, order):
    if order != "as made":
        frame = (
            frame.sample(frac=1, random_state=0) if order == "shuffled" else frame.sort_values("state", kind="stable")
        )
    study, doubts = audit(frame)
    assert (doubts[0].kind, doubts[0].assumed) == (kind, "cautious")
    assert max(auc(study), doubts[0].cautious) < 0.68 < 0.8 < doubts[0].trusting


def test_exactly_the_synthetic_rows_are_left_out():
    study, _ = audit(smote(patients(300, 0, 6), 200))
    assert len(study.target.rows) == pytest.approx(300, abs=5)
    assert np.count_nonzero(study.target.rows >= 300) <= 5


def test_a_few_rows_copied_many_times_stay_together():
    frame = pd.concat([patients(200, 0, 20), *[patients(200, 0, 20).query("state == 'sick'")] * 22])
    assert study_of(frame).dataset.groups.max() + 1 == 200


@pytest.mark.parametrize(
    "values",
    [
        np.where(SICK, np.random.default_rng(0).choice(["a", "b"], ROWS), "home"),
        np.where(
            flipped(0.03),
            np.random.default_rng(0).choice(["a", "b", "c"], ROWS),
            np.random.default_rng(1).choice(["d", "e"], ROWS),
        ),
        np.where(SICK & (np.arange(ROWS) > 40), np.random.default_rng(0).random(ROWS), np.nan),
        np.where(flipped(0.02), np.nan, np.random.default_rng(0).random(ROWS)),
        np.where(flipped(0.02), 0, np.random.default_rng(0).lognormal(size=ROWS).round(2)),
    ],
    ids=["two values", "relabelled", "filled", "blank", "zero"],
)
def test_a_leak_of_any_form_is_ignored_with_its_finding(values):
    study, (doubt,) = audit(with_columns(patients(ROWS, 0.4), q7=values))
    assert (doubt.columns, study.draft.review.roles["q7"]) == (("q7",), "ignored")
    assert [(found.kind, found.column) for found in study.findings] == [("restates_target", "q7")]


def test_a_leak_takes_its_twin_along_but_not_a_true_marker():
    random = np.random.default_rng(0)
    bill = np.where(flipped(0.02), random.lognormal(3, 1, ROWS).round(2), 0)
    frame = with_columns(
        patients(ROWS, 0.4),
        bill=bill,
        share=(bill + random.random(ROWS)).round(3),
        marker=(1.9 * SICK + random.normal(size=ROWS)).round(2),
    )
    assert audit(frame)[0].draft.review.named("ignored") == ["bill", "share"]


def test_a_weak_leak_is_asked_about_and_used():
    study, (doubt,) = audit(with_columns(patients(ROWS, 0.4), q7=np.where(flipped(0.12), "x", "y")))
    assert (doubt.kind, doubt.assumed, study.draft.review.roles["q7"]) == ("leak", "trusting", "feature")


def test_a_near_leak_stays_where_the_score_is_high_without_it():
    study, doubts = audit(with_columns(patients(ROWS, 2), vote=np.where(flipped(0.03), "x", "y")))
    assert study.draft.review.roles["vote"] == "feature"
    assert not [doubt for doubt in doubts if doubt.kind == "leak"]


def test_a_class_worked_out_from_columns_is_asked_about_with_all_of_them():
    random = np.random.default_rng(0)
    kilos, metres = random.normal(78, 14, ROWS).round(1), random.normal(1.7, 0.09, ROWS).round(2)
    frame = with_columns(patients(ROWS, 0), a=kilos, b=metres).assign(state=kilos / metres**2 > 27)
    (doubt,) = audit(frame)[1]
    assert (doubt.kind, set(doubt.columns), doubt.assumed) == ("dominant", {"a", "b"}, "trusting")
    assert doubt.cautious < 0.62 < 0.97 < doubt.trusting


@pytest.mark.parametrize(("is_log", "assumed"), [(True, "cautious"), (False, "trusting")])
def test_a_wandering_rate_goes_forward_in_time_if_the_rows_are_a_log(is_log, assumed):
    chance = np.repeat(np.random.default_rng(0).choice([0.1, 0.9], 20), 25)
    frame = with_columns(patients(500, 0), on=pd.date_range("2021-01-01", periods=500))
    frame["state"] = np.random.default_rng(1).random(500) < chance
    study, (doubt,) = audit(frame if is_log else frame.sample(frac=1, random_state=0))
    assert (doubt.kind, doubt.assumed, study.folds.scheme == "time") == ("time", assumed, is_log)


def test_a_panel_without_a_column_of_subjects_is_asked_about_and_can_be_tested_in_blocks():
    frame = visits(80, 6, 0).drop(columns="patient")
    frame.iloc[:, :-1] += np.random.default_rng(5).normal(0, 0.6, (480, 6)).round(4)
    study, (doubt,) = audit(frame)
    assert (doubt.kind, doubt.assumed) == ("row_order", "trusting")
    in_blocks, doubts = audit(frame, row_order="cautious")
    assert not doubts
    assert auc(in_blocks) < 0.6 < 0.65 < auc(study)


def test_of_nested_subjects_the_coarser_groups_the_rows_only_if_its_members_are_alike():
    family = unnamed_visits(lambda code: f"k{code}").rename(columns={"q7": "kin"})
    assert audit(with_columns(family, patient_id=np.arange(300) // 5 * 3 + np.arange(300) % 5 // 2))[
        0
    ].draft.review.named("group") == ["kin"]
    assert audit(with_columns(family, site=np.arange(300) // 25))[0].draft.review.named("group") == ["kin"]


@pytest.mark.parametrize("rows", [24, 40, 60])
def test_a_true_marker_stays_in_a_small_study(rows):
    for seed in range(25):
        frame = patients(rows, 0, seed=seed)
        marker = np.random.default_rng([seed, 1]).normal(size=rows) + 4 * (frame["state"] == "sick")
        assert draft_of(with_columns(frame, a=marker.round(2), b=np.exp(marker).round(2))).review.named("ignored") == []


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PT", (13 + 3 * SICK + np.random.default_rng(0).normal(0, 2, ROWS)).round()),
        ("ID90", (60 + 9 * SICK + np.random.default_rng(0).normal(0, 9, ROWS)).round()),
        ("viral_copy_number", np.random.default_rng(0).lognormal(9 + SICK, 1.5).round()),
    ],
)
def test_a_name_alone_convicts_no_measurement(name, values):
    assert audit(with_columns(patients(ROWS, 0.4), **{name: values}))[0].draft.review.roles[name] == "feature"


@pytest.mark.parametrize("kind", traps.CLEAN)
def test_a_clean_table_keeps_its_rows_columns_and_folds(kind):
    study = study_of(traps.CLEAN[kind](0), ["knn"])
    assert audited_here(study)[0] is study


def test_an_answer_is_followed_and_not_asked_again():
    frame = unnamed_visits()
    study, (doubt,) = audit(frame)
    for stance, role in (("trusting", "feature"), ("cautious", "group")):
        recipe = doubt.answered(study.recipe, stance)
        assert recipe.column("q7") == ColumnEdit(role=role)
        answered, doubts = audit(frame, columns=recipe.shaping.columns)
        assert (answered.dataset.groups is None) == (stance == "trusting")
        assert not [doubt for doubt in doubts if doubt.is_open(recipe) and doubt.kind != "dominant"]


def test_every_report_carries_an_open_doubt_with_both_figures(tenfold):
    with_columns(patients(ROWS, 0.4), q7=np.where(flipped(0.02), "x", "y")).to_csv("leak.csv", index=False)
    run = "run leak.csv --target state --classifiers logistic --html --out o"
    assert tenfold(f"{run} --save p.tenfold") == 0
    ((_, doubt),) = pd.read_csv("o/doubts.csv").iterrows()
    assert tuple(doubt[["kind", "columns", "assumed"]]) == ("leak", "q7", "cautious")
    card = Scorecard(open_project(Path("p.tenfold")).results[0])
    assert (verdict(card), methods(card)) == tuple(
        Path(f"o/{name}.txt").read_text("utf-8").strip() for name in ("verdict", "methods")
    )
    for name in ("verdict.txt", "methods.txt", "report.html"):
        text = Path("o", name).read_text("utf-8")
        assert f"AUC is {doubt['trusting']:.2f}. Without it, {doubt['cautious']:.2f}" in text
        assert "found nothing" not in text
    assert tenfold(f"{run} --use q7") == 0
    assert pd.read_csv("o/doubts.csv").empty
    assert 'suspected "q7"' in Path("o/methods.txt").read_text("utf-8")


def test_the_command_line_answers_a_doubt_about_rows(tenfold):
    smote(patients(300, 0, 6), 200).to_csv("made.csv", index=False)
    for options, rows in (("", 300), ("--distrust synthetic_rows", 300), ("--trust synthetic_rows", 500)):
        assert tenfold(f"run made.csv --target state --classifiers logistic --out o {options}") == 0
        assert len(pd.read_csv("o/folds.csv")) == pytest.approx(rows, abs=5)
        assert ("synthetic_rows" in pd.read_csv("o/doubts.csv")["kind"].tolist()) == (not options)
        assert ("took to be synthetic" in Path("o/methods.txt").read_text("utf-8")) == (rows == 300)


def test_prices_that_repeat_are_no_subjects():
    random = np.random.default_rng(0)
    prices = np.sort(random.choice(np.arange(500, 4_000), 80, replace=False))
    model = random.choice(80, 1_200, p=random.dirichlet(np.full(80, 0.7)))
    frame = pd.DataFrame((random.normal(size=(80, 3))[model] + random.normal(size=(1_200, 3))).round(2)).add_prefix("x")
    frame = frame.assign(cost=prices[model], size=(prices[model] + random.normal(0, 500, 1_200)).round(1))
    frame["state"] = random.random(1_200) < random.choice([0.1, 0.9], 80)[model]
    assert audit(frame)[0].draft.review.roles["cost"] == "feature"
    labelled = frame.assign(cost=random.permutation(prices)[model])
    assert audit(labelled)[0].draft.review.roles["cost"] == "group"


@pytest.mark.parametrize("seed", [1027, 1031])
def test_columns_that_nearly_repeat_each_other_make_no_rows_synthetic(seed):
    frame = traps.correlated(seed)
    assert len(audit(frame)[0].target.rows) == len(frame)
