"""Other ways in which a second table may write the first one's labels: 1 for Yes, and 501 for 00501."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from model.data import labels
from model.data.column import Column

# -1 is left out, since it also stands for "no answer".
_ANSWERS = dict.fromkeys(labels.YES | {"checked"}, 1) | dict.fromkeys((labels.NO | {"unchecked"}) - {"-1"}, 0)


def synonyms(known: dict[str, str], written: Collection[str]) -> dict[str, str]:
    """The known level that each written label stands for. Both are given by `labels.match_key`."""
    strangers = [key for key in written if key not in known]
    return _same_answers(known, written, strangers) | _same_codes(known, strangers) if strangers else {}


def _same_codes(known: dict[str, str], strangers: list[str]) -> dict[str, str]:
    levels = defaultdict(set)
    for key, level in known.items():
        if key.isdecimal():
            levels[key.lstrip("0")].add(level)
    candidates = {key: levels[key.lstrip("0")] for key in strangers if key.isdecimal()}
    return {key: min(found) for key, found in candidates.items() if len(found) == 1}


def _same_answers(known: dict[str, str], written: Collection[str], strangers: list[str]) -> dict[str, str]:
    known_answers, written_answers = _answers(known), _answers(written)
    levels = [{known[key] for key, answer in known_answers.items() if answer == wanted} for wanted in (0, 1)]
    if any(len(found) != 1 for found in levels):
        return {}
    return {key: min(levels[written_answers[key]]) for key in strangers if key in written_answers}


def _answers(keys: Collection[str]) -> dict[str, int]:
    """1 for each label that says yes, and 0 for no. Beside 2, a 1 says neither, and nor does F beside M."""

    def is_code(key: str) -> bool:
        return len(key) == 1 or key.lstrip("-").isdecimal()

    has_other_codes = any(
        is_code(key) and key not in _ANSWERS and key not in labels.MISSING_AMONG_NUMBERS for key in keys
    )
    return {key: _ANSWERS[key] for key in keys if key in _ANSWERS and not (has_other_codes and is_code(key))}


def with_answers_as_numbers(own: Column, column: Column) -> tuple[Column, dict[str, str]]:
    """Reads yes and no as 1 and 0 where the first table has just these numbers. Also gives what was read as what."""
    if not len(column.unreadable) or not np.isin(own.values[~own.is_missing], (0, 1)).all():
        return column, {}
    cells = column.texts(column.unreadable)
    words = cells.unique()
    keys = {word: labels.match_key(labels.tidy(word)) for word in words.to_pylist()}
    answers = _answers(keys.values())
    numbers = np.array([answers.get(key, np.nan) for key in keys.values()])[np.asarray(pc.index_in(cells, words))]
    values = column.values.copy()
    values[column.unreadable] = numbers
    read_as = {word: str(answers[key]) for word, key in keys.items() if key in answers}
    return replace(column, values=values, unreadable=column.unreadable[np.isnan(numbers)]), read_as
