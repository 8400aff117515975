"""Undoing what class weights do to probabilities."""

import numpy as np

from model.metrics import SMALLEST_PROBABILITY

# Where the classes lie far apart, almost any factor fits. A slight pull towards the textbook one then decides.
PULL = 0.1


def class_factors(probabilities: np.ndarray, classes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A factor for each class that brings the mean of these held-out probabilities to the classes' shares.

    The textbook factor is the share itself. It overshoots for forests and boosting, which weights hardly move.
    """
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    logs, textbook = np.log(np.maximum(probabilities, SMALLEST_PROBABILITY)), np.log(shares)
    # Whole groups may have been held out in another mix than the training part has.
    weights = shares[classes] / np.bincount(classes)[classes]
    weights *= len(classes) / weights.sum()
    wanted = len(classes) * shares

    def loss_and_slope(offsets: np.ndarray) -> tuple[float, np.ndarray]:
        totals, strayed = logsumexp(logs + offsets, axis=1), offsets - textbook
        predicted = weights @ np.exp(logs + offsets - totals[:, None])
        return weights @ totals - wanted @ offsets + PULL * strayed @ strayed / 2, predicted - wanted + PULL * strayed

    offsets = minimize(loss_and_slope, textbook, jac=True, method="L-BFGS-B").x
    return np.exp(offsets - offsets.max())
