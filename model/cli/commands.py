"""`inspect`, `run` and `predict`."""

import sys
import textwrap
from argparse import Namespace
from collections.abc import Sequence

import numpy as np

from model.cli.choices import reading_of, run_recipe, table_recipe
from model.data.cells import Origin
from model.data.check.finding import Finding
from model.data.read import read_table
from model.errors import InputError
from model.evaluate import boundary, explain
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.run import finish, spec_for_split
from model.experiment.study import Draft, Source, Study
from model.export import analyses, reports
from model.export.delimited import Frames, csv_writer
from model.export.files import check_destinations, text_writer, write_files
from model.export.folder import csv_files, report_files
from model.export.page import report_page
from model.export.project import Project, open_project, project_writer
from model.export.workbook import workbook_writer
from model.learn.catalogue import title
from model.text.verdict import verdict
from model.watch import Watch
from model.words import counted, quoted

MOST_LINES = 60


def inspect(options: Namespace) -> int:
    table = read_table(options.data, reading_of(options), _terminal_watch())
    draft = Draft.of(Source(table), table_recipe(options, table))
    if options.target is not None and draft.review.problem:
        raise draft.review.problem
    if options.out:
        write_files(csv_files(reports.inspection_reports(draft), options.out, _decimal(options)), [table.origin])
    _say(f"{table.origin.name}: {table.how_read()}")
    print(reports.columns(draft).to_string(index=False, max_rows=MOST_LINES, max_colwidth=60))
    _print_findings(draft.review.findings)
    return 0


def run(options: Namespace, pool: Pool) -> int:
    watch, reading = _terminal_watch(), reading_of(options)
    table = read_table(options.data, reading, watch)
    source = Source(table, read_table(options.test, reading.but(sheet=None), watch, table) if options.test else None)
    study = Study.of(Draft.of(source, run_recipe(options, table), watch))
    plane, row = _plane(study, options.boundary), _row(study, options.why)
    check_destinations([options.save] if options.save else [], source.origins)
    card = Scorecard(finish(study, pool, watch))
    files, further = report_files(card, options.out, _decimal(options)), dict[str, Frames]()
    if best := card.best:
        further |= analyses.explanation_reports(card, pool, watch) if options.explain else {}
        further |= analyses.curve_reports(card, pool, watch) if options.curves else {}
        if plane:
            (drawn,) = boundary.boundaries(study, [spec_for_split(card.result, best, 0)], plane, None, 100, pool, watch)
            further["boundary"] = drawn.frame()
        if row is not None:
            further["why"] = explain.reasons(card.result, best, row, pool, watch)
    files |= csv_files(further, options.out, _decimal(options))
    if options.xlsx:
        files[options.out / "report.xlsx"] = workbook_writer(card, watch)
    if options.html:
        files[options.out / "report.html"] = text_writer(report_page(card))
    if options.save:
        files[options.save] = project_writer(Project(source, study.recipe, [card.result]), watch)
    write_files(files, source.origins)
    _say(f"{table.origin.name}: {table.how_read()}")
    _print_findings(study.findings)
    _print_leaderboard(card)
    _say(f"\n{verdict(card)}\n\nThe reports are in {options.out}")
    return 0 if card.best else 1


def predict(options: Namespace, pool: Pool) -> int:
    watch = _terminal_watch()
    project = open_project(options.project, watch)
    if not project.results:
        raise InputError(f"{options.project.name} holds no results. Open it, press Compare, and save it again.")
    card = Scorecard(project.results[-1].viewed_as(project.recipe))
    protected = [Origin("", "", str(options.project)), Origin("", "", str(options.data)), *project.source.origins]
    check_destinations([options.out], protected)
    table = read_table(options.data, reading_of(options), watch, card.study.draft.source.table)
    classified = classify(card, table, options.classifier, pool, watch)
    write_files({options.out: csv_writer(classified.frame, _decimal(options))}, protected)
    _say(f"{title(classified.classifier)} classified {counted(len(table), 'row')}; they are in {options.out}")
    for remark in classified.remarks:
        _say(f"- {remark}")
    return 0


def _plane(study: Study, wanted: Sequence[str] | None) -> tuple[int, int] | None:
    if not wanted:
        return None
    numbers = {study.dataset.features[index].name: index for index in boundary.number_features(study.dataset)}
    first, second = names = [study.draft.table.find(name) for name in wanted]
    for name in names:
        if name not in numbers:
            raise InputError(f"--boundary needs two columns of numbers that are used, and {quoted(name)} is not one.")
    return numbers[first], numbers[second]


def _row(study: Study, number: int | None) -> int | None:
    if number is None:
        return None
    found = np.flatnonzero((study.dataset.rows == number - 1) & (study.folds.assignment[0] >= 0))
    if not len(found):
        raise InputError(f"Row {number} is not among the rows that are tested, so --why has nothing to explain.")
    return int(found[0])


def _decimal(options: Namespace) -> str:
    return "," if options.semicolons else "."


def _terminal_watch() -> Watch:
    def show(share: float, text: str) -> None:
        print(f"\r{text[:70]:<70}\r", end="", file=sys.stderr, flush=True)

    return Watch(show if sys.stderr and sys.stderr.isatty() else None)


def _say(text: str) -> None:
    _terminal_watch().report(0, "")
    for line in text.split("\n"):
        indent = "  " if line.startswith("- ") else ""
        print(textwrap.fill(line, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False))


def _print_findings(findings: Sequence[Finding]) -> None:
    for finding in findings[:MOST_LINES]:
        _say(f"- {finding.message}")
    if len(findings) > MOST_LINES:
        _say(f"- {len(findings) - MOST_LINES:,} more are in findings.csv.")


def _print_leaderboard(card: Scorecard) -> None:
    key, others = card.metric.key, [key for key in ("accuracy", "auc", "f1") if key != card.metric.key]
    print(f"\n{'classifier':<20}{key:>18}  {'95% interval':<16}" + "".join(f"{other:>10}" for other in others))
    for name in card.names:
        if own := card.predictions.get(name):
            low, high = card.intervals[name][key]
            interval = "" if np.isnan(low) else f"{low:.3f} to {high:.3f}"
            scores = "".join(f"{own.scores[other]:>10.3f}" for other in others)
            print(f"{name:<20}{own.scores[key]:>18.3f}  {interval:<16}{scores}".replace("nan", "  –"))
        else:
            print(f"{name:<20}{card.note(name)}")
