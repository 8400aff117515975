"""Telling sentences from names, addresses and codes."""

import re

import numpy as np
import pyarrow as pa

from model.data.names import name_words
from model.data.tokens import UNSPACED

SAMPLED_TEXTS = 300
FEWEST_WORDS, LONGER_THAN_NAMES, LONGER_THAN_ADDRESSES = 2.5, 6.5, 12
CHARACTERS_OF_A_WORD = 2  # In a script without spaces.
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_A_WORD = re.compile(r"[\d@_\\]|/.*/")
_SAYS_TEXT = {"text", "title", "headline", "description", "comment", "comments", "note", "notes", "message", "review"}
_SAYS_TEXT |= {"query", "question", "answer", "summary", "remark", "remarks", "feedback", "complaint", "reason"}
_SAYS_LABEL = {"name", "names", "nom", "nombre", "nome", "naam", "имя", "фио", "姓名", "氏名", "名前", "author"}
_SAYS_LABEL |= {"address", "adresse", "anschrift", "dirección", "indirizzo", "street", "адрес", "地址", "住所"}


def is_prose(name: str, texts: pa.Array) -> bool:
    """Whether a column's different texts say something, rather than name something."""
    if not len(texts):
        return False
    sample = texts.take(np.linspace(0, len(texts) - 1, min(len(texts), SAMPLED_TEXTS), dtype=int)).to_pylist()
    words = [_words(text) for text in sample]
    unspaced = np.mean([len(_UNSPACED.findall(text)) for text in sample]) / CHARACTERS_OF_A_WORD
    length, heading = np.mean([len(own) for own in words]) + unspaced, set(name_words(name))
    if length >= LONGER_THAN_ADDRESSES or (heading & _SAYS_TEXT and length >= FEWEST_WORDS):
        return True
    later = [word for own in words for word in own[1:]]
    small, capital = sum(word[0].islower() for word in later), sum(word[0].isupper() for word in later)
    has_numbers = np.mean([bool(re.search(r"\d", text)) for text in sample]) >= 0.8
    if heading & _SAYS_LABEL or (has_numbers and (length < LONGER_THAN_NAMES or small <= capital)):
        return False
    if small + capital == 0 or unspaced > length / 2:
        # Without capitals, only its length tells a sentence from a name.
        return bool(length >= 4)
    # A name may have small words inside, as in `Ana de la Cruz`, but hardly at its end.
    is_like_name = small <= capital or np.mean([own[-1][0].isupper() for own in words if own]) >= 0.9
    return bool(length >= (LONGER_THAN_NAMES if is_like_name else FEWEST_WORDS))


def _words(text: str) -> list[str]:
    parts = (part.strip("\"'([¿¡“„«") for part in _UNSPACED.sub(" ", text[:1_000]).split())
    return [part for part in parts if part[:1].isalpha() and not _NOT_A_WORD.search(part)]
