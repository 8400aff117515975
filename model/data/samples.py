"""Tables to learn with. They are made up here, or come with scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.data.cells import Cells, Origin, as_texts
from model.data.table import Table
from model.recipe import Reading
from model.watch import Watch

SAMPLE_FORMAT = "sample"
CREDITS = (
    "The tumour data are by Wolberg, Street and Mangasarian, as shipped with scikit-learn. "
    "The other samples are made up."
)


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    teaches: str
    make: Callable[[np.random.Generator], pd.DataFrame]  # The target comes last.

    def table(self, watch: Watch) -> Table:
        frame = self.make(np.random.default_rng(1)).round(3)
        origin = Origin(self.title, SAMPLE_FORMAT, roles={frame.columns[-1]: "target"})
        cells = Cells(origin, list(frame.columns), [as_texts(map(str, cells)) for _, cells in frame.items()])
        return Table.from_cells(cells, Reading(), watch)


def _fruit(random: np.random.Generator) -> pd.DataFrame:
    kinds = {"apple": (40, 165, 7.6), "lemon": (30, 125, 6.3), "mandarin": (10, 85, 5.9), "orange": (40, 195, 7.5)}
    frames = []
    for name, (count, mass, width) in kinds.items():
        size = random.normal(size=count)
        widths = width + 0.25 * size + random.normal(0, 0.2, count)
        frames.append(
            pd.DataFrame({"mass": (mass * (1 + 0.11 * size)).round(), "width": widths.round(2), "fruit": name})
        )
    return pd.concat(frames)


def _moons(random: np.random.Generator) -> pd.DataFrame:
    angle, lower = random.uniform(0, np.pi, 300), np.arange(300) % 2 == 1
    x, y = np.where(lower, [1 - np.cos(angle), 0.5 - np.sin(angle)], [np.cos(angle), np.sin(angle)])
    noise = random.normal(0, 0.28, (2, 300))
    return pd.DataFrame({"x": x + noise[0], "y": y + noise[1], "moon": np.where(lower, "lower", "upper")})


def _patients(random: np.random.Generator, count: int, one_in: int, shift: float) -> pd.DataFrame:
    sick = random.permutation(count) % one_in == 0
    columns = {
        f"marker {letter}": random.normal(50 + 10 * shift * sick * (letter < "D"), 10).round(1) for letter in "ABCDE"
    }
    return pd.DataFrame(columns | {"disease": np.where(sick, "yes", "no")})


def _noise(random: np.random.Generator) -> pd.DataFrame:
    columns = {f"noise {number}": random.normal(size=120) for number in range(1, 11)}
    return pd.DataFrame(columns | {"coin": random.permutation(["heads", "tails"] * 60)})


def _bundled(name: str, target: str) -> Callable[[np.random.Generator], pd.DataFrame]:
    def load(random: np.random.Generator) -> pd.DataFrame:
        from sklearn import datasets

        bunch = getattr(datasets, f"load_{name}")()
        return pd.DataFrame(bunch.data, columns=bunch.feature_names).assign(
            **{target: bunch.target_names[bunch.target]}
        )

    return load


SAMPLES = {
    sample.key: sample
    for sample in (
        Sample("fruit", "Four fruits", "A first comparison, and what stratifying and scaling do.", _fruit),
        Sample("moons", "Two moons", "What k does, and one split against five folds.", _moons),
        Sample(
            "rare",
            "Rare disease",
            "The 95/5 trap: high accuracy that finds nobody.",
            lambda random: _patients(random, 400, 20, 0),
        ),
        Sample(
            "screening",
            "Screening test",
            "Precision against recall, by dragging a threshold.",
            lambda random: _patients(random, 1_000, 8, 0.9),
        ),
        Sample("noise", "Pure noise", "Overfitting: perfect on known rows, useless on new ones.", _noise),
        Sample(
            "tumours",
            "Breast tumours",
            "Real measurements, and which of them matter.",
            _bundled("breast_cancer", "diagnosis"),
        ),
    )
}
