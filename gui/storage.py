"""Opening tables and projects, saving, and the list of recent files."""

import os
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui import dialogs, places
from gui.document import Document, Topic
from gui.widgets.reading import ReadingDialog
from model.data.read import Reader, read_pasted, read_table
from model.data.samples import SAMPLE_FORMAT, Sample
from model.data.shaping.renewal import with_joins
from model.data.table import Table
from model.errors import AmbiguousError, InputError
from model.experiment.study import Source
from model.export.project import SUFFIX, Project, ProjectFile, open_project, save_project
from model.recipe import Reading
from model.session import Session
from model.session.edits import first_recipe

MOST_RECENT = 8
Accept = Callable[[Table, Reading], None]


def read_with_options(parent: QWidget, document: Document, reader: Reader, accept: Accept, reading: Reading) -> None:
    ReadingDialog(parent, document, reader, accept, reading).open()


def read_or_ask(
    parent: QWidget,
    document: Document,
    reader: Reader,
    accept: Accept,
    reading: Reading,
    refuse: Callable[[Exception], object] | None = None,
) -> None:
    """Where the file can be read in two ways, the reading options open."""

    def failed(error: Exception) -> None:
        if isinstance(error, AmbiguousError):
            read_with_options(parent, document, reader, accept, reading)
        else:
            (refuse or document.failed.emit)(error)

    document.jobs.start("open", partial(reader, reading), lambda table: accept(table, reading), failed)


def clipboard_table() -> str:
    if not (text := QApplication.clipboard().text()).strip():
        raise InputError(
            "The clipboard holds no table. Copy the cells in your spreadsheet first, with their column names."
        )
    return text


@dataclass(frozen=True, eq=False)
class _Save:
    session: Session
    project: Project
    revision: int
    path: Path
    may_replace: bool  # The user has agreed to replace whatever is there.
    then: Callable[[], object] | None


class Storage(QObject):
    sample_opened = Signal(str)
    refused = Signal(object, object)  # The `InputError` of a file, and what asks for another.
    saved_as = Signal(object)  # The path, where the user has just chosen it.

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self.window = document, window
        self.file: ProjectFile | None = None
        self.saved_revision = 0
        self._reader: Reader | None = None
        self._saves: deque[_Save] = deque()  # The first is under way.

    @property
    def name(self) -> str:
        table = self.document.table
        return self.file.path.name if self.file else table.origin.name if table else ""

    @property
    def has_unsaved_work(self) -> bool:
        if (session := self.document.session) is None:
            return False
        is_sample = session.source.table.origin.format == SAMPLE_FORMAT and self.file is None
        return (session.revision != self.saved_revision or session.is_running) and not is_sample

    def recent(self) -> list[Path]:
        names = places.preferences().value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def choose_and_open(self) -> None:
        if path := dialogs.file_to_open(self.window, "Open a table or a project", dialogs.TABLES_AND_PROJECTS):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self.document.jobs.start(
                "open", partial(open_project, path), lambda project: self.replace(project, path), self.refuse
            )
        else:
            self._open_table(partial(read_table, path), path)

    def paste(self) -> None:
        mime = QApplication.clipboard().mimeData()
        if mime and mime.hasUrls() and mime.urls()[0].isLocalFile():
            self.open(Path(mime.urls()[0].toLocalFile()))
            return
        try:
            self._open_table(partial(read_pasted, clipboard_table()), None)
        except InputError as error:
            self.document.failed.emit(error)

    def open_sample(self, sample: Sample) -> None:
        def opened(table: Table) -> None:
            self.replace(_new_project(table, Reading()), None, then=lambda: self.sample_opened.emit(sample.key))

        self.document.jobs.start("open", sample.table, opened)

    def _open_table(self, reader: Reader, path: Path | None) -> None:
        read_or_ask(
            self.window,
            self.document,
            reader,
            lambda table, reading: self.replace(_new_project(table, reading), path, reader),
            Reading(),
            self.refuse,
        )

    def refuse(self, error: Exception, choose: Callable[[], object] | None = None) -> None:
        """Reports a file that could not be opened. `choose` asks for another, by default as the Open command does."""
        self.document.failed.emit(error)
        if isinstance(error, InputError):
            self.refused.emit(error, choose or self.choose_and_open)

    def replace(
        self,
        project: Project | None,
        path: Path | None,
        reader: Reader | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Only now, with the new table safely read, does the open work give way."""

        def load() -> None:
            if path and project and project.file and project.file.has_changed():
                # It was read before the work that has just been saved into it.
                self.document.jobs.start("open", partial(open_project, path), partial(self._load, path=path))
            else:
                self._load(project, path, reader)
            if then:
                then()

        self.unless_cancelled(load)

    def _load(self, project: Project | None, path: Path | None, reader: Reader | None = None) -> None:
        self.file, self.saved_revision, self._reader = project.file if project and path else None, 0, reader
        if path:
            self._remember(path)
        self.document.load(project)
        if project and project.damage:
            self.document.failed.emit(InputError(project.damage))

    def unless_cancelled(self, proceed: Callable[[], object]) -> None:
        session = self.document.session

        def saved() -> None:
            # What changed during the save is unsaved in its turn.
            if session and session.revision != self.saved_revision:
                self.unless_cancelled(proceed)
            else:
                proceed()

        answer = dialogs.about_unsaved(self.window, self.name) if self.has_unsaved_work else "discard"
        if answer == "save":
            self.save(then=saved)
        elif answer == "discard":
            proceed()

    def change_reading(self, **changes: object) -> None:
        document, source = self.document, self.document.source
        path = source.table.origin.path if source else None
        reader = partial(read_table, Path(path)) if path else self._reader
        if reader is None or source is None:
            document.failed.emit(InputError("This table does not come from a file, so it has no reading options."))
            return

        def accept(table: Table, reading: Reading) -> None:
            document.act(lambda session: session.use_table(table, reading))

        reader = with_joins(reader, source.table.origin)
        read_with_options(self.window, document, reader, accept, document.recipe.reading.but(**changes))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None, overwrite: bool = False) -> None:
        """Saves the work as it is now, after any save that is under way."""
        if (session := self.document.session) is None:
            return
        paths = [self.file.path if self.file else None, *(save.path for save in self._saves if save.session is session)]
        path, is_asked = paths[-1], ask or paths[-1] is None
        if is_asked:
            path = dialogs.file_to_save(
                self.window, "Save the project, with the whole table", Path(self.name).stem + SUFFIX
            )
        if path:
            self._saves.append(
                _Save(session, session.as_project(), session.revision, path, is_asked or overwrite, then)
            )
            if len(self._saves) == 1:
                self._start_save()

    def _start_save(self) -> None:
        save, document = self._saves[0], self.document
        is_known = self.file is not None and self.file.path == save.path and not save.may_replace
        write = partial(
            save_project, save.project, save.path, save.session.origins, replacing=self.file if is_known else None
        )
        written: list[ProjectFile] = []

        def ended() -> None:
            self._saves.popleft()
            is_open = document.session is save.session
            if written:
                self._remember(save.path)
            if written and is_open:
                self.file, self.saved_revision = written[0], save.revision
                document.changed.emit(Topic.SAVED)
                if not is_known:
                    self.saved_as.emit(save.path)
            if self._saves:
                self._start_save()
            if written and is_open and save.then:
                save.then()

        document.jobs.start("save", write, written.append, on_end=ended, can_stop=False, must_finish=True)

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([Path(os.path.realpath(path)), *self.recent()])
        places.preferences().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def _new_project(table: Table, reading: Reading) -> Project:
    return Project(Source(table), first_recipe(table, reading))
