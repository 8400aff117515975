"""Two pages for a manager: what can be predicted, how well, what drives it, and what to do."""

from dataclasses import replace

import numpy as np

from model.charts import curves, insight
from model.charts.worth import worth_curve
from model.evaluate import explain
from model.learn.catalogue import in_sentence
from model.report.blocks import Block, Bullets, Content, Figure, Paragraph, Table
from model.report.subject import Subject
from model.text import doubts, worth
from model.text.verdict_guessing import majority
from model.words import capitalised, counted, percent, quoted, sentence

MOST_DRIVERS, MOST_DIRECTIONS, MOST_QUESTIONS = 6, 3, 2
FIGURE_MM = 100
SHARE_LOOKED_AT = 0.2

CAN = "{target} can be predicted from the other columns of this table, better than by guessing."
CANNOT = "{target} could not be predicted from the other columns of this table any better than by guessing."
UNFINISHED = "The comparison was stopped, so it does not show whether {target} can be predicted."
BASIS = (
    "That rests on {rows} and {columns}. Every figure here comes from rows that the model had not learned from. "
    "The model is {classifier}."
)
HIGHER = "The higher {column} is, the {likelier} {name} becomes: from {first} at {low} to {last} at {high}."
PEAK = "{name} is likeliest where {column} is {value} ({most}), and least likely where it is {other} ({least})."
NOT_CAUSES = "These are patterns in past rows. They do not show that changing a column would change the outcome."
NO_DRIVER = "No single column stands out."
START_AT_THE_TOP = (
    "Rank new rows by their chance of {name}, and start at the top. In the test, the first {share} of the rows held "
    "{found} of all that were {name}."
)
TRY_FIRST = "Try it on a batch of new rows before you rely on it, and compare again when the world has changed."
DO_NOT_USE = "Do not base decisions on this model."
GET_MORE = "More rows, or columns that lie closer to the outcome, are the likeliest ways to a model that works."


def _works(subject: Subject) -> bool:
    return subject.name in subject.card.beats_guessing


def what(subject: Subject) -> Content:
    study = subject.card.study
    template = UNFINISHED if not subject.card.is_final else CAN if _works(subject) else CANNOT
    basis = BASIS.format(
        rows=counted(len(study.target.rows), "row"),
        columns=counted(len(study.dataset.columns), "column"),
        classifier=in_sentence(subject.name),
    )
    return Content([Paragraph(f"{template.format(target=quoted(study.target.name))} {basis}")])


def how_well(subject: Subject) -> Content:
    card, own = subject.card, subject.predictions
    names, positive = card.study.dataset.class_names, card.study.positive

    def line(text: str, key: str, guessing: str) -> list[str]:
        low, high = card.intervals[subject.name][key]
        if np.isnan(low):
            return [text, "–", "", guessing]
        return [text, percent(own.scores[key]), f"{percent(low)} to {percent(high)}", guessing]

    rows = [line("Right answers", "accuracy", percent(majority(card)[1]))]
    if positive is None:
        rows.append(line("Rows found, on average over the classes", "balanced_accuracy", percent(1 / len(names))))
    else:
        name, share = quoted(names[positive]), percent(float(np.mean(own.actual == positive)))
        rows += [
            line(f"Rows of {name} that it finds", "recall", ""),
            line(f"Answers of {name} that are right", "precision", share),
        ]
    blocks: list[Block] = [Table("What to expect on new rows", ["", "Expect", "Likely range", "Guessing"], rows)]
    if _works(subject) and card.study.recipe.viewing.stakes.is_given:
        blocks.append(Figure(worth_curve(card.worth(subject.name)), FIGURE_MM))
    elif _works(subject):
        gain = curves.gain(card, subject.name)
        lines = [line for line in gain.lines if line.tint in (subject.name, "faint")]
        blocks.append(Figure(replace(gain, lines=lines), FIGURE_MM))
    return Content(blocks)


def drivers(subject: Subject) -> Content:
    card = subject.card
    if not _works(subject):
        return Content()
    frame = explain.importance(card, subject.name, subject.pool, subject.watch)
    frame = frame[frame["importance"] > frame["spread"] / 2][:MOST_DRIVERS]
    if frame.empty:
        return Content([Paragraph(NO_DRIVER)])
    features = card.study.dataset.features
    places = {feature.name: at for at, feature in enumerate(features) if not feature.is_text}
    directions = [_direction(subject, places[name]) for name in frame["column"][:MOST_DIRECTIONS] if name in places]
    chart = insight.importance(frame, subject.name, card.metric)
    chart = replace(chart, caption="The longer its bar, the more the model's answers suffer without a column.")
    return Content([Bullets([*directions, NOT_CAUSES]), Figure(chart, FIGURE_MM)])


def _direction(subject: Subject, index: int) -> str:
    study = subject.card.study
    feature, name = study.dataset.features[index], study.dataset.class_names[study.of_interest]
    effect = explain.effect(subject.card.result, subject.name, index, subject.pool, subject.watch)
    chances, values = effect[f"p_{name}"].to_numpy(), effect["value"].tolist()
    slots = {"column": quoted(feature.name), "name": quoted(name)}
    rise = chances[-1] - chances[0]
    if feature.levels is None and not feature.is_date and len(values) > 2 and abs(rise) > 0.8 * np.ptp(chances):
        ends = {"first": percent(chances[0]), "last": percent(chances[-1]), "low": values[0], "high": values[-1]}
        return sentence(HIGHER, likelier="likelier" if rise > 0 else "less likely", **slots, **ends)
    most, least = int(chances.argmax()), int(chances.argmin())
    shown = quoted if feature.levels is not None else str
    ends = {"value": shown(values[most]), "other": shown(values[least])}
    return capitalised(PEAK.format(most=percent(chances[most]), least=percent(chances[least]), **slots, **ends))


def what_to_do(subject: Subject) -> Content:
    study, questions = subject.card.study, doubts.open_questions(subject.card.result)[:MOST_QUESTIONS]
    sweep = subject.predictions.sweep(study.of_interest)
    if not _works(subject) or not sweep.is_defined:
        return Content([Bullets([DO_NOT_USE, GET_MORE])])
    if study.recipe.viewing.stakes.is_given:
        return Content([Bullets([*questions, *worth.advice(subject.card.worth(subject.name)), TRY_FIRST])])
    start = START_AT_THE_TOP.format(
        name=quoted(study.dataset.class_names[study.of_interest]),
        share=percent(SHARE_LOOKED_AT),
        found=percent(float(np.interp(SHARE_LOOKED_AT, sweep.share_flagged, sweep.recall))),
    )
    return Content([Bullets([*questions, start, TRY_FIRST])])
