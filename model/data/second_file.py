"""Adding the rows of a separate test file to a dataset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.data.check import notes
from model.data.check.finding import Finding, Remedy, same_subjects_remedy
from model.data.check.review import Review
from model.data.dataset import Dataset
from model.data.encode import feature_values, refuse_doubts, with_texts_of
from model.data.headings import about_matches
from model.data.matching import match_columns
from model.data.misfits import MisfitError, find_misfits, tells_classes_apart
from model.data.overlap import Overlap, Rows, find_overlap
from model.data.shaping.second import rules_met, with_computed
from model.data.table import Table
from model.errors import InputError, SameSubjectsError
from model.recipe import Recipe
from model.words import counted, listed, quoted


def with_test_rows(
    dataset: Dataset, table: Table, test: Table, recipe: Recipe, review: Review, findings: list[Finding]
) -> Dataset:
    """The test rows come last, without those that the table shares. What is odd about them is added to `findings`."""
    target, features = review.named("target")[0], dataset.columns
    conversions = recipe.shaping.test_conversions
    test = with_computed(table, test, recipe, [*features, target], conversions)
    matching = match_columns(table, test, recipe, [*features, target], list(conversions), conversions=conversions)
    refuse_doubts(matching.columns.values())
    findings += [
        _with_way_back(found)
        for found in matching.findings
        if (found.kind, found.column) != ("unseen_category", target)
    ]
    findings += about_matches(recipe, test.origin.name)
    labels = matching.columns[target]
    findings += [
        note.but(message=f"{test.origin.name}: {note.message}")
        for note in notes.about_missing(labels, "missing_target")
    ]
    present = [labels.levels[code] for code in np.unique(labels.values) if code >= 0]
    new = [name for name in present if name not in dataset.class_names and name not in recipe.shaping.left_out_classes]
    if not set(present) & set(dataset.class_names):
        raise InputError(
            f"No row of {test.origin.name} has a class that {table.origin.name} has. In {quoted(target)} it "
            f"should have {listed(map(quoted, dataset.class_names))}."
        )
    misfits = list(find_misfits(dataset, table, test, matching, recipe, conversions))
    # No model is fitted yet. In other units, even a useless column misleads those that measure distances.
    if refused := [
        misfit
        for misfit in misfits
        if misfit.can_refuse and (misfit.is_about_size or tells_classes_apart(dataset, misfit.column))
    ]:
        raise MisfitError(refused)
    findings[:0] = [misfit.finding for misfit in misfits]
    classes = labels.places_among((*dataset.class_names, *new))
    rows = np.flatnonzero((classes >= 0) & _meeting_rules(table, test, recipe, findings))
    values = feature_values([matching.columns[name] for name in features], rows)
    known = Rows(table, dataset.rows, dataset.values, dataset.classes)
    overlap = find_overlap(known, Rows(test, rows, values, classes[rows]), recipe, review)
    _refuse_whole_overlap(overlap, table, test, recipe, review)
    findings[:0] = _about_overlap(overlap, test, recipe, review)
    rows, values, subjects = rows[overlap.is_scored], values[overlap.is_scored], overlap.subjects[overlap.is_scored]
    new = [name for index, name in enumerate(new, dataset.class_count) if index in classes[rows]]
    if new:
        message = (
            f"{test.origin.name} has rows of {listed(map(quoted, new))}, "
            "which no classifier could learn. They count as mistakes."
        )
        findings.insert(0, Finding("unseen_class", "warning", target, "kept", message))
    names, groups = (*dataset.class_names, *new), None
    if dataset.groups is not None:
        own = np.unique(subjects, return_inverse=True, equal_nan=False)[1]
        groups = np.concatenate([dataset.groups, dataset.groups.max() + 1 + own])
    classes = np.concatenate([dataset.classes, labels.places_among(names)[rows]]).astype(np.int32)
    values = np.concatenate([dataset.values, values])
    learned = with_texts_of(dataset, matching.columns).features
    return Dataset(learned, values, classes, names, np.concatenate([dataset.rows, rows]), groups)


def _meeting_rules(table: Table, test: Table, recipe: Recipe, findings: list[Finding]) -> np.ndarray:
    kept, file = np.ones(len(test), bool), test.origin.name
    for rule, met in rules_met(table, test, recipe, recipe.shaping.test_conversions).items():
        if met is None:
            message = f"{file} lacks a column of the rule {rule}, so that rule leaves out none of its rows."
            findings.append(Finding("rule", "warning", "", "kept", message))
        elif not (kept & met).any():
            raise InputError(f"No row of {file} is left after the rule {rule}.")
        elif count := int((kept & ~met).sum()):
            message = f"The rule {rule} leaves out {counted(count, 'row')} of {file}."
            findings.append(Finding("rule", "note", "", "not scored", message, rows=count))
            kept &= met
    return kept


def _with_way_back(finding: Finding) -> Finding:
    if finding.kind != "converted":
        return finding
    return finding.but(remedies=(Remedy("Take back all such choices", None, {"test_conversions": {}}),))


def _refuse_whole_overlap(overlap: Overlap, table: Table, test: Table, recipe: Recipe, review: Review) -> None:
    if overlap.is_scored.any():
        return
    start = f"Nothing is left to score: every row of {test.origin.name}"
    if overlap.is_copy.all() and recipe.shaping.copies_together:
        raise InputError(
            f"{start} is also in {table.origin.name}, which the classifiers learn from. "
            "Choose a file of other rows, or use cross-validation."
        )
    column = quoted(review.named("group")[0])
    raise SameSubjectsError(f"{start} is in {table.origin.name}, or comes from one of its subjects in {column}.")


def _about_overlap(overlap: Overlap, test: Table, recipe: Recipe, review: Review) -> Iterator[Finding]:
    def finding(rows: int, column: str, relation: str, is_left_out: bool, remedy: Remedy) -> Finding:
        outcome = (
            "Such rows are not scored, since they would make the scores too good."
            if is_left_out
            else "By your choice, they are scored, so the scores may be too good for new cases."
        )
        message = f"{test.origin.name} has {counted(rows, 'row')} {relation}. {outcome}"
        return Finding(
            "test_overlap", "warning", column, "left out" if is_left_out else "kept", message, (remedy,), rows
        )

    together, same_subjects = recipe.shaping.copies_together, recipe.shaping.same_subjects
    if rows := int(overlap.is_copy.sum()):
        remedy = Remedy(
            "Treat them as unrelated" if together else "Leave them out", None, {"copies_together": not together}
        )
        yield finding(rows, "", "that the training table has too", together, remedy)
    # No row is counted as left out twice.
    if rows := int((overlap.is_known_subject & ~(overlap.is_copy & together)).sum()):
        column = review.named("group")[0]
        relation = f"from subjects in {quoted(column)} that the training table has too"
        yield finding(rows, column, relation, not same_subjects, same_subjects_remedy(not same_subjects))


def with_stored_test_values(dataset: Dataset, table: Table, test: Table, recipe: Recipe, rows: np.ndarray) -> Dataset:
    """With the feature values of the test rows that a stored run names after its own."""
    conversions = recipe.shaping.test_conversions
    test = with_computed(table, test, recipe, dataset.columns, conversions)
    matching = match_columns(table, test, recipe, dataset.columns, (), conversions=conversions)
    tested = feature_values([matching.columns[name] for name in dataset.columns], rows)
    return replace(with_texts_of(dataset, matching.columns), values=np.concatenate([dataset.values, tested]))
