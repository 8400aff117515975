import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.tree import DecisionTreeClassifier

from model.evaluate.scorecard import Scorecard
from model.experiment.ledger import Ledger
from model.experiment.run import run
from model.experiment.tasks import ALL_ROWS, Outcome, predict_rows
from model.experiment.weighing import Fits, mixtures
from model.learn import mixing
from model.learn.classifiers import boosters
from model.learn.classifiers.trees import grown_tree
from model.recipe import Validation
from model.text.verdict import verdict
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, study_of

THREE_FOLDS = Validation(folds=3)


def echoes(rows, seed, one_in=4):
    """One measurement, eight times over. Naive Bayes counts each as fresh evidence."""
    frame, random = patients(rows, 1.0, one_in, seed, columns=1), np.random.default_rng(seed)
    copies = {f"echo {index}": frame["m0"] + random.normal(0, 0.3, rows).round(3) for index in range(8)}
    return frame.assign(**copies)[[*copies, "state"]]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(2, 8))
def test_the_weights_are_the_optimum_that_scipy_finds(seed, class_count, members):
    random = np.random.default_rng(seed)
    classes, usual = random.integers(0, class_count, 400), np.full(members, 1 / members)
    skills = np.linspace(-1, 2, members)[:, None, None]
    readings = softmax(skills * np.eye(class_count)[classes] + random.normal(size=(members, 400, class_count)), axis=2)

    def loss(point):
        weights, offsets = point[:members], point[members:]
        logs = log_softmax(np.tensordot(weights, np.log(readings + mixing.FLOOR), 1) + offsets, axis=1)
        pulls = mixing.SHARE_PULL * np.sum((weights - usual * weights.sum()) ** 2)
        pulls += mixing.SUM_PULL * (weights.sum() - 1) ** 2 + mixing.OFFSET_PULL * offsets @ offsets
        return pulls - logs[np.arange(400), classes].sum()

    bounds = [(mixing.LEAST_SHARE / members, None)] * members + [(None, None)] * class_count
    found = mixing.ensemble_weights(readings, classes, usual)
    assert min(found.weights) > 0
    best = minimize(loss, np.r_[usual, np.zeros(class_count)], bounds=bounds).fun
    assert loss(np.r_[found.weights, found.offsets]) == pytest.approx(best, abs=0.05)


def test_on_noise_the_members_keep_their_usual_shares():
    random, usual, kept = np.random.default_rng(0), np.full(8, 1 / 8), 0
    for _ in range(50):
        readings = softmax(0.3 * random.normal(size=(8, 200, 2)), axis=2)
        weights = np.array(mixing.ensemble_weights(readings, random.integers(0, 2, 200), usual).weights)
        kept += np.allclose(weights / weights.sum(), usual, atol=0.01)
    assert kept >= 45


def test_true_probabilities_are_left_alone():
    random, corrected = np.random.default_rng(0), 0
    for _ in range(200):
        chances = random.beta(2, 2, 300)
        classes = (random.random(300) < chances).astype(int)
        corrected += mixing.calibration(np.column_stack([1 - chances, chances]), classes) is not None
    assert corrected <= 4


@pytest.mark.parametrize("key", ["naive_bayes", "boosting"])
def test_a_chance_of_80_percent_comes_true_about_80_percent_of_the_time(key):
    new = echoes(20_000, 1)

    def came_true(calibrate):
        result = fitted_here(study_of(echoes(1_500, 0), [key], validation=Validation(folds=5), calibrate=calibrate))
        answers = predict_rows(
            result.final_spec(key), ALL_ROWS, new.drop(columns="state").to_numpy(), result.study.data
        )
        is_right = np.array(result.study.dataset.class_names)[answers.argmax(1)] == new["state"]
        near = abs(answers.max(1) - 0.8) < 0.08
        return answers.max(1)[near].mean() - is_right[near].mean()

    assert abs(came_true(True)) < 0.04 < came_true(False)


def mixtures_with_one_fold_spoilt(study, spoilt):
    """A sure and right classifier, but for one fold in which it is sure and wrong."""
    outcomes = {}
    for fold in range(len(study.folds)):
        classes = study.dataset.classes[study.folds.test(fold)]
        answers = 0.4 + 0.2 * np.eye(2)[1 - classes if fold == spoilt else classes]
        outcomes[fold] = Outcome(answers, answers, 0, 0, 0)
    return mixtures(study.specs["knn"], Fits(study.data, outcomes))


@pytest.mark.parametrize(
    ("choices", "moved"),
    [
        ({"validation": Validation(folds=5)}, {ALL_ROWS, 0, 1, 3, 4}),
        ({"validation": Validation(folds=5, repeats=2)}, {ALL_ROWS, 0, 1, 3, 4}),
        ({"validation": Validation(folds=5), "time": True}, {ALL_ROWS, 3, 4}),
    ],
)
def test_a_fold_has_no_say_in_its_own_mixture_nor_in_those_of_earlier_times(choices, moved):
    frame = patients(600)
    frame.insert(0, "day", np.arange(600) // 3)
    study = study_of(frame, ["knn"], validation=choices["validation"])
    if "time" in choices:
        study = study_of(
            frame,
            ["knn"],
            validation=choices["validation"],
            columns=study.recipe.with_role(["day"], "time").shaping.columns,
        )
    plain, changed = mixtures_with_one_fold_spoilt(study, None), mixtures_with_one_fold_spoilt(study, 2)
    assert {fold for fold in plain if plain[fold] != changed.get(fold)} == moved


def test_the_classes_of_a_test_file_change_no_probability():
    frame, test = echoes(200, 0), echoes(100, 1)
    results = [
        fitted_here(study_of(frame, ["naive_bayes", "ensemble"], test=test.assign(state=states)))
        for states in (test["state"], test["state"].to_numpy()[::-1])
    ]
    assert results[0].mixtures == results[1].mixtures
    assert all(results[0].mixtures[name] for name in ("naive_bayes", "ensemble"))


def test_a_holdout_is_weighed_on_inner_folds_of_its_training_rows():
    study = study_of(echoes(400, 0), ["naive_bayes"], validation=Validation("holdout"))
    inner = Ledger(study, ()).inner.folds
    assert not set(study.folds.test(0)) & {*inner.train(0), *inner.test(0)}
    assert 0 in fitted_here(study).mixtures["naive_bayes"]


@pytest.fixture(scope="module")
def curved():
    keys = ["logistic", "naive_bayes", "forest", "boosting", "ensemble"]
    return Scorecard(fitted_here(study_of(mixed(900, classes=3), keys, validation=THREE_FOLDS)))


def test_the_ensemble_has_better_probabilities_than_any_of_its_members(curved):
    assert min(curved.rivals, key=lambda rival: rival.scores["log_loss"]).name == curved.recommended == "ensemble"
    assert "he ensemble" in verdict(curved)


def test_a_refit_gives_the_answers_that_were_scored(curved):
    study = curved.study
    for name in ("ensemble", "boosting"):
        values = study.dataset.values[study.folds.test(1)]
        again = predict_rows(curved.result.spec_for_fold(name, 1), 1, values, study.data)
        assert again == pytest.approx(curved.result.outcomes[name][1].probabilities, abs=1e-6)


def test_the_ensemble_is_the_same_alone_and_beside_others(curved):
    alone = fitted_here(study_of(mixed(900, classes=3), ["ensemble"], validation=THREE_FOLDS))
    assert alone.mixtures["ensemble"] == curved.result.mixtures["ensemble"]


def test_new_rows_go_to_the_best_probabilities_among_those_as_good_as_the_leader():
    for seed in range(20):
        card = Scorecard(fitted_here(study_of(echoes(120, seed, 2), ["naive_bayes", "logistic"], calibrate=False)))
        if card.best == "naive_bayes":
            break
    assert (card.best, card.recommended) == ("naive_bayes", "logistic")
    assert "New rows go to logistic regression" in verdict(card)


def test_the_others_have_their_verdict_before_the_ensemble_and_keep_it_after_a_stop(pool):
    study, watch = study_of(patients(), ["logistic", "ensemble"], validation=THREE_FOLDS), Watch()
    for result in run(study, pool, watch):
        if result.awaits_ensemble:
            assert "Expect it to get" in verdict(Scorecard(result))
            assert "still being fitted" in verdict(Scorecard(result))
            watch.stop()
    assert (result.status("logistic"), result.status("ensemble")) == ("ok", "stopped")
    assert "Expect it to get" in verdict(Scorecard(result))
    assert "ensemble was stopped" in verdict(Scorecard(result))
    lacking = {spec.key for _, tasks in Ledger(study, [result]).lacking(study.specs) for spec, _ in tasks}
    assert lacking == {"forest", "boosting", "svm", "boosters", "smooth"}


def test_it_says_when_it_scales_down():
    frame = patients(60, columns=boosters.MOST_COLUMNS + 10)
    card = Scorecard(fitted_here(study_of(frame, ["ensemble"], validation=Validation(folds=2))))
    assert "Scaled down: some members learned from the 150 most telling columns" in card.note("ensemble")


def test_a_forests_tree_is_scikit_learns():
    training = study_of(mixed(300, classes=3)).data.training_set(0).training("coded")
    ours = grown_tree(training, 3, 2, 3, np.random.RandomState(1))
    theirs = DecisionTreeClassifier(min_samples_leaf=3, max_features=2, random_state=np.random.RandomState(1))
    theirs.fit(training.matrix, training.classes)
    assert np.array_equal(ours.predict(training.matrix), theirs.predict_proba(training.matrix))
