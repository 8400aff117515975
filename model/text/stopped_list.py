"""Classified rows, marked by whether to act on them, with a sentence on what to expect."""

from dataclasses import replace

import pandas as pd

from model.data.cells import unique_names
from model.evaluate.new_rows import Classified
from model.evaluate.worth import Worth
from model.text.worth import where_to_stop


def with_stop(classified: Classified, worth: Worth) -> Classified:
    """Adds the column `act`, if the user has said what is at stake. A capacity says nothing about a single case."""
    if not worth.stakes.is_given or (len(classified.frame) == 1 and worth.stakes.value is None):
        return classified
    stop = worth.stop_among(classified.answers[f"p_{classified.ranking.wanted}"].to_numpy())
    marks = pd.Categorical.from_codes(stop.is_acted_on.astype(int), ["no", "yes"])
    answers = classified.answers.assign(act=marks)[["act", *classified.answers]]
    given = classified.given.set_axis(unique_names([*answers, *classified.given])[answers.shape[1] :], axis=1)
    return replace(classified, frame=pd.concat([given, answers], axis=1), advice=where_to_stop(worth, stop))
