"""How the classifiers did, and what the reported one relies on."""

import numpy as np

from model.charts import curves, grids, insight
from model.evaluate import explain
from model.evaluate.chosen_columns import choices
from model.learn.catalogue import in_sentence, title
from model.metrics import METRICS
from model.report import formats
from model.report.blocks import Block, Content, Figure, Table
from model.report.subject import Subject
from model.text import doubts
from model.text.chosen_columns import chooser_name
from model.text.schemes import scheme_name
from model.words import listed, quoted, sentence

SHOWN_METRICS = ("auc", "accuracy", "brier")
MOST_CHOSEN_COLUMNS, MOST_NAMED_COLUMNS = 100, 3

SCORES = "In {scheme}, {classifier} had an AUC of {auc} and an accuracy of {accuracy}."
EXTERNAL_SCORES = (
    "In the external validation on {file}, with the model fixed beforehand, {classifier} had an AUC of {auc} and an "
    "accuracy of {accuracy}."
)
ESTIMATE = "{value} (95% CI {low} to {high})"
NOT_BEYOND_GUESSING = "It could not be shown to do better than guessing."
CORRECTED = "Allowing for its selection from {count} classifiers, the {metric} of {best} was {score}."
AS_GOOD = "In {metric}, {others} could not be told apart from {best}."
IMPORTANCE_METHOD = "A column's importance was the loss in {metric} on tested rows when its values were shuffled."
LEADING_COLUMNS = "{classifier} relied most on {columns}."


def _estimate(subject: Subject, key: str) -> str:
    value, low, high = map(
        formats.number, (subject.predictions.scores[key], *subject.card.intervals[subject.name][key])
    )
    return ESTIMATE.format(value=value, low=low, high=high)


def _results(subject: Subject) -> list[str]:
    card, best = subject.card, subject.card.rivals[0].name
    found = [
        sentence(
            EXTERNAL_SCORES if card.study.folds.scheme == "test" else SCORES,
            scheme=scheme_name(card.study),
            file=card.study.tested_table.origin.name,
            classifier=in_sentence(subject.name),
            auc=_estimate(subject, "auc"),
            accuracy=_estimate(subject, "accuracy"),
        )
    ]
    if card.is_final and subject.name not in card.beats_guessing:
        found.append(NOT_BEYOND_GUESSING)
    slots = {"metric": card.metric.in_text, "best": in_sentence(best)}
    if others := card.as_good[1:]:
        found.append(sentence(AS_GOOD, others=listed(map(in_sentence, others), 12), **slots))
    if len(card.rivals) > 1 and not np.isnan(card.corrected_score):
        found.append(sentence(CORRECTED, count=len(card.rivals), score=formats.number(card.corrected_score), **slots))
    return [*found, *doubts.open_questions(card.result)]


def classifiers(subject: Subject) -> Content:
    card = subject.card
    metrics = [METRICS[key] for key in dict.fromkeys((card.metric.key, *SHOWN_METRICS))][: len(SHOWN_METRICS)]
    rows = [
        [
            title(name),
            *(formats.with_interval(own.scores[each.key], *card.intervals[name][each.key]) for each in metrics),
        ]
        for name, own in card.predictions.items()
    ]
    failures = [
        f"{title(name)} has no result. {card.note(name)}" for name in card.names if name not in card.predictions
    ]
    table = Table(
        f"The classifiers, ranked by {card.metric.in_text}",
        ["Classifier", *(f"{metric.term} (95% CI)" for metric in metrics)],
        rows,
        " ".join([f"Scores are for tested rows, from {scheme_name(card.study)}.", *failures]),
    )
    return Content([table], results=" ".join(_results(subject)))


def roc(subject: Subject) -> Content:
    extra: curves.Extra = "classes" if subject.card.study.positive is None else "classifiers"
    return Content([Figure(curves.roc(subject.card, subject.name, extra))])


def classes(subject: Subject) -> Content:
    own, names = subject.predictions, subject.card.study.dataset.class_names
    scores, sizes = own.class_scores, own.confusion.sum(1)
    rows = [
        [name, f"{sizes[at]:,.0f}", *(formats.number(scores[key][at]) for key in ("recall", "precision", "auc"))]
        for at, name in enumerate(names)
    ]
    headings = ["Class", "Rows", "Found (recall)", "Alarms that are right (precision)", "AUC"]
    table = Table(f"Each class, by {in_sentence(subject.name)}", headings, rows)
    return Content([table, Figure(grids.confusion(own.confusion, names, subject.name), 110)])


def importance(subject: Subject) -> Content:
    card = subject.card
    frame = explain.importance(card, subject.name, subject.pool, subject.watch)
    leading = frame["column"][frame["importance"] > frame["spread"] / 2][:MOST_NAMED_COLUMNS]
    results = sentence(LEADING_COLUMNS, classifier=in_sentence(subject.name), columns=listed(map(quoted, leading)))
    return Content(
        [Figure(insight.importance(frame, subject.name, card.metric))],
        sentence(IMPORTANCE_METHOD, metric=card.metric.in_text),
        results if len(leading) else "",
    )


def chosen_columns(subject: Subject) -> Content:
    tables: list[Block] = []
    for chooser, choice in choices(subject.card.result).items():
        rows = [[column, f"{choice.times[column]} of {choice.folds}"] for column in choice.final[:MOST_CHOSEN_COLUMNS]]
        footnote = (
            "A column that only some folds choose may be luck, or may stand in for a similar one. Among thousands of "
            "columns, even one that all folds choose may be luck."
        )
        if more := len(choice.final) - len(rows):
            footnote += f" {more:,} more stand in the report chosen_columns.csv."
        if rows:
            heading = f"Columns that {chooser_name(chooser)} keeps for new rows"
            tables.append(Table(heading, ["Column", "Folds that chose it"], rows, footnote))
    return Content(tables)
