"""The words that speak for each class, and those that decided in one row."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

import pandas as pd

from model.data.dataset import Dataset
from model.errors import InputError
from model.experiment import wording
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import gather
from model.experiment.wording import Mark, MarkedText
from model.watch import Watch
from model.words import listed, quoted

FAINTEST_MARK = 0.2  # Of the strongest in the row.
MOST_NAMED = 5


def has_text(dataset: Dataset) -> bool:
    return any(feature.is_text for feature in dataset.features)


def word_weights(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """Empty if no text tells anything about the class."""
    study = result.study
    if not has_text(study.dataset):
        raise InputError("No column of free text is used, so there are no words to show.")
    (found,) = gather(
        study.data, [partial(wording.word_weights, result.final_spec(name))], pool, watch, "Weighing the words"
    )
    lines = [(name, study.dataset.class_names[own.class_index], *astuple(own)[1:]) for own in found]
    return pd.DataFrame(lines, columns=["classifier", "class", "column", "word", "weight", "rows"])


def telling_marks(texts: Sequence[MarkedText]) -> list[list[Mark]]:
    """For each text, the marks that are worth showing."""
    strongest = max((abs(mark.contribution) for text in texts for mark in text.marks), default=0)
    return [[mark for mark in text.marks if abs(mark.contribution) > FAINTEST_MARK * strongest] for text in texts]


def marks_frame(texts: Sequence[MarkedText]) -> pd.DataFrame:
    """`position` counts characters from 1."""
    lines = [
        (text.column, mark.start + 1, text.text[mark.start : mark.end], mark.contribution)
        for text in texts
        for mark in text.marks
    ]
    return pd.DataFrame(lines, columns=["column", "position", "word", "contribution"])


def words_for_answer(texts: Sequence[MarkedText]) -> str:
    """A sentence, or nothing if no word speaks for the answer."""
    found = [
        (mark.contribution, text.text[mark.start : mark.end])
        for text, marks in zip(texts, telling_marks(texts), strict=True)
        for mark in marks
        if mark.contribution > 0
    ]
    words = list(dict.fromkeys(word for _, word in sorted(found, reverse=True)))[:MOST_NAMED]
    return f"The words that speak most for this answer: {listed(map(quoted, words))}." if words else ""
