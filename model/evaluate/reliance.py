"""How much a fitted model loses if columns of its own rows are spoiled as those of the new rows are."""

from collections.abc import Sequence

import numpy as np

from model.data.dataset import Dataset
from model.data.misfits import tells_classes_apart

ROWS = 400
MOST_TRIED_ALONE = 6
SHARE_OF_SKILL = 0.05
# Many models know their own rows by heart, so that even noise seems to help. A column that shows no effect of its own
# must therefore cost much more: this share of the error of guessing.
SHARE_OF_GUESSING = 0.25


class Trial:
    """`values` is for the model to classify: known rows as they are, with all columns spoiled, and with each alone."""

    def __init__(
        self, known: Dataset, new_values: np.ndarray, columns: Sequence[str], most_alone: int = MOST_TRIED_ALONE
    ) -> None:
        random, sizes = np.random.default_rng(0), np.bincount(known.classes)
        self.known, self.shares = known, sizes / sizes.sum()
        each = max(5, ROWS // len(sizes))
        rows = np.concatenate(
            [random.permutation(np.flatnonzero(known.classes == code))[:each] for code in range(len(sizes))]
        )
        self.classes = known.classes[rows]
        self.weights = self.shares[self.classes] / np.bincount(self.classes)[self.classes]
        self.groups = [columns, *([name] for name in columns if 1 < len(columns) <= most_alone)]
        intact, donors = known.values[rows], new_values[random.integers(len(new_values), size=len(rows))]
        blocks = [intact]
        for group in self.groups:
            blocks.append(np.where([feature.column in group for feature in known.features], donors, intact))
        self.values = np.concatenate(blocks)

    def relied_on(self, probabilities: np.ndarray) -> Sequence[str]:
        """The columns that matter alone, or else all, if they matter together."""
        truth = np.eye(probabilities.shape[1])[self.classes]
        blocks = np.split(probabilities, len(self.groups) + 1)
        intact, *spoiled = (((block - truth) ** 2).sum(1) @ self.weights for block in blocks)
        guessing = 1 - (self.shares**2).sum()

        def matters(group: Sequence[str], loss: float) -> bool:
            return loss > SHARE_OF_GUESSING * guessing or (
                loss > SHARE_OF_SKILL * abs(guessing - intact)
                and any(tells_classes_apart(self.known, name) for name in group)
            )

        together, *alone = (
            group if matters(group, error - intact) else [] for group, error in zip(self.groups, spoiled, strict=True)
        )
        return [name for group in alone for name in group] or together
