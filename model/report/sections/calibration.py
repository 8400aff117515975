"""Whether the probabilities came true."""

import math
from dataclasses import replace

from model.charts import curves
from model.evaluate.calibration import calibration_measures, why_no_slope
from model.evaluate.estimates import Estimate, reported_classes
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.report.blocks import Content, Figure, Table
from model.report.formats import with_interval
from model.report.subject import Subject
from model.report.tested_rows import classes_reported, recalibration, tested_rows
from model.words import quoted

_HEADINGS = ["Class", "Slope (95% CI)", "Intercept (95% CI)", "Observed/expected (95% CI)"]
_IDEAL = "Perfect calibration has a slope of 1, an intercept of 0 and a ratio of 1. A dash stands for no estimate."


def calibration(subject: Subject) -> Content:
    card, name, predictions = subject.card, subject.name, subject.predictions
    labels = card.study.dataset.class_names
    about = f"Calibration curve of {in_sentence(name)} for {quoted(labels[card.study.of_interest])}"
    figure = Figure(replace(curves.calibration(card, name), title=about))
    rows = [
        [labels[index], *map(_cell, calibration_measures(predictions, index).values())]
        for index in reported_classes(predictions)
    ]
    title = f"Calibration of {in_sentence(name)} for {classes_reported(card)}"
    footnote = f"Estimated on {tested_rows(card)}. {_IDEAL} {recalibration(card, name)}".strip()
    methods = (
        f"Calibration was assessed on {tested_rows(card)}, by the calibration slope, the intercept with the slope held "
        "at 1 (calibration-in-the-large), the ratio of observed to expected cases, and a logistic calibration curve "
        f"with a restricted cubic spline. {recalibration(card, name)}"
    )
    return Content([Table(title, _HEADINGS, rows, footnote), figure], methods.strip(), calibration_results(card, name))


def calibration_results(card: Scorecard, name: str) -> str:
    predictions, index = card.predictions[name], card.study.of_interest
    slope, intercept, ratio = map(_printed, calibration_measures(predictions, index).values())
    if reason := why_no_slope(predictions, index):
        slope = f"{slope} ({reason})"
    return (
        f"For {quoted(card.study.dataset.class_names[index])}, the calibration slope was {slope}, the intercept "
        f"{intercept} and the ratio of observed to expected cases {ratio}."
    )


def _printed(estimate: Estimate) -> str:
    return "not estimable" if math.isnan(estimate.value) else _cell(estimate)


def _cell(estimate: Estimate) -> str:
    """Rounded first, since the digits of an intercept that is all but zero mean nothing."""
    value, low, high = (round(number, 2) for number in estimate)
    return with_interval(value, low, high)
