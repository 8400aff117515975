"""Turning features into matrices. Everything here is learned from training rows alone."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from model.data.dataset import Feature

# scaled: standardised numbers and one-hot levels. sparse: the same with every level. coded: one column a feature.
Form = Literal["scaled", "sparse", "coded"]
Matrix = Any  # A float32 array, or a SciPy sparse one.

MOST_ONE_HOT_LEVELS = 64
MOST_ONE_HOT_CELLS = 100_000_000
HUGE = 1e30


@dataclass(frozen=True)
class Term:
    """One column of a matrix, in the user's terms."""

    feature: int
    name: str
    centre: float = 0.0
    scale: float = 1.0
    levels: tuple[str, ...] | None = None  # Of a coded column, by code.
    is_number: bool = False


class _Levels:
    """One category. Its levels are ranked by frequency; rare and unseen ones share the last rank."""

    def __init__(self, feature: Feature, values: np.ndarray, is_common_class: np.ndarray) -> None:
        self.names = ("(missing)", *(feature.levels or ()))
        codes = self._codes(values)
        counts = np.bincount(codes, minlength=len(self.names) + 1)
        # Ties go by first appearance, so that the spelling of levels cannot change a result.
        first = np.full(len(counts), len(codes))
        first[codes[::-1]] = np.arange(len(codes))[::-1]
        order = np.lexsort((first, -counts))
        self.kept = order[counts[order] >= (1 if np.count_nonzero(counts) <= 12 else 3)]
        self.rank = np.full(len(counts), len(self.kept))
        self.rank[self.kept] = np.arange(len(self.kept))
        # In order of class share, one split can part the levels as well as any grouping (Breiman et al., 1984).
        ranks, size = self.rank[codes], len(self.kept) + 1
        hits = np.bincount(ranks, is_common_class, size) + 10 * is_common_class.mean()
        self.by_share = np.argsort(hits / (np.bincount(ranks, minlength=size) + 10), kind="stable")
        self.has_rare = bool((ranks == len(self.kept)).any())

    def _codes(self, values: np.ndarray) -> np.ndarray:
        return np.minimum(np.where(np.isnan(values), 0, values + 1), len(self.names)).astype(np.intp)

    def ranks(self, values: np.ndarray) -> np.ndarray:
        return self.rank[self._codes(values)]

    def width(self, most: int) -> int:
        return min(len(self.kept) + self.has_rare, most)

    def name(self, rank: int, pooled_from: int) -> str:
        return self.names[self.kept[rank]] if rank < min(len(self.kept), pooled_from) else "(rare values)"


class Preparation:
    def __init__(
        self, features: tuple[Feature, ...], values: np.ndarray, classes: np.ndarray, used: np.ndarray | None = None
    ) -> None:
        self.features = features
        chosen = range(len(features)) if used is None else used.tolist()
        self.numbers = np.array([index for index in chosen if features[index].levels is None], int)
        is_common_class = (classes == np.bincount(classes).argmax()).astype(float)
        self.categories = {
            index: _Levels(features[index], values[:, index], is_common_class)
            for index in chosen
            if features[index].levels is not None
        }
        self.most_levels = int(
            np.clip(MOST_ONE_HOT_CELLS / len(values) / max(1, len(self.categories)), 8, MOST_ONE_HOT_LEVELS)
        )
        numbers = np.clip(values[:, self.numbers], -HUGE, HUGE)
        missing = np.isnan(numbers)
        self.gappy = np.flatnonzero(missing.any(0))
        numbers[:, missing.all(0)] = 0
        ways = np.array([features[index].fill for index in self.numbers], str)
        # Trees work in float32, where an outlier in the mean and spread would blur all other values together.
        low, self.middle, high = _quartiles(numbers)
        self.fills = np.select([ways == "median", ways == "mean"], [self.middle, np.nanmean(numbers, axis=0)])
        np.copyto(numbers, self.fills, where=missing)
        self.mean, spread = numbers.mean(0), numbers.std(0)
        self.spread = np.where(spread > 1e-12 * np.abs(self.mean), spread, 1.0)
        self.body = np.where(high > low, high - low, self.spread)

    def matrix(self, values: np.ndarray, form: Form) -> Matrix:
        numbers = np.clip(values[:, self.numbers], -HUGE, HUGE)
        missing = np.isnan(numbers)
        np.copyto(numbers, self.fills, where=missing)
        centre, scale = (self.middle, self.body) if form == "coded" else (self.mean, self.spread)
        numbers -= centre
        numbers /= scale
        start = len(self.numbers) + len(self.gappy)
        widths = self._widths(form)
        is_sparse = form == "sparse" and self.needs_sparse
        matrix = np.zeros((len(values), start + (0 if is_sparse else sum(widths))), np.float32)
        matrix[:, : len(self.numbers)] = np.clip(numbers, -1e9, 1e9, out=numbers)
        matrix[:, len(self.numbers) : start] = missing[:, self.gappy]
        rows, hot = np.arange(len(values)), []
        for (index, levels), width in zip(self.categories.items(), widths, strict=True):
            ranks = levels.ranks(values[:, index])
            if form == "coded":
                matrix[:, start] = np.argsort(levels.by_share)[ranks]
            else:
                # Without a column for rare levels, an unseen one sets none.
                shown = rows if levels.has_rare or width < len(levels.kept) else np.flatnonzero(ranks < width)
                hot.append((shown, start + np.minimum(ranks[shown], width - 1)))
            start += width
        if is_sparse:
            return _with_sparse_ones(matrix, hot, start)
        for cells in hot:
            matrix[cells] = 1
        return matrix

    @property
    def needs_sparse(self) -> bool:
        return self._widths("sparse") != self._widths("scaled")

    def _widths(self, form: Form) -> list[int]:
        most = {"coded": 1, "scaled": self.most_levels, "sparse": 10**9}[form]
        return [levels.width(most) for levels in self.categories.values()]

    def level_counts(self) -> np.ndarray:
        """For each column of the coded matrix, its number of levels; 0 for a number."""
        categories = [len(levels.by_share) for levels in self.categories.values()]
        return np.array([0] * len(self.numbers) + [2] * len(self.gappy) + categories)

    def terms(self, form: Form) -> list[Term]:
        centres, scales = (self.middle, self.body) if form == "coded" else (self.mean, self.spread)
        terms = [
            Term(index, self.features[index].name, centre, scale, is_number=True)
            for index, centre, scale in zip(self.numbers.tolist(), centres, scales, strict=True)
        ]
        for index in self.numbers[self.gappy].tolist():
            name = self.features[index].name
            terms.append(
                Term(index, name, levels=("(filled)", "(missing)"))
                if form == "coded"
                else Term(index, f"{name} is missing")
            )
        for (index, levels), width in zip(self.categories.items(), self._widths(form), strict=True):
            name = self.features[index].name
            if form == "coded":
                terms.append(Term(index, name, levels=tuple(levels.name(rank, 10**9) for rank in levels.by_share)))
            else:
                pooled_from = width - (width < len(levels.kept) + levels.has_rare)
                terms += [Term(index, f"{name} = {levels.name(rank, pooled_from)}") for rank in range(width)]
        return terms


def _quartiles(numbers: np.ndarray) -> list[np.ndarray]:
    """Of each column's present values. `np.nanquantile` would loop over the columns in Python."""
    ordered, columns = np.sort(numbers, axis=0), np.arange(numbers.shape[1])
    places = np.outer([0.25, 0.5, 0.75], (~np.isnan(ordered)).sum(0) - 1)
    return [
        (ordered[np.floor(at).astype(int), columns] + ordered[np.ceil(at).astype(int), columns]) / 2 for at in places
    ]


def _with_sparse_ones(dense: np.ndarray, hot: list[tuple[np.ndarray, np.ndarray]], width: int) -> Matrix:
    from scipy import sparse

    rows, columns = (np.concatenate(part).astype(np.int32) for part in zip(*hot, strict=True))
    shape = (len(dense), width - dense.shape[1])
    ones = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns - dense.shape[1])), shape=shape)
    return sparse.hstack([sparse.csr_array(dense), ones], format="csr")


def best_features(preparation: Preparation, values: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """By the F statistic; a category counts as its most telling level."""
    from sklearn.feature_selection import f_classif

    scores = np.nan_to_num(f_classif(preparation.matrix(values, "scaled"), classes)[0])
    merits = np.zeros(len(preparation.features))
    np.maximum.at(merits, [term.feature for term in preparation.terms("scaled")], scores)
    return np.sort(np.argsort(-merits, kind="stable")[:count])
