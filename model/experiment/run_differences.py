"""How two runs differ, and whether they can be compared row by row."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from model.errors import InputError
from model.experiment.study import Study
from model.learn.catalogue import title
from model.words import capitalised, listed, quoted


def how_it_differs(before: Study, study: Study) -> str:
    changes = [*_rows(before, study), *_columns(before, study), *_classifiers(before, study), *_testing(before, study)]
    if not changes and before.data.key != study.data.key:
        changes = ["other values in the columns"]
    return capitalised("; ".join(changes)) or "The same setup"


def check_comparable(first: Study, second: Study) -> None:
    if changes := list(_rows(first, second)):
        raise InputError(
            f"These runs cannot be compared, since they do not have the same rows and classes: {'; '.join(changes)}. "
            "Their scores answer different questions."
        )


def have_same_folds(first: Study, second: Study) -> bool:
    return not any(_testing(first, second))


def _rows(before: Study, study: Study) -> Iterator[str]:
    old, new = before.target, study.target
    if old.name != new.name:
        yield f"predicts {quoted(new.name)} instead of {quoted(old.name)}"
    elif old.names != new.names:
        yield "other classes"
    if len(old.rows) != len(new.rows):
        yield f"{len(new.rows):,} rows instead of {len(old.rows):,}"
    elif not np.array_equal(old.rows, new.rows) or not _has_same_table(before, study):
        yield "other rows"
    elif (old.name, old.names) == (new.name, new.names) and not np.array_equal(old.classes, new.classes):
        yield "some rows have another class"


def _has_same_table(before: Study, study: Study) -> bool:
    """A reloaded or joined table is taken for the same if most of the columns that both runs use are unchanged."""
    if before.draft.source.table is study.draft.source.table:
        return True
    return _has_same_values(before, study, slice(len(study.target.rows)))


def _has_same_values(before: Study, study: Study, rows: slice) -> bool:
    old, new = ({feature.name: at for at, feature in enumerate(own.dataset.features)} for own in (before, study))
    unchanged = [
        np.array_equal(before.dataset.values[rows, old[name]], study.dataset.values[rows, new[name]], equal_nan=True)
        for name in old.keys() & new.keys()
    ]
    return 2 * sum(unchanged) > len(unchanged)


def _columns(before: Study, study: Study) -> Iterator[str]:
    yield from _added_and_dropped(before.dataset.columns, study.dataset.columns, quoted)
    if (count := study.data.options.best_columns) != before.data.options.best_columns:
        yield f"the best {count:,} columns" if count else "no choice of best columns"


def _classifiers(before: Study, study: Study) -> Iterator[str]:
    yield from _added_and_dropped(before.specs, study.specs, title)
    old, new = before.recipe.fitting, study.recipe.fitting
    changed = [
        title(name)
        for name, spec in study.specs.items()
        if name in before.specs
        and (spec.settings, spec.trials) != (before.specs[name].settings, before.specs[name].trials)
    ]
    if changed:
        yield f"other settings for {listed(changed, 4)}"
    if old.class_weights != new.class_weights:
        yield "with class weights" if new.class_weights else "without class weights"
    if old.scale_numbers != new.scale_numbers:
        yield "with scaling" if new.scale_numbers else "without scaling"
    if old.calibrate != new.calibrate:
        yield "with corrected probabilities" if new.calibrate else "without corrected probabilities"


def _added_and_dropped(before: Collection[str], now: Collection[str], shown: Callable[[str], str]) -> Iterator[str]:
    for verb, names, others in (("adds", now, set(before)), ("drops", before, set(now))):
        if only := [shown(name) for name in names if name not in others]:
            yield f"{verb} {listed(only, 4)}"


def _testing(before: Study, study: Study) -> Iterator[str]:
    old, new = before.folds, study.folds
    is_dealt_anew = before.is_unstratified != study.is_unstratified
    if is_dealt_anew and (study.is_unstratified or new.scheme in ("folds", "holdout")):
        yield "without stratification" if study.is_unstratified else "with stratification"
    if old.scheme != new.scheme:
        yield "another way of testing"
    elif new.scheme == "test":
        if not _has_same_test_rows(before, study):
            yield "other rows in the test file"
    elif new.scheme != "loo" and old.per_repeat != new.per_repeat:
        yield f"{new.per_repeat} folds instead of {old.per_repeat}"
    elif old.repeats != new.repeats:
        yield f"{new.repeats} repeats instead of {old.repeats}" if new.repeats > 1 else "no repeats"
    elif is_dealt_anew or len(before.dataset) != len(study.dataset):
        return
    elif not np.array_equal(before.dataset.units, study.dataset.units):
        yield "other groups of rows kept together"
    elif not np.array_equal(old.assignment, new.assignment) or old.keeps_groups_apart != new.keeps_groups_apart:
        yield "the rows are dealt differently"


def _has_same_test_rows(before: Study, study: Study) -> bool:
    old, new = (slice(len(own.target.rows), None) for own in (before, study))
    return (
        np.array_equal(before.dataset.rows[old], study.dataset.rows[new])
        and np.array_equal(before.dataset.classes[old], study.dataset.classes[new])
        and (before.tested_table is study.tested_table or (old == new and _has_same_values(before, study, new)))
    )
