"""How well the classifier does in each subgroup, and at each site that was left out."""

import math
from collections.abc import Sequence

from model.charts.subgroups import forest
from model.evaluate.predictions import Predictions
from model.evaluate.subgroups import SubgroupScores, has_sites_as_folds, overall_scores, plotted_metric, subgroup_scores
from model.experiment.study import Study
from model.experiment.subgroups import MISSING, Subgroups, shown_subgroups, site_column
from model.metrics import Metric
from model.report.blocks import Block, Content, Figure, Table
from model.report.formats import UNDEFINED, percentage, with_interval
from model.report.subject import Subject
from model.words import listed, quoted

CLASSES_TO_A_TABLE = 4
MOST_CLASSES = 12


def subgroups(subject: Subject) -> Content:
    whole, study = subject.predictions, subject.card.study
    if not (columns := shown_subgroups(study)):
        return Content()
    by_column = [subgroup_scores(whole, column) for column in columns]
    lines, metric = [line for own in by_column for line in own], plotted_metric(study)
    blocks: list[Block] = [_table(whole, lines), Figure(forest(whole, lines, metric))]
    if whole.positive is None:
        blocks += _class_tables(whole, columns)
    return Content(blocks, _methods(whole, columns), _results(study, by_column, metric))


def _label(line: SubgroupScores) -> str:
    return f"{line.column}: {line.value}" if line.column else line.value


def _table(whole: Predictions, lines: Sequence[SubgroupScores]) -> Table:
    study, is_binary = whole.study, whole.positive is not None
    shares = {"recall": "Sensitivity", "specificity": "Specificity"} if is_binary else {}
    shares["accuracy"] = "Accuracy"
    rows = [
        [
            _label(line),
            f"{line.rows:,} ({line.cases:,})" if is_binary else f"{line.rows:,}",
            with_interval(*line.estimate("auc")),
            *(percentage(*line.estimate(key)) for key in shares),
        ]
        for line in (overall_scores(whole), *lines)
    ]
    notes = ["Parentheses after a score give its 95% confidence interval."]
    if is_binary:
        notes.append(f"Cases are rows of {quoted(study.dataset.class_names[study.of_interest])}.")
    else:
        notes.append("AUC is the mean over the classes that a subgroup has, each against the rest.")
    if any(line.has_one_class for line in lines):
        notes.append(f"{UNDEFINED}, not defined, since all rows of the subgroup have one class.")
    source = f" of {study.tested_table.origin.name}" if study.folds.scheme == "test" else ""
    headings = ["Subgroup", "Rows (cases)" if is_binary else "Rows", "AUC", *shares.values()]
    return Table(f"Performance in subgroups{source}", headings, rows, " ".join(notes))


def _class_tables(whole: Predictions, columns: Sequence[Subgroups]) -> list[Table]:
    names, tables = whole.study.dataset.class_names, []
    note = f"With 95% confidence intervals. {UNDEFINED}, the subgroup has no rows of the class, or no others."
    if len(names) > MOST_CLASSES:
        names, note = names[:MOST_CLASSES], f"{note} The first {MOST_CLASSES} of {len(names)} classes are given."
    by_class = [
        [line for column in columns for line in subgroup_scores(whole, column, index)] for index in range(len(names))
    ]
    for start in range(0, len(names), CLASSES_TO_A_TABLE):
        shown = slice(start, start + CLASSES_TO_A_TABLE)
        rows = [
            [_label(lines[0]), *(with_interval(*line.estimate("auc")) for line in lines)]
            for lines in zip(*by_class[shown], strict=True)
        ]
        tables.append(
            Table("AUC of each class against the rest, in subgroups", ["Subgroup", *names[shown]], rows, note)
        )
    return tables


def _methods(whole: Predictions, columns: Sequence[Subgroups]) -> str:
    study, names = whole.study, listed((quoted(own.column) for own in columns), 12)
    gaps = ", with missing values as a subgroup" if any(MISSING in own.values for own in columns) else ""
    if study.folds.scheme == "test":
        file = study.tested_table.origin.name
        return (
            f"Performance in {file} was estimated within subgroups of {names}{gaps}; the model and its threshold "
            "had been fixed beforehand."
        )
    sentences = [f"Performance was estimated within subgroups of {names} without refitting{gaps}."]
    if site := site_column(study):
        sentences.append(
            f"Each value of {quoted(site)} was left out in turn and tested by a model fitted to the others "
            "(internal-external cross-validation); its intervals took its rows as independent."
        )
    if len(whole.folds) > 1 and any(own.column != site for own in columns):
        sentences.append(
            "The AUC of a subgroup that spans several groups was the mean over folds."
            if has_sites_as_folds(whole)
            else "A subgroup's AUC was pooled over folds, and its intervals widened for shared training rows."
        )
    return " ".join(sentences)


def _results(study: Study, by_column: Sequence[Sequence[SubgroupScores]], metric: Metric) -> str:
    def described(line: SubgroupScores) -> str:
        return f"{with_interval(*line.estimate(metric.key))} for {quoted(line.value)}"

    ranges = []
    for lines in by_column:
        defined = [line for line in lines if not math.isnan(line.scores[metric.key])]
        if len(ordered := sorted(defined, key=lambda line: line.scores[metric.key])) > 1:
            ranges.append(f"from {described(ordered[0])} to {described(ordered[-1])} in {quoted(lines[0].column)}")
    source = f" of {study.tested_table.origin.name}" if study.folds.scheme == "test" else ""
    sentences = [f"Across subgroups{source}, {metric.in_text} ranged {'; and '.join(ranges)}."] if ranges else []
    if lacking := [quoted(_label(line)) for lines in by_column for line in lines if line.has_one_class]:
        sentences.append(f"No AUC could be estimated for {listed(lacking)}, where all rows had one class.")
    return " ".join(sentences)
