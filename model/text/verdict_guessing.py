"""The verdict on whether any classifier does better than guessing."""

import numpy as np

from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.words import percent, quoted, sentence, spelled

ONE_BEATS_IT = (
    "{classifier} tells the classes apart better than guessing; always answering {answer} gets {share} of the rows "
    "right."
)
BOTH_BEAT_IT = (
    "Both classifiers tell the classes apart better than guessing; always answering {answer} gets {share} of the rows "
    "right."
)
ALL_BEAT_IT = (
    "All {total} classifiers tell the classes apart better than guessing; always answering {answer} gets {share} of "
    "the rows right."
)
SOME_BEAT_IT = (
    "{winners} of the {total} classifiers tell the classes apart better than guessing; always answering {answer} gets "
    "{share} of the rows right."
)
NOBODY_BEATS_IT = "No classifier could be shown to do better than guessing."

IT_GETS = "Always answering {answer} gets {share} of the rows right."
IT_GETS_MUCH = (
    "An accuracy of {share} is what guessing gets here: always answering {answer} is right that often, and finds no "
    "row of any other class."
)

ONLY_ONES_ACCURACY = "{classifier} got {score} right; that may be luck, but its true figure could be as high as {high}."
HIGHEST_ACCURACY = (
    "The highest scorer, {classifier}, got {score} right; that may be luck, but its true figure could be as high as "
    "{high}."
)
ONLY_ONES_AUC = (
    "{classifier} put rows of different classes in the right order {score} of the time, where guessing gets 50%; that "
    "may be luck, but its true figure could be as high as {high}."
)
HIGHEST_AUC = (
    "The highest scorer, {classifier}, put rows of different classes in the right order {score} of the time, where "
    "guessing gets 50%; that may be luck, but its true figure could be as high as {high}."
)

# From here on, the accuracy of guessing could pass for a good score.
IMPRESSIVE_SHARE = 0.7


def majority(card: Scorecard) -> tuple[str, float]:
    """The baseline's answer, and how often it is right."""
    target = card.study.target
    common = int(target.counts.argmax())
    return target.names[common], float(np.mean(card.rivals[0].actual == common))


def who_beats_it(card: Scorecard) -> str:
    winners, total = len(card.beats_guessing), len(card.rivals)
    if winners == 1:
        template = ONE_BEATS_IT
    elif winners < total:
        template = SOME_BEAT_IT
    else:
        template = BOTH_BEAT_IT if total == 2 else ALL_BEAT_IT
    answer, share = majority(card)
    return sentence(
        template,
        classifier=in_sentence(card.beats_guessing[0]),
        winners=spelled(winners),
        total=spelled(total),
        answer=quoted(answer),
        share=percent(share),
    )


def what_it_gets(card: Scorecard) -> str:
    answer, share = majority(card)
    return sentence(IT_GETS if share < IMPRESSIVE_SHARE else IT_GETS_MUCH, answer=quoted(answer), share=percent(share))


def could_still_be(card: Scorecard, best: str) -> str:
    """How good the best classifier might be, although it was not shown to beat guessing."""
    scores, is_alone = card.predictions[best].scores, len(card.rivals) == 1
    if card.metric.key == "auc" and not np.isnan(scores["auc"]):
        key, template = "auc", ONLY_ONES_AUC if is_alone else HIGHEST_AUC
    else:
        key, template = "accuracy", ONLY_ONES_ACCURACY if is_alone else HIGHEST_ACCURACY
    _, high = card.intervals[best][key]
    return sentence(template, classifier=in_sentence(best), score=percent(scores[key]), high=percent(high))
