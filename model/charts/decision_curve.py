"""Net benefit against the threshold probability."""

import numpy as np

from model.charts.curves import curve_subject
from model.charts.shapes import Band, Line, Lines
from model.evaluate.net_benefit import net_benefit
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import title

DEPTH = 0.25  # How far below zero the plot goes, as a share of the highest possible net benefit.


def decision_curve(card: Scorecard, name: str) -> Lines:
    label, own, index = curve_subject(card, name)[1], card.predictions[name], card.study.of_interest
    curve, prevalence = net_benefit(own, index), float(np.mean(own.actual == index))
    # Beyond the highest probabilities nobody is treated, and a rare class would be squeezed into a corner.
    shown = curve[curve["threshold"] <= max(own.probabilities[:, index].max(), 2 * prevalence, 0.02)]
    x, benefit, low, high, treat_all = shown[["threshold", "net_benefit", "low", "high", "treat_all"]].to_numpy().T
    floor = -DEPTH * prevalence
    ceiling = np.fmax(high[0], prevalence)

    def above_floor(y: np.ndarray) -> np.ndarray:
        return np.where(y >= floor, y, np.nan)

    return Lines(
        title=f"{title(name)}: decision curve for {label}",
        caption="The threshold is the probability from which you would act. Net benefit is the cases found per row, "
        "less the false alarms weighted by the odds of that threshold. The classifier helps where its curve lies "
        "above both others. The band is the 95% interval.",
        frame=lambda: curve,
        lines=[
            Line(x, above_floor(benefit), name, title(name)),
            Line(x, above_floor(treat_all), "text", "Treat all", 1),
            Line(x, np.zeros_like(x), "faint", "Treat none", 1, dashed=True),
        ],
        bands=(Band(x, np.clip(low, floor, ceiling), np.clip(high, floor, ceiling), name),),
        x_label="Threshold probability",
        y_label="Net benefit",
    )
