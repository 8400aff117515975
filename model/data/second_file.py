"""Adding the rows of a separate test file to a dataset."""

import numpy as np

from model.data.check import notes, signs
from model.data.check.copies import repeated_rows
from model.data.check.finding import Finding
from model.data.check.review import Review
from model.data.column import Column
from model.data.dataset import Dataset
from model.data.encode import feature_values, refuse_doubts
from model.data.matching import match_columns
from model.data.table import Table
from model.errors import InputError
from model.recipe import Recipe
from model.words import counted, listed, quoted


def with_test_rows(
    dataset: Dataset, table: Table, test: Table, recipe: Recipe, review: Review, findings: list[Finding]
) -> Dataset:
    """The test rows come last. What is odd about them is added to `findings`."""
    target, features, group = review.named("target")[0], dataset.columns, review.named("group")
    matching = match_columns(table, test, recipe, [*features, target], group)
    refuse_doubts(matching.columns.values())
    findings += [
        finding
        for finding in matching.findings
        if finding.column not in group and (finding.kind, finding.column) != ("unseen_category", target)
    ]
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
    if new:
        message = (
            f"{test.origin.name} has rows of {listed(map(quoted, new))}, "
            "which no classifier could learn. They count as mistakes."
        )
        findings.insert(0, Finding("unseen_class", "warning", target, "kept", message))
    names = (*dataset.class_names, *new)
    classes = labels.places_among(names)
    rows = np.flatnonzero(classes >= 0)
    values = feature_values([matching.columns[name] for name in features], rows)
    shared = {"repeat a row of": repeated_rows(dataset.values, values)}
    groups = None
    if dataset.groups is not None:
        own = np.arange(len(rows))
        if group and group[0] in matching.columns:
            subjects, by_stem = matching.columns[group[0]], signs.is_identifier(table[group[0]])
            theirs, ours = (_subjects(column, by_stem) for column in (subjects, table[group[0]]))
            own = np.where(np.isnan(theirs[rows]), -1 - own, theirs[rows])
            shared["come from subjects in"] = int(np.isin(theirs[rows], ours).sum())
        groups = np.concatenate([dataset.groups, dataset.groups.max() + 1 + np.unique(own, return_inverse=True)[1]])
    for how, overlap in shared.items():
        if overlap:
            message = (
                f"{counted(overlap, 'row')} of {test.origin.name} {how} the training table, so the scores "
                "may be better than they would be on new cases."
            )
            findings.insert(0, Finding("test_overlap", "warning", "", "kept", message))
    classes = np.concatenate([dataset.classes, classes[rows]]).astype(np.int32)
    values = np.concatenate([dataset.values, values])
    return Dataset(dataset.features, values, classes, names, np.concatenate([dataset.rows, rows]), groups)


def stored_test_values(dataset: Dataset, table: Table, test: Table, recipe: Recipe, rows: np.ndarray) -> np.ndarray:
    """The feature values of the test rows that a stored run names."""
    matching = match_columns(table, test, recipe, dataset.columns, ())
    return feature_values([matching.columns[name] for name in dataset.columns], rows)


def _subjects(column: Column, by_stem: bool) -> np.ndarray:
    """Codes that agree between the two tables, whose levels start alike."""
    stems = signs.stem_labels(column) if by_stem else None
    if stems is None:
        return column.as_floats()
    return np.append(stems.dictionary_encode().indices.to_numpy(), np.nan)[column.values]
