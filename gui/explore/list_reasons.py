"""The reasons of a list of answers. They follow the rows, which need not wait for them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.document import Document
from gui.explore.case import CaseDialog
from gui.widgets.answers import AnswersView
from model.errors import InputError
from model.evaluate.cases import Cases
from model.evaluate.explained_list import with_reasons
from model.evaluate.new_rows import Classified
from model.evaluate.reasons import explained_classes, is_for_own_answers
from model.watch import Watch

MOST_ROWS = 10_000
MOST_MODELS = 20  # Each tested row needs the model of its fold, and leave-one-out has one for every row.
DOUBLE_CLICK = "Double-click a row for its full explanation."


def _with_hint(classified: Classified) -> Classified:
    """It joins the first remark, since only a few are shown."""
    return replace(classified, remarks=[f"{classified.remarks[0]} {DOUBLE_CLICK}", *classified.remarks[1:]])


class ListReasons(QObject):
    found = Signal(object)  # The list with its reasons.

    def __init__(self, document: Document, view: AnswersView) -> None:
        super().__init__(view)
        self._document, self._view, self._channel = document, view, f"reasons {id(self)}"
        self.listed: Classified | None = None
        self._explained: Classified | None = None
        self._is_ranked = False
        view.opened.connect(self._open)

    def follow(self, classified: Classified | None, is_ranked: bool) -> None:
        """Starts on a new list."""
        self._document.jobs.cancel(self._channel)
        self.listed, self._explained, self._is_ranked = classified, None, is_ranked
        if classified is not None:
            self._document.jobs.start(self._channel, self.finished_list(), self._arrived, self._failed)

    def reorder(self, is_ranked: bool) -> None:
        if plain := self.listed:
            before = is_for_own_answers(plain.cases, self._is_ranked)
            if before != is_for_own_answers(plain.cases, is_ranked):
                self.follow(plain, is_ranked)

    def finished_list(self) -> Callable[[Watch], Classified]:
        """For a job: the list with its reasons, whether or not they have arrived."""
        plain, explained, is_ranked, pool = self.listed, self._explained, self._is_ranked, self._document.pool
        assert plain is not None

        def work(watch: Watch) -> Classified:
            if explained is not None:
                return explained
            if len(np.unique(plain.cases.folds)) > MOST_MODELS:
                return plain
            return with_reasons(plain, is_ranked, pool, watch, MOST_ROWS)

        return work

    def _arrived(self, explained: Classified) -> None:
        self._explained = explained
        with self._view.keeping_place():
            self.found.emit(_with_hint(explained))

    def _failed(self, error: Exception) -> None:
        # The answers stand without reasons, and can still be saved.
        self._explained = self.listed
        is_told = isinstance(error, InputError)
        self._document.failed.emit(InputError(f"The reasons could not be worked out: {error}") if is_told else error)

    def case(self, row: int) -> tuple[Cases, int]:
        """A row of the list, and the class that its reasons are about."""
        assert self.listed is not None
        case = self.listed.cases.take(np.array([row]))
        return case, int(explained_classes(case, self._is_ranked)[0])

    def _open(self, row: int) -> None:
        if self.listed is not None:
            identifier = self.listed.ranking.identifier
            name = "" if identifier is None else str(self.listed.frame.iloc[row, identifier])
            CaseDialog(self._view, self._document, *self.case(row), name).open()
