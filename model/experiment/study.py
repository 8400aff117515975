"""A table and a recipe, worked out as far as is possible without fitting anything."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from model import splits
from model.data.cells import Origin
from model.data.check.classes import is_imbalanced, with_imbalance
from model.data.check.finding import Finding
from model.data.check.in_time import with_subjects_in_time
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


@dataclass(frozen=True, eq=False)
class Source:
    """The tables as they were read."""

    table: Table
    test: Table | None = None

    @property
    def origins(self) -> list[Origin]:
        return [origin for table in (self.table, self.test) if table for origin in table.origin.with_joined]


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

    @cached_property
    def findings(self) -> list[Finding]:
        return with_imbalance(self.review.findings, self.review.target, self.recipe)


@dataclass(frozen=True)
class Pins:
    """What a stored run keeps of the defaults that it was saved with. Its target keeps the class looked for."""

    recipe: Recipe  # As it was saved.
    classifier: str | None  # The default for new rows.
    uncorrected_weights: bool
    plain_levels: bool = False


def options_of(recipe: Recipe, pins: Pins | None = None) -> Options:
    fitting = recipe.fitting
    uncorrected = fitting.class_weights and pins is not None and pins.uncorrected_weights
    options = Options(fitting.validation.seed, fitting.class_weights, fitting.best_columns, uncorrected)
    return options.but(plain_levels=pins is not None and pins.plain_levels, scale_numbers=fitting.scale_numbers)


@dataclass(frozen=True, eq=False)
class Study:
    draft: Draft
    data: SplitData
    data_findings: list[Finding]  # Those that no choice of viewing changes.
    is_stored: bool = False  # Its roles, rows and folds come from a project file, not from today's data check.
    pins: Pins | None = None

    @classmethod
    def of(cls, draft: Draft) -> "Study":
        recipe, findings = draft.recipe, list(draft.review.findings)
        dataset = build_dataset(draft.table, recipe, draft.review)
        if draft.source.test is not None:
            training_rows = len(dataset)
            dataset = with_test_rows(dataset, draft.table, draft.source.test, recipe, draft.review, findings)
            folds = splits.single_split("test", np.arange(len(dataset)) >= training_rows)
        elif dataset.times is not None:
            same_subjects = recipe.shaping.same_subjects
            folds = splits.forward(dataset.times, recipe.fitting.validation, None if same_subjects else dataset.groups)
            if dataset.groups is not None:
                findings = with_subjects_in_time(findings, draft.review, same_subjects)
        else:
            folds = splits.split(dataset.classes, dataset.groups, recipe.fitting.validation)
        if folds.note:
            findings.insert(0, Finding("validation", "warning", "", "adjusted", folds.note))
        return cls(draft, SplitData(dataset, folds, options_of(recipe)), findings)

    def with_recipe(self, recipe: Recipe) -> "Study":
        """The same rows and folds under a recipe that leaves them as they are."""
        if recipe == self.recipe:
            return self
        options = options_of(recipe, self.pins)
        data = self.data if options == self.data.options else replace(self.data, options=options)
        return replace(self, draft=replace(self.draft, recipe=recipe), data=data)

    def on_training_rows(self) -> "Study":
        """For a single split: a validation within its training rows, in which to make choices."""
        dataset, rows, seed = self.dataset, self.folds.train(0), self.data.options.seed
        if self.folds.scheme == "time" and dataset.times is not None:
            groups = dataset.groups if self.folds.keeps_groups_apart else None
            folds = splits.forward_within(rows, dataset.times, groups, seed)
        else:
            folds = splits.within(rows, dataset.classes, dataset.groups, seed)
        return replace(self, data=replace(self.data, folds=folds))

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

    @cached_property
    def findings(self) -> list[Finding]:
        return with_imbalance(self.data_findings, self.target, self.recipe)

    @cached_property
    def has_small_folds(self) -> bool:
        """Whether the rounds are too small for scores of their own. Format 1 took all that leave one out as such."""
        if self.folds.scheme != "loo":
            return False
        return self.pins is not None or not splits.are_large_groups(self.dataset.classes, self.dataset.units)

    @property
    def is_unstratified(self) -> bool:
        """Whether the rows were dealt without regard to their classes. The other schemes deal nothing."""
        return not self.recipe.fitting.validation.stratified and self.folds.scheme in ("folds", "holdout")

    @property
    def tested_table(self) -> Table:
        """The table that the numbers of tested rows refer to."""
        return self.draft.source.test or self.draft.source.table

    def tested_row(self, number: int) -> int:
        """The dataset's row for a row's number in the tested table, from 1."""
        found = np.flatnonzero((self.dataset.rows == number - 1) & (self.folds.assignment[0] >= 0))
        if not len(found):
            raise InputError(
                f"Row {number:,} is not among the rows that are tested, so it has no fair answer to explain. "
                "Choose another."
            )
        return int(found[0])

    @cached_property
    def of_interest(self) -> int:
        return self.target.positive(self.recipe.viewing.positive)

    @property
    def positive(self) -> int | None:
        """The class that precision and recall speak of. With more than two, they are means instead."""
        return self.of_interest if self.dataset.class_count == 2 else None

    @cached_property
    def metric(self) -> Metric:
        viewing = self.recipe.viewing
        # Who asks for a recall or a cost has given up accuracy on purpose.
        has_goal = viewing.threshold is not None and viewing.threshold.is_goal
        return METRICS[viewing.metric or ("auc" if has_goal or is_imbalanced(self.target) else "accuracy")]

    @property
    def pinned_classifier(self) -> str | None:
        """A stored run's default for new rows, until the user changes what the classifiers are ranked by, or them."""
        if self.pins is None:
            return None

        def ranking(recipe: Recipe) -> tuple:
            viewing = recipe.viewing
            return recipe.fitting, viewing.metric, viewing.threshold, self.target.positive(viewing.positive)

        return self.pins.classifier if ranking(self.recipe) == ranking(self.pins.recipe) else None

    @cached_property
    def specs(self) -> dict[str, ModelSpec]:
        return lineup(self.recipe.fitting)
