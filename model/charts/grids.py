"""Confusion matrices, pairwise differences and correlations."""

import numpy as np
import pandas as pd

from model.charts.shapes import Heatmap
from model.data.describe import Associations
from model.errors import InputError
from model.evaluate import tables
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import title
from model.metrics import ratio
from model.recipe import BASELINE
from model.words import counted

MOST_DRAWN_CLASSES = 150


def confusion(counts: np.ndarray, classes: tuple[str, ...], name: str, as_shares: bool = False) -> Heatmap:
    if len(classes) > MOST_DRAWN_CLASSES:
        raise InputError(f"With over {MOST_DRAWN_CLASSES} classes, the confusion matrix is only in the CSV reports.")
    shares = np.nan_to_num(ratio(counts, counts.sum(1, keepdims=True)))
    values = shares if as_shares else counts

    def text(value: float) -> str:
        if value == 0 and len(classes) > 6:
            return ""
        return f"{value:.0%}" if as_shares else f"{value:,.1f}".removesuffix(".0")

    return Heatmap(
        title=f"{title(name)}: actual against predicted",
        caption="Each row of the grid is a true class, spread over the answers that it got. Blue cells are right, and "
        "orange ones are mistakes.",
        handling="Click a cell to see its rows.",
        frame=lambda: pd.DataFrame(values, list(classes), [f"predicted_{label}" for label in classes]).reset_index(
            names="actual"
        ),
        rows=list(classes),
        columns=list(classes),
        shades=np.where(np.eye(len(classes), dtype=bool), shares, -(shares**0.75)),
        texts=[[text(value) for value in line] for line in values.tolist()],
        row_title="Actual",
        column_title="Predicted",
        meanings={1: "All of a class right", 0.5: "Half right", -(0.5**0.75): "Half mistaken", -1: "All mistaken"},
    )


def differences(card: Scorecard) -> Heatmap:
    if not card.is_final:
        raise InputError("Classifiers are compared with each other once a run is complete.")
    names = [rival.name for rival in card.rivals] + [BASELINE]
    shades, texts = np.zeros((len(names) - 1, len(names))), [[""] * len(names) for _ in names[1:]]
    for pair in card.between + card.against_guessing:
        sign = {"better": 1, "worse": -1, "unclear": 0}[pair.verdict]
        for first, second, side in ((pair.first, pair.second, 1), (pair.second, pair.first, -1)):
            if first != BASELINE:
                row, column = names.index(first), names.index(second)
                word = ("unclear", "better", "worse")[sign * side]
                shades[row, column] = 0.4 * sign * side
                texts[row][column] = (
                    word
                    if len(names) > 9 or np.isnan(pair.difference)
                    else f"{word}\n{round(side * pair.difference, 2) + 0:+.2f}"
                )
    return Heatmap(
        title="Is the classifier on the left better than the one on top?",
        caption=f'The figures are differences in {card.metric.in_text}, and in AUC against guessing. "Unclear" means '
        "that luck could explain the difference, not that there is none.",
        frame=lambda: tables.comparisons(card),
        rows=list(map(title, names[:-1])),
        columns=[*map(title, names[:-1]), "Guessing"],
        shades=shades,
        texts=texts,
        meanings={0.4: "Better", 0: "Unclear", -0.4: "Worse"},
    )


def correlations(found: Associations) -> Heatmap:
    if len(found.names) < 2:
        raise InputError("Correlations need at least two columns that are used.")
    shown = (
        f" {counted(found.left_out, 'column')} that go less with the target are not shown." if found.left_out else ""
    )
    return Heatmap(
        title="How strongly the columns go together",
        caption="0 is not at all, and 1 is perfectly; "
        "a negative figure means that one number falls as the other rises. "
        "Two numbers get Pearson's r, two categories Cramér's V, and a mixed pair the correlation ratio. "
        f"The last two are corrected for bias, since a column with many values goes with any other by chance.{shown}",
        frame=lambda: pd.DataFrame(found.strengths, found.names, found.names).reset_index(
            names="", allow_duplicates=True
        ),
        rows=found.names,
        columns=found.names,
        shades=found.strengths,
        meanings={-1: "−1", -0.5: "−0.5", 0: "0", 0.5: "0.5", 1: "1"},
        texts=[
            ["" if np.isnan(value) else f"{value:.2f}".replace("0.", ".") for value in line] for line in found.strengths
        ],
    )
