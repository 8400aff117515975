"""Free text: TF-IDF of words, word pairs and letter groups, or what a linear model of those says about each class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.data.dataset import Feature
from model.data.tokens import Counts
from model.learn.steps.step import Form, Lesson, Matrix, Step, Term, side_by_side
from model.learn.steps.wide_logistic import fit_wide, softmax
from model.splits import inner_folds

FEWEST_TEXTS, MOST_COLUMNS, MOST_WEIGHTS = 2, 150_000, 10_000_000
FREEDOM, STEPS = 10.0, 12  # Of the model behind the compact form.
INNER_FOLDS, INNER_FOLDS_IF_LARGE, LARGE = 5, 3, 10_000
LEAST_GAIN = 2.0  # In log likelihood. Noise gains as much in one table out of forty.
FAINT, MANY_CLASSES = 0.02, 10
WIDEST_SPREAD = 2.0


class Vocabulary:
    """The words, word pairs and letter groups that the training rows share, each weighted by its rarity."""

    def __init__(self, counts: list[Counts], most: int) -> None:
        self.kept, self.rarities, self.holders = [], [], []
        for part in counts:
            holders = np.bincount(part.indices, minlength=part.shape[1])
            kept = np.flatnonzero(holders >= FEWEST_TEXTS)
            kept = np.sort(kept[np.argsort(-holders[kept], kind="stable")[:most]])
            self.kept.append(kept)
            self.holders.append(holders[kept])
            self.rarities.append((np.log((1 + part.shape[0]) / (1 + holders[kept])) + 1).astype(np.float32))
        self.width = sum(map(len, self.kept))

    def _weighted(self, counts: list[Counts]) -> list[tuple[Matrix, np.ndarray]]:
        """Each part, with the factors that give its rows a squared length of a half."""
        parts = []
        for part, kept, rarities in zip(counts, self.kept, self.rarities, strict=True):
            own = part[:, kept]
            own.data = (1 + np.log(own.data)) * rarities[own.indices]
            squares = type(own)((own.data**2, own.indices, own.indptr), shape=own.shape).sum(1)
            parts.append((own, 1 / np.sqrt(2 * np.maximum(squares, 1))))
        return parts

    def matrix(self, counts: list[Counts]) -> Matrix:
        from scipy import sparse

        parts = self._weighted(counts)
        for own, factors in parts:
            own.data *= np.repeat(factors, np.diff(own.indptr))
        return sparse.hstack([own for own, _ in parts], format="csr", dtype=np.float32)

    def usual_values(self, counts: list[Counts]) -> list[np.ndarray]:
        """For each part, what a single occurrence is worth in a text of the usual length."""
        return [
            rarities * np.median(factors[np.diff(own.indptr) > 0]) if own.nnz else rarities
            for (own, factors), rarities in zip(self._weighted(counts), self.rarities, strict=True)
        ]


class TextColumn:
    """One column of text, with a model of its own. Inner folds show how far that model can be trusted."""

    def __init__(self, feature: Feature, codes: np.ndarray, lesson: Lesson) -> None:
        self.feature, self.class_names = feature, lesson.class_names
        self.class_count = int(lesson.classes.max()) + 1
        self._some_codes, self.has_gaps = codes[:: 1 + len(codes) // 2_000].copy(), bool(np.isnan(codes).any())
        most = min(MOST_COLUMNS, MOST_WEIGHTS // self.class_count) // 2
        self.vocabulary = Vocabulary(feature.corpus.counts_at(codes), most)
        self.weights, self.offsets, held_out = _cross_fitted(self.matrix(codes), lesson, self.class_count)
        self.prior = np.log(np.bincount(lesson.classes) / len(codes)).astype(np.float32)
        self.trust = _trust(held_out, self.prior, lesson.classes)
        self.weights *= self.trust
        self.offsets *= self.trust
        self.held_out = held_out * self.trust
        self.spread = max(1.0, float(self._contrasts(self.held_out).std(0).mean()) / WIDEST_SPREAD)
        # A joint model penalises all columns alike, so this scale sets the text's own penalty.
        self.scale = self.trust * (FREEDOM * (2 if self.class_count == 2 else 1)) ** 0.5

    def matrix(self, codes: np.ndarray, scale: float = 1.0) -> Matrix:
        from scipy import sparse

        # In parts, since weighting makes several copies.
        parts = (self.feature.corpus.counts_at(own) for own in np.array_split(codes, 1 + len(codes) // LARGE))
        return sparse.vstack([self.vocabulary.matrix(part) * np.float32(scale) for part in parts], format="csr")

    def evidence(self, codes: np.ndarray) -> np.ndarray:
        """What each text adds to the log-odds of each class."""
        return self.matrix(codes) @ self.weights + self.offsets

    def _contrasts(self, evidence: np.ndarray) -> np.ndarray:
        return evidence[:, 1:] - evidence[:, :1] if self.class_count == 2 else evidence

    @property
    def shown_classes(self) -> range:
        return range(1, 2) if self.class_count == 2 else range(self.class_count)

    def compact(self, evidence: np.ndarray, form: Form) -> np.ndarray:
        """Distances get log-odds, which are large only if the text tells much. Trees get chances."""
        if form == "scaled":
            return self._contrasts(evidence) / self.spread
        chances = softmax(evidence + self.prior)[:, self.shown_classes]
        # Trees are much quicker where most cells are zero.
        return np.where(chances < FAINT, 0, chances.round(2)) if self.class_count > MANY_CLASSES else chances

    def word_effects(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The corpus's columns of words and pairs, the rows that hold each, and what each adds to each class's score.

        A word brings its letter groups along, so their weights count as its own.
        """
        corpus, (words, groups) = self.feature.corpus, self.vocabulary.kept
        word_values, group_values = self.vocabulary.usual_values(corpus.counts_at(self._some_codes))
        effects, is_single = weights[: len(words)] * word_values[:, None], words < len(corpus.words)
        spelled = corpus.groups_of_words[words[is_single]][:, groups]
        effects[is_single] += spelled @ (weights[len(words) :] * group_values[:, None])
        return words, self.vocabulary.holders[0], effects

    def scores_of(self, texts: Sequence[str], weights: np.ndarray) -> np.ndarray:
        return self.vocabulary.matrix(self.feature.corpus.counts_of(texts)) @ weights


def _cross_fitted(matrix: Matrix, lesson: Lesson, class_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean weights and offsets of the inner folds' models, and each row's evidence by the one that left it out."""
    classes = lesson.classes
    weights, offsets = np.zeros((matrix.shape[1], class_count), np.float32), np.zeros(class_count, np.float32)
    held_out = np.zeros((len(classes), class_count), np.float32)
    count = INNER_FOLDS if len(classes) < LARGE else INNER_FOLDS_IF_LARGE
    folds = inner_folds(classes, lesson.groups, count, 0) if matrix.nnz and class_count > 1 else []
    for train, test in folds:
        own, intercepts = fit_wide(matrix[train], classes[train], class_count, None, FREEDOM, STEPS)
        # Without the class shares, which in an inner fold would give away the classes that it left out.
        sizes = np.bincount(classes[train], minlength=class_count) + 0.5
        intercepts -= np.log(sizes) - np.log(sizes).mean() + intercepts.mean()
        held_out[test] = matrix[test] @ own + intercepts
        weights += own / len(folds)
        offsets += intercepts / len(folds)
    return weights, offsets, held_out


def _trust(evidence: np.ndarray, prior: np.ndarray, classes: np.ndarray) -> float:
    """The factor on the evidence that suits rows which the model has not seen; 0 if it does no better than luck."""
    from scipy.optimize import minimize_scalar

    def loss(factor: float) -> float:
        chances = softmax(np.float32(factor) * evidence + prior)
        return -float(np.log(chances[np.arange(len(classes)), classes]).sum(dtype=float))

    best = minimize_scalar(loss, bounds=(0, 3), options={"xatol": 0.02})
    return float(best.x) if loss(0) - best.fun > LEAST_GAIN else 0.0


class Text(Step):
    """Each column gives its block, and after all blocks come the indicators of missing texts."""

    @staticmethod
    def takes(feature: Feature) -> bool:
        return feature.is_text

    def __init__(self, features: dict[int, Feature], values: np.ndarray, lesson: Lesson) -> None:
        self.columns = {place: TextColumn(feature, values[:, place], lesson) for place, feature in features.items()}
        self.gappy = [place for place, column in self.columns.items() if column.has_gaps]

    @property
    def needs_sparse(self) -> bool:
        return any(column.trust for column in self.columns.values())

    def _form(self, form: Form) -> Form:
        return "scaled" if form == "sparse" and not self.needs_sparse else form

    def _width(self, column: TextColumn, form: Form) -> int:
        if self._form(form) == "sparse":
            return column.vocabulary.width if column.trust else 0
        # Of a text that tells nothing, one constant column is left, so that no matrix is empty.
        return len(column.shown_classes) if column.trust else 1

    def width(self, form: Form) -> int:
        return sum(self._width(column, form) for column in self.columns.values()) + len(self.gappy)

    def write(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        self._write([column.evidence(values[:, at]) for at, column in self.columns.items()], values, form, block)

    def write_training(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        self._write([column.held_out for column in self.columns.values()], values, form, block)

    def _write(self, evidence: list[np.ndarray], values: np.ndarray, form: Form, block: np.ndarray) -> None:
        start = 0
        for column, own in zip(self.columns.values(), evidence, strict=True):
            width = self._width(column, form)
            block[:, start : start + width] = column.compact(own, form) if column.trust else 0
            start += width
        block[:, start:] = np.isnan(values[:, self.gappy])

    def sparse_block(self, values: np.ndarray) -> Matrix:
        from scipy import sparse

        if not self.needs_sparse:
            return super().sparse_block(values)
        blocks = [column.matrix(values[:, at], column.scale) for at, column in self.columns.items() if column.trust]
        if self.gappy:
            blocks.append(sparse.csr_array(np.isnan(values[:, self.gappy]).astype(np.float32)))
        return side_by_side(blocks)

    def terms(self, form: Form) -> list[Term]:
        terms = []
        for place, column in self.columns.items():
            name, width = column.feature.name, self._width(column, form)
            if self._form(form) == "sparse":
                terms += [Term(place, name, is_word=True)] * width
            elif column.trust:
                labels = (column.class_names[index] for index in column.shown_classes)
                terms += [Term(place, f"{name} says {label}") for label in labels]
            else:
                terms.append(Term(place, f"words of {name}"))
        for place in self.gappy:
            term = Term(place, self.columns[place].feature.name, levels=("(filled)", "(missing)"))
            terms.append(term if form == "coded" else replace(term, name=f"{term.name} is missing", levels=None))
        return terms

    def level_counts(self) -> list[int]:
        return [0] * (self.width("coded") - len(self.gappy)) + [2] * len(self.gappy)
