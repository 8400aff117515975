import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas

from model.decision import DecisionRule
from model.errors import InputError
from model.evaluate import boundary, explain, overfitting, tree
from model.evaluate.cases import Cases
from model.evaluate.reasons import explanation
from model.evaluate.scorecard import Scorecard
from model.experiment.run import finish
from model.recipe import ModelSpec
from model.watch import Watch
from tests.tables import mixed, patients, study_of


@pytest.fixture(scope="module")
def result(pool):
    """The class depends on n0, n1, n2 and c0, and not on n3 and c1."""
    return finish(study_of(mixed(1_200), [ModelSpec("logistic", {"c": 10_000.0}), "boosting", "tree", "knn"]), pool)


def test_importance_ranks_the_true_columns_first_and_gives_noise_about_zero(result, pool):
    found = explain.importance(Scorecard(result), "boosting", pool, Watch()).set_index("column")["importance"]
    assert set(found.index[:4]) == {"n0", "n1", "n2", "c0"}
    assert found[["n3", "c1"]].abs().max() < 0.015 < found.iloc[3]


def test_the_effect_of_a_column_has_its_true_shape(result, pool):
    rising, bowl = (explain.effect(result, "boosting", index, pool, Watch())["p_yes"].to_numpy() for index in (0, 2))
    assert rising[0] + 0.15 < rising[12] < rising[-1] - 0.15
    assert bowl[12] + 0.2 < min(bowl[0], bowl[-1])


def test_odds_ratios_agree_with_statsmodels(pool):
    frame = mixed(1_500)[["n0", "c0", "outcome"]]
    common = frame["c0"].value_counts().index[0]
    result = finish(study_of(frame, [ModelSpec("logistic", {"c": 10_000.0})]), pool)
    found = explain.coefficients(result, "logistic", pool, Watch()).set_index("term")["odds_ratio"]
    fit = formulas.logit(
        f"yes ~ n0 + C(c0, Treatment('{common}'))", frame.assign(yes=(frame["outcome"] == "yes") * 1)
    ).fit(disp=0)
    expected = {
        name if name == "n0" else f"c0 = {name.split('T.')[-1][:-1]} (not {common})": np.exp(weight)
        for name, weight in fit.params.iloc[1:].items()
    }
    assert found.to_dict() == pytest.approx(expected, rel=0.01)


def test_rules_are_in_the_users_units_and_levels(pool):
    frame = pd.DataFrame({"age": np.tile(np.arange(20, 80), 3), "job": np.repeat(["cook", "nurse", "pilot"], 60)})
    frame["y"] = np.where((frame["age"] > 49) & (frame["job"] == "pilot"), "retired", "working")
    result = finish(study_of(frame, ["tree"]), pool)
    rules = tree.rules(tree.grown_tree(result, "tree", pool, Watch()), result.study.dataset.class_names)
    assert rules[rules["then"] == "retired"].to_numpy().tolist() == [
        ["job is pilot and age > 49.5", "retired", 1.0, 30]
    ]


def test_a_rows_reasons_start_from_its_tested_probability_and_name_its_extreme_value(result, pool):
    own = Scorecard(result).predictions["logistic"]
    values = result.study.dataset.values
    row = int(np.nanargmax(values[:, 0] - 3 * np.abs(values[:, 1] - 50)))
    found = explanation(Cases.tested(Scorecard(result), "logistic", np.array([row])), None, pool, Watch())
    assert found["probability"][0] == pytest.approx(own.probabilities[own.rows == row].max())
    assert found["column"][0] == "n0"


def test_mislabelled_rows_head_the_mistakes(pool):
    frame = patients(200, 4)
    frame.loc[[7, 70], "state"] = np.where(frame.loc[[7, 70], "state"] == "sick", "well", "sick")
    assert set(explain.mistakes(Scorecard(finish(study_of(frame, ["logistic", "knn", "lda"]), pool)))["row"]) == {8, 71}


def test_curves_show_overfitting(result, pool):
    by_k = overfitting.setting_curve(result, "knn", "k", pool, Watch()).set_index("value")
    assert by_k.loc[1, "train"] == 1 > by_k.loc[21, "test"] > by_k.loc[1, "test"]
    by_rows = overfitting.learning_curve(result, "boosting", pool, Watch())
    assert by_rows["rows"].tolist() == [108, 270, 540, 810, 1_080]
    assert by_rows["test"].iloc[-1] > by_rows["test"].iloc[0]


def test_a_linear_models_shown_scores_give_its_regions(pool):
    study = study_of(mixed(300, classes=3), ["logistic"])
    (found,) = boundary.boundaries(study, [study.specs["logistic"]], (0, 2), None, 20, pool, Watch())
    cells = found.frame()
    scores = [a * cells["x_n0"] + b * cells["y_n2"] + c for a, b, c in found.linear_scores().values()]
    assert np.array(study.dataset.class_names)[np.argmax(scores, axis=0)].tolist() == cells["most_probable"].tolist()


def test_a_boundary_on_noise_columns_has_its_own_low_score(result, pool):
    study = result.study
    assert boundary.plane_accuracy(study, study.specs["knn"], (2, 3), DecisionRule(), pool, Watch()) < 0.62
    assert boundary.plane_accuracy(study, study.specs["knn"], (0, 1), DecisionRule(), pool, Watch()) > 0.68


def test_one_column_gives_no_boundary():
    with pytest.raises(InputError, match="two columns"):
        boundary.default_plane(study_of(mixed()[["n0", "outcome"]]).dataset)
