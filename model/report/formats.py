"""Numbers as a journal prints them."""

import math

UNDEFINED = "–"


def number(value: float, decimals: int = 2) -> str:
    """A value that would round to zero keeps two significant digits."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 1e-6 < abs(value) < 0.5 * 10**-decimals:
        decimals = 1 - math.floor(math.log10(abs(value)))
    return f"{value:z,.{decimals}f}".replace("-", "−")


def with_interval(value: float, low: float, high: float, decimals: int = 2) -> str:
    if math.isnan(value) or math.isnan(low) or math.isnan(high):
        return number(value, decimals)
    return f"{number(value, decimals)} ({number(low, decimals)} to {number(high, decimals)})"


def percentage(share: float, low: float = math.nan, high: float = math.nan) -> str:
    if math.isnan(share):
        return UNDEFINED
    return f"{100 * share:.1f}%" + ("" if math.isnan(low) else f" ({100 * low:.1f} to {100 * high:.1f})")


def p_value(value: float) -> str:
    if math.isnan(value):
        return UNDEFINED
    return "<0.001" if value < 0.001 else f"{value:.3f}" if value < 0.1 else f"{value:.2f}"
