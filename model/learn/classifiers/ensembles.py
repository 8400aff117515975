"""Classifiers that are made of others."""

from collections.abc import Sequence

import numpy as np

from model.learn.classifier import Classifier, Ensemble
from model.learn.classifiers import boosters, smooth
from model.recipe import ENSEMBLE, ModelSpec

OWN_MEMBERS = {member.key: member for member in (boosters.BOOSTERS, smooth.SMOOTH)}
# How much each reading of each member counts before any row has been seen. The first four are standard classifiers,
# whose fits a comparison has made already.
_TRUST = {
    "logistic": (1.0,),
    "forest": (1.0,),
    "boosting": (1.0,),
    "svm": (0.7,),
    boosters.BOOSTERS.key: boosters.TRUST,
    smooth.SMOOTH.key: smooth.TRUST,
}
_ALL_TRUST = np.concatenate(list(_TRUST.values()))


def _stacked(readings: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([own if own.ndim == 3 else own[None] for own in readings], dtype=np.float32)


BLEND = Classifier(
    "blend",
    "Blend",
    "Averages the probabilities of all other chosen classifiers.",
    "hard",
    takes_article=True,
    ensemble=Ensemble(members=tuple, combine=lambda probabilities: np.mean(probabilities, axis=0)),
)

WEIGHTED = Classifier(
    ENSEMBLE,
    "Ensemble",
    "Lets many different models answer, and trusts each as far as it has earned on rows that it did not learn from.",
    "hard",
    takes_article=True,
    ensemble=Ensemble(
        members=lambda chosen: tuple(map(ModelSpec, _TRUST)),
        combine=_stacked,
        usual_weights=tuple((_ALL_TRUST / _ALL_TRUST.sum()).tolist()),
    ),
    method=(
        "boosted trees, a random forest, a support vector machine, logistic regression on plain and spline terms, "
        "and kernel ridge regression, pooled on the log scale with non-negative weights"
    ),
)
