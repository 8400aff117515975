"""A run inside a project file. It opens from what it stored, so that no later default can change its meaning."""

import zipfile
from dataclasses import replace
from datetime import datetime
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
import pyarrow as pa

from model.data.check.doubt import Doubt
from model.data.check.finding import Finding
from model.data.check.review import Review
from model.data.edits import edited_table
from model.data.encode import build_dataset
from model.data.second_file import with_stored_test_values
from model.data.table import Table
from model.data.target import Target
from model.evaluate.scorecard import Scorecard
from model.experiment.result import Result
from model.experiment.study import Draft, Pins, Source, Study, options_of
from model.experiment.tasks import Outcome, SplitData
from model.export.migrations import positive_of_format_1
from model.recipe import Frozen, Mixture, Recipe, Role, Settings
from model.splits import Folds, Scheme

# Every save stores all runs, and should not score them all again.
_recommended: WeakKeyDictionary[Result, str | None] = WeakKeyDictionary()


class _StoredFit(Frozen, frozen=True):
    fold: int
    test_rows: int
    training_rows_scored: int
    train_accuracy: float
    train_seconds: float
    predict_seconds: float
    note: str
    settings: Settings
    columns: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)


class _StoredFits(Frozen, frozen=True):
    scheme: Scheme
    folds_per_repeat: int
    fits: dict[str, list[_StoredFit]]
    failures: dict[str, str]
    mixtures: dict[str, dict[int, Mixture]] = {}  # noqa: RUF012 - msgspec copies it


class StoredRun(_StoredFits, frozen=True, kw_only=True):
    table: int
    test: int | None
    recipe: Recipe
    roles: dict[str, Role]
    reasons: dict[str, str]
    findings: list[Finding]
    class_names: tuple[str, ...]
    versions: dict[str, str]
    selection: _StoredFits | None = None
    doubts: tuple[Doubt, ...] = ()
    further_doubts: tuple[Doubt, ...] | None = None
    final_columns: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    name: str = ""
    date: datetime | None = None
    # What Tenfold chose where the recipe left it the choice.
    default_positive: str | None = None
    default_classifier: str | None = None
    uncorrected_weights: bool = False
    plain_levels: bool = False
    has_defaults_of_format_1: bool = False  # That format stored neither default, so they are worked out as it did.


def store_run(archive: zipfile.ZipFile, folder: str, result: Result, tables: list[Table]) -> StoredRun:
    study, source, review = result.study, result.study.draft.source, result.study.draft.review
    main = _store_fits(archive, folder, result)
    if result not in _recommended:
        _recommended[result] = study.pinned_classifier or Scorecard(result).recommended
    return StoredRun(
        main.scheme,
        main.folds_per_repeat,
        main.fits,
        main.failures,
        main.mixtures,
        table=tables.index(source.table),
        test=tables.index(source.test) if source.test else None,
        recipe=study.recipe,
        roles=review.roles,
        reasons=review.reasons,
        findings=study.data_findings,
        class_names=study.dataset.class_names,
        versions=result.versions,
        doubts=review.doubts,
        further_doubts=result.further_doubts,
        final_columns=result.final_columns,
        name=result.name,
        date=result.date,
        selection=_store_fits(archive, f"{folder}/selection", result.selection) if result.selection else None,
        default_positive=study.target.names[study.target.positive(None)],
        default_classifier=_recommended[result],
        uncorrected_weights=study.data.options.uncorrected_weights,
        plain_levels=study.data.options.plain_levels,
    )


def _store_fits(archive: zipfile.ZipFile, folder: str, result: Result) -> _StoredFits:
    dataset, folds = result.study.dataset, result.study.folds
    rows = {"row": dataset.rows, "class": dataset.classes}
    if dataset.groups is not None:
        rows["group"] = dataset.groups
    if folds.periods is not None:
        rows["period"] = folds.periods
    rows |= {f"fold_{repeat}": assigned for repeat, assigned in enumerate(folds.assignment)}
    put_parquet(archive, f"{folder}/rows", rows)
    fits, blocks = dict[str, list[_StoredFit]](), [np.empty((0, dataset.class_count))]
    for name, outcomes in result.outcomes.items():
        fits[name] = []
        for fold, outcome in sorted(outcomes.items()):
            sizes = len(outcome.probabilities), len(outcome.train_probabilities)
            figures = outcome.train_accuracy, outcome.train_seconds, outcome.predict_seconds
            fits[name].append(_StoredFit(fold, *sizes, *figures, outcome.note, outcome.settings, outcome.columns))
            blocks += [outcome.probabilities, outcome.train_probabilities]
    by_class = {str(index): column for index, column in enumerate(np.concatenate(blocks).T)}
    put_parquet(archive, f"{folder}/probabilities", by_class)
    return _StoredFits(folds.scheme, folds.per_repeat, fits, result.failures, result.mixtures)


def load_run(archive: zipfile.ZipFile, folder: str, run: StoredRun, source: Source) -> Result:
    study = _load_study(get_parquet(archive, f"{folder}/rows"), run, source)
    result = _load_fits(archive, folder, run, study, run.versions)
    result = replace(
        result, further_doubts=run.further_doubts, final_columns=run.final_columns, name=run.name, date=run.date
    )
    if run.has_defaults_of_format_1:
        pins = Pins(run.recipe, None, run.uncorrected_weights, run.plain_levels)
        pins = replace(pins, classifier=Scorecard(replace(result, study=replace(study, pins=pins))).best)
        return replace(result, study=replace(study, pins=pins))
    if run.selection is None:
        return result
    folds = _folds(get_parquet(archive, f"{folder}/selection/rows"), run.selection)
    inner = replace(study, data=replace(study.data, folds=folds))
    return replace(result, selection=_load_fits(archive, f"{folder}/selection", run.selection, inner, run.versions))


def _folds(rows: pa.Table, stored: _StoredFits) -> Folds:
    assignment = np.array([rows[name].to_numpy() for name in rows.column_names if name.startswith("fold_")])
    folds = Folds(stored.scheme, assignment, stored.folds_per_repeat)
    if "period" not in rows.column_names:
        return folds
    return replace(folds, periods=rows["period"].to_numpy(), groups=rows["group"].to_numpy())


def _load_study(stored: pa.Table, run: StoredRun, source: Source) -> Study:
    recipe, folds = run.recipe, _folds(stored, run)
    rows, classes = stored["row"].to_numpy(), stored["class"].to_numpy()
    groups = stored["group"].to_numpy() if "group" in stored.column_names else None
    # The rows of a test file come last, and so do the classes that only it has.
    count = len(folds.train(0)) if source.test else len(rows)
    assert recipe.target is not None
    target = Target(recipe.target, rows[:count], classes[:count], run.class_names[: classes[:count].max() + 1])
    positive = run.default_positive
    if run.has_defaults_of_format_1:
        positive = positive_of_format_1(target.names, target.counts.tolist())
    target = replace(target, pinned_positive=positive)
    review = Review(
        run.roles, run.reasons, run.findings, target, None if groups is None else groups[:count], doubts=run.doubts
    )
    draft = Draft(source, recipe, edited_table(source.table, recipe), review)
    dataset = build_dataset(draft.table, recipe, review)
    if run.plain_levels:
        dataset = replace(dataset, features=tuple(replace(feature, is_text=False) for feature in dataset.features))
    if source.test:
        dataset = with_stored_test_values(dataset, draft.table, source.test, recipe, rows[count:])
        dataset = replace(dataset, classes=classes, class_names=run.class_names, rows=rows, groups=groups, times=None)
    pins = Pins(recipe, run.default_classifier, run.uncorrected_weights, run.plain_levels)
    return Study(draft, SplitData(dataset, folds, options_of(recipe, pins)), run.findings, is_stored=True, pins=pins)


def _load_fits(
    archive: zipfile.ZipFile, folder: str, stored: _StoredFits, study: Study, versions: dict[str, str]
) -> Result:
    columns = get_parquet(archive, f"{folder}/probabilities").columns
    probabilities = np.column_stack([column.to_numpy() for column in columns])
    if stored.fits.keys() != study.specs.keys() or len(columns) != study.dataset.class_count:
        raise ValueError("the fits do not belong to the recipe")
    outcomes, start = dict[str, dict[int, Outcome]](), 0
    for name, fits in stored.fits.items():
        outcomes[name] = {}
        for fit in fits:
            middle = start + fit.test_rows
            end = middle + fit.training_rows_scored
            tested, trained, start = probabilities[start:middle], probabilities[middle:end], end
            if len(tested) != len(study.folds.test(fit.fold)):
                raise ValueError("the probabilities do not belong to the folds")
            figures = fit.train_accuracy, fit.train_seconds, fit.predict_seconds
            outcomes[name][fit.fold] = Outcome(tested, trained, *figures, fit.note, fit.settings, fit.columns)
    return Result(study, outcomes, stored.failures, versions=versions, mixtures=stored.mixtures)


def put_parquet(archive: zipfile.ZipFile, name: str, columns: dict[str, Any]) -> None:
    import pyarrow.parquet

    buffer = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.table(columns), buffer, compression="zstd", write_statistics=False)
    archive.writestr(f"{name}.parquet", memoryview(buffer.getvalue()))


def get_parquet(archive: zipfile.ZipFile, name: str) -> pa.Table:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(pa.BufferReader(archive.read(f"{name}.parquet"))).read()
