"""What every step of a preparation is given, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from model.data.dataset import Feature

# scaled: standardised numbers and one-hot levels. sparse: the same with every level. coded: one column a feature.
Form = Literal["scaled", "sparse", "coded"]
Matrix = Any  # A float32 array, or a SciPy sparse one.


@dataclass(frozen=True)
class Term:
    """One column of a matrix, in the user's terms."""

    feature: int
    name: str
    centre: float = 0.0
    scale: float = 1.0
    levels: tuple[str, ...] | None = None  # Of a coded column, by code.
    is_number: bool = False
    is_word: bool = False  # One of a text's many, which have no names here.
    factor: float = 1.0  # What a level's column holds in the place of a one.
    spread: float = 1.0  # Of a number's column in the scaled matrix: 1, unless scaling is switched off.


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a step may know of the training rows, beside their values."""

    classes: np.ndarray
    class_names: tuple[str, ...]
    groups: np.ndarray | None = None
    plain_levels: bool = False
    scale_numbers: bool = True


def side_by_side(blocks: list[Matrix]) -> Matrix:
    """A single sparse block is not copied, since that of a text may be large."""
    from scipy import sparse

    return blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")


class Step(ABC):
    """Prepares all features of one kind. It is given whole rows, and may turn them into any number of columns."""

    @staticmethod
    @abstractmethod
    def takes(feature: Feature) -> bool:
        """Whether the feature is of this step's kind."""

    @abstractmethod
    def __init__(self, features: dict[int, Feature], values: np.ndarray, lesson: Lesson) -> None:
        """Learns from the training rows. `features` are this step's own, by their place in `values`."""

    @abstractmethod
    def width(self, form: Form) -> int:
        """The number of columns that it gives."""

    @abstractmethod
    def write(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        """Fills its block of a dense matrix, which starts as zeros. Writing in place spares a copy of the matrix."""

    def write_training(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        """The same for exactly the rows that it learned from, whose own classes must not show in their columns."""
        self.write(values, form, block)

    @abstractmethod
    def terms(self, form: Form) -> list[Term]:
        """What each of its columns stands for."""

    @abstractmethod
    def level_counts(self) -> list[int]:
        """For each of its coded columns, the number of levels; 0 for a number."""

    @property
    def needs_sparse(self) -> bool:
        """Whether its sparse form holds more than its scaled one."""
        return self.width("sparse") != self.width("scaled")

    def sparse_block(self, values: np.ndarray) -> Matrix:
        """Its block of a sparse matrix. A step with many columns builds this without the dense one."""
        from scipy import sparse

        block = np.zeros((len(values), self.width("sparse")), np.float32)
        self.write(values, "sparse", block)
        return sparse.csr_array(block)
