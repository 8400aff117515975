"""The commands and their options."""

import argparse
from pathlib import Path

from model import VERSION
from model.cli.stakes import add_stakes

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def wants_command_line(argv: list[str]) -> bool:
    """The window takes one file at most."""
    return len(argv) > 1 or any(
        word in ("inspect", "run", "predict", "calculator") or word.startswith("-") for word in argv
    )


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        "tenfold",
        description="Compare classifiers on a table. Without a command, `tenfold [FILE]` opens the window.",
        epilog="COL is a column's name, or its position from 1.",
    )
    main.add_argument("--version", action="version", version=f"Tenfold {VERSION}")
    commands = main.add_subparsers(dest="command", required=True)

    inspect = commands.add_parser("inspect", help="show how a file is read, and the data check")
    inspect.add_argument("data", type=Path, metavar="DATA")
    inspect.add_argument("--target", metavar="COL", help="the column to predict")
    inspect.add_argument("--out", type=Path, metavar="DIR", help="write columns.csv, findings.csv and settings.csv")

    run = commands.add_parser("run", help="compare classifiers, print the result and write reports")
    run.add_argument("data", type=Path, metavar="DATA")
    run.add_argument("--target", metavar="COL", help="the column to predict; needed unless --like gives it")
    run.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for the reports")
    _add_classifiers(run)
    _add_validation(run)
    _add_reports(run)

    predict = commands.add_parser("predict", help="classify new rows with a saved project")
    predict.add_argument("project", type=Path, metavar="PROJECT")
    predict.add_argument("data", type=Path, metavar="NEW", nargs="?")
    predict.add_argument("--blank", action="store_true", help="in place of NEW: the project's rows without a class")
    predict.add_argument("--ranked", action="store_true", help="likeliest first, with the column rank")
    predict.add_argument("--reasons", action="store_true", help="add the three main reasons for each row, in words")
    predict.add_argument("--out", type=Path, metavar="FILE", required=True, help="the file to write: .csv or .xlsx")
    predict.add_argument(
        "--classifier", metavar="KEY", help="default: the project's chosen one, or the one that its verdict names"
    )
    predict.add_argument("--jobs", type=_at_least_one, default=1, metavar="N", help="worker processes; default: 1")
    inspect.set_defaults(jobs=1)

    calculator = commands.add_parser("calculator", help="write an offline page that classifies one typed case")
    calculator.add_argument("project", type=Path, metavar="PROJECT")
    calculator.add_argument("--out", type=Path, metavar="FILE", required=True, help="the page to write: .html")
    calculator.add_argument(
        "--classifier", metavar="KEY", help="default: as for predict, or else the best one that can be handed on"
    )
    calculator.set_defaults(jobs=1)

    for command in (run, predict):
        _add_conversions(command)
        add_stakes(command, with_batch=command is run)
    for command in (inspect, run):
        _add_columns(command)
        _add_shaping(command)
    for command in (inspect, run, predict):
        command.add_argument("--semicolons", action="store_true", help="write CSV with semicolons and decimal commas")
        _add_reading(command)
    return main


def _add_classifiers(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("classifiers").add_argument
    add(
        "--classifiers",
        metavar="A,B",
        help="keys such as logistic,knn,forest; default: the standard eight and ensemble",
    )
    add("--set", action="append", default=[], metavar="knn.k=3", help="a classifier's setting; repeatable")
    add("--tune", action="store_true", help="add a tuned twin of each classifier")
    add("--trials", type=int, metavar="N", help="settings that tuning tries (default 20)")
    add("--weights", action="store_true", help="let every class count equally in training")
    add("--uncalibrated", action="store_true", help="leave each classifier's probabilities as it gives them")
    add("--unscaled", action="store_true", help="leave numbers in their own units, to see what scaling does")
    add("--best-columns", type=_at_least_one, metavar="N", help="use the N best columns of each fold")
    add("--metric", metavar="KEY", help="rank by this metric; default: accuracy, or auc with uneven classes")
    add("--jobs", type=_at_least_one, metavar="N", help="worker processes; default: one for each core")
    goal = command.add_argument_group("threshold, with two classes").add_mutually_exclusive_group().add_argument
    goal("--threshold", type=float, metavar="P", help="predict the positive class from this probability up")
    goal("--recall", type=float, metavar="SHARE", help="choose the threshold that finds this share of cases")
    goal("--precision", type=float, metavar="SHARE", help="choose the threshold at which this share of alarms is right")
    goal("--specificity", type=float, metavar="SHARE", help="choose the threshold that clears this share of the others")
    goal("--youden", action="store_const", const=0.0, help="choose the threshold with the highest Youden's index")
    goal("--cost", type=float, metavar="RATIO", help="choose the cheapest threshold, a miss costing RATIO false alarms")


def _add_validation(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("validation")
    scheme = group.add_mutually_exclusive_group().add_argument
    scheme("--folds", type=_folds, metavar="N|loo", help="folds (default 10), or loo to leave one out")
    scheme("--holdout", type=float, metavar="SHARE", help="test once, on this share of the rows")
    scheme("--test", type=Path, metavar="FILE", help="test on a separate file")
    group.add_argument("--repeats", type=int, metavar="N", help="deal the folds N times")
    group.add_argument("--unstratified", action="store_true", help="deal the rows without regard to their classes")
    group.add_argument("--seed", type=int, metavar="N", help="decides all that is random (default 0)")


def _add_reports(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("further reports").add_argument
    add("--explain", action="store_true", help="importance, effects, coefficients, rules, mistakes, the lasso's curve")
    add("--curves", action="store_true", help="thresholds, calibration, and learning and setting curves")
    add("--boundary", nargs=2, metavar="COL", help="the best classifier's decision regions on two columns")
    add(
        "--by",
        action="append",
        default=[],
        metavar="COL[=A,B]",
        help="scores for each value of a column, or for a number's ranges cut at these values; repeatable",
    )
    add("--why", type=_at_least_one, metavar="ROW", help="why the best classifier classed this row as it did")
    add("--columns", action="append", default=[], metavar="NAME=COL,COL", help="a set of columns; repeat to compare")
    add("--paper", action="store_true", help="the tables for a paper")
    for suffix in ("docx", "pdf", "html", "xlsx"):
        add(f"--{suffix}", action="store_true", help=f"also write report.{suffix}")
    add(
        "--audience",
        choices=("paper", "manager", "record"),
        help="of that report; default: record, or with --paper paper",
    )
    add("--title", metavar="TEXT", help="of that report")
    add("--sections", metavar="A,B", help="of that report, such as methods,results,roc")
    add(
        "--prevalence", type=float, metavar="SHARE", help="with --paper, also give predictive values at this prevalence"
    )
    add("--save", type=Path, metavar="PROJECT", help="also write the project file, which holds the whole table")


def _add_columns(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("columns and classes")
    group.add_argument("--positive", metavar="CLASS", help="the class to look for")
    group.add_argument("--group", metavar="COL", help="keep rows with the same value in one fold")
    group.add_argument("--time", metavar="COL", help="test each period on earlier ones only")
    group.add_argument(
        "--same-subjects", action="store_true", help="new rows will come from the table's subjects, so score theirs"
    )
    group.add_argument("--split-copies", action="store_true", help="let identical rows fall in different folds")
    for option, text in (("--trust", "take the rows as they are"), ("--distrust", "take the cautious reading")):
        kinds = ("near_copies", "synthetic_rows", "row_order")
        group.add_argument(
            option, action="append", default=[], choices=kinds, help=f"answer a doubt about rows: {text}"
        )
    for option, metavar, text in (
        ("--use", "COL", "use a column that the data check would not"),
        ("--ignore", "COL", "do not use a column"),
        ("--kind", "COL=KIND", "read a column as number, category, options, date or text"),
        ("--as-written", "COL", "do not convert serial numbers, fractions or minutes to fit a column's other cells"),
        ("--cut", "COL=A,B", "cut a number into classes at these values"),
        ("--missing-in", "COL=VALUE", "take a value as missing in one column"),
        ("--keep-codes", "COL", "use numbers such as 999 as they are, though they look like codes for no answer"),
        ("--keep-spellings", "COL", "keep labels such as F and Female apart"),
        ("--fill-down", "COL", "give each empty cell the value above it"),
        ("--leave-empty", "COL", "do not fill down a class that seems to be written once for each block"),
        ("--fill", "COL=WAY", "fill missing numbers with the median, mean or zero"),
        ("--rename", "OLD=NEW", "rename a class; classes with one name are merged"),
        ("--leave-out", "CLASS", "leave out a class"),
        ("--leave-out-level", "COL=LEVEL", "leave out the rows that have this level in a column of categories"),
    ):
        group.add_argument(option, action="append", default=[], metavar=metavar, help=f"{text}; repeatable")


def _add_shaping(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("shaping the table").add_argument
    for option, metavar, text in (
        ("--where", "RULE", 'use only rows that meet a rule, such as "[Age (y)] >= 18"'),
        ("--compute", "NAME=FORMULA", 'add a column, such as "bmi = weight / height^2"'),
    ):
        add(option, action="append", default=[], metavar=metavar, help=f"{text}; repeatable")
    add("--join", type=Path, metavar="FILE", help="add this file's columns, matched on an identifier")
    add("--join-sheet", metavar="NAME", help="the sheet to join; without --join, one of DATA itself")
    add("--join-on", metavar="COL[=COL]", help="the identifier, and its name in the joined table if that differs")
    add("--like", type=Path, metavar="PROJECT", help="take the whole setup from a project; other options add to it")


def _add_conversions(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("columns of new rows or a test file that do not fit the table").add_argument
    add("--match", action="append", default=[], metavar="COL=HEADING", help="the column's heading there; repeatable")
    add("--convert", action="append", default=[], metavar="COL=FACTOR[,OFFSET]", help="multiply, then add; repeatable")
    add("--as-is", action="append", default=[], metavar="COL", help='use it all the same; repeatable, or "*" for all')


def _add_reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading, where Tenfold's own choice is wrong").add_argument
    add("--sheet", metavar="NAME", help="default: the one with the largest table")
    add("--header-row", type=int, metavar="N", help="the row of column names, from 1; 0 for none")
    add("--transpose", action="store_true", help="the samples are in columns, so turn the table")
    add("--keep-lines", action="store_true", help="keep what looks like totals, notes, units or a legend")
    add("--separator", type=lambda text: _SEPARATORS.get(text, text), metavar="CHAR", help="such as ; or tab")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    add("--dates", choices=("dmy", "mdy"), help="whether 01/02/2024 has the day or the month first")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--missing", action="append", default=[], metavar="TEXT", help="also means a missing value; repeatable")


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def _folds(text: str) -> int | str:
    return text if text == "loo" else _at_least_one(text)
