"""What each value of a row adds to the log-odds of a class. Nothing here may import pandas.

A contribution is the mean of two effects: of putting the value into other rows, and of taking it out of its own row.
That is the Shapley value if columns act alone or in pairs. The first effect is a curve that all rows share, and it
still speaks where a model is so sure that no single change moves it. The second costs predictions for each row,
so it is measured only for the row's leading features.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.data.dataset import Dataset
from model.experiment.tasks import SplitData
from model.experiment.wording import telling_words
from model.learn.catalogue import FITTABLE
from model.learn.fitting import TrainingSet
from model.learn.prepare import best_features
from model.recipe import ModelSpec

LogOdds = Callable[[np.ndarray], np.ndarray]  # From feature values to each class's log-odds against the rest.

SMALLEST_PROBABILITY = 1e-12
BEYOND_THE_RANGE = np.array([0.25, 2, 100])  # Further points of a curve, in widths of the training range.
MOST_TYPICAL_VALUES, MOST_TYPICAL_LEVELS = 20_000, 300
MANY_LEVELS, BACKGROUND_FOR_MANY_LEVELS = 64, 3
SCREENING_ROWS, MOST_SCREENED, CELLS_AT_ONCE = 12, 600, 2_000_000
NEGLIGIBLE, FAINTEST_REASON = 0.01, 0.05  # In log-odds.
LEAST_PROMISE = 0.2  # Of the row's most promising feature.
FAINTEST_SHARE = 0.1  # Of the row's largest contribution, for or against.


@dataclass(frozen=True)
class Effort:
    features: int = 40  # That get a curve. Any others count as nothing.
    points: int = 21  # Of a number's curve.
    background: int = 24  # Mixed rows that a value is put into.
    leading: int = 5  # Features that are taken out of each row.
    replacements: int = 3  # Values that take their place.


def contributions(spec: ModelSpec, fold: int, values: np.ndarray, wanted: np.ndarray, data: SplitData) -> np.ndarray:
    """Rows by features, each row for its wanted class. A row's figures do not depend on the other rows."""

    def make() -> Explainer:
        fitted = data.model(spec, fold).estimator
        effort = Effort()
        if fitted and fitted.linear:
            # It answers quickly, and its curves are all but straight.
            effort = Effort(features=CELLS_AT_ONCE // len(data.dataset.features), points=9, background=8)
        return Explainer(log_odds_of(spec, fold, data), data, fold, effort)

    return data.kept("explainer", (repr(spec), fold), make).contributions(values, wanted)


def column_starts(dataset: Dataset) -> np.ndarray:
    """The first feature of each column."""
    return np.sort(np.unique([feature.column for feature in dataset.features], return_index=True)[1])


def leading_reasons(
    spec: ModelSpec, fold: int, values: np.ndarray, wanted: np.ndarray, count: int, data: SplitData
) -> tuple[np.ndarray, dict[tuple[int, int], list[str]]]:
    """For each row, the strongest feature of the columns that raise its chance most, or -1 where too few do.

    For those that are texts, also the telling words, by row and feature.
    """
    by_feature, starts = contributions(spec, fold, values, wanted, data), column_starts(data.dataset)
    by_column = np.add.reduceat(by_feature, starts, axis=1)
    parts = np.split(by_feature, starts[1:], axis=1)
    strongest = starts + np.column_stack([part.argmax(1) for part in parts])
    least = np.maximum(FAINTEST_REASON, FAINTEST_SHARE * np.abs(by_column).max(1, keepdims=True))
    order = np.argsort(-by_column, axis=1, kind="stable")[:, :count]
    places = np.take_along_axis(np.where(by_column >= least, strongest, -1), order, axis=1)
    return places, telling_words(spec, fold, values, wanted, places, data)


def log_odds_of(spec: ModelSpec, fold: int, data: SplitData) -> LogOdds:
    """A linear model's are read from its weights, before any calibration, since its probabilities round to 0 and 1."""
    model, training_set = data.model(spec, fold), data.training_set(fold)
    if model.estimator is None or model.estimator.linear is None:
        return lambda values: _against_the_rest(np.log(np.maximum(model.predict(values), SMALLEST_PROBABILITY)))
    weights, intercepts = model.estimator.linear
    present = training_set.present

    def from_weights(values: np.ndarray) -> np.ndarray:
        scores = training_set.preparation.matrix(values, FITTABLE[spec.key].form) @ weights.T.astype(float) + intercepts
        if len(weights) == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        if model.factors is not None:
            scores += np.log(model.factors)
        log_odds = np.zeros((len(values), data.dataset.class_count))
        log_odds[:, present] = _against_the_rest(scores)
        return log_odds

    return from_weights


def _against_the_rest(scores: np.ndarray) -> np.ndarray:
    padded = np.pad(scores, ((0, 0), (1, 1)), constant_values=-np.inf)
    before = np.logaddexp.accumulate(padded, axis=1)[:, :-2]
    after = np.logaddexp.accumulate(padded[:, ::-1], axis=1)[:, ::-1][:, 2:]
    return scores - np.logaddexp(before, after)


def _spread_over(values: np.ndarray, count: int) -> np.ndarray:
    """The middle values of equal parts, in order."""
    return np.sort(values, axis=0)[((np.arange(count) + 0.5) * len(values) / count).astype(int)]


def _mixed_rows(values: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Each feature's typical values, combined at random. Real rows can be too clear for one value to move them."""
    typical = _spread_over(values[rows[:MOST_TYPICAL_LEVELS]], count)
    return np.random.default_rng(0).permuted(typical, axis=0)


def _points(known: np.ndarray, count: int) -> np.ndarray:
    """Quantiles with both ends, and even steps between those for a long tail. Without gaps."""
    distinct = np.unique(known[~np.isnan(known)])
    if len(distinct) <= count:
        return distinct
    evenly = np.searchsorted(distinct, np.linspace(distinct[0], distinct[-1], count // 3))
    return np.union1d(_spread_over(known[~np.isnan(known)], count - count // 3), distinct[evenly])


def _candidates(training_set: TrainingSet) -> np.ndarray:
    """The features that a model may use. Thousands are too many to try, so the F statistic chooses among them."""
    terms = training_set.preparation.terms("coded")
    if len(used := np.unique([term.feature for term in terms])) <= MOST_SCREENED:
        return used
    values = training_set.dataset.values[training_set.rows]
    return best_features(training_set.preparation, values, training_set.classes, MOST_SCREENED)


class _Curve:
    """What a feature's value adds to the log-odds of other rows, beyond what its training values add on average."""

    def __init__(self, log_odds: LogOdds, background: np.ndarray, place: int, known: np.ndarray, points: int) -> None:
        """Without `points`, the values are levels, and each is tried as it comes."""
        self._log_odds, self._background, self._place = log_odds, background, place
        self._grid = _points(known, points) if points else np.empty(0)
        if len(self._grid):
            beyond = BEYOND_THE_RANGE * (np.ptp(self._grid) or 1)
            self._grid = np.concatenate([self._grid[0] - beyond[::-1], self._grid, self._grid[-1] + beyond])
        tried = self._tried(np.append(self._grid, np.nan))
        self._heights, self._if_missing = tried[:-1].mean(1), tried[-1].mean(0)
        typical = known if len(np.unique(known)) <= MOST_TYPICAL_LEVELS or points else known[:MOST_TYPICAL_LEVELS]
        self._centre = self._uncentred(typical).mean(0)

    def _tried(self, values: np.ndarray) -> np.ndarray:
        """Values by background rows by classes."""
        rows = np.tile(self._background, (len(values), 1))
        rows[:, self._place] = np.repeat(values, len(self._background))
        return self._log_odds(rows).reshape(len(values), len(self._background), -1)

    def _uncentred(self, values: np.ndarray) -> np.ndarray:
        if not len(self._grid):
            levels, places = np.unique(values, return_inverse=True)
            return self._tried(levels).mean(1)[places]
        heights = np.column_stack([np.interp(values, self._grid, own) for own in self._heights.T])
        heights[np.isnan(values)] = self._if_missing
        return heights

    def at(self, values: np.ndarray) -> np.ndarray:
        """Values by classes."""
        return self._uncentred(values) - self._centre


class Explainer:
    def __init__(self, log_odds: LogOdds, data: SplitData, fold: int, effort: Effort) -> None:
        self._log_odds, self._effort, dataset = log_odds, effort, data.dataset
        rows = np.random.default_rng(0).permutation(data.train_rows(fold))[:MOST_TYPICAL_VALUES]
        background = _mixed_rows(dataset.values, rows, effort.background)
        self._places = self._screened(dataset.values, rows, _candidates(data.training_set(fold)))
        self._curves, self._replacements, interplay = [], [], []
        for place in self._places.tolist():
            known, levels = dataset.values[rows, place], dataset.features[place].levels
            others = background[:BACKGROUND_FOR_MANY_LEVELS] if len(levels or ()) > MANY_LEVELS else background
            curve = _Curve(log_odds, others, place, known, effort.points if levels is None else 0)
            replacements, counts = np.unique(_spread_over(known, effort.replacements), return_counts=True)
            self._curves.append(curve)
            self._replacements.append((replacements, counts / counts.sum(), curve.at(replacements)))
            interplay.append(self._interplay(curve, place, background, known))
        self._interplays = np.array(interplay)

    def _screened(self, values: np.ndarray, rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Of very many features, those that move a few rows most."""
        if len(candidates) <= self._effort.features:
            return candidates
        background = _mixed_rows(values, rows, SCREENING_ROWS)
        intact, moves = self._log_odds(background), []
        for places in np.array_split(
            candidates, min(len(candidates), 1 + len(candidates) * background.size // CELLS_AT_ONCE)
        ):
            changed = np.tile(background, (len(places), 1, 1))
            for own, place in zip(changed, places, strict=True):
                own[:, place] = _probes(values[rows, place], SCREENING_ROWS)
            answers = self._log_odds(np.concatenate(changed)).reshape(len(places), *intact.shape)
            moves.append(((answers - intact) ** 2).mean((1, 2)))
        return np.sort(candidates[np.argsort(-np.concatenate(moves), kind="stable")[: self._effort.features]])

    def _interplay(self, curve: _Curve, place: int, background: np.ndarray, known: np.ndarray) -> float:
        """How far the feature's effect in single rows typically lies from its curve."""
        both = np.concatenate([background, background])
        both[len(background) :, place] = _probes(known, len(background))
        before, after = np.split(self._log_odds(both) - curve.at(both[:, place]), 2)
        return float(np.sqrt(((after - before) ** 2).mean()))

    def contributions(self, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        rows = np.arange(len(values))
        shared = np.column_stack(
            [curve.at(values[:, place])[rows, wanted] for curve, place in zip(self._curves, self._places, strict=True)]
        )
        # What speaks for the class comes first, as the reasons are taken from that.
        promise = np.maximum(shared, -shared / 2) + self._interplays / 2
        is_leading = np.zeros(shared.shape, bool)
        np.put_along_axis(is_leading, np.argsort(-promise, 1, kind="stable")[:, : self._effort.leading], True, 1)
        is_leading &= promise >= LEAST_PROMISE * promise.max(1, keepdims=True)
        own = shared.copy()
        if len(interacting := np.flatnonzero(self._interplays > NEGLIGIBLE)):
            intact = self._log_odds(values)[rows, wanted]
            for at in interacting[is_leading[:, interacting].any(0)]:
                led = is_leading[:, at]
                own[led, at] = self._taken_out(at, values[led], wanted[led], intact[led], shared[led, at])
            # Where the leading features fall short of their curves, as in a sure row, the others must not overtake.
            leading = shared * is_leading
            damping = (own * leading).sum(1) / np.maximum((leading**2).sum(1), NEGLIGIBLE**2)
            is_damped = ~is_leading & (self._interplays > NEGLIGIBLE)
            own = np.where(is_damped, shared * damping.clip(0, 1)[:, None], own)
        found = np.zeros(values.shape, np.float32)
        found[:, self._places] = (shared + own) / 2
        return found

    def _taken_out(
        self, at: int, values: np.ndarray, wanted: np.ndarray, intact: np.ndarray, shared: np.ndarray
    ) -> np.ndarray:
        """What the rows lose with other values. The curve makes up for what is untypical about those few."""
        place, losses = self._places[at], np.zeros(len(values))
        for replacement, share, heights in zip(*self._replacements[at], strict=True):
            differs = values[:, place] != replacement
            losses[~differs] += share * shared[~differs]
            if differs.any():
                changed, classes = values[differs], wanted[differs]
                changed[:, place] = replacement
                without = self._log_odds(changed)[np.arange(len(changed)), classes]
                losses[differs] += share * (intact[differs] - without + heights[classes])
        return losses


def _probes(known: np.ndarray, count: int) -> np.ndarray:
    """Values from all over a feature's range, with rare ones and a gap among them."""
    points = _points(known, count - 1)
    return np.resize(np.append(points, np.nan) if np.isnan(known).any() else points, count)
