"""The lasso solves the problem that it names, and finds the few columns that matter."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from model.evaluate.scorecard import Scorecard
from model.experiment.probes import weighted_columns
from model.experiment.tasks import ALL_ROWS
from model.learn.classifiers.lasso import _solved
from model.recipe import ModelSpec, Validation
from tests.tables import fitted_here, study_of


def markers(rows=120, columns=150, shift=1.3, classes=2):
    random = np.random.default_rng(0)
    values, kinds = random.normal(size=(rows, columns)), np.arange(rows) % classes
    values[:, [7, 20, 33]] += shift * kinds[:, None]
    return pd.DataFrame(values.round(3)).add_prefix("g").assign(state=np.array(["a", "b", "c"])[kinds])


def test_its_weights_equal_an_independent_solver():
    training = study_of(markers(200, 40)[:170], ["lasso"]).data.training_set(ALL_ROWS).training("sparse")
    matrix, classes = training.matrix.astype(float), training.classes
    penalty = np.abs(matrix.T @ (classes - classes.mean())).max() / 5
    penalties = [0] + [penalty] * matrix.shape[1]
    reference = sm.Logit(classes, sm.add_constant(matrix)).fit_regularized(alpha=np.array(penalties), disp=0)
    np.testing.assert_allclose(_solved(training, 5)[0][0], reference.params[1:], atol=0.01)


@pytest.mark.parametrize("classes", [2, 3])
def test_it_keeps_the_true_markers_and_few_others(classes):
    study = study_of(markers(classes=classes), ["lasso"])
    kept = weighted_columns(study.specs["lasso"], ALL_ROWS, study.data)
    assert {"g7", "g20", "g33"} <= kept
    assert len(kept) < 40


@pytest.mark.parametrize("count", [1, 3, 8])
def test_it_keeps_as_many_columns_as_asked(count):
    study = study_of(markers(), [ModelSpec("lasso", {"columns": count})])
    assert len(weighted_columns(study.specs["lasso"], ALL_ROWS, study.data)) == count


def test_choosing_among_many_columns_of_noise_does_not_beat_guessing():
    assert not Scorecard(
        fitted_here(study_of(markers(shift=0), ["lasso"], validation=Validation(folds=5)))
    ).beats_guessing


def test_reports_name_its_columns_and_score_each_number_of_them(tenfold):
    markers(columns=40).to_csv("m.csv", index=False)
    assert tenfold("run m.csv --target state --classifiers lasso --folds 4 --explain --curves --out o") == 0
    chosen = pd.read_csv("o/chosen_columns.csv").set_index("column").loc[["g7", "g20", "g33"]]
    assert chosen["share_of_folds"].tolist() == [1, 1, 1]
    assert chosen["in_final_model"].all()
    kept = pd.read_csv("o/chosen_columns.csv").query("in_final_model")["column"]
    assert set(pd.read_csv("o/coefficients.csv")["term"]) == set(kept)
    scores = pd.read_csv("o/setting_curve.csv").set_index("value")["test"]
    assert scores[3] > scores[1] + 0.05
