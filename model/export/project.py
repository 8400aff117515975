"""The project file: a zip of JSON and Parquet, described in docs/project-file.md. Opening one runs no code."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np
import pyarrow as pa

from model.data import limits
from model.data.cells import Origin
from model.data.check.finding import Finding
from model.data.column import Style
from model.data.kinds import read_column
from model.data.read import read_bytes
from model.data.table import Table
from model.errors import InputError
from model.experiment.result import Result
from model.experiment.study import Draft, Source, Study
from model.experiment.tasks import Outcome
from model.export.files import Writer
from model.export.migrations import FORMAT, migrated_manifest, migrated_run
from model.recipe import Frozen, Kind, Recipe, Role, Settings
from model.splits import Folds, Scheme
from model.watch import StoppedError, Watch

SUFFIX = ".tenfold"


@dataclass(frozen=True, eq=False)
class Project:
    source: Source
    recipe: Recipe
    results: Sequence[Result] = ()  # Oldest first; the last is the one on show.


class _StoredTable(Frozen, frozen=True):
    origin: Origin
    style: Style
    kinds: dict[str, Kind]


class _StoredFit(Frozen, frozen=True):
    fold: int
    test_rows: int
    training_rows_scored: int
    train_accuracy: float
    train_seconds: float
    predict_seconds: float
    note: str
    settings: Settings


class _StoredRun(Frozen, frozen=True):
    """The data check's decisions are stored too, so that a later check cannot change what a result means."""

    table: int
    test: int | None
    recipe: Recipe
    roles: dict[str, Role]
    reasons: dict[str, str]
    findings: list[Finding]
    class_names: tuple[str, ...]
    scheme: Scheme
    folds_per_repeat: int
    fits: dict[str, list[_StoredFit]]
    failures: dict[str, str]
    versions: dict[str, str]


class _Manifest(Frozen, frozen=True):
    format: int
    tables: list[_StoredTable]
    test: int | None
    recipe: Recipe
    runs: list[_StoredRun]


def project_writer(project: Project, watch: Watch) -> Writer:
    sources = [project.source, *(result.study.draft.source for result in project.results)]
    tables = list(dict.fromkeys(table for source in sources for table in (source.table, source.test) if table))

    def write(file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for position, table in enumerate(tables):
                _put(archive, f"tables/{position}", {column.name: column.cells for column in table.columns})
            runs = []
            for position, result in enumerate(project.results):
                watch.step(position / len(project.results), "Saving")
                runs.append(_store_run(archive, f"runs/{position}", result, tables))
            stored = [
                _StoredTable(own.origin, own.style, {column.name: column.kind for column in own.columns})
                for own in tables
            ]
            test = tables.index(project.source.test) if project.source.test else None
            manifest = _Manifest(FORMAT, stored, test, project.recipe, runs)
            archive.writestr("project.json", msgspec.json.encode(manifest), zipfile.ZIP_DEFLATED)

    return write


def _store_run(archive: zipfile.ZipFile, folder: str, result: Result, tables: list[Table]) -> _StoredRun:
    study, dataset = result.study, result.study.dataset
    rows = {"row": dataset.rows, "class": dataset.classes} | (
        {} if dataset.groups is None else {"group": dataset.groups}
    )
    _put(archive, f"{folder}/rows", rows | {f"fold_{repeat}": own for repeat, own in enumerate(study.folds.assignment)})
    fits, blocks = dict[str, list[_StoredFit]](), [np.empty((0, dataset.class_count))]
    for name, outcomes in result.outcomes.items():
        fits[name] = []
        for fold, own in sorted(outcomes.items()):
            sizes, times = (
                (len(own.probabilities), len(own.train_probabilities)),
                (own.train_seconds, own.predict_seconds),
            )
            fits[name].append(_StoredFit(fold, *sizes, own.train_accuracy, *times, own.note, own.settings))
            blocks += [own.probabilities, own.train_probabilities]
    _put(archive, f"{folder}/probabilities", {str(index): own for index, own in enumerate(np.concatenate(blocks).T)})
    source, review = study.draft.source, study.draft.review
    return _StoredRun(
        tables.index(source.table),
        tables.index(source.test) if source.test else None,
        study.recipe,
        review.roles,
        review.reasons,
        study.findings,
        dataset.class_names,
        study.folds.scheme,
        study.folds.per_repeat,
        fits,
        result.failures,
        result.versions,
    )


def open_project(path: Path, watch: Watch | None = None) -> Project:
    watch = watch or Watch()
    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_size(path.name, sum(member.file_size for member in archive.infolist()))
            content = msgspec.json.decode(archive.read("project.json"))
            if content["format"] > FORMAT:
                raise InputError(
                    f"{path.name} was saved by a newer version of Tenfold. Install that version to open it."
                )
            content["runs"] = [migrated_run(run, content["format"]) for run in content["runs"]]
            manifest = msgspec.convert(migrated_manifest(content), _Manifest)
            tables = [_load_table(archive, position, stored, watch) for position, stored in enumerate(manifest.tables)]
            results = [
                _load_run(archive, f"runs/{position}", run, tables, watch) for position, run in enumerate(manifest.runs)
            ]
            return Project(
                Source(tables[0], None if manifest.test is None else tables[manifest.test]), manifest.recipe, results
            )
    except (InputError, StoppedError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{path.name} is damaged, or is not a Tenfold project. Open an earlier copy, or start again from the table."
        ) from error


def _load_table(archive: zipfile.ZipFile, position: int, stored: _StoredTable, watch: Watch) -> Table:
    cells, columns = _get(archive, f"tables/{position}"), list[Any]()
    for (name, kind), texts in zip(stored.kinds.items(), cells.columns, strict=True):
        watch.step(len(columns) / len(stored.kinds), "Opening the project")
        columns.append(read_column(name, texts, stored.style, None if kind == "empty" else kind))
    return Table(stored.origin, stored.style, tuple(columns))


def _load_run(archive: zipfile.ZipFile, folder: str, run: _StoredRun, tables: list[Table], watch: Watch) -> Result:
    rows = _get(archive, f"{folder}/rows")
    draft = Draft.of(Source(tables[run.table], None if run.test is None else tables[run.test]), run.recipe, watch)
    assert draft.review.target is not None
    groups = rows["group"].to_numpy()[: len(draft.review.target.rows)] if "group" in rows.column_names else None
    draft = replace(draft, review=replace(draft.review, roles=run.roles, reasons=run.reasons, groups=groups))
    assignment = np.array([rows[name].to_numpy() for name in rows.column_names if name.startswith("fold_")])
    study = replace(Study.of(draft, Folds(run.scheme, assignment, run.folds_per_repeat)), findings=run.findings)
    dataset = study.dataset
    if dataset.class_names != run.class_names or not np.array_equal(
        [dataset.rows, dataset.classes], [rows["row"], rows["class"]]
    ):
        raise ValueError("the results do not belong to the table")
    probabilities = np.column_stack([column.to_numpy() for column in _get(archive, f"{folder}/probabilities").columns])
    outcomes, start = dict[str, dict[int, Outcome]](), 0
    for name, fits in run.fits.items():
        outcomes[name] = {}
        for fit in fits:
            middle = start + fit.test_rows
            tested, trained = (
                probabilities[start:middle],
                probabilities[middle : (start := middle + fit.training_rows_scored)],
            )
            if len(tested) != len(study.folds.test(fit.fold)):
                raise ValueError("the probabilities do not belong to the folds")
            times = fit.train_seconds, fit.predict_seconds
            outcomes[name][fit.fold] = Outcome(tested, trained, fit.train_accuracy, *times, fit.note, fit.settings)
    return Result(study, outcomes, run.failures, versions=run.versions)


def _put(archive: zipfile.ZipFile, name: str, columns: dict[str, Any]) -> None:
    import pyarrow.parquet

    buffer = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.table(columns), buffer, compression="zstd", write_statistics=False)
    archive.writestr(f"{name}.parquet", memoryview(buffer.getvalue()))


def _get(archive: zipfile.ZipFile, name: str) -> pa.Table:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet"))).read()
