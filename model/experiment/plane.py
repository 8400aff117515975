"""Worker calls for a classifier refitted on two columns. Nothing here may import pandas."""

from dataclasses import dataclass, replace

import numpy as np

from model.data.dataset import Dataset, Feature
from model.experiment.probes import split_rows
from model.experiment.tasks import Bench, Learner
from model.learn.classifier import Training
from model.learn.fitting import Model, Part
from model.recipe import Settings
from model.splits import stratified_sample

MOST_TRAINING_ROWS = 10_000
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


def _fit(learner: Learner, plane: Plane, index: int, bench: Bench) -> tuple[Model, PlaneModel]:
    def make() -> tuple[Model, PlaneModel]:
        dataset, (train, test) = bench.dataset, split_rows(bench, index)
        train = train[stratified_sample(dataset.classes[train], MOST_TRAINING_ROWS, 0)]
        rows, options = np.concatenate([train, test]), bench.options.but(best_columns=0)
        if plane is None:
            features = Feature("1", "1"), Feature("2", "2")
            points = _components(Part(dataset, train, options), dataset.values[rows])
        else:
            features = dataset.features[plane[0]], dataset.features[plane[1]]
            points = dataset.values[rows[:, None], plane]
        groups, times = (None if own is None else own[rows] for own in (dataset.groups, dataset.times))
        flat = Dataset(features, points, dataset.classes[rows], dataset.class_names, rows, groups, times)
        part = Part(flat, np.arange(len(train)), options)
        model = bench.fit(learner, part)
        fitted, preparation = model.fitted, part.preparation
        return model, PlaneModel(
            rows,
            points,
            np.arange(len(rows)) >= len(train),
            model.predict(points[len(train) :]),
            preparation.mean,
            preparation.spread,
            part.present,
            model.settings,
            fitted.linear if fitted else None,
            replace(fitted.neighbours, groups=None) if fitted and fitted.neighbours else None,
        )

    return bench.kept(f"plane {learner.choice.key}", (repr(learner), plane, index), make)


def _components(part: Part, values: np.ndarray) -> np.ndarray:
    from sklearn.decomposition import PCA

    matrix = part.training("scaled").matrix
    found = PCA(min(2, *matrix.shape), random_state=0).fit(matrix).transform(part.preparation.matrix(values, "scaled"))
    return np.pad(found.astype(float), ((0, 0), (0, 2 - found.shape[1])))


def regions(
    learner: Learner, plane: Plane, index: int, extent: Extent | None, size: int, bench: Bench
) -> tuple[PlaneModel, Grid]:
    model, fitted = _fit(learner, plane, index, bench)
    left, right, bottom, top = extent = extent or fitted.extent
    middles = (np.arange(size) + 0.5) / size
    x, y = np.meshgrid(left + middles * (right - left), bottom + middles * (top - bottom))
    probabilities = model.predict(np.column_stack([x.ravel(), y.ravel()])).reshape(size, size, -1)
    return fitted, Grid(extent, probabilities.argmax(2).astype(np.int16), probabilities.max(2).astype(np.float32))


def right_answers(learner: Learner, plane: Plane, index: int, bench: Bench) -> np.ndarray:
    fitted = _fit(learner, plane, index, bench)[1]
    return fitted.probabilities.argmax(1) == bench.dataset.classes[fitted.rows[fitted.is_test]]
