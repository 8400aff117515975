"""The worker's side of a probe. Nothing here may import pandas."""

from contextlib import suppress

import numpy as np

from model.experiment.tasks import SplitData
from model.learn import fitting
from model.recipe import Settings

# Quick stand-ins for the comparison. Neighbours are the best at recognising a row that they have met.
MEMBERS: dict[str, Settings] = {
    "boosting": {"rounds": 25, "leaves": 24, "rate": 0.2},
    "logistic": {},
    "knn": {"voting": "distance", "k": 9},
}


def probe_fold(keys: tuple[str, ...], fold: int, data: SplitData) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each member's probabilities for the test rows, and how much boosting gained from each feature."""
    training_set, probabilities = data.training_set(fold), {}
    gains = np.zeros(len(data.dataset.features))
    for key in keys:
        # A library that cannot load fails its own classifier in the comparison, with the reason.
        with suppress(ImportError, OSError):
            model = fitting.fit(training_set, key, MEMBERS[key])
            probabilities[key] = model.predict(data.dataset.values[data.folds.test(fold)])
            if model.estimator and model.estimator.gains is not None:
                np.add.at(
                    gains, [term.feature for term in training_set.preparation.terms("coded")], model.estimator.gains
                )
    return probabilities, gains
