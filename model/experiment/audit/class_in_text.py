"""A note into which the class was written. That some messages happen to use the name of their class is no sign."""

import re

import numpy as np

from model.data.column import Column
from model.data.describe import spread_rows
from model.data.target import Target
from model.data.tokens import plain_words_of

SCREENED_ROWS = 3_000
FEWEST_ROWS = 10
MOST_OF_CLASS, SOME_IF_LABELLED, SURE = 0.8, 0.15, 0.9
SHORTEST_STEM = 4


def names_the_class(column: Column, target: Target) -> bool:
    sample = spread_rows(len(target.rows), SCREENED_ROWS)
    sample = sample[~column.is_missing[target.rows[sample]]]
    texts = [_spaced(text) for text in column.texts(target.rows[sample]).to_pylist()]
    classes, heading = target.classes[sample], _spaced(target.name)
    names = [_spaced(name) for name in target.names]
    present = [index for index in range(len(names)) if np.count_nonzero(classes == index) >= FEWEST_ROWS]

    def marks(phrase: str, index: int, share: float) -> bool:
        """Whether the phrase stands in that share of the class's texts, and in hardly any other."""
        if not phrase.strip():
            return False
        # `churn` stands in `churned`, but `no` does not stand in `note`.
        phrase = phrase.rstrip() if len(phrase.strip()) >= SHORTEST_STEM else phrase
        longer = "|".join(re.escape(name) for name in names if phrase in name and name != names[index])
        holds = np.array([phrase in text and not (longer and re.search(longer, text)) for text in texts])
        hits = np.count_nonzero(holds[classes == index])
        others = np.count_nonzero(holds) - hits
        is_rare_elsewhere = others <= (1 - SURE) * min(holds.sum(), np.count_nonzero(classes != index))
        return bool(hits >= max(FEWEST_ROWS, share * np.count_nonzero(classes == index)) and is_rare_elsewhere)

    def is_named(index: int) -> bool:
        # As in `outcome: won`, or `churned` for the class `yes` of the column `churn`.
        return (
            marks(names[index], index, MOST_OF_CLASS)
            or marks(heading.rstrip() + names[index], index, SOME_IF_LABELLED)
            or (len(names) == 2 and marks(heading, index, MOST_OF_CLASS))
        )

    return len(present) > 1 and 2 * sum(map(is_named, present)) >= len(present)


def _spaced(text: str) -> str:
    return f" {' '.join(plain_words_of(text))} "
