"""What a column's name says about it."""

import re

_AMOUNT_WORDS = """
    amount amt balance bill bonus budget charge charges cost costs debt deposit donation earnings expenses fare fee fees
    gain gains income loan loss losses paid pay payment price profit rent revenue salary sales savings spend spending
    spent tax tip total wage wages count counts visits purchases cigarettes dose dosage duration distance seconds
    minutes hours days weeks months years area rain rainfall precipitation
"""
_MEASURE_WORDS = "age weight height length score temperature pressure percent rate size population bytes"
_CODE_WORDS = "code codes id no nr number key zip phone"


def name_words(name: str) -> list[str]:
    """`customerID` and `customer_id` both give `customer` and `id`."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def says_amount(name: str) -> bool:
    """Whether it names something of which one can have none."""
    words = name_words(name)
    return any(word in _AMOUNT_WORDS.split() for word in words) or words[:1] in (["n"], ["num"], ["number"])


def says_quantity(name: str) -> bool:
    words = name_words(name)
    if words and words[-1] in _CODE_WORDS.split():
        return False
    return says_amount(name) or any(word in _MEASURE_WORDS.split() for word in words)


def says_phone(name: str) -> bool:
    return any(re.fullmatch(r"\w*phone|tel|tel[eé][fp]\w+|mobile?|fax|msisdn", word) for word in name_words(name))
