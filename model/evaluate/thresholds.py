"""Finding the threshold that meets a goal, without scoring it on the rows that chose it."""

import numpy as np

from model.evaluate.curves import Sweep
from model.recipe import Threshold


def meeting(goal: Threshold, is_case: np.ndarray, scores: np.ndarray) -> float:
    """A precision that no threshold reaches gives the highest one that there is."""
    if not goal.is_goal:
        return goal.value
    sweep = Sweep.of(is_case, scores)
    if not sweep.is_defined:
        return 0.5
    if goal.rule == "recall":
        return sweep.threshold_at(int(np.argmax(sweep.recall >= goal.value - 1e-12)))
    if goal.rule == "specificity":
        enough = 1 - sweep.false_alarm_rate >= goal.value - 1e-12
        return sweep.threshold_at(int(np.argmax(np.where(enough, sweep.found, -1))))
    if goal.rule == "youden":
        return sweep.threshold_at(int(np.argmax(sweep.recall - sweep.false_alarm_rate)))
    if goal.rule == "precision":
        precision = np.nan_to_num(sweep.precision)
        enough = precision >= min(goal.value, precision.max()) - 1e-12
        return sweep.threshold_at(int(np.argmax(np.where(enough, sweep.found, -1))))
    return sweep.threshold_at(int(np.argmin(goal.value * (sweep.found[-1] - sweep.found) + sweep.false_alarms)))


def from_other_blocks(
    goal: Threshold, is_case: np.ndarray, scores: np.ndarray, blocks: np.ndarray, repeats: np.ndarray
) -> np.ndarray:
    """For each prediction, the threshold that the other blocks of its repeat choose."""
    thresholds = np.full(len(scores), 0.5)
    for block in np.unique(blocks):
        own = blocks == block
        others = ~own & (repeats == repeats[own.argmax()])
        if others.any():
            thresholds[own] = meeting(goal, is_case[others], scores[others])
    return thresholds
