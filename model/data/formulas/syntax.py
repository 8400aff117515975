"""How rules and formulas are written. Names and texts are taken out before the rest is parsed, so neither is code."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from model.data.cells import name_key
from model.errors import InputError
from model.words import listed, quoted, shortened

LONGEST = 2_000
_TOKEN = re.compile(
    r"""\s*(?:
    (?P<bracketed>\[(?:[^\[\]]|\[[^\[\]]*\])*\]|`(?:[^`]|``)*`)
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|[“„][^“”]*[”“])
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?![\w.])
    |(?P<word>\w[\w.]*)(?P<call>\s*\()?
    |(?P<sign>\*\*|[<>=!]=|<>|[-+*/^<>=≤≥≠(),;])
    )""",
    re.VERBOSE,
)
_SIGNS = {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "^": "**", ";": ","}
_KEYWORDS = ("and", "or", "not", "in")


@dataclass(frozen=True)
class Parsed:
    code: str  # With a placeholder for each column and each text.
    columns: dict[str, str]
    texts: dict[str, str]
    functions: list[str]


def parse(written: str, names: Collection[str]) -> Parsed:
    """`names` are the columns that it may use."""
    written = written.strip()
    if not 0 < len(written) <= LONGEST:
        raise InputError(f"A rule or a formula needs 1 to {LONGEST:,} characters, and this has {len(written):,}.")
    parts, columns, texts, functions, position = list[str](), dict[str, str](), dict[str, str](), list[str](), 0
    while position < len(written):
        if not (token := _TOKEN.match(written, position)):
            raise InputError(
                f"Tenfold cannot read {shortened(written[position:].strip(), 30)} in {shortened(written, 80)}. "
                "Put text in quotation marks, and a column's name in [brackets]."
            )
        position, word, place = token.end(), token["word"], f"_{len(parts)}"
        if token["sign"] or token["number"]:
            # As a float, a power can overflow but never fill the memory.
            number = token["number"] and repr(min(float(token["number"]), 1e308))
            parts.append(number or _SIGNS.get(token["sign"], token["sign"]))
        elif word and (word.lower() in _KEYWORDS or token["call"]):
            functions += [word.lower()] * (word.lower() not in _KEYWORDS)
            parts.append(word.lower() + (token["call"] or ""))
        elif token["text"]:
            texts[place] = _unquoted(token["text"])
            parts.append(place)
        else:
            columns[place] = _column(word or _unquoted(token["bracketed"]), names)
            parts.append(place)
    return Parsed(" ".join(parts), columns, texts, functions)


def _unquoted(token: str) -> str:
    return token[1:-1] if token[0] == "[" else token[1:-1].replace(2 * token[0], token[0])


def _column(wanted: str, names: Collection[str]) -> str:
    if wanted in names:
        return wanted
    for name in names:
        if name_key(name) == name_key(wanted):
            return name
    raise InputError(
        f"There is no column {quoted(wanted)}. Put text in quotation marks, and a name of several words in "
        f"[brackets]. The columns are {listed(map(quoted, names), 12)}."
    )


def written_name(name: str) -> str:
    """A column as a rule or a formula names it."""
    if re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _KEYWORDS:
        return name
    return "`" + name.replace("`", "``") + "`" if "[" in name or "]" in name else f"[{name}]"


def written_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
