"""Messages that stand in the table more than once, as they are or with small changes."""

import re
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from model.data.check.copies import joined
from model.data.column import Column
from model.data.tokens import counted, numbered, plain_words_of
from model.experiment.audit.suspect import Scene, Suspect

FEWEST_WORDS, FEWEST_WORDS_IF_NEAR = 3, 5
ALIKE = 0.6  # The share of their word pairs that two texts have in common (Jaccard).
SKETCHES = 12
EXACT_SHARE, NEAR_SHARE, NEAR_SHARE_IF_CERTAIN = 0.02, 0.1, 0.25
_NUMBER = re.compile(r"\d+")
# Each edit of the recipe is audited anew.
_codes: WeakKeyDictionary[Column, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def repeated_texts(scene: Scene) -> Suspect | None:
    """Many repeats are kept together without a probe: with many classes they lift the accuracy, but hardly the AUC."""
    rows, groups, is_certain = scene.target.rows, None, False
    for column in scene.features:
        if column.kind != "text":
            continue
        if column not in _codes:
            _codes[column] = _same_and_alike(column.levels)
        same, alike = (np.append(codes, -1)[column.values[rows]] for codes in _codes[column])
        same = _without_stock_phrases(same, -1 - np.arange(len(rows)))
        alike = _without_stock_phrases(alike, -1 - same)
        exact, near = (_share_repeated(scene, codes) for codes in (same, alike))
        if exact >= EXACT_SHARE or near >= NEAR_SHARE:
            groups = joined(groups, alike if near >= NEAR_SHARE else same)
            is_certain |= exact >= EXACT_SHARE or near >= NEAR_SHARE_IF_CERTAIN
    if groups is None:
        return None
    sizes = np.bincount(groups)
    return Suspect(
        "near_copies",
        is_certain=is_certain,
        answer=scene.recipe.shaping.near_copies,
        groups=scene.by_table_row(groups),
        count=int(sizes[sizes > 1].sum()),
        is_about_text=True,
    )


def _without_stock_phrases(codes: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    """A text that is this common will come again in new rows, as a form's default does."""
    is_stock = np.bincount(codes + 1)[codes + 1] > max(10, len(codes) // 100)
    return pd.factorize(np.where(is_stock | (codes < 0), otherwise, codes))[0]


def _share_repeated(scene: Scene, codes: np.ndarray) -> float:
    """Of the rows or groups, those that these codes would join to another."""
    groups = scene.review.groups
    before, after = len(codes) if groups is None else groups.max() + 1, joined(groups, codes)
    assert after is not None
    return float(1 - (after.max() + 1) / before)


def _same_and_alike(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Two codes for each text, or -1 if it is too short. Case, punctuation and numbers make no difference."""
    from scipy.sparse import coo_array, csgraph

    names, rows, words = numbered(plain_words_of(_NUMBER.sub("0", text)) for text in texts)
    lengths = np.bincount(rows, minlength=len(texts))
    starts = np.cumsum(lengths) - lengths
    same = pd.factorize(np.array([part.tobytes() for part in np.split(words, starts[1:])], object))[0]
    is_pair = (rows[:-1] == rows[1:]) & (lengths[rows[1:]] >= FEWEST_WORDS_IF_NEAR)
    pairs, different = pd.factorize((words[:-1].astype(np.int64) * len(names) + words[1:])[is_pair])
    held = counted(rows[1:][is_pair], pairs, (len(texts), len(different))).astype(bool)
    sizes, links = np.diff(held.indptr), [(np.arange(len(texts)), np.unique(same, return_index=True)[1][same])]
    filled, random = np.flatnonzero(sizes), np.random.default_rng(0)
    # Texts that share most pairs often share the first ones in a random order of all pairs (MinHash).
    for _ in range(SKETCHES if len(filled) else 0):
        orders = (random.permutation(len(different))[held.indices] for _ in range(2))
        first, second = (np.minimum.reduceat(order, held.indptr[filled]) for order in orders)
        sketches = first * len(different) + second
        order = np.lexsort((random.random(len(filled)), sketches))
        is_candidate = np.diff(sketches[order]) == 0
        one, other = filled[order[:-1][is_candidate]], filled[order[1:][is_candidate]]
        shared = np.diff(held[one].multiply(held[other]).indptr)
        is_alike = shared >= ALIKE * (sizes[one] + sizes[other] - shared)
        links.append((one[is_alike], other[is_alike]))
    one, other = map(np.concatenate, zip(*links, strict=True))
    graph = coo_array((np.ones(len(one), bool), (one, other)), shape=(len(texts),) * 2)
    alike = csgraph.connected_components(graph, directed=False)[1]
    return np.where(lengths < FEWEST_WORDS, -1, same), np.where(lengths < FEWEST_WORDS, -1, alike)
