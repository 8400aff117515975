"""Categories: a column for each level, or one column of codes for trees."""

from collections.abc import Iterator

import numpy as np

from model.data.dataset import Feature
from model.learn.steps.step import Form, Lesson, Matrix, Step, Term

MOST_ONE_HOT_LEVELS = 64
MOST_ONE_HOT_CELLS = 100_000_000
ALL_LEVELS = 10**9
MANY_LEVELS = 25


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
        self.factors = np.ones(size, np.float32)

    def _codes(self, values: np.ndarray) -> np.ndarray:
        return np.minimum(np.where(np.isnan(values), 0, values + 1), len(self.names)).astype(np.intp)

    def ranks(self, values: np.ndarray) -> np.ndarray:
        return self.rank[self._codes(values)]

    def width(self, most: int) -> int:
        return min(len(self.kept) + self.has_rare, most)

    def name(self, rank: int, pooled_from: int) -> str:
        return self.names[self.kept[rank]] if rank < min(len(self.kept), pooled_from) else "(rare values)"


def _shrinkage(ranks: np.ndarray, size: int, classes: np.ndarray) -> np.ndarray:
    """For each of many levels, a factor from 0 to 1 on its column, which acts as a stronger penalty.

    It follows how much more the levels differ in class than luck explains (empirical Bayes, by the method of moments).
    """
    from scipy.special import bdtrc

    class_count = int(classes.max()) + 1
    counts = np.bincount(ranks * class_count + classes, minlength=size * class_count).reshape(size, -1)
    sizes, shares = counts.sum(1, keepdims=True), np.bincount(classes) / len(classes)
    expected = np.maximum(sizes * shares, 1e-9)
    by_luck = (np.count_nonzero(sizes) - 1) * (class_count - 1)
    excess = ((counts - expected) ** 2 / expected).sum() - by_luck
    variance = 0.0
    if excess > 2 * np.sqrt(2 * by_luck) > 0:
        # Other columns hide part of a level's effect, so the variance of the log-odds is taken twice.
        variance = 2 * excess / ((len(classes) - (sizes**2).sum() / len(classes)) * (1 - shares @ shares) / 2)
    # One telling level among hundreds hardly shows in their sum.
    stands_out = bdtrc(counts - 1, sizes, shares).min(1) < 0.05 / counts.size
    return np.where(stands_out, 1, np.sqrt(min(variance, 1))).astype(np.float32)


class Categories(Step):
    @staticmethod
    def takes(feature: Feature) -> bool:
        return feature.levels is not None

    def __init__(self, features: dict[int, Feature], values: np.ndarray, lesson: Lesson) -> None:
        self.features, classes = features, lesson.classes
        is_common_class = (classes == np.bincount(classes).argmax()).astype(float)
        self.levels = {
            place: _Levels(feature, values[:, place], is_common_class) for place, feature in features.items()
        }
        for place, levels in self.levels.items():
            if len(levels.kept) > MANY_LEVELS and not lesson.plain_levels:
                levels.factors = _shrinkage(levels.ranks(values[:, place]), len(levels.factors), classes)
        self.most_levels = int(np.clip(MOST_ONE_HOT_CELLS / len(values) / len(features), 8, MOST_ONE_HOT_LEVELS))

    def _widths(self, form: Form) -> list[int]:
        most = {"coded": 1, "scaled": self.most_levels, "sparse": ALL_LEVELS}[form]
        return [levels.width(most) for levels in self.levels.values()]

    def width(self, form: Form) -> int:
        return sum(self._widths(form))

    def _ones(self, values: np.ndarray, form: Form) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each category, the rows and columns of the block that are set, and their values."""
        rows, start = np.arange(len(values)), 0
        for (place, levels), width in zip(self.levels.items(), self._widths(form), strict=True):
            ranks = levels.ranks(values[:, place])
            # Without a column for rare levels, an unseen one sets none.
            shown = rows if levels.has_rare or width < len(levels.kept) else np.flatnonzero(ranks < width)
            columns = np.minimum(ranks[shown], width - 1)
            yield shown, start + columns, levels.factors[columns]
            start += width

    def write(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        if form == "coded":
            for column, (place, levels) in enumerate(self.levels.items()):
                block[:, column] = np.argsort(levels.by_share)[levels.ranks(values[:, place])]
        else:
            for rows, columns, factors in self._ones(values, form):
                block[rows, columns] = factors

    def sparse_block(self, values: np.ndarray) -> Matrix:
        from scipy import sparse

        ones = self._ones(values, "sparse")
        rows, columns, factors = map(np.concatenate, zip(*ones, strict=True))
        shape = (len(values), self.width("sparse"))
        return sparse.csr_array((factors, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)

    def terms(self, form: Form) -> list[Term]:
        terms = []
        for (place, levels), width in zip(self.levels.items(), self._widths(form), strict=True):
            name = self.features[place].name
            if form == "coded":
                terms.append(Term(place, name, levels=tuple(levels.name(rank, ALL_LEVELS) for rank in levels.by_share)))
            else:
                pooled_from = width - (width < len(levels.kept) + levels.has_rare)
                terms += [
                    Term(place, f"{name} = {levels.name(rank, pooled_from)}", factor=float(levels.factors[rank]))
                    for rank in range(width)
                ]
        return terms

    def level_counts(self) -> list[int]:
        return [len(levels.by_share) for levels in self.levels.values()]
