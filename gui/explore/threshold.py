"""The threshold's controls, with the counts and scores that follow it."""

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget

from gui.document import Document
from gui.explore.confusion import select_cell
from gui.help import help_button
from gui.plots.heatmap import HeatmapPlot
from gui.plots.saving import make_savable
from gui.widgets.controls import STRETCH, Number, Picker, column, framed, label, named, row
from model.charts import grids
from model.evaluate.predictions import Predictions
from model.metrics import METRICS
from model.recipe import Threshold
from model.text import thresholds

RULES = {
    None: "The more probable class",
    "fixed": "From a probability",
    "recall": "Find a share of the cases",
    "precision": "Be right in a share of alarms",
    "specificity": "Reach a specificity",
    "youden": "Highest Youden's index",
    "cost": "Lowest cost",
}
SHARE_RULES = ("recall", "precision", "specificity")
WEIGHTED_RULES = RULES | {None: "From the class's share"}
DRAGGING = "Drag the dot along the curve to trade misses against false alarms."
SCORES = ("recall", "precision", "specificity", "accuracy")


class ThresholdPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.setProperty("topic", "Threshold")
        self.predictions: Predictions | None = None
        self.rule = Picker("Threshold", "How a probability becomes an answer. Reports and predictions follow it.")
        self.probability = Number("Probability from which a row counts as a case", 0, 1, 3)
        self.share = Number("Wanted share", 1, 100, suffix="%")
        self.miss, self.alarm = (
            Number("Cost of a missed case", 0.01, 1e4, 2),
            Number("Cost of a false alarm", 0.01, 1e4, 2),
        )
        self.share.display(90)
        self.miss.display(5)
        self.alarm.display(1)
        self.lines = {
            ("fixed",): framed(row(label("Probability"), STRETCH, self.probability)),
            SHARE_RULES: framed(row(label("At least"), STRETCH, self.share)),
            ("cost",): framed(
                column(
                    row(label("A miss costs"), STRETCH, self.miss),
                    row(label("A false alarm costs"), STRETCH, self.alarm),
                    spacing=4,
                )
            ),
        }
        self.matrix, self.remark = HeatmapPlot(), label(style="quiet", wrap=True)
        self.matrix.setMaximumHeight(210)
        make_savable(self.matrix)
        self.scores, form = {key: label(style="heading") for key in SCORES}, QFormLayout(verticalSpacing=2)
        for key, shown in self.scores.items():
            form.addRow(row(label(METRICS[key].name), STRETCH, shown))
        self.rule.picked.connect(self._ask)
        for field in (self.probability, self.share, self.miss, self.alarm):
            field.entered.connect(self._ask)
        self.matrix.clicked.connect(lambda actual, predicted: select_cell(document, actual, predicted))
        heading = row(label("Threshold", "heading"), help_button("Threshold"), STRETCH)
        self.setLayout(
            column(
                heading,
                self.rule,
                *self.lines.values(),
                self.matrix,
                form,
                self.remark,
                STRETCH,
                spacing=6,
                grow=self.matrix,
            )
        )
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{METRICS['precision'].name}    100.0%    "))

    def present(self, predictions: Predictions) -> None:
        self.predictions, study = predictions, predictions.study
        threshold, positive = study.recipe.viewing.threshold, study.dataset.class_names[study.of_interest]
        rule = threshold.rule.replace("dragged", "fixed") if threshold else None
        self._show_rule(rule, predictions.rule.tipping_point)
        if threshold and rule in SHARE_RULES:
            self.share.display(100 * threshold.value)
        if threshold and rule == "cost":
            self.miss.display(threshold.value * self.alarm.value())
        self.remark.setText(" ".join(filter(None, [thresholds.described(predictions), "" if threshold else DRAGGING])))
        for key, shown in self.scores.items():
            named(shown, METRICS[key].name, METRICS[key].explained(positive))
        self._show_counts(predictions.confusion)

    def _show_rule(self, rule: str | None, probability: float) -> None:
        assert self.predictions is not None
        self.rule.offer(RULES if self.predictions.rule.shares is None else WEIGHTED_RULES, rule)
        self.probability.display(probability)
        for rules, line in self.lines.items():
            line.setVisible(rule in rules)

    def _show_counts(self, confusion: np.ndarray) -> None:
        assert self.predictions is not None
        self.matrix.present(
            grids.confusion(confusion, self.predictions.study.dataset.class_names, self.predictions.name)
        )
        for key, shown in self.scores.items():
            score = METRICS[key].of_counts(confusion, self.predictions.positive)  # type: ignore[misc]
            shown.setText("–" if np.isnan(score) else f"{score:.1%}")

    def follow(self, place: int) -> None:
        """While the handle is dragged: a look-up in the sorted predictions, however many they are."""
        if (own := self.predictions) and own.positive is not None:
            sweep = own.sweep(own.positive)
            self._show_rule("fixed", sweep.threshold_at(sweep.shown[place]))
            self._show_counts(sweep.confusion(sweep.shown[place], own.positive) / own.repeats)

    def settle(self, place: int) -> None:
        if (own := self.predictions) and own.positive is not None:
            sweep = own.sweep(own.positive)
            self._set(Threshold("dragged", sweep.threshold_at(sweep.shown[place])))

    def _ask(self) -> None:
        rule, share = self.rule.value, self.share.value() / 100
        values = {
            "fixed": self.probability.value(),
            "recall": share,
            "precision": share,
            "specificity": share,
            "youden": 0.0,
            "cost": self.miss.value() / self.alarm.value(),
        }
        self._set(Threshold(rule, values[rule]) if rule else None)

    def _set(self, threshold: Threshold | None) -> None:
        if self.predictions and self.predictions.study.recipe.target == self.document.recipe.target:
            # The ranking may change with the threshold, and the curve under the hand must not.
            self.document.set_focus(self.predictions.name)
            self.document.change(threshold=threshold)
