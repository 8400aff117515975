"""The classifiers and the testing, summed up in a few words."""

from model.experiment.study import Study
from model.recipe import BASELINE, Recipe
from model.words import counted


def setup_line(recipe: Recipe, study: Study | None) -> str:
    """The folds are those that the table allows, which may be fewer than were asked for."""
    count = sum(spec.key != BASELINE for spec in recipe.fitting.classifiers)
    classifiers = counted(count, "classifier")
    return classifiers if study is None else f"{classifiers} · {_testing(study)}"


def _testing(study: Study) -> str:
    folds = study.folds
    match folds.scheme:
        case "folds":
            return f"{folds.repeats} × {folds.per_repeat} folds" if folds.repeats > 1 else f"{folds.per_repeat} folds"
        case "holdout":
            return f"{study.recipe.fitting.validation.holdout:.0%} held out"
        case "loo":
            return "leave one out"
        case "time":
            return "forward in time"
        case "test":
            return "test file"
