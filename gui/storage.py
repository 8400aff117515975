"""Opening tables and projects, saving, and the list of recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui import dialogs, places
from gui.document import Document, Topic
from gui.widgets.reading import ReadingDialog
from model.data.read import Reader, read_pasted, read_table
from model.data.samples import SAMPLE_FORMAT, Sample
from model.data.table import Table
from model.data.target import guess_target
from model.errors import AmbiguousError, InputError
from model.experiment.study import Source
from model.export.files import write_files
from model.export.project import SUFFIX, Project, open_project, project_writer
from model.recipe import Reading, Recipe
from model.watch import Watch

MOST_RECENT = 8


def read_with_options(
    parent: QWidget, document: Document, reader: Reader, accept: Callable[[Table, Reading], None], reading: Reading
) -> None:
    ReadingDialog(parent, document, reader, accept, reading).open()


def read_or_ask(parent: QWidget, document: Document, reader: Reader, accept: Callable[[Table, Reading], None]) -> None:
    """Where the file can be read in two ways, the reading options open."""

    def failed(error: Exception) -> None:
        if isinstance(error, AmbiguousError):
            read_with_options(parent, document, reader, accept, Reading())
        else:
            document.failed.emit(error)

    document.jobs.start("open", partial(reader, Reading()), lambda table: accept(table, Reading()), failed)


def clipboard_table() -> str:
    if not (text := QApplication.clipboard().text()).strip():
        raise InputError(
            "The clipboard holds no table. Copy the cells in your spreadsheet first, with their column names."
        )
    return text


class Storage(QObject):
    sample_opened = Signal(str)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self.window = document, window
        self.project_path: Path | None = None
        self.saved_revision = 0
        self._reader: Reader | None = None

    @property
    def name(self) -> str:
        table = self.document.table
        return self.project_path.name if self.project_path else table.origin.name if table else ""

    @property
    def has_unsaved_work(self) -> bool:
        table = self.document.table
        is_sample = table is not None and table.origin.format == SAMPLE_FORMAT and self.project_path is None
        return self.document.revision != self.saved_revision and not is_sample

    def recent(self) -> list[Path]:
        names = places.preferences().value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def choose_and_open(self) -> None:
        if path := dialogs.file_to_open(self.window, "Open a table or a project", dialogs.TABLES_AND_PROJECTS):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self.document.jobs.start("open", partial(open_project, path), lambda project: self.replace(project, path))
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
        )

    def replace(
        self,
        project: Project | None,
        path: Path | None,
        reader: Reader | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Only now, with the new table safely read, does the open work give way."""

        def load() -> None:
            self.project_path = path if path and path.suffix.lower() == SUFFIX else None
            self.saved_revision, self._reader = 0, reader
            if path:
                self._remember(path)
            self.document.load(project)
            if then:
                then()

        self.unless_cancelled(load)

    def unless_cancelled(self, proceed: Callable[[], object]) -> None:
        answer = dialogs.about_unsaved(self.window, self.name) if self.has_unsaved_work else "discard"
        if answer == "save":
            self.save(then=proceed)
        elif answer == "discard":
            proceed()

    def change_reading(self) -> None:
        document, source = self.document, self.document.source
        path = source.table.origin.path if source else None
        reader = self._reader or (partial(read_table, Path(path)) if path else None)
        if reader is None or source is None:
            document.failed.emit(InputError("This table does not come from a file, so it has no reading options."))
            return

        def accept(table: Table, reading: Reading) -> None:
            recipe = document.recipe
            if table.names != source.table.names or len(table) != len(source.table):
                kept = {name: edit for name, edit in recipe.shaping.columns.items() if name in table}
                recipe = recipe.but(columns=kept, left_out_rows=())
            if recipe.target not in table:
                recipe = recipe.with_target(guess_target(table))
            document.edit(recipe.but(reading=reading), Source(table, source.test))

        read_with_options(self.window, document, reader, accept, document.recipe.reading)

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        document = self.document
        if document.source is None or document.jobs.is_busy("save"):
            return
        path = self.project_path
        if (ask or path is None) and not (
            path := dialogs.file_to_save(self.window, "Save the project", Path(self.name).stem + SUFFIX)
        ):
            return
        project, revision = document.as_project(), document.revision

        def saved(_: None) -> None:
            self._remember(path)
            if document.source is not None and document.source.table is project.source.table:
                self.project_path, self.saved_revision = path, revision
                document.changed.emit(Topic.SAVED)
            if then:
                then()

        def write(watch: Watch) -> None:
            write_files({path: project_writer(project, watch)}, project.source.origins)

        document.jobs.start("save", write, saved, can_stop=False, must_finish=True)

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        places.preferences().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def _new_project(table: Table, reading: Reading) -> Project:
    return Project(Source(table), Recipe(reading).but(target=guess_target(table)))
