"""One bootstrap of the tested rows for all classifiers, so that their scores stay paired."""

from collections.abc import Sequence

import numpy as np

from model.evaluate.predictions import Predictions
from model.metrics import Metric, ratio

MOST_BLOCKS = 400


class Bootstrap:
    """Whole units are drawn. Many units are first bundled at random, which keeps the variance and bounds the time."""

    def __init__(self, predictions: Predictions) -> None:
        random = np.random.default_rng(0)
        unit_count, cells = int(predictions.units.max()) + 1, predictions.class_count**2
        self.block_count = min(unit_count, int(np.clip(4_000_000 // cells, 20, MOST_BLOCKS)))
        self.blocks = (random.permutation(unit_count) % self.block_count)[predictions.units]
        draws = int(np.clip(4_000_000 // cells, 20, 1_000))
        shares = np.full(self.block_count, 1 / self.block_count)
        self.weights = random.multinomial(self.block_count, shares, draws).astype(float)

    def scores(self, predictions: Predictions, metric: Metric, out_of_bag: bool = False) -> np.ndarray:
        weights = (self.weights == 0).astype(float) if out_of_bag else self.weights
        if metric.of_counts:
            return metric.of_counts(np.tensordot(weights, predictions.confusions(self.blocks), 1), predictions.positive)
        values = predictions.row_values(metric) if metric.of_rows else predictions.auc_by_row
        return ratio(weights @ np.bincount(self.blocks, values), weights @ np.bincount(self.blocks))


def corrected_best(rivals: Sequence[Predictions], metric: Metric) -> float:
    """The winner's score without the luck of winning: each resample picks its own winner, who is scored on
    the rows that it left out (bootstrap bias correction; Tsamardinos et al., 2018). The first rival won.
    """
    observed = rivals[0].scores[metric.key]
    if len(rivals) == 1 or np.isnan(observed):
        return observed
    bootstrap = Bootstrap(rivals[0])
    inside = np.array([bootstrap.scores(rival, metric) for rival in rivals]) * metric.direction
    outside = np.array([bootstrap.scores(rival, metric, out_of_bag=True) for rival in rivals])
    picked = outside[np.nan_to_num(inside, nan=-np.inf).argmax(0), np.arange(outside.shape[1])]
    # Taken as a difference from the winner's own, since a small left-out part biases some metrics by itself.
    gaps = (outside[0] - picked)[~np.isnan(outside[0] - picked)] * metric.direction
    luck = max(0.0, float(gaps.mean())) if len(gaps) else 0.0
    return float(np.clip(observed - metric.direction * luck, metric.low, metric.high))
