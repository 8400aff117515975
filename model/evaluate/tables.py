"""Tables of figures that both charts and reports show."""

import pandas as pd

from model.evaluate.scorecard import Scorecard


def comparisons(card: Scorecard) -> pd.DataFrame:
    lines = [
        (pair.first, pair.second, pair.metric, pair.difference, pair.p_value, pair.p_adjusted, pair.verdict)
        for pair in card.against_guessing + card.between
    ]
    return pd.DataFrame(
        lines, columns=["classifier_a", "classifier_b", "metric", "difference", "p_value", "p_adjusted", "verdict"]
    )
