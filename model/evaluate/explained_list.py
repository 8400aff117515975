"""Classified rows with their reasons beside them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from model.data.cells import unique_names
from model.evaluate.new_rows import Classified
from model.evaluate.reasons import REASON_COLUMNS, about_reasons, reasons_in_words
from model.experiment.pool import Pool
from model.watch import Watch
from model.words import quoted


def with_reasons(
    classified: Classified, is_ranked: bool, pool: Pool, watch: Watch, most: int | None = None
) -> Classified:
    """With `most`, only that many of the likeliest rows get reasons, and the first remark says so."""
    rows = classified.ranking.order[:most]
    reasons = np.full((len(classified.frame), len(REASON_COLUMNS)), "", object)
    reasons[rows] = reasons_in_words(classified.cases, rows, is_ranked, pool, watch)
    answers = classified.answers.assign(**dict(zip(REASON_COLUMNS, reasons.T, strict=True)))
    given = classified.given.set_axis(unique_names([*answers, *classified.given])[answers.shape[1] :], axis=1)
    remark = about_reasons(classified.cases, is_ranked)
    if len(rows) < len(reasons):
        remark += (
            f" Only the {len(rows):,} rows that are likeliest to be {quoted(classified.ranking.wanted)} have reasons."
        )
    return replace(classified, frame=pd.concat([given, answers], axis=1), remarks=[remark, *classified.remarks])
