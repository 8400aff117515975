"""The open table, recipe, results and selection. Views talk to this, and never to each other."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.jobs import Jobs
from model.data.cells import Origin
from model.data.table import Table
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.history import History
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import run
from model.experiment.study import Draft, Source, Study, restudied
from model.export.project import Project
from model.recipe import Recipe
from model.watch import Watch

MOST_KEPT_ANALYSES = 40


class Topic(Flag):
    TABLE = auto()  # Another table was opened.
    RECIPE = auto()
    DRAFT = auto()  # The data check has caught up with the recipe.
    CARD = auto()
    FOCUS = auto()
    SELECTION = auto()
    THEME = auto()
    SAVED = auto()


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table
    rows: np.ndarray
    label: str


class Document(QObject):
    changed = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self.failed.emit, self)
        self.source: Source | None = None
        self.recipe = Recipe()
        self._reset()

    def _reset(self) -> None:
        self.draft: Draft | None = None
        self.study: Study | None = None
        self.problem: InputError | None = None  # Why there is no study.
        self.card: Scorecard | None = None
        self.selection: Selection | None = None
        self.history = History()
        self.revision = 0  # Counts what would be lost without saving.
        self.undone: list[tuple[Source, Recipe]] = []
        self.done: list[tuple[Source, Recipe]] = []
        self._focus: str | None = None
        self._analyses: dict[Hashable, Any] = {}
        self._wants_run = False

    @cached_property
    def pool(self) -> Pool:
        return Pool()

    def close(self) -> None:
        self.jobs.close()
        if "pool" in self.__dict__:
            self.pool.close()

    def load(self, project: Project | None) -> None:
        for channel in ("check", "run", "score"):
            self.jobs.cancel(channel)
        self._reset()
        self.source, self.recipe = (project.source, project.recipe) if project else (None, Recipe())
        self.history = History(project.results if project else ())
        self.changed.emit(~Topic.THEME)
        if project:
            self._check()

    @property
    def origins(self) -> list[Origin]:
        return self.source.origins if self.source else []

    def as_project(self) -> Project:
        assert self.source is not None
        return Project(self.source, self.recipe, self.history.results)

    @property
    def table(self) -> Table | None:
        """With the edits, as soon as they have been applied."""
        return self.draft.table if self.draft else self.source.table if self.source else None

    def edit(self, recipe: Recipe, source: Source | None = None) -> None:
        if self.source is not None and (recipe != self.recipe or source is not None):
            self.done.append((self.source, self.recipe))
            self.undone.clear()
            self._become(source or self.source, recipe)

    def change(self, **changes: Any) -> None:
        self.edit(self.recipe.but(**changes))

    def undo(self) -> None:
        self._step(self.done, self.undone)

    def redo(self) -> None:
        self._step(self.undone, self.done)

    def _step(self, taken_from: list[tuple[Source, Recipe]], kept_in: list[tuple[Source, Recipe]]) -> None:
        if taken_from and self.source is not None:
            kept_in.append((self.source, self.recipe))
            self._become(*taken_from.pop())

    def _become(self, source: Source, recipe: Recipe) -> None:
        if self.source is not None and source.table is not self.source.table:
            self.draft = self.study = self.selection = None
        self.source, self.recipe = source, recipe
        self.revision += 1
        self._check()
        self.changed.emit(Topic.RECIPE if self.draft else Topic.RECIPE | Topic.DRAFT | Topic.SELECTION)

    def _check(self) -> None:
        source, recipe, known = self.source, self.recipe, self.study
        assert source is not None

        def checked(outcome: tuple[Draft, Study | InputError]) -> None:
            self.draft, study = outcome
            self.study, self.problem = (study, None) if isinstance(study, Study) else (None, study)
            self.changed.emit(Topic.DRAFT)

        self.jobs.start(
            "check",
            lambda watch: restudied(known, source, recipe, watch),
            checked,
            on_end=self._catch_up,
            can_stop=False,
        )

    @property
    def is_running(self) -> bool:
        return self._wants_run or self.jobs.is_busy("run")

    @property
    def is_outdated(self) -> bool:
        if self.card is None or (self.study is None and self.problem is None):
            return False
        return self.study is None or not self.card.result.answers(self.study)

    def compare(self) -> None:
        if self.source is not None:
            self._wants_run = True
            self._catch_up()

    def stop(self) -> None:
        self._wants_run = False
        self.jobs.stop()

    def restore(self, result: Result) -> None:
        self.jobs.cancel("run")
        self.history = self.history.with_latest(result)
        self.edit(result.study.recipe, result.study.draft.source)

    def _catch_up(self) -> None:
        """Brings the results in line with the recipe, as far as that is wanted or cheap."""
        if self.jobs.is_busy("check"):
            return
        wanted, self._wants_run = self._wants_run, False
        study, latest = self.study, self.history.latest
        if wanted and study is None:
            self.failed.emit(self.problem)
        if wanted and study is not None:
            self._run(study)
        elif latest is not None and not self.jobs.is_busy("run"):
            if study is not None and latest.lacks_only_classifiers(study):
                self._run(study)
            elif study is not None and latest.answers(study):
                self._score(latest if latest.study is study else replace(latest, study=study))
            else:
                self._score(latest.viewed_as(self.recipe))

    def _score(self, result: Result) -> None:
        self.history = self.history.with_latest(result)
        if self.card is not None and self.card.result is result:
            self.jobs.cancel("score")
        else:
            self.jobs.start("score", lambda watch: Scorecard(result).precomputed(watch), self._show, can_stop=False)

    def _run(self, study: Study) -> None:
        pool, earlier = self.pool, [*self.history.results, *([self.card.result] if self.card else [])]

        before = self.history.latest

        def cards(watch: Watch) -> Iterator[Scorecard]:
            due = 0.0
            for result in run(study, pool, watch, earlier):
                started = time.monotonic()
                if not result.is_running or (started >= due and result.has_curves):
                    yield Scorecard(result.viewed_as(self.recipe)).precomputed(Watch(watch.report))
                    # Scoring shares the cores with fitting, so it gets a tenth of the time at most.
                    due = time.monotonic() + max(0.25, 9 * (time.monotonic() - started))

        def arrived(card: Scorecard) -> None:
            if not card.result.is_running:
                self.history = self.history.with_latest(card.result)
                self.revision += 1
            self._show(card)
            if (
                before
                and card.result.is_stopped_addition_to(before)
                and self.recipe.fitting.classifiers == study.recipe.fitting.classifiers
            ):
                # Stopping an addition, such as tuning, must not cost the verdict that stood before it.
                self.history = self.history.with_latest(before)
                self.change(classifiers=before.study.recipe.fitting.classifiers)

        self.jobs.cancel("score")
        self.jobs.start("run", cards, arrived, on_end=self._catch_up)

    def _show(self, card: Scorecard) -> None:
        topics = Topic.CARD
        if self.selection and self.card and self.card.study.data is not card.study.data:
            self.selection, topics = None, topics | Topic.SELECTION
        self.card = card
        self.changed.emit(topics)

    @property
    def focus(self) -> str | None:
        """The classifier that the views show: the user's, else the best."""
        if self.card is None:
            return None
        return self._focus if self._focus in self.card.names else self.card.best or self.card.names[0]

    def set_focus(self, name: str) -> None:
        before, self._focus = self.focus, name
        if self.focus != before:
            self.changed.emit(Topic.FOCUS)

    def select(self, selection: Selection | None) -> None:
        self.selection = selection if selection and len(selection.rows) else None
        self.changed.emit(Topic.SELECTION)

    def select_tested(self, study: Study, rows: np.ndarray, label: str) -> None:
        """`rows` are the dataset's. With a test file, only its rows can be meant."""
        rows = np.unique(rows)
        if study.folds.scheme == "test":
            rows = rows[study.folds.assignment[0, rows] >= 0]
        self.select(Selection(study.tested_table, study.dataset.rows[rows], label))

    def selected_in(self, study: Study) -> np.ndarray:
        """The selection, as rows of the study's dataset."""
        if self.selection is None or self.selection.table is not study.tested_table:
            return np.empty(0, int)
        chosen = np.isin(study.dataset.rows, self.selection.rows, kind="table")
        return np.flatnonzero(chosen & (study.folds.assignment[0] >= 0) if study.folds.scheme == "test" else chosen)

    def analysis(self, card: Scorecard, name: str, about: Hashable, compute: Callable[[], Any]) -> Any:
        """Called in a job. What needs new fits is kept for as long as it stays true."""
        study, kept = card.study, self._analyses
        key = (
            study.data.key,
            study.dataset.class_names,
            study.of_interest,
            card.metric.key,
            repr(study.specs[name]),
            about,
        )
        if (answer := kept.get(key)) is None:
            answer = kept[key] = compute()
            for old in list(kept)[:-MOST_KEPT_ANALYSES]:
                kept.pop(old, None)
        return answer
