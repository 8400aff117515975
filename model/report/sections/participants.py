"""The flow of rows, and a journal's Table 1."""

import math

import pandas as pd

from model.evaluate.participants import ALL_CLASSES, DEVELOPMENT, participants, parts, rows_by_class
from model.experiment.study import Study
from model.report import formats
from model.report.blocks import Content, Table
from model.report.subject import Subject
from model.text.flow import flow
from model.watch import Watch
from model.words import capitalised, counted, listed, quoted

MOST_COLUMNS, MOST_CLASSES = 60, 6
METHODS = "We described numbers by their mean (SD) and median (quartiles), and categories by counts and percentages."


def participants_section(subject: Subject) -> Content:
    study = subject.card.study
    return Content([flow_table(study), *characteristics(study, subject.watch)], METHODS, _results(study))


def flow_table(study: Study) -> Table:
    steps, has_parts = flow(study), len(parts(study)) > 1
    rows = [
        [capitalised(part), text, f"{count:,}"] if has_parts else [text, f"{count:,}"]
        for part, _, text, count in steps.itertuples(index=False)
    ]
    headings = ["Data", "Step", "Rows"] if has_parts else ["Step", "Rows"]
    footnote = "A row counts under its first reason only." if (steps["step"] == "excluded").any() else ""
    return Table("From the file's rows to those analysed", headings, rows, footnote, len(headings) - 1)


def characteristics(study: Study, watch: Watch) -> list[Table]:
    """One table, or with a test file one for each file."""
    frame, tables = participants(study, watch), []
    columns = frame["column"].unique()
    frame = frame[frame["column"].isin(columns[:MOST_COLUMNS])]
    for part, rows in parts(study).items():
        by_class = rows_by_class(study, rows)
        names = list(by_class)[: MOST_CLASSES + 1]
        own = frame[(frame["part"] == part) & frame["class"].isin(names)]
        footnote = "Percentages are of the rows that have a value. No missing value was filled in."
        if len(columns) > MOST_COLUMNS or len(names) < len(by_class):
            footnote += (
                f" At most the first {MOST_COLUMNS} columns and {MOST_CLASSES} classes are shown; "
                "participants.csv has all."
            )
        if (groups := len(set(study.dataset.units[rows]))) < len(rows):
            footnote += f" The rows form {counted(groups, 'independent group')}."
        which = f"{part} rows" if len(parts(study)) > 1 else "rows analysed"
        headings = [f"{name or 'All'} (n = {len(by_class[name]):,})" for name in names]
        lines = [line for _, column in own.groupby("column", sort=False) for line in _lines(column)]
        title = f"Characteristics of the {which}, by {quoted(study.target.name)}"
        tables.append(Table(title, ["Characteristic", *headings], lines, footnote))
    return tables


def _lines(column: pd.DataFrame) -> list[list[str]]:
    """The lines of one column, with a cell for each class."""
    name, kind = column["column"].iloc[0], column["kind"].iloc[0]
    each = column.drop_duplicates("class").to_dict("records")
    if kind == "category":
        lines = [
            [f"{name}: {level}, n (%)", *map(_count, own["count"], own["share"])]
            for level, own in column.groupby("level", sort=False)
        ]
    elif kind == "indicator":
        lines = [[f"{name}: 1, n (%)", *(_count(own["mean"] * own["count"], own["mean"]) for own in each)]]
    elif kind == "text":
        lines = [[f"{name}, rows with a text", *(f"{own['count']:,}" for own in each)]]
    elif kind == "date":
        years = (formats.with_interval(own["median"], own["q1"], own["q3"], 1).replace(",", "") for own in each)
        lines = [[f"{name}, median year (quartiles)", *years]]
    else:
        spread = each[0]["sd"]
        places = max(0, 1 - math.floor(math.log10(spread / 10 if 10 <= spread < 100 else spread))) if spread > 0 else 1
        means = (f"{formats.number(own['mean'], places)} ({formats.number(own['sd'], places)})" for own in each)
        medians = (formats.with_interval(own["median"], own["q1"], own["q3"], places) for own in each)
        lines = [[f"{name}, mean (SD)", *means], [f"{name}, median (quartiles)", *medians]]
    if any(own["missing"] for own in each):
        gaps = (_count(own["missing"], own["missing"] / _size(column, own)) for own in each)
        lines.append([f"{name}, missing, n (%)", *gaps])
    return lines


def _size(column: pd.DataFrame, line: dict) -> int:
    return line["missing"] + column.loc[column["class"] == line["class"], "count"].sum()


def _count(count: float, share: float) -> str:
    return formats.UNDEFINED if math.isnan(share) else f"{count:,.0f} ({formats.percentage(share)})"


def _results(study: Study) -> str:
    sentences = []
    for part, rows in parts(study).items():
        table = study.draft.table if part == DEVELOPMENT else study.tested_table
        sizes = (
            f"{_count(len(own), len(own) / len(rows))} were {quoted(name)}"
            for name, own in rows_by_class(study, rows).items()
            if name != ALL_CLASSES
        )
        file = f"the {part} data" if len(parts(study)) > 1 else "the data"
        sentences.append(
            f"We analysed {len(rows):,} of the {counted(len(table), 'row')} in {file}, of which {listed(sizes)}."
        )
    return " ".join(sentences)
