"""Diagnostic accuracy of the answers that were given, for one class against the rest."""

import numpy as np

from model.evaluate.estimates import Estimate, quotient
from model.evaluate.intervals import share_with_interval
from model.evaluate.predictions import Predictions


def diagnostic_measures(predictions: Predictions, index: int) -> dict[str, Estimate]:
    is_case, is_alarm = predictions.actual == index, predictions.predicted == index
    among = {"sensitivity": is_case, "specificity": ~is_case, "ppv": is_alarm, "npv": ~is_alarm}
    measures = {
        key: Estimate(*share_with_interval(predictions, is_case == is_alarm, rows)) for key, rows in among.items()
    }
    sensitivity, specificity = measures["sensitivity"], measures["specificity"]
    measures["lr_positive"] = quotient(sensitivity, specificity.complement)
    measures["lr_negative"] = quotient(sensitivity.complement, specificity)
    measures["prevalence"] = Estimate(*share_with_interval(predictions, is_case, np.ones_like(is_case)))
    if (prevalence := predictions.study.recipe.viewing.prevalence) is not None:
        measures["ppv_at_prevalence"] = after_test(prevalence, measures["lr_positive"])
        measures["npv_at_prevalence"] = after_test(prevalence, measures["lr_negative"]).complement
    return measures


def after_test(prevalence: float, likelihood_ratio: Estimate) -> Estimate:
    """The probability of being a case, given an answer with this likelihood ratio (Bayes' rule)."""
    odds = prevalence / (1 - prevalence) * np.array(likelihood_ratio)
    return Estimate(*(1 - 1 / (1 + odds)).tolist())


def counts(predictions: Predictions, index: int) -> dict[str, float]:
    """The two-by-two table. With repeats, the mean over them."""
    is_case, is_alarm = predictions.actual == index, predictions.predicted == index
    cells = {
        "true_positives": is_case & is_alarm,
        "false_negatives": is_case & ~is_alarm,
        "false_positives": ~is_case & is_alarm,
        "true_negatives": ~is_case & ~is_alarm,
    }
    return {key: float(rows.sum() / predictions.repeats) for key, rows in cells.items()}
