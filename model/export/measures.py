"""The reports on diagnostic accuracy, calibration and net benefit."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from model.evaluate.calibration import calibration_measures, smooth_curve, why_no_slope
from model.evaluate.cut_off import cut_offs, has_single_marker
from model.evaluate.diagnostic import counts, diagnostic_measures
from model.evaluate.estimates import Estimate, reported_classes
from model.evaluate.net_benefit import net_benefit
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.report.tested_rows import recalibration
from model.text.cut_off import cut_off_sentence
from model.watch import Watch

MEASURE_FILES = ("measures.csv", "calibration_curve.csv", "net_benefit.csv")
_COLUMNS = ["classifier", "class", "measure", "value", "low", "high", "note"]


def measure_pieces(card: Scorecard, pool: Pool, watch: Watch) -> Iterator[tuple[str, str, Callable[[], pd.DataFrame]]]:
    for rival in card.rivals:
        yield "measures.csv", rival.name, partial(_measures, card, rival.name)
        if has_single_marker(card.study.dataset):
            yield "measures.csv", rival.name, partial(_cut_offs, card, rival.name, pool, watch)
        yield "calibration_curve.csv", rival.name, partial(_for_each_class, smooth_curve, rival)
        yield "net_benefit.csv", rival.name, partial(_for_each_class, net_benefit, rival)


def _measures(card: Scorecard, name: str) -> pd.DataFrame:
    predictions, lines = card.predictions[name], []
    for index in reported_classes(predictions):
        calibration = calibration_measures(predictions, index)
        plain = counts(predictions, index)
        if predictions.positive is not None:
            plain["threshold"] = predictions.rule.tipping_point
        if (prevalence := card.study.recipe.viewing.prevalence) is not None:
            plain["assumed_prevalence"] = prevalence
        measures = diagnostic_measures(predictions, index) | calibration
        measures |= {key: Estimate(value) for key, value in plain.items()}
        notes = dict.fromkeys(calibration, recalibration(card, name))
        if reason := why_no_slope(predictions, index):
            notes["calibration_slope"] = f"No estimate, since {reason}."
        label = card.study.dataset.class_names[index]
        lines += [(name, label, key, *estimate, notes.get(key, "")) for key, estimate in measures.items()]
    return pd.DataFrame(lines, columns=_COLUMNS)


def _cut_offs(card: Scorecard, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    dataset, lines = card.study.dataset, []
    for index, cut_off in cut_offs(card, name, pool, watch).items():
        note = cut_off_sentence(cut_off, dataset, name, index)
        lines.append((name, dataset.class_names[index], "cut_off", *Estimate(cut_off.value), note))
    return pd.DataFrame(lines, columns=_COLUMNS)


def _for_each_class(curve: Callable[[Predictions, int], pd.DataFrame], predictions: Predictions) -> pd.DataFrame:
    frames = []
    for index in reported_classes(predictions):
        frame = curve(predictions, index)
        about = {"classifier": predictions.name, "class": predictions.study.dataset.class_names[index]}
        frames.append(frame.assign(**about)[[*about, *frame.columns]])
    return pd.concat(frames)
