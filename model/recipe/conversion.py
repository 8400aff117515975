"""A change of units for a column of a test file or of new rows."""

import math

import numpy as np

from model.errors import InputError
from model.recipe.frozen import Frozen
from model.words import number_label


class Conversion(Frozen, frozen=True):
    """The default changes nothing: it is the user's word that the column is right as it is."""

    factor: float = 1.0
    offset: float = 0.0

    @classmethod
    def parse(cls, factor: str, offset: str = "") -> "Conversion":
        try:
            numbers = float(factor), float(offset or 0)
        except ValueError:
            numbers = math.nan, math.nan
        if not all(map(math.isfinite, numbers)) or numbers[0] == 0:
            raise InputError("A conversion needs a factor other than 0, such as 1.8, and may add a number, such as 32.")
        return cls(*numbers)

    def apply(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            converted = values * self.factor + self.offset
        return np.where(np.isinf(converted), np.nan, converted)

    @property
    def in_words(self) -> str:
        steps = [f"multiplied by {number_label(self.factor)}"] if self.factor != 1 else []
        if self.offset:
            steps.append(f"{'raised' if self.offset > 0 else 'lowered'} by {number_label(abs(self.offset))}")
        return " and then ".join(steps) or "used as it is"
