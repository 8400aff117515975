"""The verdict on the best classifier: what to expect of it, and whether the others are really worse."""

import numpy as np

from model.evaluate.scorecard import Scorecard, simplicity
from model.learn.catalogue import entry_of, in_sentence
from model.learn.classifier import CLARITIES
from model.metrics import Metric
from model.text.verdict_guessing import majority
from model.words import counted, listed, percent, quoted, sentence, spelled

ONLY_ONE = "{expectation}."
BEST = "{classifier} scored best: {expectation}."
LUCKY_BEST = "{classifier} scored best: allowing for the luck of coming first, {expectation}."

EXPECT_ACCURACY = "expect it to get {rows} right (likely {low} to {high})"
EXPECT_ACCURACY_OF_GUESSING = (
    "expect it to get {rows} right (likely {low} to {high}), which is no more than guessing gets"
)
EXPECT_WITHOUT_SCORE = "expect it to get {rows} right"
EXPECT_AUC_OF_TWO_CLASSES = (
    "expect it to rank a row of {positive} above a row of {negative} about {score} of the time (likely {low} to "
    "{high}; guessing does so half the time), and to get {rows} right"
)
EXPECT_AUC_OF_MANY_CLASSES = (
    "expect it to rank a row that is in a class above a row that is not about {score} of the time (likely {low} to "
    "{high}; guessing does so half the time), and to get {rows} right"
)
EXPECT_SCORE = (
    "expect it to score about {score} for {plain_name} ({metric}; likely {low} to {high}), and to get {rows} right"
)
NEARLY_ALL_ROWS = "nearly all new rows"
SHARE_OF_ROWS = "about {share} of new rows"

AHEAD_OF_ONE = "It is clearly ahead of the other one."
AHEAD_OF_ALL = "It is clearly ahead of all the others."
# By whether the gap has a bound, and whether the simplest is easy enough to recommend.
ONE_IS_CLOSE = {
    (False, False): "{others} could not be told apart from it.",
    (False, True): "{others} could not be told apart from it; {simplest} is the simpler of the two.",
    (True, False): "{others} could not be told apart from it, but may be up to {gap} worse.",
    (True, True): (
        "{others} could not be told apart from it, but may be up to {gap} worse; {simplest} is the simpler of the two."
    ),
}
SEVERAL_ARE_CLOSE = {
    (False, False): "{others} could not be told apart from it.",
    (False, True): "{others} could not be told apart from it; {simplest} is the simplest of them all.",
    (True, False): "{others} could not be told apart from it, though some may be up to {gap} worse.",
    (True, True): (
        "{others} could not be told apart from it, though some may be up to {gap} worse; {simplest} is the simplest "
        "of them all."
    ),
}
ALL_OTHERS = "the other {count}"
SOME_OTHERS = "{count} others"

MOST_NAMED_RIVALS = 3
NOTICEABLE_LUCK = 0.005
_SHARES = ("accuracy", "balanced_accuracy", "precision", "recall", "specificity", "auc")


def expectation(card: Scorecard, best: str) -> str:
    correction = card.corrected_score - card.predictions[best].scores[card.metric.key]
    if len(card.rivals) == 1:
        template = ONLY_ONE
    elif abs(correction) >= NOTICEABLE_LUCK:
        template = LUCKY_BEST
    else:
        template = BEST
    return sentence(template, classifier=in_sentence(best), expectation=_what_to_expect(card, best))


def _what_to_expect(card: Scorecard, best: str) -> str:
    metric, score, positive = card.metric, card.corrected_score, card.study.positive
    rows = _new_rows(score if metric.key == "accuracy" else card.predictions[best].scores["accuracy"])
    if np.isnan(score):
        return EXPECT_WITHOUT_SCORE.format(rows=rows)
    low, high = card.expected_interval
    slots = {"rows": rows, "score": _shown(metric, score), "low": _shown(metric, low), "high": _shown(metric, high)}
    if metric.key == "accuracy":
        _, guessed = majority(card)
        return (EXPECT_ACCURACY_OF_GUESSING if score <= guessed else EXPECT_ACCURACY).format(**slots)
    if metric.key != "auc":
        return EXPECT_SCORE.format(**slots, plain_name=quoted(metric.plain.lower()), metric=metric.in_text)
    if positive is None:
        return EXPECT_AUC_OF_MANY_CLASSES.format(**slots)
    names = card.study.dataset.class_names
    return EXPECT_AUC_OF_TWO_CLASSES.format(
        **slots, positive=quoted(names[positive]), negative=quoted(names[1 - positive])
    )


def _new_rows(share: float) -> str:
    return NEARLY_ALL_ROWS if share > 0.995 else SHARE_OF_ROWS.format(share=percent(share))


def _shown(metric: Metric, value: float) -> str:
    return percent(value) if metric.key in _SHARES else two_decimals(value)


def two_decimals(value: float) -> str:
    # Rounding up to 1.00 would claim too much.
    return f"{min(value, 0.999):.3f}" if 0.985 < value < 1 else f"{value:.2f}"


def rivals(card: Scorecard, best: str) -> str:
    others = len(card.rivals) - 1
    if not others:
        return ""
    close = [pair for pair in card.between if pair.first == best and pair.verdict == "unclear"]
    if not close:
        return AHEAD_OF_ONE if others == 1 else AHEAD_OF_ALL
    names = [pair.second for pair in close]
    gap = float(np.nanmax([0, *(abs(pair.difference) + pair.margin for pair in close)]))
    simplest = simplest_of([best, *names])
    templates = ONE_IS_CLOSE if len(names) == 1 else SEVERAL_ARE_CLOSE
    return sentence(
        templates[gap > 0, entry_of(simplest).clarity != "hard"],
        others=_named_or_counted(names, others),
        gap=_shown_gap(card.metric, gap),
        simplest=in_sentence(simplest),
    )


def simplest_of(names: list[str]) -> str:
    return min(names, key=lambda name: (CLARITIES.index(entry_of(name).clarity), simplicity(name)))


def _named_or_counted(names: list[str], others: int) -> str:
    if len(names) <= MOST_NAMED_RIVALS:
        return listed(map(in_sentence, names))
    return (ALL_OTHERS if len(names) == others else SOME_OTHERS).format(count=spelled(len(names)))


def _shown_gap(metric: Metric, gap: float) -> str:
    if metric.key in _SHARES:
        return counted(max(1, round(100 * min(gap, 1))), "percentage point")
    return f"{gap:.2g}"
