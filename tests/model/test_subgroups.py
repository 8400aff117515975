from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from model.charts.maps import fold_map
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.study import Pins
from model.experiment.subgroups import shown_subgroups, subgroups_of
from model.export.reports import standard_reports
from model.recipe import ColumnEdit, Subgrouping, Threshold, Validation
from model.report.sections.subgroups import subgroups
from model.report.subject import Subject
from tests.tables import fitted_here, mixed, patients, study_of, visits

BY_SITE = {"columns": {"site": ColumnEdit(role="group")}, "validation": Validation("loo")}


def card_of(frame, *by, **choices):
    wanted = tuple(Subgrouping(own) if isinstance(own, str) else own for own in by)
    return Scorecard(fitted_here(study_of(frame, ["logistic"], subgroups=wanted, **choices)))


def report(card, name="subgroups"):
    return pd.concat(standard_reports(card)[name]).query("classifier == 'logistic'")


def with_first(frame, **columns):
    return pd.concat([pd.DataFrame(columns), frame], axis=1)


def sites(shares=(0.1, 0.3, 0.6, 0.85), each=80, shift=0.0, seed=0):
    random = np.random.default_rng(seed)
    names = random.permutation(np.repeat(["Oslo", "Lima", "Pune", "Cork"][: len(shares)], each))
    sick = random.random(len(names)) < pd.Series(shares, ["Oslo", "Lima", "Pune", "Cork"][: len(shares)])[names].values
    marker = (random.normal(size=len(names)) + shift * sick).round(4)
    return pd.DataFrame({"site": names, "marker": marker, "sick": np.where(sick, "yes", "no")})


def test_scores_are_scikit_learns_on_the_subgroups_rows_at_the_threshold_of_all_rows():
    frame = mixed(240)
    frame.loc[::9, "c1"] = None
    card = card_of(frame, "c1", threshold=Threshold("recall", 0.9), validation=Validation(folds=4))
    rows, lines = report(card, "predictions"), report(card).set_index("value")
    assert lines.index[-1] == "(missing)" and lines["rows"].sum() == 240
    for value, own in rows.groupby(frame["c1"].fillna("(missing)").to_numpy()[rows["row"] - 1]):
        sick, flagged = own["actual"] == "yes", own["predicted"] == "yes"
        expected = [
            metrics.roc_auc_score(sick, own["p_yes"]),
            metrics.recall_score(sick, flagged),
            metrics.matthews_corrcoef(sick, flagged),
            metrics.brier_score_loss(sick, own["p_yes"]),
            sick.sum(),
        ]
        assert lines.loc[value, ["auc", "recall", "mcc", "brier", "cases"]].tolist() == pytest.approx(expected)


def test_neither_repeats_nor_further_visits_narrow_an_interval_as_new_patients_would():
    def width(frame, **validation):
        sex = np.where(np.arange(len(frame)) < len(frame) / 2, "F", "M")
        lines = report(card_of(with_first(frame, sex=sex), "sex", validation=Validation(folds=3, **validation)))
        assert lines["rows"].sum() == len(frame)
        return (lines["accuracy_high"] - lines["accuracy_low"]).mean()

    people = width(patients(300, 0.6))
    assert width(patients(300, 0.6), repeats=3) == pytest.approx(people, rel=0.1)
    assert width(visits(60, 5, 0.6)) > 1.4 * people


def test_a_subgroup_with_one_class_has_no_auc_and_says_so():
    frame = patients(80)
    ward = np.where((frame["state"] == "sick") & (frame.index < 30), "intensive", "general")
    frame = with_first(frame, ward=ward)
    frame.loc[79, "ward"] = "alone"
    card = card_of(frame, "ward", validation=Validation(folds=3))
    lines = report(card).set_index("value")
    assert lines.loc["intensive", ["auc", "auc_low", "mcc"]].isna().all()
    assert "no AUC" in lines.loc["intensive", "note"] and lines.loc["intensive", "accuracy_low"] > 0
    assert np.isnan(lines.loc["alone", "log_loss_low"])
    content = subgroups(Subject(card, "logistic", None, None))
    assert "ward: intensive" in content.results and "none: only one class" in content.blocks[1].chart.texts


def test_sites_are_named_and_scored_without_further_options():
    frame = sites(shift=1.0)
    card = card_of(frame, **BY_SITE)
    folds, lines, rows = report(card, "per_fold"), report(card).set_index("value"), report(card, "predictions")
    assert fold_map(card.study).rounds == folds["left_out"].tolist()
    for fold in folds.itertuples():
        own = rows[rows["fold"] == fold.fold]
        assert set(frame["site"][own["row"] - 1]) == {fold.left_out}
        wilson = proportion_confint((own["actual"] == own["predicted"]).sum(), len(own), method="wilson")
        line = lines.loc[fold.left_out, ["auc", "accuracy_low", "accuracy_high"]]
        assert line.tolist() == pytest.approx([fold.auc, *wilson])
    assert "left out in turn" in subgroups(Subject(card, "logistic", None, None)).methods
    assert not shown_subgroups(study_of(visits(16), validation=Validation("loo")))


def test_sites_with_different_shares_of_cases_do_not_bias_the_auc():
    card = card_of(sites(), **BY_SITE)
    low, high = card.intervals["logistic"]["auc"]
    assert card.rivals[0].scores["auc"] == pytest.approx(0.5, abs=0.1) and low < 0.5 < high
    # A run of format 1 keeps the pooled AUC, which takes a useless marker for a harmful one.
    stored = replace(card.study, pins=Pins(card.study.recipe, None, False))
    assert Scorecard(card.result.for_study(stored)).rivals[0].scores["auc"] < 0.3


@pytest.mark.parametrize("validation", [Validation("loo"), Validation(folds=4)])
def test_nor_do_they_bias_the_auc_of_a_subgroup_that_spans_them(validation):
    frame = with_first(sites(each=160, shift=1.0), sex=["F", "M"] * 320)
    lines = report(card_of(frame, "sex", **BY_SITE | {"validation": validation})).query("column == 'sex'")
    # Two normal curves one standard deviation apart have an AUC of 0.76.
    assert lines["auc"].tolist() == pytest.approx([0.76, 0.76], abs=0.08)
    assert (lines["auc_low"] < 0.76).all() and (lines["auc_high"] > 0.76).all()


def test_a_test_files_subgroups_are_its_own_rows_however_it_spells_them():
    table = with_first(patients(100), sex=["Female", "Male"] * 50)
    test = with_first(patients(60, seed=1), SEX=["female"] * 20 + ["male"] * 40, clinic=["x", "y", "z"] * 20)
    card = card_of(table, "sex", "clinic", test=test, columns={"sex": ColumnEdit(role="ignored")})
    lines = report(card)
    assert dict(zip(lines["value"], lines["rows"], strict=True)) == {
        "Female": 20,
        "Male": 40,
        "x": 20,
        "y": 20,
        "z": 20,
    }
    assert "fixed beforehand" in subgroups(Subject(card, "logistic", None, None)).methods
    lacking = study_of(table, test=patients(60, seed=1), columns={"sex": ColumnEdit(role="ignored")})
    with pytest.raises(InputError, match='lacks the column "sex"'):
        subgroups_of(lacking, Subgrouping("sex"))


def test_with_three_classes_the_section_gives_each_against_the_rest():
    frame = mixed(210, classes=3)
    card = card_of(frame, Subgrouping("n3", (50,)), validation=Validation(folds=3))
    table, rows = subgroups(Subject(card, "logistic", None, None)).blocks[-1], report(card, "predictions")
    own = rows[frame["n3"].to_numpy()[rows["row"] - 1] < 50]
    expected = [f"{metrics.roc_auc_score(own['actual'] == name, own[f'p_{name}']):.2f}" for name in table.headings[1:]]
    assert [table.rows[0][0], *(cell[:4] for cell in table.rows[0][1:])] == ["n3: under 50", *expected]


def test_the_command_line_refuses_what_gives_no_subgroups_and_names_the_way_out(tenfold, capsys):
    run = "run t.csv --target outcome --out o --classifiers logistic --folds 2 --by"
    for by, words in {
        "n0": '--by "n0=',
        "outcome": "one class",
        "c0=1": "not a column of numbers",
        "x": "no column",
    }.items():
        assert tenfold(f"{run} {by}") == 2
        assert words in " ".join(capsys.readouterr().err.split())
    assert tenfold(f"{run} n0=50 --by C0 --by c0 --ignore c0") == 0
    lines = pd.read_csv("o/subgroups.csv").query("classifier == 'logistic'")
    assert lines.groupby("column")["rows"].sum().to_dict() == {"c0": 120, "n0": 120}
