"""Cutting texts into words, word pairs and letter groups. Workers run this, so nothing here may import pandas."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np

MOST_CHARACTERS = 10_000
LONGEST_WORD = 30  # Letter groups come from this much of it.
GROUP_LENGTHS = (2, 3, 4, 5)
# Thai, Lao, Myanmar, Khmer, kana and Han set no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_SAYS_NOTHING = ".,。、\u200b-\u200f\ufe00-\ufe0f"
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_ACCENTS = re.compile("[\u0300-\u036f]")
Counts = Any  # A SciPy sparse array, of texts by what they hold.


@cache
def word_pattern() -> re.Pattern[str]:
    """A word, an emoji or a sign; in a script without spaces, one character with its vowels and marks."""
    # To `\w`, the vowel signs of Devanagari and its kin are no letters.
    marks = "".join(chr(code) for code in range(0x300, 0xFE00) if unicodedata.category(chr(code))[0] == "M")
    letters = rf"[^\W_{UNSPACED}]+"
    character = rf"[\u0e40-\u0e44\u0ec0-\u0ec4]?(?=\w)[{UNSPACED}][{marks}\u0e30\u0e32\u0e33]*"
    return re.compile(rf"{letters}(?:['’]{letters}|[{marks}]+(?:{letters})?)*|{character}|[^\w\s{_SAYS_NOTHING}]")


def words_of(text: str) -> list[str]:
    return word_pattern().findall(unicodedata.normalize("NFKC", text[:MOST_CHARACTERS]).lower().replace("’", "'"))


def plain_words_of(text: str) -> list[str]:
    """Without signs and emoji."""
    return [word for word in words_of(text) if word[0].isalnum()]


def numbered(lists: Iterable[Iterable[str]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The different items in alphabetical order, and for each occurrence the number of its list and of its item."""
    numbers = defaultdict[str, int](count().__next__)
    found, ends = list[int](), [0]
    for items in lists:
        found += map(numbers.__getitem__, items)
        ends.append(len(found))
    names, places = sorted(numbers), np.empty(len(numbers), np.int32)
    places[[numbers[name] for name in names]] = np.arange(len(names))
    return names, np.repeat(np.arange(len(ends) - 1, dtype=np.int32), np.diff(ends)), places[found]


def counted(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> Counts:
    """How often each cell is named. A column of -1 names none."""
    from scipy import sparse

    known = columns >= 0
    cells = rows[known].astype(np.int32), columns[known].astype(np.int32)
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape)


def _letter_groups(word: str) -> list[str]:
    """Without accents, so that a word is recognised where they were not typed."""
    if _IS_UNSPACED(word):
        return []
    padded = f" {unicodedata.normalize('NFC', _ACCENTS.sub('', unicodedata.normalize('NFD', word[:LONGEST_WORD])))} "
    return [padded[start : start + size] for size in GROUP_LENGTHS for start in range(len(padded) - size + 1)]


def _places(wanted: Sequence[str], known: dict[str, int]) -> np.ndarray:
    return np.array([known.get(name, -1) for name in wanted], np.int64)


class Corpus:
    """What each different text of a column holds. It knows no classes and no folds, so it is counted only once.

    `counts` has two matrices: of words followed by word pairs, and of letter groups. Their last row is an empty text.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.size = len(texts)
        self.words, rows, words = numbered(map(words_of, texts))
        groups, owners, held = numbered(map(_letter_groups, self.words))
        self._word_places = {word: place for place, word in enumerate(self.words)}
        self._group_places = {group: place for place, group in enumerate(groups)}
        self.pairs = np.unique(self._pairs(rows, words)[1])
        self.groups_of_words = counted(owners, held, (len(self.words), len(groups)))
        self.counts = self._counts(self.size + 1, rows, words, np.arange(len(self.words)), self.groups_of_words)
        self.new_texts: Sequence[str] = ()  # Those of new rows, whose codes follow the column's own.

    def counts_at(self, codes: np.ndarray) -> list[Counts]:
        """For feature values, among which NaN is a missing text."""
        from scipy import sparse

        is_new = codes >= self.size
        own = [part[np.where(codes < self.size, codes, self.size).astype(np.intp)] for part in self.counts]
        if not is_new.any():
            return own
        new = self.counts_of([self.new_texts[int(code) - self.size] for code in codes[is_new]])
        order = np.where(is_new, len(codes) + np.cumsum(is_new) - 1, np.arange(len(codes)))
        return [sparse.vstack(parts, format="csr")[order] for parts in zip(own, new, strict=True)]

    def counts_of(self, texts: Sequence[str]) -> list[Counts]:
        """For any texts. A word that the corpus lacks still counts by its letter groups."""
        names, rows, words = numbered(map(words_of, texts))
        groups, owners, held = numbered(map(_letter_groups, names))
        groups_of_words = counted(
            owners, _places(groups, self._group_places)[held], (len(names), len(self._group_places))
        )
        return self._counts(len(texts), rows, words, _places(names, self._word_places), groups_of_words)

    def name(self, column: int) -> str:
        """Of a word or a word pair."""
        if column < len(self.words):
            return self.words[column]
        first, second = (self.words[place] for place in divmod(self.pairs[column - len(self.words)], len(self.words)))
        return first + second if _IS_UNSPACED(first) and _IS_UNSPACED(second) else f"{first} {second}"

    def _pairs(self, rows: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_pair = (rows[:-1] == rows[1:]) & (words[:-1] >= 0) & (words[1:] >= 0)
        return rows[1:][is_pair], (words[:-1].astype(np.int64) * len(self.words) + words[1:])[is_pair]

    def _counts(
        self, size: int, rows: np.ndarray, words: np.ndarray, places: np.ndarray, groups_of_words: Counts
    ) -> list[Counts]:
        """`places` gives the corpus's number for each number in `words`."""
        pair_rows, pairs = self._pairs(rows, places[words])
        found = np.searchsorted(self.pairs, pairs)
        pair_columns = np.where(np.append(self.pairs, -1)[found] == pairs, len(self.words) + found, -1)
        shape = size, len(self.words) + len(self.pairs)
        return [
            counted(np.concatenate([rows, pair_rows]), np.concatenate([places[words], pair_columns]), shape),
            counted(rows, words, (size, len(places))) @ groups_of_words,
        ]
