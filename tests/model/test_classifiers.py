from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, impute, kernel_approximation, linear_model, neighbors, pipeline, preprocessing, svm

from model.data.dataset import Feature
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import ALL_ROWS
from model.learn.catalogue import CATALOGUE, lineup
from model.learn.classifiers.svm import margins_of, on_landmarks
from model.learn.nearest import NearestRows
from model.learn.prepare import Lesson, Preparation
from model.recipe import BASELINE, ColumnEdit, Fitting, ModelSpec
from tests.tables import fitted_here, mixed, patients, study_of

LEARNING = [key for key in CATALOGUE if key != BASELINE]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def model_of(study, name, fold=ALL_ROWS):
    return study.data.model(study.specs[name], fold)


@pytest.mark.parametrize("key", LEARNING)
@pytest.mark.parametrize("tuned", [False, True])
def test_nothing_in_a_test_fold_changes_what_is_fitted_for_it(key, tuned):
    choice = ModelSpec(key, tuned=tuned and key != "blend")
    study = study_of(mixed(80, classes=3), [choice, "lda"], class_weights=True, best_columns=4, trials=2)
    dataset, test = study.dataset, study.folds.test(0)
    values, classes = dataset.values.copy(), dataset.classes.copy()
    values[test, :4], values[test, 4:], values[test[0]] = 1e6, 0, np.nan
    classes[test] = (classes[test] + 1) % 3
    spoiled = replace(study, data=replace(study.data, dataset=replace(dataset, values=values, classes=classes)))
    np.testing.assert_array_equal(
        *(model_of(each, choice.name, 0).predict(dataset.values) for each in (study, spoiled))
    )


@pytest.mark.parametrize("key", LEARNING)
def test_each_classifier_learns_a_clear_signal_and_gives_probabilities(key):
    fresh = patients(500, 2, seed=1)
    probabilities = model_of(study_of(patients(200, 2), [key, "lda"]), key).predict(fresh.iloc[:, :-1].to_numpy())
    assert probabilities.sum(1) == pytest.approx(1)
    assert np.mean((probabilities[:, 0] > 0.5) == (fresh["state"] == "sick")) > 0.87


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"x": [1.0, 2.2, 1.1, 5.0, 6.3, 2.0], "y": list("aaabbb")}),
        pd.DataFrame({"c": list("pqrp") * 5, "y": list("ababb") * 4}),
        pd.DataFrame({"x": [np.nan] * 19 + [3.5], "z": np.geomspace(1e-9, 1e300, 20), "y": [*"ab" * 9, "a", "c"]}),
        patients(30, columns=1_500),
    ],
    ids=["six rows", "one category", "extremes and a class of one", "wide"],
)
def test_awkward_tables_get_scores_from_every_classifier(frame):
    card = Scorecard(
        fitted_here(study_of(frame, LEARNING[:-1], validation=study_of(frame).recipe.fitting.validation.but(folds=3)))
    )
    assert all(np.isfinite(own.scores["log_loss"]) for own in card.predictions.values())


def test_every_declared_tuning_value_is_allowed():
    for classifier in CATALOGUE.values():
        for setting in classifier.settings:
            assert all(setting.parse(value, "") == value for value in (setting.default, *setting.tuning))


def test_a_bad_setting_is_refused_with_its_range():
    with pytest.raises(InputError, match=r"knn\.k must be a whole number from 1 to 500"):
        lineup(Fitting(classifiers=(ModelSpec("knn", {"k": 0}),)))


def reference(estimator, frame):
    steps = impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler(), estimator
    return pipeline.make_pipeline(*steps).fit(frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1])


def test_logistic_regression_equals_a_plain_pipeline():
    frame, fresh = patients(), patients(seed=1).iloc[:, :-1].to_numpy()
    expected = reference(linear_model.LogisticRegression(), frame).predict_proba(fresh)
    assert model_of(study_of(frame), "logistic").predict(fresh) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("voting", "weights"), [("majority", "uniform"), ("distance", "distance")])
def test_neighbours_vote_as_scikit_learns_do_with_one_vote_of_smoothing(voting, weights):
    frame, fresh = patients(), patients(seed=1).iloc[:, :-1].to_numpy()
    shares = reference(neighbors.KNeighborsClassifier(7, weights=weights), frame).predict_proba(fresh)
    found = model_of(study_of(frame, [ModelSpec("knn", {"k": 7, "voting": voting})]), "knn").predict(fresh)
    assert found == pytest.approx((7 * shares + 0.5) / 8, abs=1e-3)


def test_the_forest_is_close_to_scikit_learns():
    frame, fresh = patients(400), patients(1_000, seed=1).iloc[:, :-1].to_numpy()
    expected = reference(ensemble.RandomForestClassifier(500, random_state=0), frame).predict_proba(fresh)
    assert np.abs(model_of(study_of(frame), "forest").predict(fresh) - expected).mean() < 0.045


@pytest.mark.parametrize("count", [2, 4])
def test_svm_margins_equal_libsvms(count):
    random = np.random.default_rng(0)
    values, classes = random.normal(size=(120, 3)), np.arange(120) % count
    machine = svm.SVC(gamma=0.5, decision_function_shape="ovo").fit(values, classes)
    duels, found = machine.decision_function(values), margins_of(machine, values)
    # The first class's duels come first, and it wins those that are positive.
    assert (found if count == 2 else found[:, 0]) == pytest.approx(duels if count == 2 else duels[:, :3].min(1))


def test_a_large_table_switches_to_approximations_and_names_them(monkeypatch):
    monkeypatch.setattr("model.learn.classifiers.svm.MOST_EXACT_ROWS", 500)
    monkeypatch.setattr("model.learn.classifiers.neighbours.MOST_ROWS", 500)
    frame = patients(1_200, 2)
    card = Scorecard(
        fitted_here(study_of(frame, ["svm", "knn"], validation=study_of(frame).recipe.fitting.validation.but(folds=2)))
    )
    assert "Nyström" in card.note("svm")
    assert "sample of 500 rows" in card.note("knn")
    assert all(len(rival.rows) == 1_200 and rival.scores["accuracy"] > 0.9 for rival in card.rivals)


def test_a_category_of_many_levels_is_learned_without_a_dense_matrix():
    random = np.random.default_rng(0)
    codes = random.integers(0, 2_000, 20_000)
    frame = pd.DataFrame(
        {
            "shop": [f"s{code}" for code in codes],
            "y": np.where((codes % 2 == 0) ^ (random.random(20_000) < 0.2), "a", "b"),
        }
    )
    study = study_of(frame, ["logistic"])
    assert study.data.training_set(0).training("scaled").matrix.shape[1] <= 64
    test = study.folds.test(0)
    assert (
        np.mean(
            model_of(study, "logistic", 0).predict(study.dataset.values[test]).argmax(1) == study.dataset.classes[test]
        )
        > 0.72
    )


def test_naive_bayes_learns_from_counts_that_are_mostly_zero():
    random, sick = np.random.default_rng(0), np.arange(600) % 2 == 0
    counts = (random.random((600, 20)) < np.where(sick, 0.3, 0.05)[:, None]) * random.lognormal(0, 2, (600, 20))
    frame = pd.DataFrame(counts.round(3)).add_prefix("word ").assign(state=np.where(sick, "sick", "well"))
    assert Scorecard(fitted_here(study_of(frame, ["naive_bayes"]))).rivals[0].scores["accuracy"] > 0.88


def test_class_weights_find_more_of_a_rare_class():
    def recall(weights):
        return (
            Scorecard(fitted_here(study_of(patients(400, 0.8, 10), ["logistic"], class_weights=weights)))
            .rivals[0]
            .scores["recall"]
        )

    assert recall(True) > recall(False) + 0.3


def test_choosing_columns_on_noise_finds_nothing():
    study = study_of(patients(100, 0, columns=2_000), ["logistic"], best_columns=10)
    assert Scorecard(fitted_here(study)).rivals[0].scores["auc"] < 0.68


def test_tuning_mends_a_bad_setting_and_gains_nothing_on_noise():
    def card(frame):
        return Scorecard(
            fitted_here(study_of(frame, [ModelSpec("knn", {"k": 1}), ModelSpec("knn", {"k": 1}, tuned=True)]))
        )

    signal, noise = card(patients(300)), card(patients(300, 0))
    assert signal.predictions["knn+tuned"].scores["accuracy"] > signal.predictions["knn"].scores["accuracy"] + 0.03
    assert "k = " in signal.note("knn+tuned")
    assert not noise.beats_guessing


@pytest.mark.parametrize(("one_in", "class_weights"), [(2, False), (4, False), (4, True)])
@pytest.mark.parametrize("k", [100, 500])
def test_when_all_rows_vote_every_case_gets_the_same_answer(k, one_in, class_weights):
    study = study_of(patients(100, 2, one_in), [ModelSpec("knn", {"k": k})], class_weights=class_weights)
    found = model_of(study, "knn").predict(patients(seed=1).iloc[:, :-1].to_numpy())
    assert np.ptp(found, axis=0).tolist() == [0, 0]
    assert found[0, 0] == pytest.approx(1 / one_in)


def test_the_nearer_of_two_neighbours_breaks_their_tie():
    frame = pd.DataFrame({"x": np.arange(20) + 0.5, "y": list("ab") * 10})
    found = model_of(study_of(frame, [ModelSpec("knn", {"k": 2})], columns={"x": ColumnEdit(role="feature")}), "knn")
    assert found.predict(np.array([[4.7], [5.3]])).argmax(1).tolist() == [0, 1]


def test_a_prepared_matrix_holds_numbers_then_their_gaps_then_levels():
    features = (Feature("colour", "colour", ("blue", "red")), Feature("size", "size"))
    values = np.array([[1, 1], [0, 3], [1, np.nan], [1, 2]])
    preparation = Preparation(features, values, Lesson(np.array([0, 1, 0, 1]), ("a", "b")))
    names = [term.name for term in preparation.terms("scaled")]
    assert names == ["size", "size is missing", "colour = red", "colour = blue"]
    expected = [[-(2**0.5), 0, 1, 0], [2**0.5, 0, 0, 1], [0, 1, 1, 0], [0, 0, 1, 0]]
    np.testing.assert_allclose(preparation.matrix(values, "scaled"), expected, rtol=1e-6)
    assert preparation.level_counts().tolist() == [0, 2, 3]


def test_the_sparse_matrix_keeps_the_levels_that_the_dense_one_pools():
    features = (Feature("size", "size"), Feature("town", "town", tuple(map(str, range(100)))))
    values = np.column_stack([np.sin(range(300)), np.arange(300) % 100])
    preparation = Preparation(features, values, Lesson(np.arange(300) % 2, ("a", "b"), plain_levels=True))
    dense, sparse = preparation.matrix(values, "scaled"), preparation.matrix(values, "sparse").toarray()
    np.testing.assert_array_equal(sparse[:, 1:], np.tile(np.eye(100), (3, 1)))
    np.testing.assert_array_equal(dense, np.column_stack([sparse[:, :64], sparse[:, 64:].sum(1)]))


@pytest.mark.parametrize("kind", ["measured", "tied", "far from zero"])
def test_the_rough_pass_finds_the_neighbours_that_scikit_learn_finds(kind):
    values = np.random.default_rng(0).normal(size=(8_500, 20))
    values = {"measured": values, "tied": values > 0, "far from zero": values + 300}[kind].astype(np.float32)
    distances, places = NearestRows(values[300:], 5).of(values[:300])
    expected = neighbors.NearestNeighbors(algorithm="brute").fit(values[300:]).kneighbors(values[:300])
    assert distances == pytest.approx(expected[0], rel=1e-4)
    assert np.array_equal(np.sort(places), np.sort(expected[1]))


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (3, True)])
def test_the_approximate_svm_is_scikit_learns_nystroem_with_a_ridge(classes, weighted):
    study = study_of(mixed(1_500, classes=classes).iloc[200:], class_weights=weighted)
    training = study.data.training_set(0).training("scaled")
    mapping = kernel_approximation.Nystroem(gamma=0.1, n_components=800, random_state=training.seed)
    features = mapping.fit_transform(training.matrix.astype(float))
    expected = linear_model.RidgeClassifier(alpha=0.5).fit(features, training.classes, training.weights)
    margins = on_landmarks(training, 0.1, 0.5)(training.matrix)
    assert margins == pytest.approx(expected.decision_function(features), abs=0.002)
