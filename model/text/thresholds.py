"""How a threshold was set, and for a goal, what it reached."""

import numpy as np

from model.evaluate.predictions import Predictions
from model.learn.catalogue import in_sentence
from model.recipe import Threshold
from model.words import percent, quoted, sentence

_SETTING = {
    "fixed": "Rows count as {positive} from a probability of {value:.3g}.",
    "dragged": (
        "Rows count as {positive} from a probability of {value:.3g}, chosen on these results, which flatters them a "
        "little."
    ),
    "recall": "The threshold for {positive} aims to find {share} of the cases.",
    "precision": "The threshold for {positive} aims for {share} right alarms.",
    "specificity": "The threshold for {positive} aims for a specificity of {share}.",
    "youden": "The threshold for {positive} aims for the highest sum of sensitivity and specificity (Youden's index).",
    "cost": "The threshold for {positive} aims for the lowest cost, a miss counting as {value:g} false alarms.",
}
_BY_OTHER_ROWS = "Each row is scored by a threshold that other rows chose."
_IN_THE_TABLE = "It was chosen by cross-validation within the training table, without the test file."
_REACHED = {
    "recall": "In the test, {classifier} found {share} of the cases{shortfall}.",
    "precision": "In the test, {share} of the alarms of {classifier} were right{shortfall}.",
    "specificity": "In the test, {classifier} had a specificity of {share}{shortfall}.",
}
_NO_ALARM = "In the test, {classifier} raised no alarm, so the goal was not met."
_SHORTFALL = ", so the goal was not met"
_OUT_OF_REACH = "No threshold reaches the goal, so the one that comes closest is used."
_VALUE = "For new rows, the threshold of {classifier} is {value:.3g}."
_FROM_ITS_SHARE = (
    "With class weights, rows count as {positive} from a probability of {share:.3g}, its share of the table."
)
_BY_SHARES = (
    "With class weights, the answer is the class whose probability is the highest multiple of its share of the table."
)


def described(predictions: Predictions) -> str:
    study, threshold = predictions.study, predictions.study.recipe.viewing.threshold
    if threshold is None or study.positive is None:
        return _by_class_weights(predictions)
    positive, share = quoted(study.dataset.class_names[study.positive]), percent(min(threshold.value, 1))
    setting = _SETTING[threshold.rule].format(positive=positive, value=threshold.value, share=share)
    # The baseline seeks no threshold.
    if not threshold.is_goal or predictions.threshold is None:
        return setting
    sentences = [
        setting,
        _IN_THE_TABLE if predictions.selection else _BY_OTHER_ROWS,
        _OUT_OF_REACH if _is_out_of_reach(threshold, predictions, study.positive) else "",
        _reached(threshold, predictions, study.positive),
        sentence(_VALUE, classifier=in_sentence(predictions.name), value=predictions.threshold),
    ]
    return " ".join(filter(None, sentences))


def _by_class_weights(predictions: Predictions) -> str:
    rule, names = predictions.rule, predictions.study.dataset.class_names
    if rule.shares is None:
        return ""
    if rule.positive is None:
        return _BY_SHARES
    return _FROM_ITS_SHARE.format(positive=quoted(names[rule.positive]), share=rule.tipping_point)


def _is_out_of_reach(goal: Threshold, predictions: Predictions, positive: int) -> bool:
    """On the rows that chose the threshold. Any recall can be had, by flagging more rows."""
    selection, name = predictions.selection, predictions.name
    if goal.rule not in ("precision", "specificity") or (selection and not selection.scored_folds(name)):
        return False
    sweep = (Predictions(selection, name) if selection else predictions).sweep(positive)
    if goal.rule == "specificity":
        # No threshold can clear a row whose probability is 1.
        return bool(1 - sweep.false_alarm_rate[sweep.index_at(1.0)] < goal.value - 1e-12)
    return bool(sweep.is_defined and np.nan_to_num(sweep.precision).max() < goal.value - 1e-12)


def _reached(goal: Threshold, predictions: Predictions, positive: int) -> str:
    if goal.rule not in _REACHED:
        return ""
    classifier, reached = in_sentence(predictions.name), predictions.scores[goal.rule]
    if goal.rule != "specificity" and not predictions.confusion[:, positive].any():
        return sentence(_NO_ALARM, classifier=classifier)
    if np.isnan(reached):
        return ""
    is_short = reached < goal.value and percent(reached) != percent(goal.value)
    shortfall = _SHORTFALL if is_short else ""
    return sentence(_REACHED[goal.rule], classifier=classifier, share=percent(reached), shortfall=shortfall)
