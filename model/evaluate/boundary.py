"""Decision boundaries: where a classifier, refitted on two columns, answers with which class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from model.data.dataset import Dataset
from model.data.describe import spread_rows
from model.decision import DecisionRule
from model.errors import InputError
from model.experiment import probes
from model.experiment.plane import Extent, Grid, Plane, PlaneModel, regions, right_answers
from model.experiment.pool import Pool
from model.experiment.run import gather
from model.experiment.study import Study
from model.learn.classifiers.neighbours import vote_weights
from model.recipe import ModelSpec
from model.watch import Watch
from model.words import listed, percent, quoted

COARSE, SHARP = 48, 220


def number_features(dataset: Dataset) -> list[int]:
    return [index for index, feature in enumerate(dataset.features) if feature.levels is None]


def default_plane(dataset: Dataset) -> Plane:
    """The two numbers whose class means lie furthest apart, in the table's order."""
    if len(dataset.features) < 2 and not any(feature.is_text for feature in dataset.features):
        raise InputError("A boundary needs two columns to draw on, and only one is used.")
    numbers, rows = np.array(number_features(dataset)), spread_rows(len(dataset), 2_000)
    if len(numbers) < 2:
        return None
    values = pd.DataFrame(dataset.values[np.ix_(rows, numbers)])
    between = values.groupby(dataset.classes[rows]).transform("mean").var() / values.var()
    # A column of two or three values would draw all points on top of each other.
    spread_out = (np.diff(np.sort(values.to_numpy(), axis=0), axis=0) > 0).sum(0) >= 8
    first, second = np.sort(numbers[np.argsort(-(between.fillna(0).to_numpy() + spread_out))[:2]])
    return int(first), int(second)


def axis_names(dataset: Dataset, plane: Plane) -> tuple[str, str]:
    if plane is None:
        return "Main direction of all columns (PC 1)", "Second direction (PC 2)"
    return dataset.features[plane[0]].name, dataset.features[plane[1]].name


@dataclass(frozen=True, eq=False)
class Vote:
    points: np.ndarray
    classes: np.ndarray
    shares: np.ndarray  # For every class of the dataset.
    smoothed: np.ndarray  # As the classifier gives them.


@dataclass(frozen=True, eq=False)
class Boundary:
    study: Study
    plane: Plane
    model: PlaneModel
    grid: Grid

    def answers(self, rule: DecisionRule) -> np.ndarray:
        """For each cell of the grid."""
        likeliest, confidence = self.grid.classes, self.grid.confidence
        if rule.threshold is None:
            return self.grid.answers
        second = np.where(likeliest == 1, confidence, 1 - confidence)
        return rule.decide(np.stack([1 - second, second], axis=-1))

    def is_wrong(self, rule: DecisionRule) -> np.ndarray:
        """For each point; only test points can be."""
        model, wrong = self.model, np.zeros(len(self.model.rows), bool)
        wrong[model.is_test] = rule.decide(model.probabilities) != self.study.dataset.classes[model.rows[model.is_test]]
        return wrong

    def vote(self, x: float, y: float) -> Vote | None:
        model, training = self.model, self.model.neighbours
        if training is None:
            return None
        place = np.zeros(training.matrix.shape[1])
        place[:2] = (np.array([x, y]) - model.centre) / model.scale
        distances = np.linalg.norm(training.matrix - place, axis=1)
        nearest = np.argsort(distances, kind="stable")[: int(model.settings["k"])]
        weights = vote_weights(distances[nearest], str(model.settings["voting"]), len(training))
        if training.weights is not None:
            weights = weights * training.weights[nearest]
        classes = model.classes[training.classes[nearest]]
        shares = np.bincount(classes, weights / weights.sum(), self.study.dataset.class_count)
        smoothed = np.zeros_like(shares)
        smoothed[model.classes] = training.smoothed(shares[model.classes], len(nearest))
        return Vote(training.matrix[nearest, :2] * model.scale + model.centre, classes, shares, smoothed)

    def linear_scores(self) -> dict[int, tuple[float, float, float]]:
        """For each class, the weights of x and y in their own units, and the constant. The highest sum wins."""
        if self.model.linear is None:
            return {}
        weights, constants = self.model.linear
        slopes = weights[:, :2] / self.model.scale
        lines = np.column_stack([slopes, constants - slopes @ self.model.centre])
        if len(lines) == 1:
            lines = np.concatenate([-lines, lines]) / 2
        return {int(index): (a, b, c) for index, (a, b, c) in zip(self.model.classes, lines.tolist(), strict=True)}

    def reason(self, x: float, y: float, rule: DecisionRule) -> str:
        """Says what decides at this place."""
        workings = self._workings(x, y)
        if workings and rule.shares is not None:
            return f"{self._answer_at(x, y, rule)} Before the correction for class weights: {workings}"
        if workings and rule.threshold is not None:
            return f"With your threshold: {self._answer_at(x, y, rule)} Without it: {workings}"
        return workings or self._answer_at(x, y, rule)

    def _workings(self, x: float, y: float) -> str:
        names = self.study.dataset.class_names
        if vote := self.vote(x, y):
            counts, order = np.bincount(vote.classes, minlength=len(names)), np.argsort(-vote.smoothed, kind="stable")
            is_tied = np.ptp(vote.shares[order[:2]]) < 1e-3
            tie = ": a tie goes to the larger class, then to the nearer row" * bool(is_tied)
            weighted = self.model.settings["voting"] == "distance" or self.study.recipe.fitting.class_weights
            parts = [
                f"{counts[at]} {quoted(names[at])}" + f" ({vote.shares[at]:.0%} of the weight)" * weighted
                for at in order
                if counts[at]
            ]
            return (
                f"The {len(vote.classes)} nearest: {listed(parts, 5)}. The vote goes to {quoted(names[order[0]])}{tie}."
            )
        if lines := self.linear_scores():
            sums = {at: a * x + b * y + c for at, (a, b, c) in lines.items()}
            parts = [
                f"{quoted(names[at])}: {lines[at][0]:.3g} × {x:.4g} {lines[at][1]:+.3g} × {y:.4g} "
                f"{lines[at][2]:+.3g} = {sums[at]:.2f}"
                for at in sorted(sums, key=lambda at: -sums[at])[:4]
            ]
            return "The highest score wins.   " + ";   ".join(parts)
        return ""

    def _answer_at(self, x: float, y: float, rule: DecisionRule) -> str:
        names = self.study.dataset.class_names
        (left, right, bottom, top), size = self.grid.extent, len(self.grid.classes)
        cell = tuple(
            np.clip([int((y - bottom) / (top - bottom) * size), int((x - left) / (right - left) * size)], 0, size - 1)
        )
        usual, sureness = self.grid.answers[cell], self.grid.answer_confidence[cell]
        answer = int(self.answers(rule)[cell])
        return (
            f"Here it answers {quoted(names[answer])}, with a probability of "
            f"{percent(sureness if answer == usual else 1 - sureness)}."
        )

    def frame(self) -> pd.DataFrame:
        (left, right, bottom, top), size = self.grid.extent, len(self.grid.classes)
        middles = (np.arange(size) + 0.5) / size
        x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
        predicted = np.array(self.study.dataset.class_names, object)[self.grid.classes.ravel()]
        frame = pd.DataFrame({0: x.ravel(), 1: y.ravel(), 2: predicted, 3: self.grid.confidence.ravel()})
        x_name, y_name = axis_names(self.study.dataset, self.plane)
        return frame.set_axis([f"x_{x_name}", f"y_{y_name}", "most_probable", "probability"], axis=1)


def boundaries(
    study: Study, specs: Sequence[ModelSpec], plane: Plane, extent: Extent | None, size: int, pool: Pool, watch: Watch
) -> list[Boundary]:
    """As the first split's training part teaches them."""
    calls = [partial(regions, spec, plane, 0, extent, size) for spec in specs]
    return [
        Boundary(study, plane, *answer) for answer in gather(study.data, calls, pool, watch, "Drawing the boundary")
    ]


def plane_accuracy(study: Study, spec: ModelSpec, plane: Plane, rule: DecisionRule, pool: Pool, watch: Watch) -> float:
    """The two-column model's own score, over the study's splits."""
    calls = [
        partial(right_answers, spec, plane, index, rule) for index in range(probes.scored_rounds(spec, study.data))
    ]
    return float(np.concatenate(gather(study.data, calls, pool, watch, "Scoring the two columns")).mean())
