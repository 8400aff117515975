"""Spellings of one level that differ by more than case: `very_low` beside `Very Low`, and `F` beside `Female`."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from model.data.column import Column
from model.data.labels import match_key, stray_spellings

# One initial alone is no evidence, as `C` beside `Cobol` shows, except for words that are often shortened so.
_OFTEN_SHORTENED = """
    female male woman man women men girl boy yes no true false left right positive negative
    weiblich männlich femme homme féminin masculin femenino masculino feminino mujer hombre
"""


def all_strays(counts: dict[str, int]) -> dict[str, str]:
    """Each stray spelling, with the level that it stands for."""
    strays = stray_spellings(counts)
    for find in (_joined_differently, _initials):
        levels = Counter[str]()
        for label, count in counts.items():
            levels[strays.get(label, label)] += count
        further = find(levels)
        strays = {stray: further.get(level, level) for stray, level in strays.items()} | further
    return strays


def with_spellings_in(known: Column, second: Column) -> Column:
    """A column that also knows how a second file spells its levels."""
    if known.kind != "category" or not (new := set(second.levels) - set(known.levels)):
        return known
    counts = dict.fromkeys(new, 1) | dict.fromkeys(known.levels, 2)
    further = {}
    for stray, level in (_joined_differently(counts) | _initials(counts)).items():
        if stray in new and level not in new:
            further[stray] = level
        elif level in new and stray not in new:
            further[level] = stray
    return replace(known, spellings=further | known.spellings)


def _joined_differently(counts: dict[str, int]) -> dict[str, str]:
    alike = defaultdict(list)
    for label in counts:
        spaced = re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", match_key(label))
        # Between single letters or digits, a hyphen or a space may carry meaning.
        alike[re.sub(r"(?<=[^\W\d_]{2})[ -](?=[^\W\d_]{2})", "", spaced)].append(label)
    strays: dict[str, str] = {}
    for spellings in alike.values():
        # Those that differ only by case were left apart on purpose.
        if len(spellings) > 1 and len(set(map(match_key, spellings))) == len(spellings):
            common, *others = sorted(spellings, key=lambda label: (-counts[label], label))
            strays |= dict.fromkeys(others, common)
    return strays


def _initials(counts: dict[str, int]) -> dict[str, str]:
    keys = {label: match_key(label) for label in counts}
    # In scripts without capitals, one character is often a whole word.
    letters = {label: key for label, key in keys.items() if len(key) == 1 and key.upper() != key}
    words = [label for label, key in keys.items() if len(key) > 1]
    initials = set(letters.values())
    if {"a", "b"} <= initials:
        return {}
    strays = {}
    for letter, initial in letters.items():
        meant = [word for word in words if keys[word].startswith(initial)]
        if len(meant) == 1 and keys[meant[0]].isalpha() and (len(meant[0]) > 2 or keys[meant[0]] == "no"):
            strays[letter] = meant[0]
    shortened = set(strays.values())
    are_usual = all(keys[word] in _OFTEN_SHORTENED.split() for word in shortened)
    if len(strays) < len(letters):
        # A letter without a word suggests that all are codes of their own, unless they are a usual pair.
        return strays if are_usual and initials in ({"f", "m"}, {"w", "m"}, {"y", "n"}, {"l", "r"}) else {}
    return strays if are_usual or (len(shortened) >= 2 and 2 * len(shortened) > len(words)) else {}
