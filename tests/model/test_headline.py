from dataclasses import replace

import numpy as np
import pytest

from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.recipe import Stakes, Threshold, Validation
from model.text.headline import headline
from model.text.setup_line import setup_line
from model.text.verdict import verdict
from tests.tables import draft_of, fitted_here, mixed, patients, study_of

FIVE_FOLDS = Validation(folds=5)


def card_of(frame, keys=("logistic",), **choices):
    return Scorecard(fitted_here(study_of(frame, keys, validation=FIVE_FOLDS, **choices)))


def test_the_figures_are_those_counted_from_the_answers():
    card = card_of(patients(200), positive="sick", metric="accuracy")
    shown, rival = headline(card), card.rivals[0]
    is_right, is_sick = rival.actual == rival.predicted, rival.actual == card.study.positive
    assert shown.lead.startswith('"state" can be predicted.')
    assert [figure.value for figure in shown.figures[:2]] == [
        f"{is_right.mean():.0%}",
        f"{is_right[is_sick].mean():.0%}",
    ]
    assert [figure.is_to_report for figure in shown.figures] == [True, False, False]
    assert shown.figures[1].name.startswith('"sick" found')
    assert f"leaderboard's {is_right.mean():.3f}, rounded" in shown.reading


def test_noise_could_not_be_predicted_and_its_winner_is_reported_without_its_luck():
    card = card_of(patients(80, 0), ("logistic", "knn", "tree", "lda"), metric="accuracy")
    shown, observed = headline(card), card.rivals[0].scores["accuracy"]
    assert "could not be predicted" in shown.lead
    assert "New rows" not in shown.advice
    assert int(shown.figures[0].value.rstrip("%")) < round(100 * observed)
    assert f"{observed:.3f} is a little flattered, since the best of 4" in shown.reading


def test_the_figure_to_report_is_the_verdicts():
    card = card_of(mixed(120), ("logistic", "knn", "tree"), metric="accuracy")
    figure = headline(card).figures[0]
    assert f"about {figure.value} of new rows right ({figure.remark.partition(' · ')[0]})" in verdict(card)


@pytest.mark.parametrize(
    ("classes", "choices", "terms"),
    [
        (4, {"metric": "accuracy"}, ["(accuracy)", "(balanced accuracy)", "(AUC)"]),
        (2, {"metric": "log_loss"}, ["(log loss)", "recall)", "(AUC)"]),
        (2, {"metric": "auc", "threshold": Threshold("fixed", 0.2)}, ["(AUC)", "recall)", "precision)"]),
    ],
)
def test_the_figures_suit_the_question(classes, choices, terms):
    shown = headline(card_of(mixed(120, classes=classes), **choices))
    assert all(figure.name.endswith(term) for figure, term in zip(shown.figures, terms, strict=True))
    assert ("With your threshold" in shown.advice) == ("threshold" in choices)


def test_an_accuracy_below_guessing_is_not_called_a_prediction():
    card = card_of(patients(300, 0.7, one_in=8), metric="accuracy", positive="sick", threshold=Threshold("fixed", 0.02))
    assert card.beats_guessing
    assert "no better than guessing" in headline(card).lead


def test_an_unfinished_run_has_no_figures():
    result = card_of(patients(60)).result
    partial = replace(result, outcomes={name: {0: folds[0]} for name, folds in result.outcomes.items()})
    stopped, live = (headline(Scorecard(replace(partial, is_running=running))) for running in (False, True))
    assert (stopped.lead, live.lead) == ("The run was stopped.", "Comparing…")
    assert stopped.figures == live.figures == ()


def test_a_small_test_file_is_named_and_cautioned_against():
    study = Study.of(draft_of(patients(100), ["logistic"], test=patients(25, seed=1)))
    shown = headline(Scorecard(fitted_here(study)))
    assert "measured on the test file" in shown.reading
    assert "only 25 test rows" in shown.cautions
    assert setup_line(study.recipe, study) == "1 classifier · test file"


@pytest.mark.parametrize(("value", "to_report"), [(None, "Expected finds"), (50, "Expected total")])
def test_with_a_capacity_the_figures_are_those_of_the_list(value, to_report):
    card = card_of(patients(200), positive="sick", stakes=Stakes(value=value, cost=5, capacity=20))
    shown, rival = headline(card), card.rivals[0]
    likeliest = np.argsort(-rival.probabilities[:, card.study.positive])[:20]
    assert "act on the 20 that" in shown.lead
    assert shown.figures[0].value == "20"
    assert int(shown.figures[1].value) == pytest.approx((rival.actual[likeliest] == card.study.positive).sum(), abs=2)
    assert [figure.name for figure in shown.figures if figure.is_to_report] == [to_report]
