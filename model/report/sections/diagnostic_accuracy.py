"""Sensitivity, specificity, predictive values and likelihood ratios at the threshold."""

from model.evaluate.cut_off import CutOff, cut_offs
from model.evaluate.diagnostic import counts, diagnostic_measures
from model.evaluate.estimates import Estimate, reported_classes
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.report import formats
from model.report.blocks import Content, Table
from model.report.subject import Subject
from model.report.tested_rows import classes_reported, recalibration, tested_rows
from model.text.cut_off import cut_off_sentence
from model.words import quoted

_NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "lr_positive": "Positive likelihood ratio",
    "lr_negative": "Negative likelihood ratio",
    "prevalence": "Prevalence",
    "ppv_at_prevalence": "Positive predictive value at a prevalence of {prevalence}",
    "npv_at_prevalence": "Negative predictive value at a prevalence of {prevalence}",
}
_THRESHOLDS = {
    "fixed": "The threshold was set at a probability of {value:.3g}",
    "dragged": "The threshold of {value:.3g} was chosen on these results, which flatters them a little",
    "recall": "The threshold was chosen for a sensitivity of at least {share}",
    "specificity": "The threshold was chosen for a specificity of at least {share}",
    "precision": "The threshold was chosen for a positive predictive value of at least {share}",
    "youden": "The threshold was chosen to maximise Youden's index",
    "cost": "The threshold was chosen for the lowest cost, a miss counting as {value:g} false alarms",
}


def diagnostic_accuracy(subject: Subject) -> Content:
    card, name, predictions = subject.card, subject.name, subject.predictions
    found = cut_offs(card, name, subject.pool, subject.watch)
    methods = (
        f"Sensitivity, specificity, predictive values and likelihood ratios for {classes_reported(card)} were "
        f"estimated on {tested_rows(card)}; intervals of likelihood ratios were derived from those of sensitivity and "
        f"specificity (MOVER-R). {_threshold_method(predictions)}"
    )
    if prevalence := _assumed_prevalence(predictions):
        methods += f" Predictive values at a prevalence of {prevalence} followed from the likelihood ratios."
    results = " ".join([_results(predictions), *_cut_off_sentences(card, name, found)])
    return Content([accuracy_table(card, name, found)], methods, results)


def accuracy_table(card: Scorecard, name: str, found: dict[int, CutOff]) -> Table:
    predictions, labels = card.predictions[name], card.study.dataset.class_names
    cells = {index: _cells(predictions, index) for index in reported_classes(predictions)}
    notes = [f"Estimated on {tested_rows(card)}.", _threshold_method(predictions)]
    if predictions.repeats > 1:
        notes.append("Counts are means over the repeats.")
    notes += [*_cut_off_sentences(card, name, found), recalibration(card, name)]
    title = f"Diagnostic accuracy of {in_sentence(name)} for {classes_reported(card)}"
    headings, footnote = ["Measure", "Estimate (95% CI)"], " ".join(filter(None, notes))
    if predictions.positive is None:
        rows = [[labels[index], *line] for index, lines in cells.items() for line in lines]
        return Table(title, ["Class", *headings], rows, footnote, text_columns=2)
    threshold = ["Threshold for new rows (probability)", formats.number(predictions.rule.tipping_point, 3)]
    return Table(title, headings, [*cells[predictions.positive], threshold], footnote)


def _cells(predictions: Predictions, index: int) -> list[list[str]]:
    prevalence = _assumed_prevalence(predictions)
    lines = [
        [_NAMES[key].format(prevalence=prevalence), _printed(key, estimate)]
        for key, estimate in diagnostic_measures(predictions, index).items()
    ]
    return lines + [
        [key.replace("_", " ").capitalize(), formats.number(count, 0 if predictions.repeats == 1 else 1)]
        for key, count in counts(predictions, index).items()
    ]


def _printed(key: str, estimate: Estimate) -> str:
    return formats.with_interval(*estimate) if key.startswith("lr_") else formats.percentage(*estimate)


def _assumed_prevalence(predictions: Predictions) -> str:
    prevalence = predictions.study.recipe.viewing.prevalence
    return "" if prevalence is None else f"{100 * prevalence:g}%"


def _cut_off_sentences(card: Scorecard, name: str, found: dict[int, CutOff]) -> list[str]:
    return [cut_off_sentence(cut_off, card.study.dataset, name, index) for index, cut_off in found.items()]


def _threshold_method(predictions: Predictions) -> str:
    threshold = predictions.study.recipe.viewing.threshold
    if threshold is None or predictions.threshold is None:
        if predictions.rule.shares is None:
            return "Each row was assigned to its most probable class."
        return "Each row was assigned to the class whose probability was the highest multiple of its share."
    setting = _THRESHOLDS[threshold.rule].format(value=threshold.value, share=f"{100 * threshold.value:g}%")
    if not threshold.is_goal:
        return f"{setting}."
    if predictions.selection:
        return f"{setting}, by cross-validation within the training table."
    return f"{setting}, each time on other rows than those scored."


def _results(predictions: Predictions) -> str:
    index = predictions.study.of_interest
    printed = {
        key: "undefined" if (text := _printed(key, estimate)) == formats.UNDEFINED else text
        for key, estimate in diagnostic_measures(predictions, index).items()
    }
    text = (
        f"For {quoted(predictions.study.dataset.class_names[index])}, sensitivity was {printed['sensitivity']}, "
        f"specificity {printed['specificity']}, the positive predictive value {printed['ppv']} and the negative "
        f"predictive value {printed['npv']}."
    )
    if prevalence := _assumed_prevalence(predictions):
        text += (
            f" At a prevalence of {prevalence}, the predictive values would be {printed['ppv_at_prevalence']} and "
            f"{printed['npv_at_prevalence']}."
        )
    return text
