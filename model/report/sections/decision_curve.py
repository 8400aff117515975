"""Whether acting on the classifier does more good than treating all or none."""

from model.charts import decision_curve as charts
from model.evaluate.estimates import reported_classes
from model.evaluate.net_benefit import RARE, net_benefit, useful_range
from model.learn.catalogue import in_sentence
from model.report.blocks import Content, Figure, Table
from model.report.formats import number, with_interval
from model.report.subject import Subject
from model.report.tested_rows import classes_reported, recalibration, tested_rows
from model.words import quoted

_USUAL_THRESHOLDS, _LOW_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5), (0.005, 0.01, 0.02, 0.05, 0.1)
_HEADINGS = ["Class", "Threshold probability", "Net benefit (95% CI)", "Treat all"]


def decision_curve(subject: Subject) -> Content:
    card, name, predictions = subject.card, subject.name, subject.predictions
    figure, labels, rows = Figure(charts.decision_curve(card, name)), card.study.dataset.class_names, []
    curves = {index: net_benefit(predictions, index) for index in reported_classes(predictions)}
    for index, curve in curves.items():
        shown = _LOW_THRESHOLDS if (predictions.actual == index).mean() < RARE else _USUAL_THRESHOLDS
        lines = curve.loc[curve["threshold"].isin(shown), ["threshold", "net_benefit", "low", "high", "treat_all"]]
        rows += [
            [labels[index], _percent(threshold), with_interval(value, low, high, 3), number(treat_all, 3)]
            for threshold, value, low, high, treat_all in lines.to_numpy()
        ]
    title = f"Net benefit of {in_sentence(name)} for {classes_reported(card)}"
    footnote = f"Estimated on {tested_rows(card)}. Treating none has a net benefit of 0. {recalibration(card, name)}"
    methods = (
        "Net benefit was compared with that of treating all and treating none over a range of threshold probabilities "
        "(decision curve analysis), with pointwise intervals."
    )
    about = f"For {quoted(labels[card.study.of_interest])}, the net benefit of {in_sentence(name)}"
    if useful := useful_range(curves[card.study.of_interest]):
        first, last = map(_percent, useful)
        span = (
            f"a threshold probability of {first}" if first == last else f"threshold probabilities of {first} to {last}"
        )
        results = f"{about} exceeded that of treating all or none at {span} (95% intervals of the gain above zero)."
    else:
        results = f"{about} did not clearly exceed that of treating all or none at any threshold probability."
    return Content([figure, Table(title, _HEADINGS, rows, footnote.strip())], methods, results)


def _percent(threshold: float) -> str:
    return f"{100 * threshold:g}%"
