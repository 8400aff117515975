"""`inspect`, `run`, `predict` and `calculator`."""

import sys
import textwrap
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from model.cli.choices import conversions_of, matches_of, reading_of, run_recipe, table_recipe
from model.cli.column_sets import with_given_sets
from model.cli.opening import opened, project_origin, setup_origins
from model.cli.stakes import stakes_of
from model.data.check.finding import Finding
from model.data.edits import edited_table
from model.data.headings import with_test_matches
from model.data.misfits import EVERY_COLUMN, MisfitError
from model.data.read import read_table
from model.errors import AmbiguousError, InputError
from model.evaluate import boundary
from model.evaluate.added_value import of_sets
from model.evaluate.blank_rows import blank_table
from model.evaluate.chosen_columns import chooses_columns
from model.evaluate.explained_list import with_reasons
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.evaluate.worth import Worth
from model.experiment.column_sets import check_sets
from model.experiment.pool import Pool
from model.experiment.study import Source, Study
from model.experiment.subgroups import shown_subgroups
from model.export import reports
from model.export.answers import answers_writer
from model.export.calculator import calculator as make_calculator
from model.export.extras import Extras, extra_files
from model.export.files import check_destinations, text_writer, write_files
from model.export.folder import STANDARD_FILES, WORTH_FILES, clear_earlier_reports, csv_files, report_files
from model.export.formats import FORMATS
from model.export.project import HOLDS_THE_TABLE, Project, open_project, project_writer
from model.export.tables import check_table_name
from model.learn.catalogue import title
from model.recipe import Conversion
from model.report.sections.added_value import sets_result
from model.session import Session
from model.text.stopped_list import with_stop
from model.text.verdict import verdict
from model.watch import Watch
from model.words import counted, listed, quoted

MOST_LINES = 60


def inspect(options: Namespace, pool: Pool) -> int:
    watch = _terminal_watch()
    table, base = opened(options, watch)
    session = _settled(Session(Project(Source(table), table_recipe(options, table, base))), pool, watch)
    draft = session.draft
    assert draft is not None
    is_unchecked = draft.table is table
    if draft.review.problem and (
        draft.recipe.target or is_unchecked or isinstance(draft.review.problem, AmbiguousError)
    ):
        raise draft.review.problem
    if options.out:
        write_files(csv_files(reports.inspection_reports(draft), options.out, _decimal(options)), session.origins)
    _say(f"{table.origin.name}: {table.how_read()}")
    print(reports.columns(draft).to_string(index=False, max_rows=MOST_LINES, max_colwidth=60))
    _print_findings(draft.findings)
    if options.out and (options.out / "summary.csv").exists():
        _warn(f"{options.out} also holds the reports of an earlier run, which may be about other data.")
    return 0


def run(options: Namespace, pool: Pool) -> int:
    watch, folder, decimal = _terminal_watch(), options.out, _decimal(options)
    table, base = opened(options, watch)
    session = Session(Project(Source(table), run_recipe(options, table, base)))
    session.protect(*setup_origins(options))
    if options.test:
        reader, reading = session.test_file_reader(options.test)
        test = reader(reading, watch)
        session.use_test_file(test)
        session.edit(with_test_matches(session.recipe, matches_of(options, table, test)))
        conversions = conversions_of(options, edited_table(table, session.recipe))
        session.edit(session.recipe.but(test_conversions=conversions))
        if isinstance(problem := _settled(session, pool, watch).problem, MisfitError):
            session.edit(session.recipe.but(test_conversions=conversions | _overridden(problem, options)))
    if (study := _settled(session, pool, watch).study) is None:
        assert session.problem is not None
        raise session.problem
    if sets := with_given_sets(session.recipe.viewing.column_sets, options.columns, study.draft.table):
        check_sets(sets, study)
        session.edit(session.recipe.but(column_sets=sets))
    row = None if options.why is None else study.tested_row(options.why)
    documents = tuple(suffix for suffix in FORMATS if getattr(options, suffix[1:]))
    extras = Extras(
        options.explain, options.curves, _plane(study, options.boundary), row, documents, options.paper, bool(sets)
    )
    names = [*STANDARD_FILES, *extras.names, *(["tuning.csv"] if options.tune else [])]
    if study.data.options.best_columns or any(map(chooses_columns, study.specs)):
        names.append("chosen_columns.csv")
    if shown_subgroups(study):
        names.append("subgroups.csv")
    if study.recipe.viewing.stakes.is_given:
        names += WORTH_FILES
    check_destinations([*(folder / name for name in names), *filter(None, [options.save])], session.origins)
    session.compare()
    card = _settled(session, pool, watch).card
    assert card is not None
    files, failures = extra_files(card, extras, folder, decimal, pool, watch)
    files |= report_files(card, folder, decimal)
    if options.save:
        files[options.save] = project_writer(session.as_project(), watch)
    write_files(files, session.origins)
    if left := clear_earlier_reports(folder, files, session.origins):
        failures.append(f"These files in {folder} are not from this run, and were left alone: {listed(left, 20)}.")
    _say(f"{table.origin.name}: {table.how_read()}")
    _print_findings(card.study.findings)
    _print_leaderboard(card)
    _say(f"\n{verdict(card)}")
    if sets and card.chosen:
        # A failure is among those that are printed below.
        with suppress(InputError):
            _say(f"\n{sets_result(of_sets(card.result, card.chosen, pool, watch))}")
    _say(f"\nThe reports are in {folder}")
    if options.save:
        _say(f"The project is in {options.save}. {HOLDS_THE_TABLE}")
    for failure in failures:
        _warn(failure)
    return 0 if card.best else 1


def predict(options: Namespace, pool: Pool) -> int:
    watch = _terminal_watch()
    check_table_name(options.out)
    if options.blank == (options.data is not None):
        raise InputError("Give either a file of new rows, or --blank for the project's own rows without a class.")
    project = _with_results(options.project, watch)
    session = Session(project)
    card = session.stored_card()
    stakes = stakes_of(options, card.study.recipe.viewing.stakes)
    if options.blank:
        table = blank_table(card.study)
    else:
        table = read_table(options.data, reading_of(options), watch, card.study.draft.source.table)
    protected = [*session.origins, table.origin, project_origin(options.project)]
    check_destinations([options.out], protected)
    conversions, classified = conversions_of(options, card.study.draft.table), None
    matches = matches_of(options, card.study.draft.source.table, table)
    while classified is None:
        try:
            classified = classify(card, table, options.classifier, pool, watch, conversions, matches)
        except MisfitError as error:
            conversions |= _overridden(error, options)
    classified = with_stop(classified, Worth(card.predictions[classified.classifier], stakes))
    if options.reasons:
        classified = with_reasons(classified, options.ranked, pool, watch)
    write_files(
        {options.out: answers_writer(options.out, classified, options.ranked, _decimal(options), watch)}, protected
    )
    _say(f"{title(classified.classifier)} classified {counted(len(table), 'row')}; the answers are in {options.out}")
    for caution in classified.cautions:
        _say(f"Warning: {caution}")
    if classified.advice:
        _say(classified.advice)
    _print_remarks(classified.remarks, project)
    return 0


def calculator(options: Namespace, pool: Pool) -> int:
    watch = _terminal_watch()
    if options.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The calculator is a web page, so its name must end in .html, unlike {options.out.name}.")
    session = Session(project := _with_results(options.project, watch))
    protected = [*session.origins, project_origin(options.project)]
    check_destinations([options.out], protected)
    made = make_calculator(session.stored_card(), options.classifier, pool, watch)
    if options.classifier not in (None, made.classifier):
        raise InputError(made.remarks[0], f"--classifier {made.classifier}")
    write_files({options.out: text_writer(made.page)}, protected)
    _say(f"The calculator is in {options.out}")
    _print_remarks(made.remarks, project)
    return 0


def _with_results(path: Path, watch: Watch) -> Project:
    project = open_project(path, watch)
    if not project.results:
        advice = "Open it, press Compare, and save it again."
        raise InputError(f"{project.damage or f'{path.name} holds no results.'} {advice}")
    return project


def _overridden(error: MisfitError, options: Namespace) -> dict[str, Conversion]:
    """The refused columns as they are, if the options allow that for every column."""
    if EVERY_COLUMN not in options.as_is:
        raise error
    return {misfit.column: Conversion() for misfit in error.misfits}


def _settled(session: Session, pool: Pool, watch: Watch) -> Session:
    """A choice that the window would drop with a notice is bad input here."""
    session.settle(pool, watch)
    if session.complaints:
        raise session.complaints[0]
    return session


def _plane(study: Study, wanted: Sequence[str] | None) -> tuple[int, int] | None:
    if not wanted:
        return None
    numbers = {study.dataset.features[index].name: index for index in boundary.number_features(study.dataset)}
    first, second = names = [study.draft.table.find(name) for name in wanted]
    for name in names:
        if name not in numbers:
            raise InputError(f"--boundary needs two columns of numbers that are used, and {quoted(name)} is not one.")
    return numbers[first], numbers[second]


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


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


def _print_remarks(remarks: Sequence[str], project: Project) -> None:
    for remark in remarks:
        _say(f"- {remark}")
    if project.damage:
        _warn(f"{project.damage} The latest run that could be read was used.")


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
