from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from model import cli
from model.cli.column_sets import with_given_sets
from model.data.shaping.renewal import carried_over
from model.errors import InputError
from model.evaluate.added_value import differences_frame, of_runs, of_sets
from model.evaluate.scorecard import Scorecard
from model.experiment.column_sets import check_sets, fit_sets
from model.experiment.history import History
from model.experiment.run_differences import how_it_differs
from model.export.project import Project, open_project, save_project
from model.recipe import ColumnEdit, ColumnSet, Recipe, Validation
from model.report.sections.added_value import added_value
from model.report.subject import Subject
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, study_of, table_of, visits

SETS = ColumnSet("known", ("m0", "m3")), ColumnSet("marker", ("m0", "m1", "m3"))
THREE_FOLDS = Validation(folds=3)


class CountingPool:
    """Fits in this process."""

    fits = 0

    def run(self, data, calls, watch, **_):
        self.fits += len(calls)
        return enumerate(call(data) for call in calls)


def run_of(frame, keys=("logistic",), **choices):
    return fitted_here(study_of(frame, keys, **{"validation": THREE_FOLDS, "column_sets": SETS} | choices))


def ignoring(*names):
    return {name: ColumnEdit(role="ignored") for name in names}


@pytest.mark.parametrize(
    ("frame", "choices"),
    [
        (patients(), {"validation": Validation(folds=3, repeats=2)}),
        (patients(), {"validation": Validation("holdout")}),
        (patients(), {"test": patients(seed=1)}),
        (visits(), {}),
        (patients().assign(m5=np.arange(200)), {"columns": {"m5": ColumnEdit(role="time")}}),
    ],
)
def test_a_set_predicts_as_a_run_that_ignores_the_other_columns(frame, choices):
    own = fit_sets(run_of(frame, **choices), "logistic", CountingPool(), Watch())["known"]
    columns = ignoring("m1", "m2", "m4", "m5") | choices.get("columns", {})
    alone = run_of(frame, **choices | {"columns": columns})
    assert own.mixtures == alone.mixtures
    for fold, outcome in alone.outcomes["logistic"].items():
        np.testing.assert_allclose(own.outcomes["logistic"][fold].probabilities, outcome.probabilities)


def test_on_a_test_file_the_difference_of_aucs_has_delongs_interval():
    contest = of_sets(run_of(patients(), test=patients(400, seed=1)), "logistic", CountingPool(), Watch())
    known, marker = contest.models.values()
    is_case = known.actual == known.positive
    risks = [model.probabilities[:, known.positive] for model in (known, marker)]
    wins = [np.sign(risk[is_case, None] - risk[~is_case]) / 2 for risk in risks]
    gaps = wins[1] - wins[0]
    error = np.sqrt(gaps.mean(1).var(ddof=1) / gaps.shape[0] + gaps.mean(0).var(ddof=1) / gaps.shape[1])
    found = contest.difference("known", "marker", "auc")
    assert found.value == pytest.approx(roc_auc_score(is_case, risks[1]) - roc_auc_score(is_case, risks[0]))
    assert found.high - found.value == pytest.approx(1.96 * error, rel=0.08)


def test_over_folds_the_difference_has_the_corrected_t_test():
    contest = of_sets(run_of(patients()), "logistic", CountingPool(), Watch())
    gaps = contest.models["marker"].fold_scores["auc"] - contest.models["known"].fold_scores["auc"]
    test = stats.ttest_1samp(gaps, 0)
    widening = np.sqrt(1 + 3 * contest.study.folds.overlap)
    found = contest.difference("known", "marker", "auc")
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(test.statistic) / widening, 2))
    assert found.high - found.value == pytest.approx(widening * (test.confidence_interval().high - gaps.mean()))


def test_the_section_fits_nothing_that_a_view_has_fitted():
    result, pool = run_of(patients(), ("logistic", "lda", "blend")), CountingPool()
    of_sets(result, "blend", pool, Watch())
    fits = pool.fits
    viewed = result.for_study(result.study.with_recipe(result.study.recipe.but(metric="f1")))
    content = added_value(Subject(Scorecard(viewed), "logistic", pool, Watch()))
    assert pool.fits == fits > 0
    assert 'For "marker" it was' in content.results
    assert [row[1] for row in content.blocks[1].rows] == ["AUC", "F1 score", "Brier score"]


def test_each_of_three_classes_is_compared_against_the_rest():
    sets = ColumnSet("a", ("n0",)), ColumnSet("b", ("n0", "n1", "c0"))
    result = run_of(mixed(classes=3), validation=Validation("holdout"), column_sets=sets)
    contest = of_sets(result, "logistic", CountingPool(), Watch())
    expected = [
        np.diff([roc_auc_score(own.actual == at, own.probabilities[:, at]) for own in contest.models.values()])[0]
        for at in range(3)
    ]
    assert differences_frame(contest).query("metric == 'class_auc'")["difference"].tolist() == pytest.approx(expected)
    assert added_value(Subject(Scorecard(result), "logistic", CountingPool(), Watch())).blocks


@pytest.mark.parametrize(
    ("texts", "complaint"),
    [
        (["a=m0"], "needs another"),
        (["a=m0", "A=m1"], "own name"),
        (["a=m0,m1", "b=m1,m0"], "same columns"),
        (["a=m0", "b=m9"], 'no column "m9"'),
        (["a=m0", "b=m5"], "is ignored"),
        (["a=m0", "b=state"], "column to predict"),
        (["a=m0", "m0,m1"], "needs a name"),
        (["a=m0", "b=,"], "no columns"),
    ],
)
def test_bad_sets_are_refused_with_the_cause(texts, complaint):
    study = study_of(patients(40), columns=ignoring("m5"))
    with pytest.raises(InputError, match=complaint):
        check_sets(with_given_sets((), texts, study.draft.table), study)


def test_column_names_may_hold_commas_and_equals_signs():
    table = table_of(patients(20).set_axis(["Weight, kg", "sex (1=f, 2=m)", "x", "y", "x,y", "n=1", "state"], axis=1))
    (found,) = with_given_sets((), ["a = weight,kg, sex (1=f, 2=m),x,5"], table)
    assert found == ColumnSet("a", ("Weight, kg", "sex (1=f, 2=m)", "x", "x,y"))
    with pytest.raises(InputError, match="one column or 2"):
        with_given_sets((), ["a=x,y"], table)
    with pytest.raises(InputError, match="needs a name"):
        with_given_sets((), ["n=1,x"], table)


def test_sets_follow_their_columns_to_another_file_or_are_dropped_with_a_note():
    frame, recipe = patients(20), Recipe().but(column_sets=SETS)
    kept, _ = carried_over(recipe, table_of(frame), table_of(frame.rename(columns={"m0": "M0"})))
    assert kept.viewing.column_sets[0].columns == ("M0", "m3")
    dropped, table = carried_over(recipe, table_of(frame), table_of(frame.drop(columns="m1")))
    assert not dropped.viewing.column_sets
    assert '"m1"' in table.origin.misfits[0]


def test_a_project_gives_its_sets_to_like(tmp_path, capsys):
    patients().to_csv(tmp_path / "t.csv", index=False)
    study = study_of(patients(), ["logistic"], validation=THREE_FOLDS, column_sets=SETS)
    save_project(Project(study.draft.source, study.recipe), tmp_path / "p.tenfold", (), Watch())
    options = ["--like", str(tmp_path / "p.tenfold"), "--columns", "more=m0,m2", "--jobs", "1"]
    assert cli.main(["run", str(tmp_path / "t.csv"), "--out", str(tmp_path), *options]) == 0
    assert set(pd.read_csv(tmp_path / "column_set_scores.csv")["set"]) == {"known", "marker", "more"}
    assert 'For "more" it was' in " ".join(capsys.readouterr().out.split())


def test_runs_keep_their_names_and_dates(tmp_path):
    first, second = run_of(patients(60)), run_of(patients(60), ["lda"])
    history = History().with_new(first).with_new(second)
    history = history.with_name(history.results[0], " Clinic  only ").with_new(first)
    assert [own.name for own in history.results] == ["Run 2", "Clinic only"]
    results = [replace(first, name="", date=None), *history.results]
    save_project(Project(first.study.draft.source, first.study.recipe, results), tmp_path / "p.tenfold", (), Watch())
    opened = open_project(tmp_path / "p.tenfold").results
    assert [(own.name, own.date) for own in opened] == [(own.name, own.date) for own in results]
    assert opened[1].date


@pytest.mark.parametrize(
    ("frame", "choices", "difference", "is_comparable"),
    [
        (patients(60), {"columns": ignoring("m1")}, 'Drops "m1"', True),
        (patients(60), {"keys": ["logistic", "lda"]}, "Adds Linear discriminant", True),
        (patients(60), {"positive": "well", "class_weights": True}, "With class weights", True),
        (patients(60), {"validation": Validation(folds=4)}, "4 folds instead of 3", False),
        (patients(60), {"validation": Validation(folds=3, seed=1)}, "The rows are dealt differently", False),
        (patients(60)[:50], {}, "50 rows instead of 60", False),
        (patients(60, seed=1).assign(state=patients(60)["state"]), {}, "Other rows", False),
    ],
)
def test_a_run_says_how_it_differs_and_is_paired_only_on_the_same_folds(frame, choices, difference, is_comparable):
    before, after = run_of(patients(60)), run_of(frame, **choices)
    assert how_it_differs(before.study, after.study).startswith(difference)
    entries = {"before": (before, "logistic"), "after": (after, "logistic")}
    if is_comparable:
        assert {model.positive for model in of_runs(entries).models.values()} == {after.study.positive}
    elif "validation" in choices:
        assert not of_runs(entries).pairs
    else:
        with pytest.raises(InputError, match=difference.lower()):
            of_runs(entries)
