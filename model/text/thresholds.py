"""How a threshold was set, in a sentence or two."""

from model.recipe import Threshold
from model.words import percent, quoted

_SETTING = {
    "fixed": "Rows count as {positive} from a probability of {value:.3g}.",
    "dragged": (
        "Rows count as {positive} from a probability of {value:.3g}, chosen on these results, which flatters them a "
        "little."
    ),
    "recall": "The threshold for {positive} is set to find {share} of the cases.",
    "precision": "The threshold for {positive} is set so that {share} of the alarms are right.",
    "cost": "The threshold for {positive} is set for the lowest cost, a miss counting as {value:g} false alarms.",
}
_BY_OTHER_ROWS = "Each row is scored by a threshold that other rows chose."
_IN_THE_TABLE = "It was chosen by cross-validation within the training table, without the test file."


def described(threshold: Threshold, positive: str, in_table: bool) -> str:
    """`in_table` says that a test file was kept out of the choice."""
    share = percent(min(threshold.value, 1))
    setting = _SETTING[threshold.rule].format(positive=quoted(positive), value=threshold.value, share=share)
    if not threshold.is_goal:
        return setting
    return f"{setting} {_IN_THE_TABLE if in_table else _BY_OTHER_ROWS}"
