"""Findings about cells and classes. They change no role."""

from collections.abc import Iterator

import numpy as np

from model.data.check.finding import Finding, Remedy
from model.data.column import Column
from model.data.target import Target
from model.recipe import Recipe
from model.words import counted, listed, percent, quoted


def about_cells(column: Column, recipe: Recipe) -> Iterator[Finding]:
    name = quoted(column.name)
    sentences = []
    if len(column.unreadable):
        sentences.append(
            f"{_cells(column, column.unreadable)} not be read as "
            f"{'a date' if column.kind == 'date' else 'a number'}, so Tenfold takes the value as missing."
        )
    if len(column.limits):
        sentences.append(f"{_cells(column, column.limits)} only give a limit, so Tenfold uses the limit as the value.")
    if sentences:
        remedies = (Remedy("Read as categories", column.name, {"kind": "category"}),) if column.distinct <= 20 else ()
        action = "set missing" if len(column.unreadable) else "read as limit"
        yield Finding("unreadable_cells", "note", column.name, action, f"In {name}, " + " ".join(sentences), remedies)
    if column.doubt:
        orders = {"Day first": "dmy", "Month first": "mdy"}
        choices = tuple(Remedy(label, column.name, {"dates": order}) for label, order in orders.items())
        yield Finding("ambiguous_dates", "warning", column.name, "needs a choice", column.doubt, choices)
    if column.strays:
        pairs = listed((f"{quoted(stray)} as {quoted(common)}" for stray, common in column.strays.items()), 4)
        remedy = Remedy("Keep them apart", column.name, {"keep_spellings": True})
        message = f"{name} has labels that are spelled in more than one way. Tenfold reads {pairs}."
        yield Finding("similar_labels", "note", column.name, "merged", message, (remedy,))
    elif recipe.column(column.name).keep_spellings:
        remedy = Remedy("Merge them", column.name, {"keep_spellings": False})
        message = f"By your choice, labels of {name} that differ only in spelling are kept apart."
        yield Finding("similar_labels", "note", column.name, "kept", message, (remedy,))


def _cells(column: Column, rows: np.ndarray) -> str:
    examples = listed(map(quoted, column.cells.take(rows[:200]).unique().to_pylist()), 3)
    return f"{counted(len(rows), 'cell')} ({examples}; {in_rows(rows)}) could"


def in_rows(rows: np.ndarray) -> str:
    shown = [str(row + 1) for row in rows[:6]] + ([f"{len(rows) - 6:,} more"] if len(rows) > 6 else [])
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(shown, 7)}"


def about_missing(column: Column, kind: str) -> Iterator[Finding]:
    if count := column.missing_count:
        message = (
            f"{counted(count, 'row')} {'has' if count == 1 else 'have'} no value for {quoted(column.name)}, and "
            f"{'is' if count == 1 else 'are'} left out ({in_rows(np.flatnonzero(column.is_missing))})."
        )
        yield Finding(kind, "note", column.name, "left out", message)


def is_imbalanced(target: Target) -> bool:
    return bool(4 * target.counts.min() < target.counts.max())


def about_classes(target: Target, recipe: Recipe) -> Iterator[Finding]:
    counts = target.counts
    rare = [index for index, count in enumerate(counts) if count < recipe.validation.folds]
    if rare:
        names = tuple(target.names[index] for index in rare)
        sizes = listed(f"{quoted(target.names[index])} has only {counted(counts[index], 'row')}" for index in rare)
        one = len(rare) == 1
        message = (
            f"{sizes}. {'It is' if one else 'They are'} kept, but {'its' if one else 'their'} scores are unreliable."
        )
        remedy = Remedy(
            f"Leave {'it' if one else 'them'} out", None, {"left_out_classes": recipe.left_out_classes + names}
        )
        yield Finding("rare_class", "warning", target.name, "kept", message, (remedy,) * (len(counts) - len(rare) > 1))
    if is_imbalanced(target):
        message = (
            f"The classes are uneven: always answering {quoted(target.names[counts.argmax()])} is right "
            f"{percent(counts.max() / counts.sum())} of the time, "
            f"and never finds {quoted(target.names[counts.argmin()])}."
        )
        if recipe.metric in (None, "auc"):
            message += " Classifiers are compared by AUC, which is not fooled by that."
            remedies = [Remedy("Rank by accuracy", None, {"metric": "accuracy"})]
        else:
            remedies = [Remedy("Rank by AUC", None, {"metric": None})]
        if len(counts) == 2 and not recipe.class_weights:
            positive = target.positive(recipe.positive if recipe.positive in target.names else None)
            share = float(f"{counts[positive] / counts.sum():.2g}")
            remedies.append(Remedy(f"Set the threshold to {share:g}", None, {"threshold": share}))
        label = "Stop weighting classes" if recipe.class_weights else "Weight the classes"
        remedies.append(Remedy(label, None, {"class_weights": not recipe.class_weights}))
        action = "ranked by AUC" if recipe.metric in (None, "auc") else "kept"
        yield Finding("imbalance", "warning", target.name, action, message, tuple(remedies))
