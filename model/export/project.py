"""The project file: a zip of JSON and Parquet, described in docs/project-file.md. Opening one runs no code."""

import io
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from model.data import limits
from model.data.cells import Origin
from model.data.column import Style
from model.data.fingerprint import fingerprint
from model.data.kinds import read_column
from model.data.read import read_bytes
from model.data.table import Table
from model.errors import ChangedElsewhereError, InputError
from model.experiment.result import Result
from model.experiment.study import Source
from model.export.files import Writer, remove_leftovers, write_files
from model.export.migrations import FORMAT, migrated_manifest, migrated_run
from model.export.stored_runs import StoredRun, get_parquet, load_run, put_parquet, store_run
from model.recipe import Frozen, Kind, Recipe
from model.watch import StoppedError, Watch
from model.words import counted

SUFFIX = ".tenfold"
HOLDS_THE_TABLE = "It contains your whole table, ignored columns too: share it only with those who may see the data."


@dataclass(frozen=True)
class ProjectFile:
    """A file as it was when it was last read or written here."""

    path: Path
    fingerprint: str

    @classmethod
    def at(cls, path: Path) -> "ProjectFile":
        with path.open("rb") as file:
            return cls(path, fingerprint(file))

    def has_changed(self) -> bool:
        return self.path.is_file() and ProjectFile.at(self.path) != self


@dataclass(frozen=True, eq=False)
class Project:
    source: Source
    recipe: Recipe
    results: Sequence[Result] = ()  # Oldest first; the last is the one on show.
    file: ProjectFile | None = None
    damage: str = ""  # What could not be read from the file.

    @property
    def sources(self) -> list[Source]:
        return [self.source, *(result.study.draft.source for result in self.results)]

    @property
    def origins(self) -> list[Origin]:
        """Where its tables were read, and where they would be had they moved with the project."""
        origins = [origin for source in dict.fromkeys(self.sources) for origin in source.origins]
        if self.file is None:
            return origins
        return origins + [
            origin.but(path=str(self.file.path.parent / origin.name)) for origin in origins if origin.path
        ]


class _StoredTable(Frozen, frozen=True):
    origin: Origin
    style: Style
    kinds: dict[str, Kind]


class _Manifest(Frozen, frozen=True):
    format: int
    tables: list[_StoredTable]
    test: int | None
    recipe: Recipe
    runs: list[Any]  # Read one by one, so that a damaged run costs only itself.


def save_project(
    project: Project, path: Path, protected: Collection[Origin], watch: Watch, replacing: ProjectFile | None = None
) -> ProjectFile:
    """With `replacing`, it refuses to overwrite what someone else has saved there since."""

    def write(file: BinaryIO) -> None:
        project_writer(project, watch)(file)
        if replacing and replacing.has_changed():
            raise ChangedElsewhereError(
                f"{path.name} has been changed since it was opened here, perhaps in another window. "
                "Your work is not saved yet."
            )

    write_files({path: write}, protected)
    return ProjectFile.at(path)


def project_writer(project: Project, watch: Watch) -> Writer:
    tables = list(dict.fromkeys(table for source in project.sources for table in (source.table, source.test) if table))

    def write(file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for position, table in enumerate(tables):
                put_parquet(archive, f"tables/{position}", {column.name: column.cells for column in table.columns})
            runs = []
            for position, result in enumerate(project.results):
                watch.step(position / len(project.results), "Saving")
                runs.append(store_run(archive, f"runs/{position}", result, tables))
            stored = [
                _StoredTable(table.origin, table.style, {column.name: column.kind for column in table.columns})
                for table in tables
            ]
            test = tables.index(project.source.test) if project.source.test else None
            manifest = _Manifest(FORMAT, stored, test, project.recipe, runs)
            archive.writestr("project.json", msgspec.json.encode(manifest), zipfile.ZIP_DEFLATED)

    return write


def open_project(path: Path, watch: Watch | None = None) -> Project:
    data = io.BytesIO(read_bytes(path))
    remove_leftovers(path.parent)
    try:
        with zipfile.ZipFile(data) as archive:
            return _load(archive, ProjectFile(path, fingerprint(data)), watch or Watch())
    except (InputError, StoppedError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{path.name} is damaged, or is not a Tenfold project. Open an earlier copy, or start again from the table."
        ) from error


def _load(archive: zipfile.ZipFile, file: ProjectFile, watch: Watch) -> Project:
    name = file.path.name
    limits.check_size(name, sum(member.file_size for member in archive.infolist()))
    content = msgspec.json.decode(archive.read("project.json"))
    if content["format"] > FORMAT:
        raise InputError(f"{name} was saved by a newer version of Tenfold. Install that version to open it.")
    manifest = msgspec.convert(migrated_manifest(content), _Manifest)
    tables: dict[int, Table] = {}
    sources: dict[tuple[int, int | None], Source] = {}

    def source_of(table: int, test: int | None) -> Source:
        for position in {table, test} - {None, *tables}:
            assert position is not None
            tables[position] = _load_table(archive, position, manifest.tables[position], watch)
        return sources.setdefault((table, test), Source(tables[table], None if test is None else tables[test]))

    source, results = source_of(0, manifest.test), []
    for position, stored in enumerate(manifest.runs):
        try:
            run = msgspec.convert(migrated_run(stored, manifest.format), StoredRun, str_keys=True)
            results.append(load_run(archive, f"runs/{position}", run, source_of(run.table, run.test)))
        except (StoppedError, MemoryError):
            raise
        except Exception:
            continue
    damage = ""
    if lost := len(manifest.runs) - len(results):
        damage = (
            f"{name} is partly damaged: {lost:,} of its {counted(len(manifest.runs), 'run')} could not be read. "
            "The table, your choices and any other runs are whole."
        )
    return Project(source, manifest.recipe, results, file, damage)


def _load_table(archive: zipfile.ZipFile, position: int, stored: _StoredTable, watch: Watch) -> Table:
    cells, columns = get_parquet(archive, f"tables/{position}"), list[Any]()
    for (name, kind), texts in zip(stored.kinds.items(), cells.columns, strict=True):
        watch.step(len(columns) / len(stored.kinds), "Opening the project")
        columns.append(read_column(name, texts, stored.style, None if kind == "empty" else kind))
    return Table(stored.origin, stored.style, tuple(columns))
