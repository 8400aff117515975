"""A study's classifiers, fitted again on named sets of its columns. The rows and folds stay as they are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from model.errors import InputError
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import finish
from model.experiment.study import Study
from model.experiment.tasks import SplitData
from model.learn.catalogue import entry_of
from model.recipe import ENSEMBLE, ColumnSet
from model.watch import Watch
from model.words import quoted

MOST_SETS = 8
# By a study's data, a set's columns and a classifier. Views and reports share these, for as long as that data lives.
_fitted: WeakKeyDictionary[SplitData, dict[frozenset[str], dict[str, Result]]] = WeakKeyDictionary()


def check_sets(sets: Sequence[ColumnSet], study: Study) -> None:
    if len(sets) < 2:
        raise InputError("A set of columns needs another to be compared with. Name two or more sets.", "--columns")
    if len(sets) > MOST_SETS:
        raise InputError(f"Up to {MOST_SETS} sets of columns can be compared, not {len(sets)}.")
    used = set(study.dataset.columns)
    for own in sets:
        if not own.name.strip():
            raise InputError("A set of columns has no name. Give each set one.")
        if not own.columns:
            raise InputError(f"The set {quoted(own.name)} has no columns. Give it at least one.")
        for column in own.columns:
            if column not in used:
                raise _unusable(own.name, column, study)
    for first, second in combinations(sets, 2):
        if first.name.casefold() == second.name.casefold():
            raise InputError(f"Two sets of columns are named {quoted(second.name)}. Give each its own name.")
        if set(first.columns) == set(second.columns):
            raise InputError(
                f"The sets {quoted(first.name)} and {quoted(second.name)} have the same columns. Change one of them."
            )


def _unusable(name: str, column: str, study: Study) -> InputError:
    review, start = study.draft.review, f"The set {quoted(name)} has {quoted(column)}, which"
    if column == study.target.name:
        return InputError(f"{start} is the column to predict. Take it out of the set.")
    if column not in review.roles:
        return InputError(f"{start} is not in the table. Take it out of the set.")
    if review.roles[column] in ("group", "time"):
        return InputError(
            f"{start} is the {review.roles[column]} column and decides the folds. Take it out of the set."
        )
    reason = f" ({review.reasons[column].rstrip('.')})" if review.reasons.get(column) else ""
    return InputError(f"{start} is ignored{reason}. Take it out of the set, or give it the role of a feature.", "--use")


def narrowed(study: Study, columns: Sequence[str]) -> Study:
    """The study with only these columns, in the table's order."""
    dataset, wanted = study.dataset, set(columns)
    kept = [index for index, feature in enumerate(dataset.features) if feature.column in wanted]
    if len(kept) == len(dataset.features):
        return study
    features = tuple(dataset.features[index] for index in kept)
    dataset = replace(dataset, features=features, values=np.asfortranarray(dataset.values[:, kept]))
    return replace(study, data=replace(study.data, dataset=dataset))


def fit_sets(result: Result, name: str, pool: Pool, watch: Watch) -> dict[str, Result]:
    """One classifier's result for each of the recipe's sets, by the set's name."""
    sets = result.study.recipe.viewing.column_sets
    check_sets(sets, result.study)
    study, before = _with_only(result.study, name), _fitted.get(result.study.data, {})
    fitted = {frozenset(own.columns): before.get(frozenset(own.columns), {}) for own in sets}
    _fitted[result.study.data] = fitted
    results = {}
    for own in sets:
        by_classifier = fitted[frozenset(own.columns)]
        earlier = list(by_classifier.values())
        own_study = replace(study, data=earlier[0].study.data) if earlier else narrowed(study, own.columns)
        results[own.name] = finish(own_study, pool, watch, [result, *earlier])
        # A set of all columns has the run's own fits, and keeping it would keep its key alive.
        if own_study.data is not study.data:
            by_classifier[name] = results[own.name]
        watch.raise_if_stopped()
    return results


def _with_only(study: Study, name: str) -> Study:
    """The blend is made of the other classifiers, so it keeps them."""
    if entry_of(name).ensemble and study.specs[name].key != ENSEMBLE:
        return study
    classifiers = tuple(spec for spec in study.recipe.fitting.classifiers if spec.name == name)
    return study.with_recipe(study.recipe.but(classifiers=classifiers))
