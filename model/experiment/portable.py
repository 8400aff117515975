"""A fitted linear model or tree as plain numbers, in the columns' own units. This runs in a worker.

A feature with levels is described for the codes that may be named, then for any other value, and last for a blank.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.data.dataset import Feature
from model.experiment.tasks import ALL_ROWS, SplitData
from model.learn import mixing
from model.learn.catalogue import FITTABLE
from model.learn.fitting import Model, TrainingSet
from model.learn.prepare import Matrix, Term
from model.recipe import ModelSpec

Plain = dict[str, Any]
Codes = Mapping[int, Sequence[int]]  # By feature.


@dataclass(frozen=True)
class Portable:
    features: list[int]  # Those that the model uses.
    model: Plain | None  # `None` if it reads the words of a text.


def portable_model(spec: ModelSpec, named: Codes, data: SplitData) -> Portable:
    model, training_set, form = data.model(spec, ALL_ROWS), data.training_set(ALL_ROWS), FITTABLE[spec.key].form
    if (estimator := model.estimator) is None:
        raise ValueError("it had only one class to learn from")
    preparation = training_set.preparation
    terms = preparation.terms(form)
    if estimator.linear is None:
        used = np.unique(estimator.tree.feature[estimator.tree.children_left >= 0])
    else:
        used = np.flatnonzero(estimator.linear[0].any(0))
    places = defaultdict(list)
    for place in used.tolist():
        places[terms[place].feature].append(place)
    features = sorted(places)
    if preparation.texts.keys() & places.keys():
        return Portable(features, None)
    probes = preparation.matrix(_probes(data.dataset.features, {index: named.get(index, ()) for index in places}), form)

    def cells(feature: int, columns: list[int]) -> Matrix:
        """What these columns of the matrix hold for each of the feature's probes."""
        return probes[[*range(len(named.get(feature, ()))), -2, -1]][:, columns]

    if estimator.linear is None:
        questions = {place: cells(terms[place].feature, [place])[:, 0] for place in used.tolist()}
        return Portable(features, _tree(model, training_set, terms, questions))
    weights, intercepts = (np.asarray(part, float) for part in estimator.linear)
    if len(weights) == 1:
        weights, intercepts = np.vstack([np.zeros_like(weights), weights]), np.append(0, intercepts)
    parts = []
    for feature in features:
        columns = places[feature]
        scores = np.asarray(cells(feature, columns) @ weights[:, columns].T)
        if terms[columns[0]].is_number:
            slopes = weights[:, columns[0]] / terms[columns[0]].scale
            at_zero = -slopes * terms[columns[0]].centre
            # The mean goes into the intercept, so that the page need not hold it.
            intercepts = intercepts + at_zero
            parts.append({"feature": feature, "slopes": slopes.tolist(), "blank": (scores[-1] - at_zero).tolist()})
        else:
            parts.append({"feature": feature, "scores": scores.tolist()})
    if model.factors is not None:
        intercepts = intercepts + np.log(model.factors)
    return Portable(features, {"parts": parts, "intercepts": intercepts.tolist()} | _finish(model, training_set))


def _probes(features: Sequence[Feature], named: Codes) -> np.ndarray:
    values = np.full((max(map(len, named.values()), default=0) + 2, len(features)), np.nan)
    for index, codes in named.items():
        values[: len(codes), index] = codes
        # Of a text whose words do not count, any one stands for all.
        values[-2, index] = 0 if features[index].is_text else len(features[index].levels or ())
    return values


def _finish(model: Model, training_set: TrainingSet) -> Plain:
    """What turns the probabilities of the learned classes into the final ones."""
    calibration = None
    if mixture := model.mixture:
        calibration = {
            "ofLog": mixture.weights[0],
            "ofPlain": mixture.weights[1] * mixing.PLAIN_SCALE,
            "floor": mixing.FLOOR,
            "offsets": mixture.offsets,
            "unlearned": mixture.unlearned,
        }
    return {"learned": training_set.present.tolist(), "floor": training_set.floor, "calibration": calibration}


def _tree(model: Model, training_set: TrainingSet, terms: list[Term], probed: dict[int, np.ndarray]) -> Plain:
    assert model.estimator is not None
    tree, values = model.estimator.tree, training_set.dataset.values[training_set.rows]
    leaves, examples = np.unique(tree.apply(training_set.training("coded").matrix), return_index=True)
    chances = dict(zip(leaves.tolist(), model.predict(values[examples]).tolist(), strict=True))
    nodes: list[Plain] = []
    for node, (place, threshold) in enumerate(zip(tree.feature.tolist(), tree.threshold.tolist(), strict=True)):
        if node in chances:
            nodes.append({"chances": chances[node]})
            continue
        term, goes_left = terms[place], (probed[place].astype(float) <= threshold).tolist()
        question = (
            {"upTo": _last_left(term, threshold), "blank": goes_left[-1]} if term.is_number else {"by": goes_left}
        )
        children = {"left": int(tree.children_left[node]), "right": int(tree.children_right[node])}
        nodes.append({"feature": term.feature} | question | children)
    return {"nodes": nodes}


def _last_left(term: Term, threshold: float) -> float:
    """The tree rounds to float32 before it compares, which decides for a value halfway between two known ones."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    edge = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return float(edge * term.scale + term.centre)
