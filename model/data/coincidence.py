"""Which rows of a second table are copies of known rows, and which merely happen to equal one."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from model.data.check.copies import row_patterns

SIGNIFICANCE = 0.005
# How much more often than estimated a pattern may come up by itself. Twins beyond that are copies within the table.
MOST_UNDERESTIMATED = 30
IMPOSSIBLE = 1e-15
ORDERS = 4
COMMON_SHARE, COMMON_ROWS, COMMON_CHANCE = 0.05, 10, 0.2


def copied_rows(known: np.ndarray, new: np.ndarray, namesakes: Iterable[np.ndarray] = ()) -> np.ndarray:
    """Marks the new rows that copy a known one.

    For each column of identifiers, `namesakes` holds the known row that has each new row's identifier, or -1.
    """
    if not known.shape[1]:
        return np.zeros(len(new), bool)
    values = np.concatenate([known, new])
    patterns = row_patterns(list(values.T))
    known_patterns, new_patterns = patterns[: len(known)], patterns[len(known) :]
    counts = np.bincount(known_patterns, minlength=patterns.max() + 1)
    if not counts[new_patterns].any():
        return np.zeros(len(new), bool)
    examples = np.unique(patterns, return_index=True)[1]
    is_new = np.bincount(new_patterns, minlength=len(counts)) > 0
    copied = _too_rare_to_recur(_chances(values, examples, counts), counts, is_new)[new_patterns]
    # Identifiers are slow to match, and can only add rows that equal a known one.
    if copied[counts[new_patterns] > 0].all():
        return copied
    for rows in namesakes:
        copied |= _equal_to_namesake(known_patterns, new_patterns, counts, rows)
    return copied


def _too_rare_to_recur(chances: np.ndarray, counts: np.ndarray, is_new: np.ndarray) -> np.ndarray:
    """Marks the patterns that both tables have, in each band of rarity where they share far more than luck allows."""
    # A likely pattern, or one that fills much of the table, is a fact of the data, such as all zeros.
    is_common = (counts > max(COMMON_ROWS, COMMON_SHARE * counts.sum())) | (chances > COMMON_CHANCE)
    bands, copied = np.floor(np.log10(chances)), np.zeros(len(counts), bool)
    for band in np.unique(bands[is_new]):
        inside = (bands == band) & ~is_common
        # The known rows show how often rows this rare find a twin, whatever ties the columns to each other.
        twin_rate = counts[inside & (counts > 1)].sum() / max(1, counts[inside].sum())
        estimates = chances[inside & is_new]
        expected = np.clip(twin_rate, estimates, MOST_UNDERESTIMATED * estimates).sum()
        in_both = inside & is_new & (counts > 0)
        if _is_beyond_luck(int(in_both.sum()), expected):
            copied |= in_both
    return copied


def _equal_to_namesake(known: np.ndarray, new: np.ndarray, counts: np.ndarray, namesakes: np.ndarray) -> np.ndarray:
    """Both files may simply number their rows from 1, so an identifier counts only if it predicts the values."""
    is_named = namesakes >= 0
    equal = is_named & (known[namesakes] == new)
    by_frequency = counts[new[is_named]].sum() / len(known)
    # Where both files are sorted, the namesake's neighbour is equal just as often.
    by_order = int((is_named & (known[namesakes - 1] == new)).sum())
    return equal & _is_beyond_luck(int(equal.sum()), max(by_frequency, by_order))


def _is_beyond_luck(observed: int, expected: float) -> bool:
    """Whether most of the matches are copies, and too many for a Poisson count."""
    from scipy.special import pdtrc

    return bool(observed > 2 * expected and pdtrc(observed - 1, expected) < SIGNIFICANCE)


def _chances(values: np.ndarray, examples: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each pattern, the chance that a table of this size holds it, judged by the known rows of other patterns.

    The chain rule takes one column after another, each given the peers: the rows that agree on all columns so far.
    Varied columns go first, so that those that follow from them add nothing.
    """
    sample = values[examples[:: max(1, len(examples) // 2_000)]]
    variety = np.array([len(np.unique(column)) for column in sample.T])
    random = np.random.default_rng(0)
    # One odd value early on costs a pattern its peers, so several orders are tried.
    orders = [np.argsort(-variety * random.uniform(1, 3, len(variety))) for _ in range(ORDERS)]
    expected = np.mean([_expected_rows(values, examples, counts, order) for order in orders], axis=0)
    return np.maximum(-np.expm1(-expected), IMPOSSIBLE)


def _expected_rows(values: np.ndarray, examples: np.ndarray, counts: np.ndarray, order: np.ndarray) -> np.ndarray:
    expected, peers = np.full(len(counts), float(counts.sum())), np.zeros(len(counts), np.int64)
    for column in order:
        codes = pd.factorize(values[examples, column], use_na_sentinel=False)[0]
        closer_peers = pd.factorize(peers * (codes.max() + 1) + codes)[0]
        expected *= _value_chances(codes, peers, closer_peers, counts)
        peers = closer_peers
        if expected.max() < IMPOSSIBLE:
            break
    return expected


def _value_chances(codes: np.ndarray, peers: np.ndarray, closer_peers: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The chance of each pattern's value in one column: its share among the peers, smoothed towards that in all."""

    def others_sharing(labels: np.ndarray) -> np.ndarray:
        return np.bincount(labels, counts)[labels] - counts

    total, sizes = counts.sum(), np.bincount(codes, counts)
    collision = ((sizes * (sizes - 1)).sum() + 1) / (total * (total - 1) + 1)
    with_value, peer_rows, agreeing = others_sharing(codes), others_sharing(peers), others_sharing(closer_peers)
    overall = np.where(with_value > 0, with_value / np.maximum(total - counts, 1), min(1 / total, collision))
    # Few peers say little, so all patterns together show how far this column follows from the earlier ones (a kappa).
    has_peers = (peer_rows > 0) & (counts > 0)
    excess = (agreeing[has_peers] / peer_rows[has_peers] - overall[has_peers]).sum()
    follows = max(0, excess / ((1 - overall[has_peers]).sum() + 3))
    prior = follows * ((agreeing > 0) | (peer_rows == 0)) + (1 - follows) * overall
    # The more values the peers have, the likelier is one that they lack (Witten & Bell).
    parents = np.zeros(closer_peers.max() + 1, np.int64)
    parents[closer_peers] = peers
    weight = np.maximum(np.bincount(parents, np.bincount(closer_peers, counts) > 0)[peers], 2)
    return (agreeing + weight * prior) / (peer_rows + weight)
