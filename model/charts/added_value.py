"""Several models in one plot: their ROC curves, or the scores of their folds."""

from functools import partial

import numpy as np
import pandas as pd

from model.charts.curves import full_auc_label, roc_of
from model.charts.shapes import Band, Line, Lines, symbol
from model.errors import InputError
from model.evaluate.added_value import Contest
from model.metrics import Metric
from model.words import quoted, shortened


def curves(contest: Contest) -> Lines:
    index = contest.study.of_interest
    class_name = contest.study.dataset.class_names[index]
    scored, lines = contest.by_class.get(class_name, contest), list[Line]()
    for position, (label, model) in enumerate(scored.models.items()):
        if not model.sweep(index).is_defined:
            raise InputError(f"A curve needs tested rows both of {quoted(class_name)} and of other classes.")
        area, low, high = scored.score(label, "auc")
        # A legend cuts long labels at their end, so the figures come first.
        legend = f"AUC {area:.3f} ({low:.3f} to {high:.3f})  {label}"
        lines.append(
            Line(*model.sweep(index).roc(), position, legend, full_label=partial(full_auc_label, label, model, index))
        )
    source = "pooled" if model.pools_auc or len(model.folds) == 1 else "means of the folds"
    caption = (
        f"All curves are of the same tested rows. The AUCs ({source}) have 95% intervals, which can overlap "
        "even where the paired difference is clear."
        if contest.is_paired
        else "Each curve is of its own run's tested rows, and has fewer steps if they are few. The AUCs have 95% "
        "intervals."
    )
    return roc_of(
        lines,
        f"ROC curves for {quoted(class_name)}" + (" against the rest" if contest.by_class else ""),
        caption,
    )


def fold_scores(contest: Contest, metric: Metric) -> Lines:
    """Each model has a strip of its own: a dot for each fold, before the score and its interval."""
    lines, bands, frames = [], [], []
    for position, (label, model) in enumerate(contest.models.items()):
        score, low, high = contest.score(label, metric.key)
        ends = position + np.array([-0.4, 0.4])
        bands.append(Band(ends, np.full(2, low), np.full(2, high), position))
        lines.append(Line(ends, np.full(2, score), position))
        by_fold = model.fold_scores[metric.key] if model.has_fold_scores else np.array([score])
        places = np.linspace(ends[0], ends[1], len(by_fold) + 2)[1:-1]
        # A gap after each dot keeps them from being joined.
        dots = np.column_stack([by_fold, np.full(len(by_fold), np.nan)]).ravel()
        lines.append(Line(np.repeat(places, 2), dots, position, symbol=symbol(position)))
        frames.append(pd.DataFrame({"run": label, "fold": np.arange(len(by_fold)) + 1, metric.key: by_fold}))
    return Lines(
        title=f"{metric.term} of each fold",
        caption="Each dot is a fold, the line is the run's score, and the band its 95% interval. A single split has "
        "one dot, as have folds that are too small for scores of their own.",
        frame=lambda: pd.concat(frames),
        lines=lines,
        bands=tuple(bands),
        x_label="",
        y_label=metric.term,
        ticks={float(position): shortened(label, 20) for position, label in enumerate(contest.models)},
    )
