"""Classifiers that are made of others."""

import numpy as np

from model.learn.classifier import Classifier, Ensemble

BLEND = Classifier(
    "blend",
    "Blend",
    "Averages the probabilities of all other chosen classifiers.",
    "hard",
    takes_article=True,
    ensemble=Ensemble(members=tuple, combine=lambda probabilities: np.mean(probabilities, axis=0)),
)
