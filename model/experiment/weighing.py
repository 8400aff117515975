"""Which held-out predictions may decide the mixture of each fold: never those of its own rows, or of later ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from model import splits
from model.experiment.tasks import ALL_ROWS, Outcome, SplitData
from model.learn import mixing
from model.learn.catalogue import usual_weights
from model.recipe import Mixture, ModelSpec

# A mixture has few parameters, so a sample settles it, if that has enough rows outside the largest class.
ENOUGH_ROWS, ENOUGH_RARE_ROWS, MOST_CELLS = 3_000, 1_000, 100_000
LEFT_OUT_BLOCKS = 10
HeldOut = tuple[np.ndarray, np.ndarray]  # Readings, and the classes of their rows.


@dataclass(frozen=True, eq=False)
class Fits:
    """One classifier's outcomes as they came from the workers."""

    data: SplitData
    outcomes: dict[int, Outcome]

    def held_out(self) -> dict[int, HeldOut]:
        dataset, folds, parts = self.data.dataset, self.data.folds, {}
        share = enough_rows(self.data) / max(1, int((folds.assignment[0] >= 0).sum()))
        for fold, outcome in sorted(self.outcomes.items()):
            classes = dataset.classes[folds.test(fold)]
            drawn = splits.stratified_sample(classes, int(np.ceil(share * len(classes))), fold)
            parts[fold] = outcome.probabilities[..., drawn, :], classes[drawn]
        return parts


def enough_rows(data: SplitData) -> int:
    rare_share = max(1 - data.class_shares.max(), 1e-9)
    return int(max(ENOUGH_ROWS, min(ENOUGH_RARE_ROWS / rare_share, MOST_CELLS / data.dataset.class_count)))


def mixtures(spec: ModelSpec, fits: Fits, inner: Fits | None = None) -> dict[int, Mixture]:
    """For each fold that needs one, and for `ALL_ROWS`. A single split relies on `inner` folds of its training rows."""
    if not (spec.calibrated or usual_weights(spec)) or not fits.outcomes:
        return {}
    own, within = fits.held_out(), list(inner.held_out().values()) if inner and inner.outcomes else []
    found: dict[int, Mixture] = {}
    for served, sources in _sources(fits.data, list(own)):
        parts = [*within, *(own[fold] for fold in sources)]
        if mixture := _fitted(spec, parts) if parts else fits.data.usual_mixture(spec):
            found |= {fold: mixture.but(unlearned=_unlearned(fits.data, fold)) for fold in served}
    return found


def _unlearned(data: SplitData, fold: int) -> tuple[int, ...]:
    counts = np.bincount(data.dataset.classes[data.train_rows(fold)], minlength=data.dataset.class_count)
    return tuple(np.flatnonzero(counts == 0).tolist())


def _sources(data: SplitData, finished: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Folds that share a mixture, with the folds that it is fitted to."""
    folds = data.folds
    yield [ALL_ROWS], [] if folds.scheme == "test" else [fold for fold in finished if fold < folds.per_repeat]
    if folds.scheme == "loo":
        shares = np.full(LEFT_OUT_BLOCKS, 1 / LEFT_OUT_BLOCKS)
        # Dealt by class, since a block with more of one class would leave the others with less of it.
        first_classes = np.array([data.dataset.classes[folds.test(fold)[0]] for fold in finished])
        blocks = splits.deal(first_classes, None, shares, np.random.default_rng(data.options.seed))
        for block in np.unique(blocks):
            yield np.compress(blocks == block, finished).tolist(), np.compress(blocks != block, finished).tolist()
        return
    for fold in finished:
        # Another repeat tests the same rows.
        others = [
            other for other in finished if other != fold and other // folds.per_repeat == fold // folds.per_repeat
        ]
        yield [fold], [other for other in others if other < fold or folds.scheme != "time"]


def _fitted(spec: ModelSpec, parts: Sequence[HeldOut]) -> Mixture | None:
    readings, classes = np.concatenate([part[0] for part in parts], -2), np.concatenate([part[1] for part in parts])
    if weights := usual_weights(spec):
        return mixing.ensemble_weights(readings, classes, weights)
    return mixing.calibration(readings, classes)


def mixed_outcome(name: str, outcome: Outcome, mixture: Mixture | None, fold: int, data: SplitData) -> Outcome:
    if mixture is None:
        return outcome
    on_training = mixing.mixed(outcome.train_probabilities, mixture)
    return replace(
        outcome,
        probabilities=mixing.mixed(outcome.probabilities, mixture),
        train_probabilities=on_training.astype(np.float32),
        train_accuracy=data.training_accuracy(name, on_training, data.train_rows(fold)),
    )
