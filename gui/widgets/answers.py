"""The table of classified rows, with the answers first and the chances as percentages."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from gui.widgets.tables import FrameModel, FrameView
from model.data.cells import unique_names
from model.evaluate.new_rows import Classified
from model.export.answers import as_call_list
from model.words import percent

HEADINGS = {"rank": "Rank", "act": "Act", "predicted": "Answer", "warning": "Warning"}
HEADINGS |= {f"reason_{place}": f"Reason {place}" for place in (1, 2, 3)}


class AnswersModel(FrameModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.chances: set[int] = set()

    def text(self, row: int, column: int) -> str:
        if column not in self.chances:
            return super().text(row, column)
        chance = self.cells(column)[row]
        return f"{chance:.1%}" if 0.001 <= chance <= 0.999 else percent(chance)


class AnswersView(FrameView):
    grid: AnswersModel
    opened = Signal(int)  # A row, by its place in the file's order.

    def __init__(self) -> None:
        super().__init__("Predictions", AnswersModel)
        # A reason ends with its value, which a long name must not push out.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.doubleClicked.connect(self._open_current)

    def _open_current(self) -> None:
        if self.currentIndex().isValid():
            self.opened.emit(int(self.grid.order[self.currentIndex().row()]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_current()
        else:
            super().keyPressEvent(event)

    @contextmanager
    def keeping_place(self) -> Iterator[None]:
        """While the same rows are shown anew."""
        line, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        yield
        self.setCurrentIndex(self.grid.index(line, 0))
        self.verticalScrollBar().setValue(scrolled)

    def show_answers(self, classified: Classified, ranked: bool) -> None:
        frame = _as_list(classified) if ranked else _answers_first(classified)
        if not (frame["warning"] != "").any():
            frame = frame.drop(columns="warning")
        chances = {name: f"Chance of {name.removeprefix('p_')}" for name in classified.chances}
        added = {"rank", *classified.answers} if ranked else set(classified.answers)
        headings = [(HEADINGS | chances).get(name, name) if name in added else name for name in frame.columns]
        self.grid.chances = {place for place, name in enumerate(frame.columns) if name in chances}
        self.grid.present(frame.set_axis(unique_names(headings), axis=1))
        if ranked:
            self.grid.reorder(classified.ranking.order)
        self.fit_columns()


def _as_list(classified: Classified) -> pd.DataFrame:
    chance = f"p_{classified.ranking.wanted}"
    frame = as_call_list(classified, classified.given, {chance: classified.answers[chance]})
    # Of two chances, one says it all.
    others = [name for name in classified.chances if name != chance]
    return frame.drop(columns=others) if len(others) == 1 else frame


def _answers_first(classified: Classified) -> pd.DataFrame:
    """The file's own columns could push the answer out of sight."""
    answers = classified.answers
    return pd.concat([answers[["warning"]], answers.drop(columns="warning"), classified.given], axis=1)
