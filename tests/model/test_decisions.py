"""One rule decides everywhere, and a test file chooses nothing."""

import numpy as np
import pytest
from sklearn import metrics

from model.decision import DecisionRule
from model.evaluate import boundary, explain, overfitting
from model.evaluate.scorecard import Scorecard
from model.experiment.run import finish
from model.recipe import Threshold, Validation
from model.watch import Watch
from tests.tables import mixed, patients, study_of


def test_a_threshold_counts_from_itself_up_and_for_the_positive_class():
    probabilities = np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7]])
    assert DecisionRule(1).decide(probabilities).tolist() == [0, 0, 1]
    assert DecisionRule(1, 0.2).decide(probabilities).tolist() == [0, 1, 1]
    assert DecisionRule(0, 0.9).decide(probabilities).tolist() == [0, 1, 1]


@pytest.mark.parametrize("threshold", [None, Threshold("fixed", 0.1), Threshold("recall", 0.8)])
@pytest.mark.parametrize(
    "choices",
    [
        {"validation": Validation(folds=12)},
        {"validation": Validation(folds=3, repeats=2)},
        {"validation": Validation("holdout")},
        {"test": patients(100, 0.8, 5, seed=1)},
    ],
    ids=["twelve folds", "repeats", "hold-out", "test file"],
)
def test_curves_pass_through_the_leaderboards_score(pool, threshold, choices):
    result = finish(study_of(patients(200, 0.8, 5), ["knn"], threshold=threshold, metric="f1", **choices), pool)
    shown = Scorecard(result).rivals[0].scores["f1"]
    assert overfitting.learning_curve(result, "knn", pool, Watch())["test"].iloc[-1] == pytest.approx(shown)
    assert overfitting.setting_curve(result, "knn", "k", pool, Watch()).set_index("value")["test"][5] == pytest.approx(
        shown
    )


def test_a_point_that_cannot_be_fitted_costs_only_that_point(pool):
    result = finish(study_of(mixed(100, classes=10), ["lda"]), pool)
    assert overfitting.learning_curve(result, "lda", pool, Watch())["rows"].tolist() == pytest.approx(
        [22, 45, 68, 90], abs=3
    )


def test_importance_and_the_boundarys_score_follow_the_threshold(pool):
    def card(threshold):
        return Scorecard(finish(study_of(patients(300), ["logistic"], threshold=threshold), pool))

    usual, flags_all = card(None), card(Threshold("fixed", 0.0))
    assert explain.importance(usual, "logistic", pool, Watch())["importance"].max() > 0.03
    assert (explain.importance(flags_all, "logistic", pool, Watch())["importance"] == 0).all()
    study, rule = flags_all.study, flags_all.rivals[0].rule
    assert boundary.plane_accuracy(study, study.specs["logistic"], (0, 1), rule, pool, Watch()) == 0.5


def test_a_test_files_classes_move_neither_the_threshold_nor_the_classifier_for_new_rows(pool):
    def crossed(frame):
        return frame.assign(state=np.where(frame["m0"] * frame["m1"] > 0, "sick", "well"))

    def linear(frame):
        return frame.assign(state=np.where(frame["m0"] + frame["m1"] > 0, "sick", "well"))

    table, test, goal = linear(patients(300, 0, columns=6)), patients(300, 0, seed=1), Threshold("recall", 0.9)
    cards = [
        Scorecard(finish(study_of(table, ["logistic", "knn"], test=rows, threshold=goal, positive="sick"), pool))
        for rows in (linear(test), crossed(test), linear(test).replace({"sick": "well", "well": "sick"}))
    ]
    assert {card.best for card in cards} == {"logistic", "knn"}
    assert {card.chosen for card in cards} == {"logistic"}
    assert len({card.predictions["logistic"].predicted.tobytes() for card in cards}) == 1
    honest = cards[0].predictions["logistic"]
    assert metrics.recall_score(honest.actual, honest.predicted, pos_label=honest.positive) == pytest.approx(
        0.9, abs=0.06
    )


def test_a_table_too_small_to_choose_on_still_gets_a_test(pool):
    card = Scorecard(
        finish(study_of(patients(3), ["tree", "logistic"], test=patients(20), threshold=Threshold("recall", 0.9)), pool)
    )
    assert (card.is_final, card.chosen, card.rivals[0].threshold) == (True, "logistic", 0.5)
