"""The session as Qt sees it: its steps run in jobs, and its changes are signals. Views talk only to this."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.jobs import Jobs
from model.data.cells import Origin
from model.data.table import Table
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.study import Draft, Source, Study
from model.export.project import Project
from model.recipe import Recipe
from model.session import Session
from model.session.steps import Checking, Comparing, Scoring


class Topic(Flag):
    TABLE = auto()  # Another table was opened.
    RECIPE = auto()
    DRAFT = auto()  # The data check has caught up with the recipe.
    CARD = auto()
    HISTORY = auto()  # A run was renamed.
    RUNNING = auto()  # A comparison has started or ended.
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
    blank_rows_wanted = Signal()
    view_wanted = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self.failed.emit, self)
        self.session: Session | None = None
        self.selection: Selection | None = None
        self._focus: str | None = None

    @cached_property
    def pool(self) -> Pool:
        return Pool()

    def close(self) -> None:
        self.jobs.close()
        if "pool" in self.__dict__:
            self.pool.close()

    def load(self, project: Project | None) -> None:
        for kind in (Checking, Comparing, Scoring):
            self.jobs.cancel(kind.__name__)
        self.session, self.selection, self._focus = Session(project) if project else None, None, None
        self.changed.emit(~Topic.THEME)
        self.act(lambda session: None)

    def act(self, action: Callable[[Session], object]) -> None:
        """Does something to the session, starts the steps that follow from it, and tells the views."""
        if (session := self.session) is None:
            return
        source, recipe, draft, card, was_running = self.source, self.recipe, self.draft, self.card, self.is_running
        resolution = session.resolution
        action(session)
        for step in session.due():
            self.jobs.start(
                type(step).__name__,
                partial(step.run, self.pool),
                lambda value, step=step: self.act(lambda session: session.take(step, value)),  # type: ignore[misc]
                on_end=partial(self.act, partial(Session.end, step=step)),
                can_stop=isinstance(step, Comparing),
            )
        changes = {
            Topic.RECIPE: session.recipe != recipe or session.source is not source,
            Topic.DRAFT: session.resolution is not resolution,
            Topic.CARD: session.card is not card,
            Topic.RUNNING: session.is_running != was_running,
        }
        has_other_rows = card and session.card and card.study.data is not session.card.study.data
        if self.selection and (has_other_rows or (draft and draft.source.table is not session.source.table)):
            self.selection, changes[Topic.SELECTION] = None, True
        if topics := sum(topic.value for topic, has_changed in changes.items() if has_changed):
            self.changed.emit(Topic(topics))
        while session.complaints:
            self.failed.emit(session.complaints.pop(0))

    def edit(self, recipe: Recipe, source: Source | None = None) -> None:
        self.act(lambda session: session.edit(recipe, source))

    def change(self, **changes: Any) -> None:
        self.edit(self.recipe.but(**changes))

    def undo(self) -> None:
        self.act(Session.undo)

    def redo(self) -> None:
        self.act(Session.redo)

    def compare(self) -> None:
        self.act(Session.compare)

    def stop(self) -> None:
        self.jobs.stop()
        self.act(Session.withdraw_comparison)

    def restore(self, result: Result) -> None:
        self.jobs.cancel(Comparing.__name__)
        self.act(lambda session: session.restore(result))

    def rename_run(self, result: Result, name: str) -> None:
        self.act(lambda session: session.rename_run(result, name))
        self.changed.emit(Topic.HISTORY)

    @property
    def source(self) -> Source | None:
        return self.session.source if self.session else None

    @property
    def recipe(self) -> Recipe:
        return self.session.recipe if self.session else Recipe()

    @property
    def draft(self) -> Draft | None:
        return self.session.draft if self.session else None

    @property
    def study(self) -> Study | None:
        return self.session.study if self.session else None

    @property
    def problem(self) -> InputError | None:
        return self.session.problem if self.session else None

    @property
    def card(self) -> Scorecard | None:
        return self.session.card if self.session else None

    @property
    def results(self) -> list[Result]:
        """Oldest first."""
        return list(self.session.history.results) if self.session else []

    @property
    def origins(self) -> list[Origin]:
        return self.session.origins if self.session else []

    @property
    def is_running(self) -> bool:
        return self.session is not None and self.session.is_running

    @property
    def is_outdated(self) -> bool:
        return self.session is not None and self.session.is_outdated

    @property
    def table(self) -> Table | None:
        """With the edits, as soon as they have been applied."""
        return self.draft.table if self.draft else self.source.table if self.source else None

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
