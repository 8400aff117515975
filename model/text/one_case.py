"""Why a probability leads to its answer."""

from collections.abc import Sequence

import numpy as np

from model.decision import DecisionRule
from model.words import listed, percent, quoted


def rule_in_words(rule: DecisionRule, classes: Sequence[str]) -> str:
    if rule.positive is not None:
        return (
            f"The answer is {quoted(classes[rule.positive])} when its chance reaches the threshold of "
            f"{100 * rule.tipping_point:.3g}%."
        )
    if rule.shares is None:
        return "The answer is the class with the highest chance."
    shares = (f"{percent(share)} for {quoted(name)}" for name, share in zip(classes, rule.shares, strict=True))
    return f"The answer is the class whose chance is the highest multiple of its usual share: {listed(shares, 12)}."


def why_this_answer(rule: DecisionRule, classes: Sequence[str], chances: np.ndarray) -> str:
    """Empty where the answer is simply the likeliest class."""
    answer = int(rule.decide(chances))
    if rule.positive is None:
        return "" if answer == chances.argmax() else rule_in_words(rule, classes)
    if rule.tipping_point == 0.5:
        return ""
    chance, threshold = percent(chances[rule.positive]), percent(rule.tipping_point)
    if chance == threshold:
        chance, threshold = f"{chances[rule.positive]:.2%}", f"{rule.tipping_point:.2%}"
    stands = "reaches" if answer == rule.positive else "is below"
    return f"The chance of {quoted(classes[rule.positive])}, {chance}, {stands} the threshold of {threshold}."
