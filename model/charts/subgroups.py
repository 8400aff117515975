"""The forest plot of a score in each subgroup."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from model.charts.shapes import Forest
from model.evaluate.predictions import Predictions
from model.evaluate.subgroups import NEED_TWO_CLASSES, SubgroupScores, overall_scores, scores_frame
from model.experiment.subgroups import site_column
from model.learn.catalogue import in_sentence
from model.metrics import Metric
from model.words import listed, quoted, shortened


def forest(whole: Predictions, lines: Sequence[SubgroupScores], metric: Metric) -> Forest:
    overall = overall_scores(whole)
    columns = {column: list(own) for column, own in groupby(lines, lambda line: line.column)}
    entries = []
    for column, own in columns.items():
        entries += [(column, (np.nan, np.nan, np.nan), ""), *(_entry(line, metric) for line in own)]
    labels, estimates, texts = zip(_entry(overall, metric), *entries, strict=True)
    values, lows, highs = np.array(estimates).T
    by = f"by {listed(map(quoted, columns), 3)}" if columns else "on all rows"
    return Forest(
        title=f"{metric.term} of {in_sentence(whole.name)} {by}",
        handling="" if columns else "Add a column above, such as sex or site, to see the score for each of its values.",
        caption=_caption(whole, metric),
        frame=lambda: scores_frame([overall, *lines]),
        labels=list(labels),
        values=values,
        lows=lows,
        highs=highs,
        texts=list(texts),
        x_label=f"{metric.term} (95% interval)",
        reference=None if np.isnan(values[0]) else float(values[0]),
    )


def _entry(line: SubgroupScores, metric: Metric) -> tuple[str, tuple[float, float, float], str]:
    value, low, high = line.estimate(metric.key)
    if np.isnan(value):
        text = "none: only one class" if line.has_one_class and metric.key in NEED_TWO_CLASSES else "not defined"
    else:
        text = f"{value:z.2f}" if np.isnan(low) else f"{value:z.2f} ({low:z.2f} to {high:z.2f})"
    return f"{shortened(line.value, 36)} (n = {line.rows:,})", (value, low, high), text.replace("-", "−")


def _caption(whole: Predictions, metric: Metric) -> str:
    study = whole.study
    sentences = ["Each line is a subgroup's score with its 95% interval, and the upright line is that of all rows."]
    if study.folds.scheme == "test":
        sentences.append(f"The rows are those of {study.tested_table.origin.name}.")
    if site := site_column(study):
        sentences.append(f"Each value of {quoted(site)} was tested by a model that learned only from the others.")
    if whole.positive is None and metric.key in ("auc", "precision", "recall", "f1", "specificity"):
        sentences.append("Scores are means over the classes that a subgroup has.")
    return " ".join([*sentences, "Small subgroups differ by luck alone, so compare the intervals, not the points."])
