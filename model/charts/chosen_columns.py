"""How often each column was chosen, and the score for each number of columns."""

import numpy as np
import pandas as pd

from model.charts.insight import MOST_BARS
from model.charts.shapes import Band, Bars, BarSet, Line, Lines
from model.errors import InputError
from model.evaluate.chosen_columns import Choice
from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import BEST_COLUMNS
from model.learn.catalogue import title
from model.text.chosen_columns import chooser_name
from model.words import counted, sentence


def frequencies(choice: Choice) -> Bars:
    frame, is_lasso = choice.frame(), choice.chooser != BEST_COLUMNS
    if frame.empty:
        raise InputError(sentence("{chooser} kept no column.", chooser=chooser_name(choice.chooser)))
    top, tint = frame[:MOST_BARS], choice.chooser if is_lasso else "accent"
    kept = counted(len(choice.final), "column")
    sentences = [
        "A short bar may be luck, or stand in for a similar column. Among thousands of columns, so may a long one.",
        "" if top["in_final_model"].all() else "Grey ones are not kept for new rows.",
        f"The first {len(top)} of the {len(frame):,} ever chosen are shown." if len(top) < len(frame) else "",
    ]
    return Bars(
        title=f"{title(choice.chooser) if is_lasso else 'Best columns'}: {kept} kept for new rows",
        caption=" ".join(filter(None, sentences)),
        frame=lambda: frame,
        labels=top["column"].tolist(),
        sets=[BarSet(top["folds"].to_numpy(float), [tint if own else "faint" for own in top["in_final_model"]])],
        x_label=f"Folds that chose it, of {choice.folds:,}",
        meanings={tint: "Kept for new rows", "faint": "Not kept"},
    )


def scores(frame: pd.DataFrame, card: Scorecard, name: str) -> Lines:
    metric, x = card.metric, np.arange(len(frame), dtype=float)
    test, spread = frame[["test", "spread"]].to_numpy().T
    low, high = (np.clip(test + side * spread, metric.low, metric.high) for side in (-1, 1))
    compared, known = np.full(2, card.predictions[name].scores[metric.key]), ~np.isnan(test)
    return Lines(
        title="The score for each number of columns",
        caption="Each fold chooses without its test rows, and each word or value of a category counts as one. The band "
        "is the spread over folds, and the dashed line the leaderboard's score. A peak picked by eye flatters.",
        frame=lambda: frame,
        lines=[
            Line(x, test, name, "New rows", symbol="o"),
            Line(x[[0, -1]], compared, "muted", "Leaderboard", width=1.4, dashed=True),
        ],
        bands=(Band(x[known], low[known], high[known], name, "Spread over folds"),) if known.sum() > 1 else (),
        x_label="Columns kept, at most",
        y_label=metric.name,
        ticks=dict(zip(x, map(str, frame["columns_at_most"]), strict=True)),
    )
