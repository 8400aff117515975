"""The verdict, the tests and the intervals agree on whether a classifier beats guessing."""

import re

import numpy as np
import pytest

from model.evaluate.comparisons import guessing_p_value
from model.evaluate.scorecard import Scorecard
from model.text.verdict import verdict
from tests.tables import fitted_here, patients, study_of

# Linear discriminant analysis remarks on a class of one row, which these tests use on purpose.
pytestmark = pytest.mark.filterwarnings("ignore:Only one sample available")


def card_of(rows, shift, strays, seed, **choices):
    frame = patients(rows, shift, seed=seed)
    frame.loc[: strays - 1, "state"] = "stray"
    return Scorecard(fitted_here(study_of(frame, ["lda", "knn"], **choices)))


@pytest.mark.parametrize(("strays", "metric"), [(0, "auc"), (0, "accuracy"), (1, "auc"), (2, "auc"), (2, "accuracy")])
def test_better_than_guessing_never_stands_beside_an_interval_that_includes_it(strays, metric):
    passed_the_test_alone = 0
    for seed in range(12):
        card = card_of(50, 0.75, strays, seed, metric=metric)
        text = verdict(card)
        passed_the_test_alone += min(map(guessing_p_value, card.rivals)) < 0.025
        assert all(card.intervals[name]["auc"][0] > 0.5 for name in card.beats_guessing)
        assert text.startswith("No classifier") == (not card.beats_guessing)
        if "apart better than guessing" in text:
            guessed = 50 if metric == "auc" else int(re.search(r"gets (\d+)%", text)[1])
            assert int(re.search(r"likely (\d+)%", text)[1]) > guessed
    assert passed_the_test_alone


def test_a_class_of_one_row_does_not_hide_a_signal_in_the_others():
    card = card_of(600, 0.5, 1, 0)
    assert len(card.beats_guessing) == 2
    assert card.rivals[0].scores["auc"] < 0.68


def test_rounding_errors_do_not_rank_a_class_that_was_never_learned():
    for rival in card_of(200, 1.0, 1, 0).rivals:
        assert rival.class_scores["auc"][rival.study.dataset.class_names.index("stray")] == 0.5


def test_a_good_order_with_an_accuracy_like_guessings_is_called_that():
    card = Scorecard(fitted_here(study_of(patients(600, 0.6, 10), ["lda"], metric="accuracy")))
    assert np.diff(np.sign(np.array(card.expected_interval) - 0.9)) == 2
    assert "more often than luck explains, but in accuracy the best may not beat always answering" in verdict(card)
