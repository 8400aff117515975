"""What acting on the likeliest rows is worth, in a new batch like the tested rows.

A way of acting is a weight for each tested prediction: 1 if it is acted on, and a fraction where a tie is split.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from model.evaluate.blank_rows import find_blank_rows
from model.evaluate.estimates import Estimate, margin
from model.evaluate.intervals import Z, design_effect
from model.evaluate.predictions import Predictions
from model.recipe import Stakes

BLOCKS = 10
CURVE_STEPS = 50
DRAWS = 10_000
FEWEST_ROWS = 10  # A shorter top of the tested rows says too little, so this many stand in for it.
BAND_ROWS, MOST_BANDS = 25, 10


@dataclass(frozen=True)
class Outlook:
    """What to expect of one batch. The intervals cover the luck of the test and that of the batch."""

    acted: float
    finds: Estimate
    total: Estimate  # Undefined without the value of a find.


@dataclass(frozen=True)
class Plan:
    outlook: Outlook
    cut: float  # The lowest chance that is acted on.
    is_full: bool  # It is the capacity that ends the list, not the cut.
    everyone: Outlook
    at_random: Outlook  # As many rows as the plan acts on.


@dataclass(frozen=True, eq=False)
class Stop:
    """Where a list of new rows ends."""

    is_acted_on: np.ndarray
    outlook: Outlook


def best_cut(chances: np.ndarray, gains: np.ndarray) -> float:
    """The chance from which acting gains most, or infinity if nothing gains. The chances must be descending."""
    ends = np.flatnonzero(np.diff(chances, append=-1))
    totals = np.cumsum(gains)[ends]
    if not len(totals) or totals.max() <= 0:
        return np.inf
    last = ends[totals.argmax()]
    return 0.0 if last == len(chances) - 1 else float(chances[last] + chances[last + 1]) / 2


class Worth:
    """Of one classifier, for the class looked for."""

    def __init__(self, predictions: Predictions, stakes: Stakes) -> None:
        self.predictions, self.stakes, study = predictions, stakes, predictions.study
        self.is_case = predictions.actual == study.of_interest
        self.chances = predictions.probabilities[:, study.of_interest]
        self._order = np.argsort(-self.chances, kind="stable")
        self._in_first_repeat = predictions.repeat_of_fold[predictions.fold_of_row] == predictions.repeat_of_fold[0]
        self.blank_rows = len(find_blank_rows(study).rows)
        self.batch = stakes.batch or self.blank_rows or int(self._in_first_repeat.sum())

    @cached_property
    def cut(self) -> float:
        """The one for new rows. A test file only tests, so with one the table's own rows choose it."""
        if self.stakes.value is None:
            return 0.0
        if self._within_table:
            return self._within_table.cut
        return self._cut_among(self._order)

    @cached_property
    def plan(self) -> Plan:
        capacity = min(self.stakes.capacity or self.batch, self.batch)
        is_full = bool(np.mean(self.chances >= self.cut) >= capacity / self.batch)
        top = self._top(capacity / self.batch)
        weights = np.minimum(self._past_cut, top)
        if is_full:
            outlook = self._outlook(weights, capacity)
            cut = max(self.cut, float(self.chances[top > 0].min()))
        else:
            outlook, cut = self._outlook(weights, self.batch, is_share=True), self.cut
        everyone = np.ones(len(weights))
        return Plan(
            outlook, cut, is_full, self._outlook(everyone, self.batch), self._outlook(everyone, round(outlook.acted))
        )

    def curve(self) -> pd.DataFrame:
        """For each length of the list. Its peak is flattered by having been picked, which the plan is not."""
        lines = []
        for acted in np.unique(np.linspace(0, self.batch, CURVE_STEPS + 1).round().astype(int)):
            weights = self._top(acted / self.batch)
            outlook, random_finds = self._outlook(weights, acted), acted * self.is_case.mean()
            lines.append(
                self._line(outlook)
                | {"chance_from": self.chances[weights > 0].min() if acted else np.nan}
                | {"random_finds": random_finds, "random_total": self._total(random_finds, acted)}
            )
        return pd.DataFrame(lines)

    def summary(self) -> pd.DataFrame:
        plan = self.plan
        ways = {"plan": plan.outlook, "at_random": plan.at_random, "everyone": plan.everyone}
        frame = pd.DataFrame([{"way": way} | self._line(outlook) for way, outlook in ways.items()])
        return frame.assign(chance_from=[plan.cut if plan.outlook.acted else np.nan, np.nan, np.nan])

    def stop_among(self, chances: np.ndarray) -> Stop:
        """For new rows with these chances. Tested rows with like chances say what to expect of them."""
        likeliest = np.argsort(-chances, kind="stable")[: self.stakes.capacity]
        is_acted_on = np.zeros(len(chances), bool)
        is_acted_on[likeliest] = chances[likeliest] >= self.cut
        return Stop(is_acted_on, self._outlook(self._like(chances[is_acted_on]), int(is_acted_on.sum())))

    @cached_property
    def _within_table(self) -> "Worth | None":
        selection, name = self.predictions.selection, self.predictions.name
        return Worth(Predictions(selection, name), self.stakes) if selection and selection.scored_folds(name) else None

    def _cut_among(self, ordered: np.ndarray) -> float:
        return best_cut(self.chances[ordered], self._total(self.is_case[ordered], 1))

    @cached_property
    def _past_cut(self) -> np.ndarray:
        """Each row meets a cut that other rows chose: none of its group, and none of its own repeats."""
        if self.stakes.value is None or self._within_table or np.isinf(self.cut):
            return (self.chances >= self.cut).astype(float)
        units = self.predictions.units
        blocks = (np.random.default_rng(0).permutation(units.max() + 1) % BLOCKS)[units]
        cuts = np.array([self._cut_among(self._order[blocks[self._order] != block]) for block in range(BLOCKS)])
        return (self.chances >= cuts[blocks]).astype(float)

    def _top(self, share: float) -> np.ndarray:
        count = min(max(share * len(self.chances), FEWEST_ROWS * self.predictions.repeats), len(self.chances))
        last = self.chances[self._order[int(np.ceil(count - 1e-6)) - 1]]
        is_above, is_tied = self.chances > last, self.chances == last
        return is_above + is_tied * (count - is_above.sum()) / is_tied.sum()

    def _like(self, chances: np.ndarray) -> np.ndarray:
        """Weights that give the tested rows the spread of these chances, band by band."""
        if not len(chances):
            return np.zeros(len(self.chances))
        top = self._top(float(np.mean(self.chances >= chances.min())))
        past_cut = np.minimum(top, self._past_cut)
        weights = past_cut if past_cut.any() else top
        tested = self.chances[weights > 0]
        count = int(np.clip(len(tested) // (BAND_ROWS * self.predictions.repeats), 1, MOST_BANDS))
        # Each band starts at a tested chance, so none is empty.
        starts = np.unique(np.quantile(tested, np.arange(count) / count, method="lower"))
        bands = np.searchsorted(starts[1:], self.chances, "right")
        wanted = np.bincount(np.searchsorted(starts[1:], chances, "right"), minlength=len(starts))
        return weights * (wanted / np.bincount(bands, weights))[bands]

    def _total(self, finds: np.ndarray, acted: np.ndarray | float) -> np.ndarray:
        return finds * (np.nan if self.stakes.value is None else self.stakes.value) - acted * self.stakes.cost

    def _outlook(self, weights: np.ndarray, rows: int, is_share: bool = False) -> Outlook:
        """Of acting on that many rows, or with `is_share` on those among them that pass the cut."""
        random = np.random.default_rng(0)
        if not rows or not weights.any():
            return Outlook(0, Estimate(0, 0, 0), Estimate(*self._total(np.zeros(3), 0)))
        acted, acted_draws = float(rows), np.full(DRAWS, float(rows))
        if is_share:
            share, acted_draws = self._counts(weights, np.ones(len(weights)), acted_draws, random)
            acted, acted_draws = share * rows, np.minimum(acted_draws, self.stakes.capacity or rows)
        rate, find_draws = self._counts(self.is_case.astype(float), weights, acted_draws, random)
        finds = np.float64(rate * acted)
        total = _estimate(self._total(np.asarray(finds), acted), self._total(find_draws, acted_draws))
        return Outlook(acted, _estimate(finds, find_draws), total)

    def _counts(
        self, hits: np.ndarray, weights: np.ndarray, trials: np.ndarray, random: np.random.Generator
    ) -> tuple[float, np.ndarray]:
        """The weighted share of hits, and a beta-binomial draw of the hits among each number of new trials."""
        own, among = self.predictions, weights > 0
        share = float(np.average(hits, weights=weights))
        # As many independent rows as the tested ones are worth, by their weights, groups, repeats and folds.
        evidence = weights.sum() ** 2 / (weights**2).sum() / design_effect(hits[among], own.units[among])
        if 0 < share < 1 and (half := margin(own, weights * (hits - share) / weights.mean())) > 0:
            evidence = min(evidence, share * (1 - share) * (Z / half) ** 2)
        shares = random.beta(share * evidence + 0.5, (1 - share) * evidence + 0.5, DRAWS)
        # New rows come in groups too, whose rows hit or miss together.
        once = among & self._in_first_repeat
        together = design_effect(hits[once], own.units[once]) if once.any() else 1.0
        lots = np.maximum(1, np.round(trials / together)).astype(np.int64)
        return share, random.binomial(lots, shares) * trials / lots

    def _line(self, outlook: Outlook) -> dict[str, object]:
        study = self.predictions.study
        about = {"classifier": self.predictions.name, "class": study.dataset.class_names[study.of_interest]}
        finds = dict(zip(("finds", "finds_low", "finds_high"), outlook.finds, strict=True))
        total = dict(zip(("total", "total_low", "total_high"), outlook.total, strict=True))
        return {**about, "batch": self.batch, "acted_on": outlook.acted, **finds, **total}


def _estimate(value: np.ndarray | np.float64, draws: np.ndarray) -> Estimate:
    low, high = np.quantile(draws, [0.025, 0.975], method="nearest")
    return Estimate(float(value), float(np.minimum(low, value)), float(np.maximum(high, value)))
