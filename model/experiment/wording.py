"""Worker calls that ask which words speak for a class. Nothing here may import pandas."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from model.data.tokens import MOST_CHARACTERS, plain_words_of, word_pattern
from model.experiment.tasks import ALL_ROWS, SplitData
from model.learn.catalogue import CATALOGUE
from model.learn.steps.text import TextColumn
from model.recipe import ModelSpec

WORDS_FOR, WORDS_AGAINST = 30, 10
MOST_MARKED_WORDS = 400
MOST_TELLING_WORDS, FAINTEST_TELLING_WORD = 3, 0.25  # Of the text's strongest.
T = TypeVar("T")


@dataclass(frozen=True)
class WordWeight:
    class_index: int
    column: str
    word: str
    weight: float  # What it adds to the log-odds, in a text of the usual length.
    rows: int


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    contribution: float  # To the log-odds of the class in question.


@dataclass(frozen=True)
class MarkedText:
    column: str
    text: str
    marks: tuple[Mark, ...]  # One for each word.
    wanted: int  # The class in question.
    class_count: int


def with_new_texts(texts: Mapping[int, Sequence[str]], call: Callable[[SplitData], T], data: SplitData) -> T:
    """Runs a call on rows whose texts the dataset lacks. They come along by feature, so that fitted models are kept."""
    for index, own in texts.items():
        data.dataset.features[index].corpus.new_texts = own
    return call(data)


def _text_models(spec: ModelSpec, fold: int, data: SplitData) -> Iterator[tuple[int, TextColumn, np.ndarray]]:
    """Each telling text, with weights for its vocabulary by class.

    They are the classifier's own if it has any, and else those of the model that reads the text for it.
    """
    preparation, classifier = data.training_set(fold).preparation, CATALOGUE[spec.key]
    has_own = classifier.form == "sparse" and classifier.shows == "weights"
    fitted = data.model(spec, fold).estimator if has_own and preparation.has_words else None
    for place, column in preparation.texts.items():
        if fitted is None or fitted.linear is None:
            yield place, column, column.weights
        else:
            is_own = [term.is_word and term.feature == place for term in preparation.terms("sparse")]
            weights = fitted.linear[0][:, is_own].T * column.scale
            yield place, column, np.hstack([-weights, weights]) / 2 if weights.shape[1] == 1 else weights


def _against_the_rest(scores: np.ndarray) -> np.ndarray:
    count = scores.shape[1]
    return (scores - scores.mean(1, keepdims=True)) * count / (count - 1)


def word_weights(spec: ModelSpec, data: SplitData) -> list[WordWeight]:
    """For each class, the words and pairs that speak most for it and against it."""
    found = []
    for _, column, weights in _text_models(spec, ALL_ROWS, data):
        words, rows, effects = column.word_effects(weights)
        # A word of two or three rows may have a large weight by luck.
        is_common = rows >= np.clip(len(data.train_rows(ALL_ROWS)) // (50 * column.class_count), 3, 20)
        words, rows, effects = words[is_common], rows[is_common], _against_the_rest(effects[is_common])
        for index, own in zip(data.training_set(ALL_ROWS).present.tolist(), effects.T, strict=True):
            # By evidence, or long and rare words would lead.
            order = np.argsort(-own * np.sqrt(rows), kind="stable")
            shown = [*order[own[order] > 0][:WORDS_FOR], *order[own[order] < 0][-WORDS_AGAINST:]]
            name = column.feature.corpus.name
            found += [
                WordWeight(index, column.feature.name, name(words[at]), float(own[at]), int(rows[at])) for at in shown
            ]
    return found


def telling_words(
    spec: ModelSpec, fold: int, values: np.ndarray, wanted: np.ndarray, places: np.ndarray, data: SplitData
) -> dict[tuple[int, int], list[str]]:
    """By row and feature, the words that speak most for the row's wanted class, in the texts that `places` names."""
    present, found = data.training_set(fold).present.tolist(), {}
    for place, column, weights in _text_models(spec, fold, data):
        corpus, levels = column.feature.corpus, column.feature.levels or ()
        words, _, effects = column.word_effects(weights)
        line_of = {corpus.words[word]: line for line, word in enumerate(words.tolist()) if word < len(corpus.words)}
        effects_by_class = dict(zip(present, _against_the_rest(effects).T, strict=True))
        is_named = (places == place).any(1) & ~np.isnan(values[:, place]) & np.isin(wanted, present)
        for row in np.flatnonzero(is_named).tolist():
            code, own = int(values[row, place]), effects_by_class[wanted[row]]
            text = levels[code] if code < corpus.size else corpus.new_texts[code - corpus.size]
            weighed = {word: own[line_of[word]] for word in plain_words_of(text) if word in line_of}
            least = FAINTEST_TELLING_WORD * max([0, *weighed.values()])
            telling = [word for word, weight in weighed.items() if weight > least]
            found[row, place] = sorted(telling, key=weighed.__getitem__, reverse=True)[:MOST_TELLING_WORDS]
    return found


def marked_texts(
    spec: ModelSpec, fold: int, texts: Mapping[int, str], answer: int, data: SplitData
) -> list[MarkedText]:
    """For a row's texts by feature: how much each word adds to the answer, found by leaving it out."""
    present, found = data.training_set(fold).present.tolist(), []
    models = {place: (column, weights) for place, column, weights in _text_models(spec, fold, data)}
    for place, text in texts.items():
        marks: tuple[Mark, ...] = ()
        if place in models and answer in present:
            spans = [word.span() for word in word_pattern().finditer(text[:MOST_CHARACTERS])][:MOST_MARKED_WORDS]
            column, weights = models[place]
            scores = column.scores_of([text, *(f"{text[:start]} {text[end:]}" for start, end in spans)], weights)
            own = _against_the_rest(scores)[:, present.index(answer)]
            marks = tuple(Mark(*span, float(own[0] - rest)) for span, rest in zip(spans, own[1:], strict=True))
        found.append(MarkedText(data.dataset.features[place].name, text, marks, answer, data.dataset.class_count))
    return found
