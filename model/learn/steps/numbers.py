"""Numbers: gaps filled, values scaled, and an indicator for each column that had gaps."""

import numpy as np

from model.data.dataset import Feature
from model.learn.steps.step import Form, Lesson, Step, Term

HUGE = 1e30


class Numbers(Step):
    @staticmethod
    def takes(feature: Feature) -> bool:
        return feature.levels is None

    def __init__(self, features: dict[int, Feature], values: np.ndarray, lesson: Lesson) -> None:
        self.features, self.places = features, np.array(list(features), int)
        numbers = np.clip(values[:, self.places], -HUGE, HUGE)
        missing = np.isnan(numbers)
        self.gappy = np.flatnonzero(missing.any(0))
        numbers[:, missing.all(0)] = 0
        ways = np.array([feature.fill for feature in features.values()], str)
        low, self.median, high = _quartiles(numbers)
        self.fills = np.select([ways == "median", ways == "mean"], [self.median, np.nanmean(numbers, axis=0)])
        np.copyto(numbers, self.fills, where=missing)
        self.mean, spread = numbers.mean(0), numbers.std(0)
        self.spread = np.where(spread > 1e-12 * np.abs(self.mean), spread, 1.0)
        self.quartile_range = np.where(high > low, high - low, self.spread)
        # Unscaled numbers are still centred, which changes no distance and spares float32 their offsets.
        self.scale = self.spread if lesson.scale_numbers else np.ones_like(self.spread)

    def _centres_and_scales(self, form: Form) -> tuple[np.ndarray, np.ndarray]:
        # Trees work in float32, where an outlier in the mean and spread would blur all other values together.
        return (self.median, self.quartile_range) if form == "coded" else (self.mean, self.scale)

    def width(self, form: Form) -> int:
        return len(self.places) + len(self.gappy)

    def write(self, values: np.ndarray, form: Form, block: np.ndarray) -> None:
        numbers = np.clip(values[:, self.places], -HUGE, HUGE)
        missing = np.isnan(numbers)
        np.copyto(numbers, self.fills, where=missing)
        centres, scales = self._centres_and_scales(form)
        numbers -= centres
        numbers /= scales
        block[:, : len(self.places)] = np.clip(numbers, -1e9, 1e9, out=numbers)
        block[:, len(self.places) :] = missing[:, self.gappy]

    def terms(self, form: Form) -> list[Term]:
        centres, scales = self._centres_and_scales(form)
        terms = [
            Term(place, feature.name, centres[at], scales[at], is_number=True, spread=self.spread[at] / self.scale[at])
            for at, (place, feature) in enumerate(self.features.items())
        ]
        for place in self.places[self.gappy].tolist():
            name = self.features[place].name
            if form == "coded":
                terms.append(Term(place, name, levels=("(filled)", "(missing)")))
            else:
                terms.append(Term(place, f"{name} is missing"))
        return terms

    def level_counts(self) -> list[int]:
        return [0] * len(self.places) + [2] * len(self.gappy)


def _quartiles(numbers: np.ndarray) -> list[np.ndarray]:
    """Of each column's present values. `np.nanquantile` would loop over the columns in Python."""
    ordered, columns = np.sort(numbers, axis=0), np.arange(numbers.shape[1])
    places = np.outer([0.25, 0.5, 0.75], (~np.isnan(ordered)).sum(0) - 1)
    return [
        (ordered[np.floor(at).astype(int), columns] + ordered[np.ceil(at).astype(int), columns]) / 2 for at in places
    ]
