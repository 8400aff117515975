"""The profit, or the finds, against the length of the list."""

import numpy as np

from model.charts.shapes import Band, Line, Lines
from model.evaluate.worth import Worth
from model.learn.catalogue import title
from model.text.worth import batch_name
from model.words import quoted

CAPTION = (
    "Rows are acted on from the likeliest down, so the right end is acting on everyone. The band is the 95% interval "
    "for one new batch that is like the tested rows."
)
OFF_THE_PEAK = "The plan may lie below the peak, since its cut is scored on rows that did not choose it."


def worth_curve(worth: Worth) -> Lines:
    study, name, curve = worth.predictions.study, worth.predictions.name, worth.curve()
    label, has_value = quoted(study.dataset.class_names[study.of_interest]), worth.stakes.value is not None
    key = "total" if has_value else "finds"
    x, y, low, high, at_random = curve[["acted_on", key, f"{key}_low", f"{key}_high", f"random_{key}"]].to_numpy().T
    lines = [Line(x, y, name, title(name)), Line(x, at_random, "faint", "At random", 1, dashed=True)]
    if worth.stakes.is_given:
        outlook = worth.plan.outlook
        expected = outlook.total if has_value else outlook.finds
        lines.append(Line(np.array([outlook.acted]), np.array([expected.value]), "text", "The plan", 3, symbol="o"))
    return Lines(
        title=f"{title(name)}: {'profit from' if has_value else 'finds of'} {label} in {batch_name(worth)}",
        caption=f"{CAPTION} {OFF_THE_PEAK}" if has_value else CAPTION,
        frame=lambda: curve,
        lines=lines,
        bands=(Band(x, low, high, name),),
        x_label="Rows acted on",
        y_label="Total, after costs" if has_value else "Finds",
    )
