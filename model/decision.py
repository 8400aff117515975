"""The one rule that turns probabilities into answers, for every score, curve, plot and prediction."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """With two classes and a threshold, the positive class from that probability up.

    Otherwise the most probable class, or with `shares`, the one whose probability is the highest multiple of its share.
    """

    positive: int | None = None
    threshold: float | np.ndarray | None = None  # One for all rows, or one for each.
    shares: np.ndarray | None = None  # Of the classes in the table, where all classes are to count equally.

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """The last axis holds the classes."""
        if self.threshold is not None and self.positive is not None:
            return np.where(probabilities[..., self.positive] >= self.threshold, self.positive, 1 - self.positive)
        if self.shares is None:
            return probabilities.argmax(-1)
        # A class that only a test file has is never the answer.
        return (probabilities / np.where(self.shares > 0, self.shares, np.inf)).argmax(-1)

    @property
    def tipping_point(self) -> float:
        """With two classes, the probability of the positive one at which the answer changes."""
        if self.threshold is not None:
            return float(self.threshold)
        return 0.5 if self.shares is None else float(self.shares[self.positive])
