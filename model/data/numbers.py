"""Numbers as people write them: decimal commas, thousands separators, signs, units and limits."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data.cells import Texts

_SPACES = " \u00a0\u202f\u2009"
_CURRENCY = r"(?:[RAC]\$|US\$|[$€£¥₹₽₩%‰]|EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|PLN|[SND][EOK]K|Fr\.|kr\.?|zł)"
_SIGNS = f"(?:{_CURRENCY}|[{_SPACES}])"
_LIMIT = r"^(?:[<>]=?|[≤≥~≈])|\+$"
# A space or an apostrophe also groups digits; those go before these patterns apply.
_PATTERNS = {
    decimal: rf"^[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{decimal}]\d*)?"
    rf"|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"
    for decimal, group in (".,", ",.")
}
_PLAIN = rf"^-?(?:0|[1-9](?:[.,'’{_SPACES}]?\d){{0,14}})?(?:[.,]\d*)?(?:[eE][+-]?\d+)?$"
_WITH_UNIT = re.compile(rf"^[-+−<>]?\d[\d.,'’{_SPACES}]*?[{_SPACES}]?([^\W\d_]{{1,6}}[²³]?(?:/\w{{1,4}})?|°[CF]?)$")
_LOOSE = re.compile(rf"^[-+−(<>≤≥=~]*{_SIGNS}*[-+−]?[.,]?\d[\d.,'’{_SPACES}]*(?:[eE][+-]?\d+)?{_SIGNS}*[-+)]?$")


def looks_numeric(cell: str) -> bool:
    return bool(_LOOSE.match(cell))


def has_unit(cell: str) -> bool:
    return bool(_WITH_UNIT.match(cell))


def shared_unit(sample: list[str], name: str) -> str:
    """The unit that most numbers end in, as in `12 kg`, or that the column's name gives. `1st` and `2nd` have none."""
    units = Counter(match[1].lower() for cell in sample if (match := _WITH_UNIT.match(cell)))
    if len(units) != 1:
        return ""
    ((unit, count),) = units.items()
    return unit if 2 * count > len(sample) or unit in re.split(r"[\s()\[\]_,]+", name.lower()) else ""


def cast_plain(cells: Texts, decimal: str) -> np.ndarray | None:
    """The quick way, for a column that holds nothing but plain numbers and nulls."""
    if decimal == ",":
        # Were a point left in, the cast would take it for the decimal mark.
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def bare(texts: Texts, unit: str = "") -> Texts:
    """Without currency and percent signs, units, limit signs and the spaces between thousands."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    if unit:
        texts = pc.replace_substring_regex(texts, f"(?i){re.escape(unit)}$", "")
    for pattern, replacement in (
        (rf"[{_SPACES}'’](\d{{3}})\b", r"\1"),
        (rf"{_SIGNS}*(?:{_LIMIT}|{_CURRENCY}){_SIGNS}*|{_SIGNS}+$", ""),
        (r"^\((\d[\d.,]*)\)$|^(\d[\d.,]*)-$", r"-\1\2"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def parse(texts: Texts, decimal: str) -> np.ndarray:
    """Bare texts as numbers, with NaN for what is none."""
    valid = pc.if_else(pc.match_substring_regex(texts, _PATTERNS[decimal]), texts, None)
    digits = pc.replace_substring(valid, "," if decimal == "." else ".", "")
    return pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def are_limits(texts: Texts) -> np.ndarray:
    return pc.match_substring_regex(texts, _LIMIT).fill_null(False).to_numpy(zero_copy_only=False)


def evident_decimal(texts: Texts, stored: np.ndarray) -> str | None:
    """The mark that more of these bare texts need, such as `0,5` or `1,234.5`. `1,234` shows neither.

    `stored` are the typed numbers beside them. Each with a fraction speaks for the point, with which it is shown.
    """
    point, comma = (pc.sum(pc.match_substring_regex(texts, _PATTERNS[mark])).as_py() or 0 for mark in ".,")
    point += np.count_nonzero(stored > np.floor(stored))
    return None if point == comma else ("." if point > comma else ",")


def are_plain(texts: Texts) -> np.ndarray:
    """Which lose nothing as a spreadsheet's number: no unit, limit, leading zero or plus, nor over 15 whole digits."""
    return pc.match_substring_regex(texts, _PLAIN).to_numpy(zero_copy_only=False)
