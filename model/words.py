"""Small pieces of English for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + ('es' if noun.endswith('s') else 's')}"


def spelled(count: int) -> str:
    names = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
    return names[count] if count < len(names) else f"{count:,}"


def quoted(text: str) -> str:
    return f'"{shortened(text, 60)}"'


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(items: Iterable[object], most: int = 6) -> str:
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    """Rounded, but never up to 100% or down to 0%: those would claim too much."""
    if 0.9995 <= share < 1:
        return "99.9%"
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.02 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def number_label(number: float) -> str:
    """`1.0` is shown as `1`."""
    return f"{number + 0.0:.15g}"


def rounded_label(number: float, digits: int) -> str:
    """To that many significant digits, without an exponent for everyday sizes."""
    return number_label(float(f"{number:.{digits}g}"))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(template: str, **slots: object) -> str:
    """The template with its named slots filled. It starts with a capital, even where a slot comes first."""
    return capitalised(template.format(**slots))
