"""Worker calls for a classifier refitted on two columns. Nothing here may import pandas."""

from dataclasses import dataclass, replace

import numpy as np

from model.data.dataset import Dataset, Feature
from model.decision import DecisionRule
from model.experiment.probes import split_rows
from model.experiment.tasks import SplitData
from model.learn.classifier import Training
from model.learn.fitting import Model, TrainingSet
from model.recipe import ModelSpec, Settings
from model.splits import stratified_sample

MOST_TRAINING_ROWS, MOST_ENSEMBLE_ROWS = 10_000, 3_000
Plane = tuple[int, int] | None  # Two features, or the first two principal components.
Extent = tuple[float, float, float, float]  # Left, right, bottom, top.


@dataclass(frozen=True, eq=False)
class PlaneModel:
    rows: np.ndarray  # Of the dataset.
    points: np.ndarray
    is_test: np.ndarray
    probabilities: np.ndarray  # Of the test points.
    centre: np.ndarray
    scale: np.ndarray
    classes: np.ndarray  # The dataset's index of each class that the model knows.
    settings: Settings
    linear: tuple[np.ndarray, np.ndarray] | None
    neighbours: Training | None

    @property
    def extent(self) -> Extent:
        return padded_extent(np.where(np.isnan(self.points), self.centre, self.points))


def padded_extent(points: np.ndarray) -> Extent:
    low, high = points.min(0), points.max(0)
    margin = np.where(high > low, 0.06 * (high - low), 1)
    return low[0] - margin[0], high[0] + margin[0], low[1] - margin[1], high[1] + margin[1]


@dataclass(frozen=True, eq=False)
class Grid:
    """The likeliest class and its probability at each cell, with rows from bottom to top."""

    extent: Extent
    classes: np.ndarray
    confidence: np.ndarray
    answers: np.ndarray  # Without a threshold. Under class weights, they need not be the likeliest.
    answer_confidence: np.ndarray


def _fit(spec: ModelSpec, plane: Plane, index: int, data: SplitData) -> tuple[Model, PlaneModel]:
    def make() -> tuple[Model, PlaneModel]:
        dataset, (train, test) = data.dataset, split_rows(data, index)
        most = MOST_ENSEMBLE_ROWS if spec.members else MOST_TRAINING_ROWS
        train = train[stratified_sample(dataset.classes[train], most, 0)]
        rows, options = np.concatenate([train, test]), data.options.but(best_columns=0)
        if plane is None:
            features = Feature("1", "1"), Feature("2", "2")
            points = _components(TrainingSet(dataset, train, options), dataset.values[rows])
        else:
            features = dataset.features[plane[0]], dataset.features[plane[1]]
            points = dataset.values[rows[:, None], plane]
        groups, times = (None if own is None else own[rows] for own in (dataset.groups, dataset.times))
        flat = Dataset(features, points, dataset.classes[rows], dataset.class_names, rows, groups, times)
        training_set = TrainingSet(flat, np.arange(len(train)), options, data.folds.keeps_groups_apart)
        # A mixture holds for the model on all columns, and not for this one.
        model = data.fit(spec.but(mixture=None), training_set)
        fitted, preparation = model.estimator, training_set.preparation
        return model, PlaneModel(
            rows,
            points,
            np.arange(len(rows)) >= len(train),
            model.predict(points[len(train) :]),
            preparation.mean,
            preparation.spread,
            training_set.present,
            model.settings,
            fitted.linear if fitted else None,
            replace(fitted.neighbours, groups=None) if fitted and fitted.neighbours else None,
        )

    return data.kept(f"plane {spec.key}", (repr(spec), plane, index), make)


def _components(training_set: TrainingSet, values: np.ndarray) -> np.ndarray:
    from sklearn.decomposition import PCA

    matrix = training_set.training("scaled").matrix
    # The training rows come first, and keep the columns that they were given without their own class.
    tested = training_set.preparation.matrix(values[len(matrix) :], "scaled")
    found = PCA(min(2, *matrix.shape), random_state=0).fit(matrix).transform(np.concatenate([matrix, tested]))
    return np.pad(found.astype(float), ((0, 0), (0, 2 - found.shape[1])))


def regions(
    spec: ModelSpec, plane: Plane, index: int, extent: Extent | None, size: int, data: SplitData
) -> tuple[PlaneModel, Grid]:
    model, fitted = _fit(spec, plane, index, data)
    left, right, bottom, top = extent = extent or fitted.extent
    middles = (np.arange(size) + 0.5) / size
    x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
    probabilities = model.predict(np.column_stack([x.ravel(), y.ravel()])).reshape(size, size, -1)

    def with_confidence(classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return classes.astype(np.int16), np.take_along_axis(probabilities, classes[..., None], 2)[..., 0].astype(
            np.float32
        )

    answers = data.usual_rule(spec.name).decide(probabilities)
    return fitted, Grid(extent, *with_confidence(probabilities.argmax(2)), *with_confidence(answers))


def right_answers(spec: ModelSpec, plane: Plane, index: int, rule: DecisionRule, data: SplitData) -> np.ndarray:
    fitted = _fit(spec, plane, index, data)[1]
    return rule.decide(fitted.probabilities) == data.dataset.classes[fitted.rows[fitted.is_test]]
