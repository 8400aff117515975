"""ROC, precision and recall, calibration and gain."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from model.charts.shapes import Band, Line, Lines, Tint
from model.errors import InputError
from model.evaluate import curves
from model.evaluate.calibration import smooth_curve
from model.evaluate.curves import Sweep
from model.evaluate.intervals import class_auc_interval
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence, title
from model.metrics import METRICS
from model.recipe import BASELINE
from model.words import quoted

Extra = Literal["classifiers", "band", "folds", "classes"]
Trace = Callable[[Sweep], tuple[np.ndarray, np.ndarray]]
_ENDS = np.array([0.0, 1.0])
_DIAGONAL = Line(_ENDS, _ENDS, "faint", "Guessing", 1, dashed=True)
MOST_FOLD_CURVES = 30


def scored(card: Scorecard, name: str) -> Predictions:
    if name not in card.predictions:
        reason = card.result.failures.get(name, "It has finished no fold yet.")
        raise InputError(f"{title(name)} has no results. {reason}")
    return card.predictions[name]


def curve_subject(card: Scorecard, name: str) -> tuple[Sweep, str]:
    index = card.study.of_interest
    sweep, label = scored(card, name).sweep(index), quoted(card.study.dataset.class_names[index])
    if not sweep.is_defined:
        raise InputError(f"A curve needs tested rows both of {label} and of other classes. Look for another class.")
    return sweep, label


def _frame(lines: list[Line], x: str, y: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.concat(pd.DataFrame({"curve": line.label or "fold", x: line.x, y: line.y}) for line in lines)


def full_auc_label(name: str, predictions: Predictions, index: int) -> tuple[str, str]:
    area, (low, high) = predictions.class_scores["auc"][index], class_auc_interval(predictions, index)
    return name, f"AUC {area:.3f} (95% CI {low:.3f} to {high:.3f})"


def _family(card: Scorecard, name: str, extra: Extra, trace: Trace, with_auc: bool = False) -> list[Line]:
    """The classifier's own curve in bold, among the others that are asked for."""
    index, own = card.study.of_interest, card.predictions[name]

    def line(predictions: Predictions, at: int, label: str, tint: Tint) -> Line:
        area = predictions.class_scores["auc"][at]
        full_label = None
        if with_auc and not np.isnan(area):
            label, full_label = f"{area:.3f}  {label}", partial(full_auc_label, label, predictions, at)
        x, y = trace(predictions.sweep(at))
        if predictions is own and at == index:
            return Line(x, y, tint, label, 2.8, full_label=full_label)
        step = np.unique(np.linspace(0, len(x) - 1, 250).astype(int))
        return Line(x[step], y[step], tint, label, 1, full_label=full_label)

    if extra == "classes":
        names = card.study.dataset.class_names
        return [line(own, at, label, at) for at, label in enumerate(names) if own.sweep(at).is_defined]
    rivals = [
        other
        for other in card.predictions.values()
        if other is own or (extra == "classifiers" and other.name != BASELINE)
    ]
    lines = [line(other, index, title(other.name), other.name) for other in rivals if other.sweep(index).is_defined]
    if extra == "folds" and own.has_fold_scores:
        lines += [Line(*trace(sweep), name, width=1, alpha=0.4) for sweep in own.fold_sweeps(index)[:MOST_FOLD_CURVES]]
    return lines


def _draggable(card: Scorecard, name: str, x: np.ndarray, y: np.ndarray) -> dict:
    """With two classes, the threshold is a handle on the curve."""
    own = card.predictions[name]
    if card.study.positive is None or card.result.is_running:
        return {}
    sweep = own.sweep(card.study.positive)
    at = sweep.index_at(own.rule.tipping_point)
    return {"track": (x[sweep.shown], y[sweep.shown]), "handle": (x[at], y[at])}


def roc(card: Scorecard, name: str, extra: Extra = "classifiers") -> Lines:
    (sweep, label), own = curve_subject(card, name), card.predictions[name]
    lines, bands = _family(card, name, extra, Sweep.roc, with_auc=True), ()
    source = "pooled" if own.pools_auc or len(own.folds) == 1 else "mean of the folds"
    caption = (
        "Each point is one threshold: higher finds more cases, and further right raises more false alarms. The nearer "
        f"the top left corner, the better. The figures are AUCs ({source}); the curves pool all tested rows."
    )
    if extra == "band" and own.has_fold_scores and (sweeps := own.fold_sweeps(card.study.of_interest)):
        bands = (Band(*curves.roc_band(sweeps), name, "Spread over folds"),)  # type: ignore[assignment]
        caption += " The band is one standard deviation around the folds' mean curve."
    heading = "ROC curves of each class against the rest" if extra == "classes" else f"ROC curve for {label}"
    return roc_of(lines, heading, caption, bands=bands, **_draggable(card, name, sweep.false_alarm_rate, sweep.recall))


def roc_of(lines: list[Line], heading: str, caption: str, **more: Any) -> Lines:
    return Lines(
        title=heading,
        caption=caption,
        frame=_frame(lines, "fpr", "tpr"),
        lines=[*lines, _DIAGONAL],
        x_label="False alarms among the others (1 − specificity)",
        y_label=METRICS["recall"].name,
        unit_square=True,
        **more,
    )


def precision_recall(card: Scorecard, name: str, extra: Extra = "classifiers") -> Lines:
    sweep, label = curve_subject(card, name)
    lines = _family(card, name, extra, lambda own: (own.recall[own.shown], own.precision[own.shown]))
    chance = [Line(_ENDS, np.full(2, sweep.precision[-1]), "faint", "Guessing", 1, dashed=True)] * (extra != "classes")
    return Lines(
        title=f"Precision against recall for {'each class' if extra == 'classes' else label}",
        caption="Further right finds more of the cases, and higher means that more of the alarms are right. A good "
        "classifier stays high far to the right.",
        frame=_frame(lines, "recall", "precision"),
        lines=lines + chance,
        x_label=METRICS["recall"].name,
        y_label=METRICS["precision"].name,
        unit_square=True,
        **_draggable(card, name, sweep.recall, sweep.precision),
    )


def by_threshold(card: Scorecard, name: str) -> Lines:
    sweep, label = curve_subject(card, name)
    shown, x = sweep.shown[1:], np.minimum(sweep.thresholds, 1)
    lines = [
        Line(x[shown], sweep.recall[shown], "accent", "Recall"),
        Line(x[shown], sweep.precision[shown], "contrast", "Precision", 1.4),
    ]
    return Lines(
        title=f"{title(name)}: precision and recall for {label} at each threshold",
        caption="A higher threshold raises fewer alarms. More of them are right, and more cases are missed.",
        frame=_frame(lines, "threshold", "score"),
        lines=lines,
        x_label="Threshold",
        y_label="Score",
        unit_square=True,
        **_draggable(card, name, x, sweep.recall),
    )


def calibration(card: Scorecard, name: str) -> Lines:
    label, own, index = curve_subject(card, name)[1], card.predictions[name], card.study.of_interest
    stated, happened, rows = curves.calibration(own.actual == index, own.probabilities[:, index])
    smooth = smooth_curve(own, index)
    x, y, low, high = smooth.to_numpy().T
    binned = pd.DataFrame({"curve": "bins", "probability": stated, "share": happened, "rows": rows})
    return Lines(
        title=f"{title(name)}: can its probabilities for {label} be believed?",
        caption="Of the rows that are given 70%, about 70% should be cases. Above the dashed line the classifier "
        "understates, and below it overstates. Grey bars show the share of rows; where they are low, "
        "points are unsure." + (" The band is the smooth curve's 95% interval." if len(x) else ""),
        frame=lambda: pd.concat([binned, smooth.assign(curve="smooth")]),
        bands=(Band(x, low, high, name),) if len(x) else (),
        lines=[
            *([Line(x, y, name, "Smooth curve")] if len(x) else []),
            Line(stated[rows > 0], happened[rows > 0], name, "Rows in bins", 1, alpha=0.35, symbol="o"),
            Line(_ENDS, _ENDS, "faint", "Perfect", 1, dashed=True),
        ],
        columns=((np.arange(len(rows)) + 0.5) / len(rows), rows / rows.sum(), 0.9 / len(rows)),
        x_label="Probability given",
        y_label="Share that really are cases",
        unit_square=True,
    )


def gain(card: Scorecard, name: str) -> Lines:
    sweep, label = curve_subject(card, name)
    lines = _family(card, name, "classifiers", lambda own: (own.share_flagged[own.shown], own.recall[own.shown]))
    found = np.interp(0.2, sweep.share_flagged, sweep.recall)
    return Lines(
        title=f"Cumulative gain for {label}",
        caption=f"If you go through the rows from the most to the least likely, this is how fast you find the cases. "
        f"With {in_sentence(name)}, the first 20% of the rows hold {found:.0%} of them: a lift of {found / 0.2:.1f}.",
        frame=_frame(lines, "share_of_rows", "share_of_cases"),
        lines=[*lines, _DIAGONAL],
        x_label="Share of rows looked at",
        y_label="Share of cases found",
        unit_square=True,
    )
