"""A table and a recipe, worked out as far as is possible without fitting anything."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from model import splits
from model.data.cells import Origin
from model.data.check.classes import is_imbalanced
from model.data.check.finding import Finding
from model.data.check.review import Review, review
from model.data.dataset import Dataset
from model.data.edits import edited_table
from model.data.encode import build_dataset
from model.data.second_file import with_test_rows
from model.data.table import Table
from model.data.target import Target
from model.errors import InputError
from model.experiment.tasks import SplitData
from model.learn.catalogue import lineup
from model.learn.fitting import Options
from model.metrics import METRICS, Metric
from model.recipe import ModelSpec, Recipe
from model.watch import Watch
from model.words import listed, quoted


@dataclass(frozen=True, eq=False)
class Source:
    """The tables as they were read."""

    table: Table
    test: Table | None = None

    @property
    def origins(self) -> list[Origin]:
        return [table.origin for table in (self.table, self.test) if table]


@dataclass(frozen=True, eq=False)
class Draft:
    """A source with the recipe's edits and the data check. It exists even when no comparison can be run."""

    source: Source
    recipe: Recipe
    table: Table
    review: Review

    @classmethod
    def of(cls, source: Source, recipe: Recipe, watch: Watch | None = None) -> "Draft":
        table = edited_table(source.table, recipe)
        return cls(source, recipe, table, review(table, recipe, watch))


@dataclass(frozen=True, eq=False)
class Study:
    draft: Draft
    data: SplitData
    findings: list[Finding]

    @classmethod
    def of(cls, draft: Draft, folds: splits.Folds | None = None) -> "Study":
        """`folds` are given where they were stored."""
        recipe, findings = draft.recipe, list(draft.review.findings)
        dataset = build_dataset(draft.table, recipe, draft.review)
        if draft.source.test is not None:
            training_rows = len(dataset)
            dataset = with_test_rows(dataset, draft.table, draft.source.test, recipe, draft.review, findings)
            folds = splits.single_split("test", np.arange(len(dataset)) >= training_rows)
        elif folds is None and dataset.times is not None:
            folds = splits.forward(dataset.times, recipe.fitting.validation)
        elif folds is None:
            folds = splits.split(dataset.classes, dataset.groups, recipe.fitting.validation)
        if folds.scheme == "time" and (group := draft.review.named("group")):
            findings = [found for found in findings if found.kind != "repeated_subjects"]
            message = (
                f"Going forward in time, a subject in {quoted(group[0])} may be tested after its earlier rows were "
                "learned from. The scores hold for later rows of these subjects, and may be too good for new ones."
            )
            findings.insert(0, Finding("repeated_subjects", "warning", group[0], "split by time", message))
        if folds.note:
            findings.insert(0, Finding("validation", "warning", "", "adjusted", folds.note))
        options = Options(recipe.fitting.validation.seed, recipe.fitting.class_weights, recipe.fitting.best_columns)
        return cls(draft, SplitData(dataset, folds, options), findings).checked()

    def checked(self) -> "Study":
        """Raises for any choice that cannot be followed."""
        recipe = self.recipe
        _ = self.specs, self.of_interest, self.metric
        if recipe.viewing.threshold and self.positive is None:
            raise InputError(
                f"A threshold needs two classes, and {quoted(self.target.name)} has {self.dataset.class_count}."
            )
        if recipe.viewing.threshold and not (
            0 <= recipe.viewing.threshold.value <= (1e6 if recipe.viewing.threshold.rule == "cost" else 1)
        ):
            raise InputError(
                f"{recipe.viewing.threshold.value:g} is out of range: a threshold, recall or precision is from 0 to 1."
            )
        return self

    def viewed_as(self, recipe: Recipe) -> "Study":
        """With the choices of `recipe` that need no new fit."""
        own = self.recipe.but(metric=recipe.viewing.metric, chosen=recipe.viewing.chosen)
        if recipe.target == own.target and recipe.viewing.positive in (None, *self.dataset.class_names):
            own = own.but(
                positive=recipe.viewing.positive,
                threshold=recipe.viewing.threshold if self.positive is not None else None,
            )
        return self if own == self.recipe else replace(self, draft=replace(self.draft, recipe=own))

    @property
    def recipe(self) -> Recipe:
        return self.draft.recipe

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def folds(self) -> splits.Folds:
        return self.data.folds

    @property
    def target(self) -> Target:
        assert self.draft.review.target is not None
        return self.draft.review.target

    @property
    def tested_table(self) -> Table:
        """The table that the numbers of tested rows refer to."""
        return self.draft.source.test or self.draft.source.table

    @cached_property
    def of_interest(self) -> int:
        return self.target.positive(self.recipe.viewing.positive)

    @property
    def positive(self) -> int | None:
        """The class that precision and recall speak of. With more than two, they are means instead."""
        return self.of_interest if self.dataset.class_count == 2 else None

    @cached_property
    def metric(self) -> Metric:
        # Who asks for a recall or a cost has given up accuracy on purpose.
        has_goal = self.recipe.viewing.threshold is not None and self.recipe.viewing.threshold.is_goal
        key = self.recipe.viewing.metric or ("auc" if has_goal or is_imbalanced(self.target) else "accuracy")
        if key not in METRICS:
            raise InputError(f"There is no metric {key!r}. The metrics are {listed(METRICS, 20)}.")
        return METRICS[key]

    @cached_property
    def specs(self) -> dict[str, ModelSpec]:
        return lineup(self.recipe.fitting)


def _without_stale_choices(recipe: Recipe, target: Target | None) -> Recipe:
    """An edit can remove the class that was looked for, or make a threshold meaningless."""
    if target is None:
        return recipe
    if recipe.viewing.positive not in (None, *target.names):
        return recipe.but(positive=None, threshold=None)
    return recipe if len(target.names) == 2 else recipe.but(threshold=None)


def _has_same_rows(known: Study, source: Source, recipe: Recipe) -> bool:
    """Whether the edit touched only choices that leave the data check, the dataset and the folds as they are."""
    untouched = {
        "classifiers": recipe.fitting.classifiers,
        "trials": recipe.fitting.trials,
        "threshold": recipe.viewing.threshold,
        "chosen": recipe.viewing.chosen,
    }
    return known.draft.source is source and known.recipe.but(**untouched) == recipe


def restudied(known: Study | None, source: Source, recipe: Recipe, watch: Watch) -> tuple[Draft, Study | InputError]:
    """After an edit: the draft, and its study or the reason why there is none. What still holds of `known` is kept."""
    reusable = known if known and _has_same_rows(known, source, recipe) else None
    draft = reusable.draft if reusable else Draft.of(source, recipe, watch)
    draft = replace(draft, recipe=_without_stale_choices(recipe, draft.review.target))
    try:
        study = replace(reusable, draft=draft).checked() if reusable else Study.of(draft)
    except InputError as error:
        return draft, error.with_traceback(None)
    # The key is worked out here, off the window's thread.
    if study.data.key and known and study.data.is_same_as(known.data):
        study = replace(study, data=known.data)
    return draft, study
