"""Class weights find more of a rare class, and leave the probabilities believable."""

import numpy as np
import pytest

from model.charts import curves
from model.decision import DecisionRule
from model.evaluate import boundary, tree
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment.run import finish
from model.experiment.tasks import ALL_ROWS
from model.export import reports
from model.learn.catalogue import CATALOGUE
from model.learn.correction import class_factors
from model.recipe import BASELINE, ModelSpec, Threshold, Validation
from model.text.methods import methods
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, study_of, table_of, visits

THREE_FOLDS = Validation(folds=3)
SPECS = [*(ModelSpec(key) for key in CATALOGUE if key != BASELINE), ModelSpec("tree", tuned=True)]


@pytest.fixture(scope="module")
def cards(pool):
    """Without weights, and with them. One row in ten is sick."""
    frame = patients(900, 0.7, 10)
    return [
        Scorecard(finish(study_of(frame, SPECS, class_weights=weights, validation=THREE_FOLDS, trials=4), pool))
        for weights in (False, True)
    ]


@pytest.mark.parametrize("name", [spec.name for spec in SPECS])
def test_weights_keep_the_mean_risk_and_find_more_cases(cards, name):
    plain, weighted = (card.predictions[name] for card in cards)
    assert weighted.probabilities[:, weighted.positive].mean() == pytest.approx(0.1, abs=0.025)
    assert weighted.scores["recall"] > plain.scores["recall"] + 0.1


def test_the_baseline_still_answers_with_the_most_common_class(cards):
    baseline = cards[1].predictions[BASELINE]
    assert (baseline.scores["accuracy"], baseline.scores["recall"]) == (0.9, 0)
    assert baseline.mean("train_accuracy") == pytest.approx(0.9, abs=0.05)


def test_the_answer_is_the_highest_multiple_of_a_share_unless_there_is_a_threshold():
    probabilities = np.array([[0.7, 0.2, 0.09, 0.01], [0.85, 0.1, 0.04, 0.01]])
    assert DecisionRule(shares=np.array([0.8, 0.15, 0.05, 0])).decide(probabilities).tolist() == [2, 0]
    assert DecisionRule(1, 0.5, np.array([0.9, 0.1])).decide(np.array([[0.7, 0.3]])).tolist() == [0]


def test_the_factors_of_a_worked_example():
    # Odds of 1 to 1 must become 1 to 9, and odds of 1 to 4 must shrink by 4 / 9.
    classes, shares = (np.arange(1_000) < 300).astype(int), np.array([0.9, 0.1])
    assert class_factors(np.tile([0.5, 0.5], (1_000, 1)), classes, shares) == pytest.approx([1, 1 / 9], rel=0.01)
    assert class_factors(np.tile([0.8, 0.2], (1_000, 1)), classes, shares) == pytest.approx([1, 4 / 9], rel=0.01)


def test_each_of_several_classes_keeps_its_share_even_beside_a_class_of_one_row():
    frame = mixed(900, classes=10).replace({f"kind {index}": "common" for index in range(1, 8)})
    frame.loc[0, "outcome"] = "stray"
    card = Scorecard(fitted_here(study_of(frame, ["logistic", "forest"], class_weights=True, validation=THREE_FOLDS)))
    for rival in card.rivals:
        assert rival.probabilities.mean(0) == pytest.approx([0.7, 0.1, 0.1, 0.1, 0], abs=0.03)


def test_the_correction_holds_out_whole_groups():
    study = study_of(visits(), class_weights=True)
    outer, groups = study.data.training_set(ALL_ROWS), study.dataset.groups
    assert outer.inner_splits
    for inner, test in outer.inner_splits:
        assert set(groups[inner.rows]).isdisjoint(groups[outer.rows[test]])


def test_every_place_that_decides_follows_the_weights(cards, pool):
    card, watch = cards[1], Watch()
    own, study = card.predictions["logistic"], card.study
    assert curves.roc(card, "logistic").handle == pytest.approx((1 - own.scores["specificity"], own.scores["recall"]))
    assert own.plain_accuracy == pytest.approx(own.scores["accuracy"])
    assert own.mean("train_accuracy") == pytest.approx(own.scores["accuracy"], abs=0.06)
    new = classify(card, table_of(patients(200, 0.7, 10, seed=1)), "logistic", pool, watch).frame
    assert ((new["predicted"] == "sick") == (new["p_sick"] > 0.1)).all()
    (drawn,) = boundary.boundaries(study, [study.specs["logistic"]], (0, 1), None, 30, pool, watch)
    assert (drawn.answers(own.rule) == drawn.answers(DecisionRule(study.positive, 0.1))).all()
    assert (drawn.answers(own.rule) != drawn.grid.classes).any()
    assert reports.settings(study.draft, card).set_index("name")["value"]["logistic.threshold"] == "0.1"
    assert 'rows count as "sick" from a probability of 0.1, its share' in methods(card)


def test_a_threshold_is_a_true_risk_under_weights(cards):
    result = cards[1].result
    study = result.study.with_recipe(result.study.recipe.but(threshold=Threshold("fixed", 0.5)))
    card = Scorecard(result.for_study(study))
    assert card.predictions["logistic"].scores["precision"] > 0.5
    assert "its share of the table" not in methods(card)


def test_the_trees_rules_give_its_answers_and_count_rows_not_weights(cards, pool):
    study, own = cards[1].study, cards[1].predictions["tree"]
    rules = tree.rules(tree.grown_tree(cards[1].result, "tree", pool, Watch()), study.dataset.class_names)
    answers = own.rule.decide(
        study.data.model(cards[1].result.final_spec("tree"), ALL_ROWS).predict(study.dataset.values)
    )
    assert rules["rows"][rules["then"] == "sick"].sum() == (answers == study.positive).sum()
    assert (rules["share"] * rules["rows"]).sum() == pytest.approx((answers == study.dataset.classes).sum())
