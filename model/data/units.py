"""Whether two sets of numbers are in different units, and which well-known conversion joins them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.recipe import Conversion

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
MOST_ERROR = 0.35  # Between converted and known quantiles, as a share of the known spread.
PLAIN_FACTOR = 3  # Another population can differ by less than this, but hardly by more.


@dataclass(frozen=True)
class Units:
    source: str
    goal: str
    conversion: Conversion
    names: str = ""  # A pattern for the names of columns that have these units. It only decides among several that fit.

    def reversed(self) -> "Units":
        factor, offset = self.conversion.factor, self.conversion.offset
        return Units(self.goal, self.source, Conversion(_short(1 / factor), _short(-offset / factor)), self.names)


def _short(number: float) -> float:
    return float(f"{number:.6g}") + 0.0


_ONE_WAY = (
    Units("mmol/L of glucose", "mg/dL", Conversion(18.016), "gl[uy][ckz]|sugar|zucker|fpg|fbs"),
    Units("mmol/L of cholesterol", "mg/dL", Conversion(38.67), "[ck]h?olest|chol|[hl]dl"),
    Units("mmol/L of triglycerides", "mg/dL", Conversion(88.57), r"trig|\btg\b"),
    Units("mg/dL of creatinine", "µmol/L", Conversion(88.42), "[ck]rea"),
    Units("mg/dL of bilirubin", "µmol/L", Conversion(17.1), "bili"),
    Units("kilograms", "pounds", Conversion(2.20462), r"weight|mass|gewicht|poids|peso|\bwt\b"),
    Units("inches", "centimetres", Conversion(2.54), "height|length|width|waist|grö|taille"),
    Units("metres", "feet", Conversion(3.28084), "height|length|depth|altitude|elevation"),
    Units("miles", "kilometres", Conversion(1.60934), "dist|speed|mile"),
    Units("kPa", "mmHg", Conversion(7.50062), "press|pa?c?o2"),
    Units("kcal", "kJ", Conversion(4.184), "energ|calor"),
    Units("years", "months", Conversion(12), r"\bage\b|tenure|month|year"),
    Units("years", "days", Conversion(365.25), r"\bage\b|day|year"),
    Units("weeks", "days", Conversion(7), "gestat|week|day"),
    Units("days", "hours", Conversion(24), "stay|duration|hour|day"),
    Units("hours or minutes", "minutes or seconds", Conversion(60), "time|duration|hour|minute|second"),
    Units("°C", "°F", Conversion(1.8, 32), "temp|fever"),
    Units("°C", "kelvins", Conversion(1, 273.15), "temp"),
)
_KNOWN = (*_ONE_WAY, *(units.reversed() for units in _ONE_WAY))
_POWERS_OF_TEN = tuple(Units("", "", Conversion(float(f"1e{power}"))) for power in range(-9, 10) if power)


def name_and_unit(heading: str) -> tuple[str, str]:
    """`Age (y)` gives `Age` and `y`. A heading without a unit stays whole."""
    found = re.fullmatch(r"(.*\S)\s*(?:\(([^()=]{1,16})\)|\[([^\[\]=]{1,16})\])", heading.strip())
    unit = (found[2] or found[3]).strip() if found else ""
    # A bare number tells columns apart, as in `dose (2)`.
    return (found[1], unit) if found and unit and not unit.isdecimal() else (heading, "")


def fitting_units(name: str, known: np.ndarray, new: np.ndarray) -> Units | None:
    """The conversion that best gives the new values the middle and the spread of the known ones."""
    words = name.casefold().replace("_", " ")
    return min(_fits(words, known, new), key=lambda fit: fit[0], default=(0, None))[1]


def _fits(name: str, known: np.ndarray, new: np.ndarray) -> Iterator[tuple[float, Units]]:
    wanted, given = np.quantile(known, QUANTILES), np.quantile(new, QUANTILES)
    spread = np.ptp(wanted) or abs(wanted[0])
    for units in (*_POWERS_OF_TEN, *_KNOWN):
        converted = units.conversion.apply(given)
        error = np.abs(converted - wanted).mean() / spread
        is_named = bool(units.names and re.search(units.names, name))
        # Older patients are a shift, which a small factor can mimic in the middle but not in the spread.
        is_small = 1 / PLAIN_FACTOR < units.conversion.factor < PLAIN_FACTOR
        if is_small and not is_named and not (0.8 < np.ptp(converted) / spread < 1.25 and error < MOST_ERROR / 2):
            continue
        # Shrunk to nothing, any values would sit in the middle of a range around zero.
        if error < MOST_ERROR and 0.5 < np.abs(converted).mean() / np.abs(wanted).mean() < 2:
            yield error + (0 if is_named else 0.3 if units.names else 0.2), units


def share_beyond(known: np.ndarray, new: np.ndarray) -> float:
    """The share of new values on one side of nearly all known ones, by value or by size."""
    shares = []
    for before, after in ((known, new), (np.abs(known), np.abs(new))):
        low, high = np.quantile(before, (0.025, 0.975))
        shares += [np.mean(after < low), np.mean(after > high)]
    return float(max(shares))


def is_on_another_scale(known: np.ndarray, new: np.ndarray) -> bool:
    """Whether size and spread both differ severalfold, or size alone by an order of magnitude. Neither holds zeros."""
    size = np.median(np.abs(new)) / np.median(np.abs(known))
    before, after = (np.ptp(np.quantile(values, QUANTILES)) for values in (known, new))
    if size < 1:
        size, before, after = 1 / size, after, before
    return bool(size >= 10 or (size >= PLAIN_FACTOR and after > 2 * before))
