"""Odds ratios as a journal prints and draws them."""

import math

import pandas as pd

from model.charts.shapes import Forest
from model.evaluate.odds_terms import Term
from model.words import quoted

MOST_LINES = 30


def term_label(term: Term) -> str:
    if term.level:
        return f"{term.column}: {term.level} (against {term.reference})"
    if ((term.values == 0) | (term.values == 1)).all():
        return f"{term.column}: 1 (against 0)"
    step = f"{term.step:,.{max(0, -round(math.log10(term.step)))}f}"
    if term.is_date:
        return f"{term.column}, per {'year' if term.step == 1 else f'{step} years'}"
    return f"{term.column}, per {'unit' if term.step == 1 else f'{step} units'}"


def forest(lines: pd.DataFrame, name: str, class_index: int) -> Forest:
    """`lines` are one class's odds ratios, with a `label` and a `text` each."""
    shown = lines.nsmallest(MOST_LINES, "p_value").sort_index()
    cut = f" These are the {MOST_LINES} with the smallest p-values." if len(shown) < len(lines) else ""
    figures = shown[["step_odds_ratio", "step_low", "step_high"]]
    values, lows, highs = figures.dropna().reindex(figures.index).to_numpy().T
    return Forest(
        title=f"Adjusted odds ratios for {quoted(name)}",
        caption=f"Lines are 95% intervals. To the right of 1, the class is more likely.{cut}",
        frame=lambda: lines,
        labels=list(shown["label"]),
        values=values,
        lows=lows,
        highs=highs,
        texts=list(shown["text"]),
        x_label="Odds ratio",
        reference=1.0,
        is_logarithmic=True,
        tint=class_index,
    )
