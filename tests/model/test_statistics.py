from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import contingency_tables, multitest, proportion

from model.evaluate import comparisons, intervals
from model.evaluate.scorecard import Scorecard
from model.metrics import class_aucs
from model.recipe import ModelSpec, Threshold, Validation
from model.text.verdict import verdict
from tests.tables import fitted_here, mixed, patients, study_of, visits

QUICK = ["logistic", "knn", "naive_bayes", "tree"]


def card_of(frame, keys=QUICK, **choices):
    return Scorecard(fitted_here(study_of(frame, keys, **choices)))


@pytest.mark.parametrize(("right", "rows"), [(0, 10), (11, 12), (50, 100), (300, 300)])
def test_wilson_agrees_with_statsmodels(right, rows):
    assert intervals.wilson(right / rows, rows) == pytest.approx(
        proportion.proportion_confint(right, rows, method="wilson")
    )


def test_holm_agrees_with_statsmodels():
    p_values = np.array([0.01, 0.04, 0.03, 0.005, 0.6])
    assert comparisons.holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])


def test_mcnemar_agrees_with_statsmodels():
    assert comparisons.mcnemar(3, 12) == pytest.approx(contingency_tables.mcnemar([[9, 3], [12, 9]]).pvalue)


def test_the_corrected_t_test_on_a_worked_example():
    # Mean 0.03, variance 0.00025, and five folds with a quarter as many test rows as training rows:
    # t = 0.03 / sqrt((1/5 + 1/4) * 0.00025) = 2.8284 on 4 degrees of freedom, whose 97.5% point is 2.7764.
    p_value, margin = comparisons.corrected_t_test(np.array([0.01, 0.02, 0.03, 0.04, 0.05]), 0.25)
    assert (p_value, margin) == pytest.approx((0.04742, 2.7764 * 0.0106066), abs=1e-5)


def test_an_interval_is_the_union_of_corrected_t_and_wilson():
    card = card_of(patients(), ["knn"])
    own = card.rivals[0]
    by_fold = [np.mean(own.predicted[part] == own.actual[part]) for part in own.slices]
    by_t = stats.t.interval(0.95, 9, np.mean(by_fold), np.sqrt((1 / 10 + 1 / 9) * np.var(by_fold, ddof=1)))
    by_rows = proportion.proportion_confint((own.predicted == own.actual).sum(), 200, method="wilson")
    assert card.intervals["knn"]["accuracy"] == pytest.approx((min(by_t[0], by_rows[0]), max(by_t[1], by_rows[1])))


def test_on_one_split_the_test_against_guessing_is_mann_whitneys():
    own = card_of(patients(shift=0.4), ["knn"], validation=Validation("holdout", holdout=0.4)).rivals[0]
    scores, is_case = own.probabilities[:, own.positive], own.actual == own.positive
    expected = stats.mannwhitneyu(
        scores[is_case], scores[~is_case], alternative="greater", method="asymptotic", use_continuity=False
    )
    assert comparisons.guessing_p_value(own) == pytest.approx(expected.pvalue)


def test_with_more_classes_the_variance_when_guessing_is_that_of_shuffled_labels():
    own = card_of(mixed(120, classes=3), ["logistic"], validation=Validation("holdout", holdout=0.5)).rivals[0]
    random = np.random.default_rng(0)
    shuffled = [np.mean(class_aucs(random.permutation(own.actual), own.probabilities)) for _ in range(3_000)]
    z = (own.scores["auc"] - 0.5) / np.std(shuffled)
    assert stats.norm.isf(comparisons.guessing_p_value(own)) == pytest.approx(z, rel=0.04)


def test_a_perfect_score_still_has_an_interval():
    card = card_of(patients(40, 8), ["logistic"])
    assert all(
        0.5 < card.intervals["logistic"][key][0] < 0.98 for key in ("accuracy", "f1", "auc", "mcc", "balanced_accuracy")
    )


def width(card):
    return np.ptp(card.intervals["logistic"]["accuracy"])


def test_repeats_do_not_multiply_the_rows():
    repeated = card_of(patients(100), ["logistic"], validation=Validation(repeats=5))
    low, high = intervals.wilson(repeated.rivals[0].scores["accuracy"], 100)
    assert width(repeated) >= high - low - 1e-9


def test_with_groups_the_group_is_the_unit():
    card = card_of(visits(30, 20), ["logistic"], validation=Validation("holdout", holdout=0.4))
    assert width(card) > 2.5 * np.ptp(intervals.wilson(card.rivals[0].scores["accuracy"], 240))


def test_on_noise_the_corrected_winner_is_nearer_to_chance_and_nothing_wins():
    cards = [card_of(patients(60, 0, seed=seed)) for seed in range(12)]
    plain, corrected = np.mean([(card.rivals[0].scores["accuracy"], card.corrected_score) for card in cards], axis=0)
    assert abs(corrected - 0.5) < abs(plain - 0.5) - 0.01
    assert sum(bool(card.beats_guessing) for card in cards) <= 1


def test_a_clearly_better_classifier_is_called_better():
    frame = patients(600, 0, columns=2)
    frame["state"] = np.where(frame["m0"] * frame["m1"] > 0, "same", "opposite")
    (pair,) = card_of(frame, ["logistic", "knn"]).between
    assert (pair.first, pair.verdict) == ("knn", "better")


def test_a_threshold_for_a_goal_is_chosen_on_the_other_folds():
    own = card_of(patients(400), ["logistic"], threshold=Threshold("recall", 0.9)).rivals[0]
    scores, is_case = own.probabilities[:, own.positive], own.actual == own.positive
    for fold in range(10):
        others = own.fold_of_row != fold
        needed = np.sort(scores[others & is_case])[::-1][int(np.ceil(0.9 * (others & is_case).sum())) - 1]
        limit = (needed + scores[others][scores[others] < needed].max()) / 2
        np.testing.assert_array_equal(own.predicted[~others] == own.positive, scores[~others] >= limit)


def test_goals_for_precision_and_cost_are_met_on_unseen_rows():
    def predictions(rule, value):
        return card_of(patients(2_000, one_in=4), ["logistic"], threshold=Threshold(rule, value)).rivals[0]

    assert predictions("precision", 0.9).scores["precision"] == pytest.approx(0.9, abs=0.03)
    # For true probabilities, the cheapest threshold is 1 / (1 + cost).
    assert predictions("cost", 4).threshold == pytest.approx(0.2, abs=0.07)


def test_the_verdict_says_that_95_percent_is_what_guessing_gets():
    text = verdict(card_of(patients(400, 0, 20)))
    assert text.startswith(
        "No classifier could be shown to do better than guessing. An accuracy of 95% is what guessing gets"
    )


def test_the_verdict_on_a_small_split_suggests_cross_validation():
    text = verdict(card_of(patients(60, 3), validation=Validation("holdout")))
    assert "only 12 test rows" in text
    assert "cross-validation" in text


def test_the_verdict_names_the_winner_its_range_and_what_the_check_changed():
    card = card_of(visits(60, 4, 1.5))
    text = verdict(card)
    assert f"about {card.corrected_score:.0%} of new rows" in text
    assert '"patient"' in text
    assert 3 <= text.count(". ") + 1 <= 5


def test_a_classifier_that_memorises_is_called_overfitted():
    card = card_of(patients(100, 0), ["forest", "baseline"])
    assert "Overfits" in card.note("forest")
    assert not card.note("baseline")


def test_the_verdict_says_so_when_only_one_class_was_tested():
    assert verdict(card_of(patients(), test=patients(seed=1).query("state == 'sick'"))).startswith(
        'All tested rows are "sick"'
    )


def test_the_note_on_tuned_settings_does_not_depend_on_which_fold_finished_first():
    result = fitted_here(
        study_of(patients(60), [ModelSpec("knn", tuned=True)], validation=Validation(folds=2), trials=2)
    )
    folds = {
        fold: replace(own, settings=own.settings | {"k": k})
        for (fold, own), k in zip(result.outcomes["knn+tuned"].items(), (3, 7), strict=True)
    }
    for order in (folds, dict(reversed(folds.items()))):
        assert "k = 3 (1 of 2" in Scorecard(replace(result, outcomes=result.outcomes | {"knn+tuned": order})).note(
            "knn+tuned"
        )
