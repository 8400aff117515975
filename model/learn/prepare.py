"""Turning features into matrices. Everything here is learned from training rows alone."""

import numpy as np

from model.data.dataset import Feature
from model.learn.steps.categories import Categories
from model.learn.steps.numbers import Numbers
from model.learn.steps.step import Form, Lesson, Matrix, Step, Term, side_by_side
from model.learn.steps.text import Text, TextColumn

__all__ = ["STEPS", "Form", "Lesson", "Matrix", "Preparation", "Term", "best_features", "feature_merits"]

# A feature goes to the first step that takes it, and a matrix has the steps' columns in this order.
STEPS: tuple[type[Step], ...] = (Numbers, Text, Categories)


class Preparation:
    def __init__(
        self, features: tuple[Feature, ...], values: np.ndarray, lesson: Lesson, used: np.ndarray | None = None
    ) -> None:
        self.features = features
        self.steps: list[Step] = []
        waiting = dict(enumerate(features)) if used is None else {place: features[place] for place in used.tolist()}
        for step in STEPS:
            taken = {place: feature for place, feature in waiting.items() if step.takes(feature)}
            waiting = {place: feature for place, feature in waiting.items() if place not in taken}
            if taken:
                self.steps.append(step(taken, values, lesson))

    def matrix(self, values: np.ndarray, form: Form, is_training: bool = False) -> Matrix:
        """`is_training` says that these are exactly the rows that it learned from."""
        if form == "sparse" and self.needs_sparse:
            return side_by_side([step.sparse_block(values) for step in self.steps])
        widths = [step.width(form) for step in self.steps]
        matrix, start = np.zeros((len(values), sum(widths)), np.float32), 0
        for step, width in zip(self.steps, widths, strict=True):
            write = step.write_training if is_training else step.write
            write(values, form, matrix[:, start : start + width])
            start += width
        return matrix

    @property
    def needs_sparse(self) -> bool:
        return any(step.needs_sparse for step in self.steps)

    @property
    def texts(self) -> dict[int, TextColumn]:
        """The columns of text whose words tell something about the class, by their place among the features."""
        steps = (step for step in self.steps if isinstance(step, Text))
        return {place: column for step in steps for place, column in step.columns.items() if column.trust}

    @property
    def has_words(self) -> bool:
        return bool(self.texts)

    def level_counts(self) -> np.ndarray:
        """For each column of the coded matrix, its number of levels; 0 for a number."""
        return np.array([count for step in self.steps for count in step.level_counts()])

    def terms(self, form: Form) -> list[Term]:
        return [term for step in self.steps for term in step.terms(form)]

    @property
    def mean(self) -> np.ndarray:
        """What the scaled matrix subtracts from each number."""
        return np.array([term.centre for term in self.terms("scaled") if term.is_number])

    @property
    def spread(self) -> np.ndarray:
        """What the scaled matrix then divides each number by."""
        return np.array([term.scale for term in self.terms("scaled") if term.is_number])


def best_features(preparation: Preparation, values: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    return places_of_best(feature_merits(preparation, values, classes), count)


def places_of_best(merits: np.ndarray, count: int) -> np.ndarray:
    return np.sort(np.argsort(-merits, kind="stable")[:count])


def f_statistics(matrix: Matrix, classes: np.ndarray) -> np.ndarray:
    from sklearn.feature_selection import f_classif

    return np.nan_to_num(f_classif(matrix, classes)[0])


def feature_merits(preparation: Preparation, values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The F statistic on the training rows; a category counts as its most telling level."""
    scores = f_statistics(preparation.matrix(values, "scaled", is_training=True), classes)
    merits = np.zeros(len(preparation.features))
    np.maximum.at(merits, [term.feature for term in preparation.terms("scaled")], scores)
    return merits
