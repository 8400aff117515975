"""The one rule that turns probabilities into answers, for every score, curve, plot and prediction."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """The most probable class, or with two classes and a threshold, the positive one from that probability up."""

    positive: int | None = None
    threshold: float | np.ndarray | None = None  # One for all rows, or one for each.

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """The last axis holds the classes."""
        if self.threshold is None or self.positive is None:
            return probabilities.argmax(-1)
        return np.where(probabilities[..., self.positive] >= self.threshold, self.positive, 1 - self.positive)
