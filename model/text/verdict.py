"""The result in a few plain sentences: which are said, and in what order."""

import numpy as np

from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.text import chosen_columns, doubts, verdict_check, verdict_guessing, verdict_mistakes, verdict_winner, worth
from model.words import capitalised, counted, percent, quoted, sentence

STOPPED = (
    "The run was stopped, so there is no verdict. The scores come from the folds that all classifiers finished. "
    "Compare again to finish the rest."
)
ALL_FAILED = "No classifier could be fitted, so there is no verdict. The reasons stand beside their names."
ONE_CLASS_TESTED = (
    "All tested rows are {name}, so nothing shows whether a classifier can tell the classes apart. {classifier} got "
    "{accuracy} of them right, but always answering {name} would get them all. Test on rows of every class."
)
SMALL_HOLDOUT = (
    "With only {rows}, a single row moves the score by {step}; cross-validation tests every row, and would tell more."
)
SMALL_TEST = "With only {rows}, a single row moves the score by {step}; more test rows would tell more."
CHOSEN_WITHOUT_TEST_FILE = (
    "New rows go to {classifier} by default: it did best within the table itself, and the test file has no say."
)
CHOSEN_FOR_PROBABILITIES = "New rows go to {classifier}, which is as good and gives the best probabilities."
RANKS_WELL = "{classifier} ranks the rows better than guessing."
MAY_NOT_RANK = "{classifier} could not be shown to rank the rows better than guessing, though another classifier does."
ENSEMBLE_RUNNING = "The ensemble is still being fitted, and may do better."
ENSEMBLE_STOPPED = "The ensemble was stopped. Compare again to finish it."

FEW_TEST_ROWS = 100
TELLING_AUC = 0.9  # Beside such a score, one rare factor is no news.


def verdict(card: Scorecard, with_doubts: bool = True) -> str:
    """The window asks the doubts itself, with buttons."""
    if card.result.is_live:
        return ""
    return " ".join([_on_the_scores(card), *(doubts.open_questions(card.result) if with_doubts else ())])


def _on_the_scores(card: Scorecard) -> str:
    if not card.result.can_be_judged:
        return STOPPED
    if (best := card.best) is None:
        return awaited(card) or ALL_FAILED
    if len(np.unique(card.predictions[best].actual)) == 1:
        return one_class_tested(card, best)
    if card.study.recipe.viewing.stakes.is_given:
        sentences = _on_what_it_is_worth(card, card.chosen or best)
    elif card.beats_guessing:
        sentences = [
            verdict_guessing.who_beats_it(card),
            verdict_winner.expectation(card, best),
            verdict_winner.rivals(card, best),
            few_test_rows(card)
            or verdict_mistakes.at_threshold(card, best)
            or verdict_mistakes.weakest_class(card, best),
            rare_factor(card) if card.predictions[best].scores["auc"] < TELLING_AUC else "",
            chosen_columns.in_verdict(card),
        ]
    else:
        sentences = [
            verdict_guessing.NOBODY_BEATS_IT,
            rare_factor(card),
            verdict_guessing.what_it_gets(card),
            verdict_guessing.could_still_be(card, best),
            verdict_guessing.class_looked_for(card),
            few_test_rows(card),
        ]
    return " ".join(
        filter(None, [*sentences, for_new_rows(card), verdict_check.changes_and_cautions(card.study), awaited(card)])
    )


def _on_what_it_is_worth(card: Scorecard, name: str) -> list[str]:
    """Whoever works down a list needs its order to be right, and has no use for an accuracy."""
    return [
        on_the_ranking(card, name),
        *worth.advice(card.worth(name)),
        few_test_rows(card),
        chosen_columns.in_verdict(card),
    ]


def on_the_ranking(card: Scorecard, name: str) -> str:
    if not card.beats_guessing:
        return verdict_guessing.NOBODY_BEATS_IT
    return sentence(RANKS_WELL if name in card.beats_guessing else MAY_NOT_RANK, classifier=in_sentence(name))


def one_class_tested(card: Scorecard, best: str) -> str:
    predictions = card.predictions[best]
    return sentence(
        ONE_CLASS_TESTED,
        name=quoted(card.study.dataset.class_names[predictions.actual[0]]),
        classifier=capitalised(in_sentence(best)),
        accuracy=percent(predictions.scores["accuracy"]),
    )


def few_test_rows(card: Scorecard) -> str:
    rows = len(card.rivals[0].rows)
    if len(card.study.folds) > 1 or rows >= FEW_TEST_ROWS:
        return ""
    template = SMALL_HOLDOUT if card.study.folds.scheme == "holdout" else SMALL_TEST
    return sentence(template, rows=counted(rows, "test row"), step=percent(1 / rows))


def rare_factor(card: Scorecard) -> str:
    """The surest one."""
    return next((finding.message for finding in card.study.findings if finding.kind == "rare_factor"), "")


def for_new_rows(card: Scorecard) -> str:
    if card.recommended is None or card.recommended == card.best or card.study.recipe.viewing.stakes.is_given:
        return ""
    template = CHOSEN_WITHOUT_TEST_FILE if card.result.selection else CHOSEN_FOR_PROBABILITIES
    return sentence(template, classifier=in_sentence(card.recommended))


def awaited(card: Scorecard) -> str:
    if card.result.is_complete:
        return ""
    return ENSEMBLE_RUNNING if card.result.is_running else ENSEMBLE_STOPPED
