"""Choices that decide which models are fitted to which rows. After a change, some or all are fitted again."""

from typing import Literal, NamedTuple

from model.recipe.frozen import Frozen

Value = bool | int | float | str
Settings = dict[str, Value]

BASELINE = "baseline"
STANDARD = ("logistic", "knn", "naive_bayes", "tree", "forest", "boosting", "svm")
ENSEMBLE = "ensemble"


class Validation(Frozen, frozen=True):
    """What the user asks for. A group column, a time column or a test file refines it."""

    scheme: Literal["folds", "holdout", "loo"] = "folds"
    folds: int = 10
    repeats: int = 1
    holdout: float = 0.2
    seed: int = 0
    stratified: bool = True


class ModelName(NamedTuple):
    """The pieces of a name such as `knn#2+tuned`. Nothing else builds such a name, or takes one apart."""

    key: str
    copy: int = 1
    tuned: bool = False

    @classmethod
    def parse(cls, name: str) -> "ModelName":
        key, _, copy = name.removesuffix("+tuned").partition("#")
        return cls(key, int(copy) if copy.isdecimal() else 1, name.endswith("+tuned"))

    def __str__(self) -> str:
        return self.key + (f"#{self.copy}" if self.copy > 1 else "") + ("+tuned" if self.tuned else "")


class Mixture(Frozen, frozen=True):
    """What was learned from held-out predictions: an ensemble's weights, or one classifier's calibration."""

    weights: tuple[float, ...]
    offsets: tuple[float, ...]  # For each class.
    unlearned: tuple[int, ...] = ()  # Classes that the fold's training rows lack.


class ModelSpec(Frozen, frozen=True, omit_defaults=True):
    """A classifier with its settings, not yet fitted: all that a fit depends on, beside the rows."""

    key: str
    settings: Settings = {}  # noqa: RUF012 - only departures from the defaults
    copy: int = 1
    tuned: bool = False
    # These three follow from the rest of the recipe, and `lineup` fills them in.
    trials: int = 0
    members: tuple["ModelSpec", ...] = ()
    calibrated: bool = False
    mixture: Mixture | None = None  # A result fills it in, for one of its folds.

    @property
    def name(self) -> str:
        return str(ModelName(self.key, self.copy, self.tuned))

    def with_settings(self, settings: Settings) -> "ModelSpec":
        """With these settings fixed, and so without tuning."""
        return self.but(settings=self.settings | settings, tuned=False, trials=0)


class Fitting(Frozen, frozen=True):
    validation: Validation = Validation()
    class_weights: bool = False
    best_columns: int = 0  # 0 uses all.
    classifiers: tuple[ModelSpec, ...] = tuple(ModelSpec(key) for key in (*STANDARD, ENSEMBLE))
    trials: int = 20
    calibrate: bool = True
    scale_numbers: bool = True
