"""The verdict on whether any classifier does better than guessing."""

import numpy as np

from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.recipe import BASELINE
from model.words import capitalised, percent, quoted, sentence, spelled

ONE_BEATS_IT = (
    "{classifiers} tells the classes apart better than guessing; always answering {answer} gets {share} of the rows "
    "right."
)
SEVERAL_BEAT_IT = (
    "{classifiers} tell the classes apart better than guessing; always answering {answer} gets {share} of the rows "
    "right."
)
ONLY_THE_ORDER = (
    "{classifiers} put rows of different classes in the right order more often than luck explains, but in {metric} "
    "the best may not beat always answering {answer}, which gets {share} of the rows right."
)
BOTH = "both classifiers"
ALL = "all {total} classifiers"
SOME = "{winners} of the {total} classifiers"
NOBODY_BEATS_IT = "No classifier could be shown to do better than guessing."
LOOKING_FOR = "Looking for {name}, {claim}"
LOOKED_FOR = "The class looked for is {name}."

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
    if _interval_includes_guessing(card):
        template = ONLY_THE_ORDER
    else:
        template = ONE_BEATS_IT if len(card.beats_guessing) == 1 else SEVERAL_BEAT_IT
    answer, share = majority(card)
    claim = template.format(
        classifiers=_winners(card), metric=card.metric.in_text, answer=quoted(answer), share=percent(share)
    )
    name = _looked_for(card)
    return sentence(LOOKING_FOR, name=name, claim=claim) if name else capitalised(claim)


def _winners(card: Scorecard) -> str:
    winners, total = len(card.beats_guessing), len(card.rivals)
    if winners == 1:
        return in_sentence(card.beats_guessing[0])
    if winners < total:
        return SOME.format(winners=spelled(winners), total=spelled(total))
    return BOTH if total == 2 else ALL.format(total=spelled(total))


def _interval_includes_guessing(card: Scorecard) -> bool:
    """The test is on the AUC, and the interval that follows it in the verdict may be of another score."""
    low, high = card.expected_interval
    guessed = majority(card)[1] if card.metric.key == "accuracy" else card.predictions[BASELINE].scores[card.metric.key]
    return card.metric.key != "auc" and round(low, 2) <= round(guessed, 2) <= round(high, 2)


def class_looked_for(card: Scorecard) -> str:
    return sentence(LOOKED_FOR, name=name) if (name := _looked_for(card)) else ""


def _looked_for(card: Scorecard) -> str:
    """Empty with more than two classes, where the scores are means over all."""
    positive = card.study.positive
    return "" if positive is None else quoted(card.study.dataset.class_names[positive])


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
