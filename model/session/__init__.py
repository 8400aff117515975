"""One table with its choices and results, and all that can be done to them. It serves the window and the command line.

A session never waits. `due` names the slow steps that should start, and whoever runs them hands their values to `take`.
The window runs them in threads, and `settle` runs them on the spot.
"""

from functools import partial
from pathlib import Path

from model.data.cells import Origin
from model.data.check.doubt import Doubt
from model.data.headings import with_matches_for
from model.data.read import Reader, read_test_file, reread_beside
from model.data.table import Table
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.history import History
from model.experiment.pool import Pool
from model.experiment.resolve import Resolution, unresolved, viewed_under
from model.experiment.result import Refit, Result
from model.experiment.study import Draft, Source, Study
from model.export.project import Project
from model.recipe import Reading, Recipe, Stance
from model.session import edits
from model.session.analyses import AnalysisCache
from model.session.steps import Checking, Comparing, Scoring, Step
from model.watch import Watch


class Session:
    def __init__(self, project: Project) -> None:
        self.source, self.recipe, self.history = project.source, project.recipe, History(project.results)
        self.resolution: Resolution | None = None  # It lags behind an edit until the check has ended.
        self.card: Scorecard | None = None
        self.revision = 0  # Counts what would be lost without saving.
        self.complaints: list[InputError] = []  # For the user; whoever shows one removes it.
        self.origins: list[Origin] = project.origins  # Every file that was read, none of which may be overwritten.
        self.analyses = AnalysisCache()
        self.active: dict[type, Step] = {}
        self.done: list[tuple[Source, Recipe]] = []
        self.undone: list[tuple[Source, Recipe]] = []
        self._needs_check, self._wants_comparison = True, False
        self._live: Result | None = None
        self._last_compared: Study | None = None
        self._last_scored: Result | None = None

    @property
    def draft(self) -> Draft | None:
        return self.resolution.draft if self.resolution else None

    @property
    def study(self) -> Study | None:
        return self.resolution.study if self.resolution else None

    @property
    def problem(self) -> InputError | None:
        return self.resolution.problem if self.resolution else None

    @property
    def is_running(self) -> bool:
        return self._wants_comparison or Comparing in self.active

    @property
    def is_outdated(self) -> bool:
        if self.card is None or self.resolution is None:
            return False
        return self.study is None or self.card.result.refit_for(self.study) is not Refit.NOTHING

    def as_project(self) -> Project:
        """A comparison under way is in it as a stopped one, which can be finished later."""
        is_begun = self._live is not None and self._live.has_curves
        history = self.history.with_new(self._live.stopped()) if self._live and is_begun else self.history
        return Project(self.source, self.recipe, history.results)

    def stored_card(self) -> Scorecard:
        """The latest run as the window would show it, without a new check or fit."""
        latest = self.history.latest
        assert latest is not None
        return Scorecard(latest.for_study(viewed_under(latest.study, self.recipe)))

    def protect(self, *origins: Origin) -> None:
        self.origins = self.origins + [origin for origin in origins if origin not in self.origins]

    # Edits.

    def edit(self, recipe: Recipe, source: Source | None = None) -> None:
        if recipe != self.recipe or source is not None:
            self.done.append((self.source, self.recipe))
            self.undone.clear()
            self._become(source or self.source, recipe)

    def undo(self) -> None:
        if self.done:
            self.undone.append((self.source, self.recipe))
            self._become(*self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self.done.append((self.source, self.recipe))
            self._become(*self.undone.pop())

    def restore(self, result: Result) -> None:
        self.active.pop(Comparing, None)
        self._live, self.history = None, History(self.as_project().results).with_latest(result)
        self.edit(result.study.recipe, result.study.draft.source)
        self.resolution = Resolution(result.study.draft, result.study)

    def rename_run(self, result: Result, name: str) -> None:
        self.history = self.history.with_name(result, name)
        self.revision += 1

    def answer(self, doubt: Doubt, stance: Stance) -> None:
        self.edit(doubt.answered(self.recipe, stance))
        self.compare()

    def use_table(self, table: Table, reading: Reading) -> None:
        """Replaces the table by another reading or version of its file, and keeps as much of the setup as fits."""
        test = reread_beside(self.source.test, table, reading) if self.source.test else None
        recipe, table = edits.for_reread_table(self.recipe, self.source.table, table, reading)
        self.edit(recipe, Source(table, test))

    def test_file_reader(self, path: Path) -> tuple[Reader, Reading]:
        """How to read a test file, and the options to start from: those of the table."""
        return partial(read_test_file, path, like=self.source.table), self.recipe.reading.but(sheet=None)

    def use_test_file(self, test: Table) -> None:
        # Conversions were chosen for another file.
        recipe = self.recipe.with_role(self.recipe.columns_given("time"), None).but(test_conversions={})
        self.edit(with_matches_for(self.source.table, test, recipe, {}), Source(self.source.table, test))

    def _become(self, source: Source, recipe: Recipe) -> None:
        if source.table is not self.source.table:
            self.resolution = None
        self.source, self.recipe, self._needs_check = source, recipe, True
        self.protect(*source.origins)
        self.active.pop(Checking, None)
        self.revision += 1

    # Comparing.

    def compare(self) -> None:
        self._wants_comparison = True
        self._needs_check |= self.study is None or self.study.is_stored or Checking in self.active

    def withdraw_comparison(self) -> None:
        """For one that has not started. A running one ends through its watch."""
        self._wants_comparison = False

    def settle(self, pool: Pool, watch: Watch) -> None:
        """Runs steps on the spot until none is due."""
        while steps := self.due():
            for step in steps:
                for value in step.run(pool, watch):
                    self.take(step, value)
                self.end(step)

    def due(self) -> list[Step]:
        """The steps to start now. Each takes the place of an active one of its kind."""
        steps: list[Step] = []
        for find in (self._checking_due, self._comparing_due, self._scoring_due):
            if step := find():
                self.active[type(step)] = step
                steps.append(step)
        return steps

    def take(self, step: Step, value: Resolution | Result | Scorecard) -> None:
        if self.active.get(type(step)) is not step:
            return
        if isinstance(value, Resolution):
            self.resolution, self.recipe = value, value.draft.recipe
            self.complaints += value.dropped
        elif isinstance(value, Scorecard):
            self.card = value
        elif value.is_running:
            self._live = value
        else:
            self._keep(value)

    def end(self, step: Step) -> None:
        """Also after an error, which must not leave an earlier study in force."""
        if self.active.get(type(step)) is not step:
            return
        del self.active[type(step)]
        if isinstance(step, Comparing) and self._live:
            self._keep(self._live.stopped())
        if isinstance(step, Checking) and not (
            self.draft and (self.draft.source, self.draft.recipe) == (self.source, self.recipe)
        ):
            problem = InputError("The table could not be checked with these choices. Undo the last change.")
            self.resolution = unresolved(self.source, self.recipe, problem)

    def _checking_due(self) -> Checking | None:
        if not self._needs_check:
            return None
        self._needs_check, latest = False, self.history.latest
        known = [study for study in (self.study, latest.study if latest else None) if study]
        # A stored run keeps its roles until the user compares again.
        usable = (study for study in known if not (study.is_stored and self._wants_comparison))
        return Checking(self.source, self.recipe, tuple(usable))

    def _comparing_due(self) -> Comparing | None:
        if Checking in self.active:
            return None
        wanted, self._wants_comparison = self._wants_comparison, False
        study, latest = self.study, self.history.latest
        if study is None:
            self.complaints += [self.problem] if wanted and self.problem else []
            return None
        # A changed classifier is cheap to fit, so it needs no press of Compare.
        follows_edit = latest and latest.is_complete and latest.refit_for(study) is Refit.CLASSIFIERS
        if wanted or (follows_edit and Comparing not in self.active and study is not self._last_compared):
            self._last_compared = study
            return Comparing(study, (*self.history.results, *filter(None, [self._live])))
        return None

    def _scoring_due(self) -> Scoring | None:
        is_live = Comparing in self.active
        result = self._live if is_live else self.history.latest
        if result is None or Checking in self.active or (is_live and (Scoring in self.active or not result.has_curves)):
            return None
        fits_study = self.study is not None and result.refit_for(self.study) is Refit.NOTHING
        viewed = result.for_study(self.study if self.study and fits_study else viewed_under(result.study, self.recipe))
        if is_live:
            self._live = viewed
        elif viewed is not result:
            self.history = self.history.with_latest(viewed)
        if viewed is self._last_scored:
            return None
        self._last_scored = viewed
        return Scoring(viewed)

    def _keep(self, result: Result) -> None:
        before = self.history.latest
        self.active.pop(Comparing, None)
        self._live = None
        if not (result.has_curves or result.failures):
            return
        self.history = self.history.with_new(result)
        self.revision += 1
        is_still_wanted = self.recipe.fitting.classifiers == result.study.recipe.fitting.classifiers
        if before and is_still_wanted and result.is_stopped_addition_to(before):
            # Stopping an addition, such as tuning, must not cost the verdict that stood before it.
            self.history = self.history.with_latest(before)
            self.edit(self.recipe.but(classifiers=before.study.recipe.fitting.classifiers))
