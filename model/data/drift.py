"""Columns in which new rows differ from the training rows, both beyond luck and by enough to matter."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from model.data import dates, ticked
from model.data.column import Column
from model.data.matching import before_cutting
from model.data.misfits import FEWEST_ROWS, sample_places
from model.data.table import Table
from model.data.tokens import plain_words_of
from model.words import percent, quoted, rounded_label

FALSE_ALARMS = 0.01  # The chance of any alarm on unchanged rows, shared among all columns and their signs.
SMALLEST_SHARE = 0.10
SMALLEST_DISTANCE = 0.15  # Between cumulative distributions: a shift by 0.4 standard deviations, or twice the spread.
FEW_VALUES = 5  # Numbers with no more are compared value by value.
MOST_LEVELS, MOST_WORDS = 20, 200
TEXT_ROWS, TEXT_CHARACTERS = 1_000, 1_000


@dataclass(frozen=True)
class Move:
    column: str
    size: float  # From 0 to 1.
    how: str


@dataclass(frozen=True)
class _Sign:
    size: float
    p_value: float
    how: str


def independent_rows(rows: np.ndarray, subjects: np.ndarray | None) -> np.ndarray:
    """A sample with one row of each subject, since a subject's rows would count the same luck many times."""
    if subjects is not None:
        order = np.random.default_rng(0).permutation(len(rows))
        rows = rows[order[np.unique(subjects[order], return_index=True, equal_nan=False)[1]]]
    return rows[sample_places(len(rows))]


def find_moves(first: Table, rows: np.ndarray, columns: Mapping[str, Column], new_rows: np.ndarray) -> list[Move]:
    """The largest first. `columns` are matched to `first`, and both sets of rows come from `independent_rows`."""
    moves = []
    for name, column in columns.items():
        signs = list(_signs(before_cutting(first[name]), rows, before_cutting(column), new_rows))
        clear = [sign for sign in signs if sign and sign.p_value < FALSE_ALARMS / len(columns) / len(signs)]
        if clear:
            moves.append(Move(name, max(sign.size for sign in clear), "; ".join(sign.how for sign in clear)))
    return sorted(moves, key=lambda move: -move.size)


def _signs(known: Column, rows: np.ndarray, new: Column, new_rows: np.ndarray) -> Iterator[_Sign | None]:
    """One for each comparison that is made, which is `None` if the difference is too small to matter."""
    lacked, lacks = known.is_missing[rows], new.is_missing[new_rows]
    yield _shares(["it is missing"], np.array([lacked.sum()]), len(rows), np.array([lacks.sum()]), len(new_rows))
    rows, new_rows = rows[~lacked], new_rows[~lacks]
    if min(len(rows), len(new_rows)) < FEWEST_ROWS:
        return
    before, now = known.values[rows], new.values[new_rows]
    if known.ticks is not None:
        counts = [
            np.array([np.nansum(option) for option in ticked.yes_or_no(column, places)])
            for column, places in ((known, rows), (new, new_rows))
        ]
        names = [f"{quoted(option)} is ticked" for option in known.ticks.options]
        yield _shares(names, counts[0], len(rows), counts[1], len(new_rows))
    elif known.kind == "text":
        yield from _text_signs(_words(known, rows), _words(new, new_rows))
    elif known.has_levels:
        yield _levels(before, now, new)
    elif known.kind == "date":
        # New rows usually come later.
        if np.median(now) < np.median(before):
            then, earlier = (dates.label(np.floor(np.median(days))) for days in (before, now))
            yield _distributions(before, now, f"its dates are earlier, around {earlier} against {then} in training")
    elif len(np.union1d(before, now)) <= FEW_VALUES:
        yield _levels(before, now, new)
    else:
        yield _distributions(before, now, _about_numbers(before, now))


def _shares(names: Sequence[str], before: np.ndarray, total: int, now: np.ndarray, new_total: int) -> _Sign | None:
    """The clearest change among several counts of rows, by Fisher's exact test with Bonferroni's correction."""
    sizes = np.abs(now / new_total - before / total)
    large = np.flatnonzero(sizes >= SMALLEST_SHARE)
    if not len(large):
        return None
    luck, counts = (total + new_total, (before + now)[large], new_total), now[large]
    tails = np.minimum(scipy.stats.hypergeom.cdf(counts, *luck), scipy.stats.hypergeom.sf(counts - 1, *luck))
    at = large[np.argmin(tails)]
    how = f"{names[at]} in {percent(now[at] / new_total)} of rows, against {percent(before[at] / total)} in training"
    return _Sign(float(sizes[at]), float(2 * tails.min() * len(names)), how)


def _levels(before: np.ndarray, now: np.ndarray, column: Column) -> _Sign | None:
    """The commonest values one by one, and all others together."""
    values, codes, counts = np.unique(np.concatenate([before, now]), return_inverse=True, return_counts=True)
    common = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    names = [
        f"it is {quoted(column.levels[value]) if column.has_levels else rounded_label(value, 4)}"
        for value in values[common]
    ]
    parts = np.split(codes, [len(before)])
    known, new = (np.bincount(part, minlength=len(values))[common] for part in parts)
    if len(values) > MOST_LEVELS:
        names.append("it has one of its rarer values")
        known, new = np.append(known, len(before) - known.sum()), np.append(new, len(now) - new.sum())
    return _shares(names, known, len(before), new, len(now))


def _distributions(before: np.ndarray, now: np.ndarray, how: str) -> _Sign | None:
    """Kolmogorov and Smirnov's test. Its limiting form errs towards silence with few rows or many ties."""
    points = np.concatenate([before, now])
    known, new = (np.searchsorted(np.sort(values), points, "right") / len(values) for values in (before, now))
    distance = float(np.abs(known - new).max())
    if distance < SMALLEST_DISTANCE:
        return None
    return _Sign(distance, scipy.special.kolmogorov(distance * np.sqrt(len(before) * len(now) / len(points))), how)


def _about_numbers(before: np.ndarray, now: np.ndarray) -> str:
    known, new = (np.quantile(values, (0.1, 0.5, 0.9), method="nearest") for values in (before, now))
    digits = 3 if known[2] - known[0] > abs(known[1]) / 10 else 6
    was, is_now = ([rounded_label(value, digits) for value in ends] for ends in (known, new))
    if abs(new[1] - known[1]) > (known[2] - known[0]) / 10:
        direction = "higher" if new[1] > known[1] else "lower"
        return f"it is {direction}, typically {is_now[1]} against {was[1]} in training"
    return f"it is spread differently, mostly {is_now[0]} to {is_now[2]} against {was[0]} to {was[2]} in training"


def _words(column: Column, rows: np.ndarray) -> list[list[str]]:
    texts = column.texts(rows[:: 1 + len(rows) // TEXT_ROWS]).to_pylist()
    return [plain_words_of(text[:TEXT_CHARACTERS]) for text in texts]


def _text_signs(before: list[list[str]], now: list[list[str]]) -> Iterator[_Sign | None]:
    lengths = [np.array([len(words) for words in texts]) for texts in (before, now)]
    how = f"its texts typically have {np.median(lengths[1]):.0f} words, against {np.median(lengths[0]):.0f} in training"
    yield _distributions(lengths[0], lengths[1], how)
    known, new = (Counter(word for words in texts for word in dict.fromkeys(words)) for texts in (before, now))
    common = [word for word, _ in (known + new).most_common(MOST_WORDS)]
    counts = [np.array([counter[word] for word in common]) for counter in (known, new)]
    yield _shares([f"{quoted(word)} occurs" for word in common], counts[0], len(before), counts[1], len(now))
