"""The lasso solves the problem that it names, and finds the few columns that matter."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression

from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import ALL_ROWS, final_columns
from model.export.project import open_project
from model.export.reports import standard_reports
from model.learn.classifier import Training
from model.learn.classifiers.lasso import LASSO, _inner_splits
from model.learn.l1_logistic import Problem
from model.recipe import ColumnEdit, ModelSpec, Validation
from tests.tables import fitted_here, study_of


def markers(rows=120, columns=150, shift=1.3, classes=2):
    random = np.random.default_rng(0)
    values, kinds = random.normal(size=(rows, columns)), np.arange(rows) % classes
    values[:, [7, 20, 33]] += shift * kinds[:, None]
    return pd.DataFrame(values.round(3)).add_prefix("g").assign(state=np.array(["a", "b", "c"])[kinds])


def kept(frame, count=0):
    study = study_of(frame, [ModelSpec("lasso", {"columns": count})])
    return final_columns(study.specs["lasso"], study.data)


def arrays(classes):
    frame = markers(200, 40, classes=classes)[:170]
    return frame.iloc[:, :-1].to_numpy(np.float32), pd.factorize(frame["state"])[0]


def test_its_weights_for_two_classes_equal_statsmodels():
    matrix, classes = arrays(2)
    penalties = [0] + [np.abs(matrix.T @ (classes - classes.mean())).max() / 5] * matrix.shape[1]
    reference = sm.Logit(classes, sm.add_constant(matrix)).fit_regularized(alpha=np.array(penalties), disp=0)
    problem = Problem(matrix, classes, None)
    np.testing.assert_allclose(problem.solve(0.2, problem.empty, 0.001).weights[1], reference.params[1:], atol=0.003)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_its_weights_for_three_weighted_classes_equal_scikit_learn(form):
    matrix, classes = arrays(3)
    weights = np.array([0.5, 1, 3])[classes]
    problem = Problem(form(matrix), classes, weights)
    freedom = 10 / (problem.highest_penalty * weights.sum())
    reference = LogisticRegression(C=freedom, l1_ratio=1, solver="saga", tol=1e-7, max_iter=20_000, random_state=0)
    reference.fit(matrix.astype(float), classes, weights)
    solution = problem.solve(0.1, problem.empty, 0.001)
    np.testing.assert_allclose(solution.weights, reference.coef_, atol=0.005)
    np.testing.assert_allclose(solution.probabilities(form(matrix)).T, reference.predict_proba(matrix), atol=0.005)


def test_a_weak_penalty_on_a_wide_sparse_matrix_meets_the_conditions_of_the_optimum():
    matrix, classes = sparse.random_array((300, 2_000), density=0.01, rng=0, dtype=np.float32), np.arange(300) % 12
    problem = Problem(matrix.tocsr(), classes, None)
    solution = problem.solve(0.02, problem.empty, 0.02)
    residuals = softmax(matrix @ solution.weights.T + solution.intercepts, 1) - np.eye(12)[classes]
    slopes, is_used = residuals.T @ matrix / 300 / (0.02 * problem.highest_penalty), solution.weights != 0
    assert is_used.sum() > 100
    np.testing.assert_allclose(slopes[is_used], -np.sign(solution.weights[is_used]), atol=0.021)
    assert np.abs(slopes[~is_used]).max() < 1.021
    np.testing.assert_allclose(residuals.mean(0), 0, atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_it_keeps_the_true_markers_first_and_few_others(classes):
    columns = kept(markers(classes=classes))
    assert set(columns[:3]) == {"g7", "g20", "g33"}
    assert len(columns) < 40


@pytest.mark.parametrize("count", [1, 3, 8])
def test_it_keeps_as_many_columns_as_asked(count):
    assert len(kept(markers(), count)) == count


def test_the_two_values_of_a_yes_or_no_column_count_as_one():
    frame = markers(columns=40, shift=0)
    frame.insert(0, "smokes", np.where((frame["state"] == "a") ^ (frame.index % 5 == 0), "yes", "no"))
    assert kept(frame, 1) == ("smokes",)


@pytest.mark.parametrize("count", [0, 2])
def test_constant_columns_and_classes_of_one_row_give_the_class_shares(count):
    classes = np.r_[np.zeros(8, int), 1, 2]
    training = Training(np.ones((10, 3), np.float32), classes, None, None, np.zeros(3), 0)
    predicted = LASSO.fit(training, {"columns": count}).predict(training.matrix[:1])
    np.testing.assert_allclose(predicted, [[0.8, 0.1, 0.1]], atol=1e-3)


@pytest.mark.parametrize("same_subjects", [False, True])
def test_its_inner_folds_go_forward_in_time_and_treat_subjects_as_the_outer_ones_do(same_subjects):
    frame = markers(240, 40).sample(frac=1, random_state=0)
    frame.insert(0, "day", np.arange(240) // 20)
    frame.insert(0, "person", [f"p{row % 20}" for row in range(240)])
    roles = {"day": ColumnEdit(role="time"), "person": ColumnEdit(role="group")}
    study = study_of(frame.sample(frac=1, random_state=1), ["lasso"], columns=roles, same_subjects=same_subjects)
    splits = list(_inner_splits(study.data.training_set(ALL_ROWS).training("sparse")))
    assert len(splits) == 5
    for train, test in splits:
        assert train.times.max() < test.times.min()
        assert bool(set(train.groups) & set(test.groups)) == same_subjects


def test_choosing_among_many_columns_of_noise_does_not_beat_guessing():
    study = study_of(markers(shift=0), ["lasso"], validation=Validation(folds=5))
    assert not Scorecard(fitted_here(study)).beats_guessing


def test_no_number_of_columns_scores_well_on_wide_noise(tenfold):
    markers(80, 600, shift=0).to_csv("m.csv", index=False)
    assert tenfold("run m.csv --target state --classifiers lasso --folds 4 --explain --out o") == 0
    curve = pd.read_csv("o/column_curve.csv").set_index("columns_at_most")
    assert curve["train"][20] > 0.95
    assert curve["test"].max() < 0.65


def test_explaining_scores_each_number_of_columns_and_weighs_those_that_are_named(tenfold):
    markers(columns=40).to_csv("m.csv", index=False)
    assert tenfold("run m.csv --target state --classifiers lasso --folds 4 --explain --out o") == 0
    named = pd.read_csv("o/chosen_columns.csv").query("in_final_model")["column"]
    assert set(pd.read_csv("o/coefficients.csv")["term"]) == set(named)
    scores = pd.read_csv("o/column_curve.csv").set_index("columns_at_most")["test"]
    assert scores[3] > scores[1] + 0.05


def test_every_report_and_the_project_name_the_columns(tenfold):
    markers(columns=40).rename(columns={"g7": "<b>{g7}"}).to_csv("m.csv", index=False)
    assert tenfold("run m.csv --target state --classifiers lasso --folds 4 --html --xlsx --save p.tenfold --out o") == 0
    chosen = pd.read_csv("o/chosen_columns.csv")
    assert set(chosen["column"][:3]) == {"<b>{g7}", "g20", "g33"}
    assert chosen[["in_final_model", "folds"]][:3].to_numpy().tolist() == [[True, 4]] * 3
    assert '"<b>{g7}"' in Path("o/verdict.txt").read_text("utf-8")
    assert f'"{chosen["column"][0]}" (chosen in 4 of 4 folds)' in Path("o/methods.txt").read_text("utf-8")
    assert '<td>&lt;b&gt;{g7}</td><td align="right">4 of 4</td>' in Path("o/report.html").read_text("utf-8")
    assert (
        pd.read_excel("o/report.xlsx", "chosen_columns", engine="openpyxl")["column"].tolist()
        == chosen["column"].tolist()
    )
    stored = standard_reports(Scorecard(open_project(Path("p.tenfold")).results[-1]))["chosen_columns"]
    assert stored.to_numpy().tolist() == chosen.to_numpy().tolist()
    assert tenfold("run m.csv --target state --classifiers lda --folds 4 --out o") == 0
    assert not Path("o/chosen_columns.csv").exists()


def test_the_best_columns_are_counted_over_the_folds_that_chose_them(tenfold):
    frame = markers(columns=40)
    frame.to_csv("m.csv", index=False)
    assert tenfold("run m.csv --target state --classifiers lda,tree --best-columns 5 --folds 4 --out o") == 0

    def best(rows):
        return frame.columns[np.argsort(-f_classif(rows.iloc[:, :-1], rows["state"])[0])[:5]].tolist()

    tested = pd.read_csv("o/folds.csv").groupby("fold")["row"]
    expected = pd.Series([column for _, rows in tested for column in best(frame.drop(rows - 1))]).value_counts()
    chosen = pd.read_csv("o/chosen_columns.csv").set_index("column")
    assert chosen["folds"][chosen["folds"] > 0].to_dict() == expected.to_dict()
    assert set(chosen.query("in_final_model").index) == set(best(frame))
    assert "keeps 5 of 40 columns" in Path("o/verdict.txt").read_text("utf-8")
