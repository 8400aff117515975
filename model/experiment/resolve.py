"""The one place that works out what a recipe means for a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from model.data.check.review import unchecked
from model.data.target import Target
from model.errors import InputError
from model.experiment.audit.probe import Runner
from model.experiment.audit.trial import audited
from model.experiment.study import Draft, Source, Study
from model.experiment.subgroups import subgroups_of
from model.metrics import METRICS
from model.recipe import Recipe, Viewing
from model.watch import Watch
from model.words import listed, quoted


@dataclass(frozen=True, eq=False)
class Resolution:
    draft: Draft  # Its recipe is the one in effect.
    study: Study | None
    problem: InputError | None = None  # Why there is no study.
    dropped: Sequence[InputError] = ()  # Why choices of viewing could not be followed.


def resolve(source: Source, recipe: Recipe, known: Sequence[Study], runner: Runner, watch: Watch) -> Resolution:
    """Takes over the rows and folds of the first known study that the recipe leaves as they are."""
    study, problem = next((study for study in known if _keeps_rows(study, source, recipe)), None), None
    try:
        draft = study.draft if study else Draft.of(source, recipe, watch)
    except InputError as error:
        return unresolved(source, recipe, error)
    try:
        study = study or _sharing_data(audited(Study.of(draft), runner), known)
        draft = study.draft
    except InputError as error:
        problem = error.with_traceback(None)
    dropped: list[InputError] = []
    if target := draft.review.target:
        class_count = study.dataset.class_count if study else len(target.names)
        viewing, dropped = _viewing_in_effect(recipe.viewing, target, class_count)
        recipe = recipe.but(viewing=viewing)
    if study is None:
        return Resolution(replace(draft, recipe=recipe), None, problem, dropped)
    study = _with_usable_subgroups(study.with_recipe(recipe), dropped)
    try:
        # The key is slow to work out, so it is done here, in the background.
        _ = study.specs, study.data.key
    except InputError as error:
        return Resolution(study.draft, None, error.with_traceback(None), dropped)
    return Resolution(study.draft, study, None, dropped)


def unresolved(source: Source, recipe: Recipe, problem: InputError) -> Resolution:
    """Where the edits cannot be applied, the table shows as it was read, and nothing can be compared."""
    problem = problem.with_traceback(None)
    return Resolution(Draft(source, recipe, source.table, unchecked(source.table, recipe, problem)), None, problem)


def viewed_under(study: Study, recipe: Recipe) -> Study:
    """An outdated study, with as much of the recipe's viewing as applies to it."""
    viewing, dropped = _viewing_in_effect(recipe.viewing, study.target, study.dataset.class_count)
    if dropped or recipe.target != study.recipe.target:
        before = study.recipe.viewing
        viewing = viewing.but(positive=before.positive, threshold=before.threshold, prevalence=before.prevalence)
        viewing = viewing.but(stakes=before.stakes)
    return study.with_recipe(study.recipe.but(viewing=viewing))


def _keeps_rows(study: Study, source: Source, recipe: Recipe) -> bool:
    before = study.recipe
    return (
        study.draft.source is source
        and before.shaping == recipe.shaping
        and before.fitting.validation == recipe.fitting.validation
    )


def _sharing_data(study: Study, known: Sequence[Study]) -> Study:
    """An edit without effect on the arrays should not make a second copy of them."""
    return next((replace(study, data=other.data) for other in known if study.data.is_same_as(other.data)), study)


def _with_usable_subgroups(study: Study, dropped: list[InputError]) -> Study:
    """Each column once, by its own name. Why one cannot be used is added to `dropped`."""
    usable = {}
    for wanted in study.recipe.viewing.subgroups:
        try:
            name = subgroups_of(study, wanted).column
        except InputError as error:
            dropped.append(error.with_traceback(None))
        else:
            usable[name] = wanted.but(column=name)
    return study.with_recipe(study.recipe.but(subgroups=tuple(usable.values())))


def _viewing_in_effect(viewing: Viewing, target: Target, class_count: int) -> tuple[Viewing, list[InputError]]:
    dropped = []
    if viewing.positive is not None:
        try:
            viewing = viewing.but(positive=target.names[target.positive(viewing.positive)])
        except InputError as error:
            dropped.append(error.with_traceback(None))
            viewing = viewing.but(positive=None, threshold=None, prevalence=None)
    if (threshold := viewing.threshold) and class_count != 2:
        dropped.append(InputError(f"A threshold needs two classes, and {quoted(target.name)} has {class_count}."))
        viewing = viewing.but(threshold=None)
    elif threshold and not 0 <= threshold.value <= (1e6 if threshold.rule == "cost" else 1):
        limits = (
            "a cost is from 0 to 1,000,000"
            if threshold.rule == "cost"
            else "a threshold, recall, specificity or precision is from 0 to 1"
        )
        dropped.append(InputError(f"{threshold.value:g} is out of range: {limits}."))
        viewing = viewing.but(threshold=None)
    if viewing.prevalence is not None and class_count != 2:
        dropped.append(InputError(f"A prevalence needs two classes, and {quoted(target.name)} has {class_count}."))
        viewing = viewing.but(prevalence=None)
    elif viewing.prevalence is not None and not 0 < viewing.prevalence < 1:
        dropped.append(InputError(f"{viewing.prevalence:g} is out of range: a prevalence lies between 0 and 1."))
        viewing = viewing.but(prevalence=None)
    if viewing.metric is not None and viewing.metric not in METRICS:
        dropped.append(InputError(f"There is no metric {viewing.metric!r}. The metrics are {listed(METRICS, 20)}."))
        viewing = viewing.but(metric=None)
    if viewing.subgroup_metric not in METRICS:
        viewing = viewing.but(subgroup_metric=None)
    return viewing, dropped
