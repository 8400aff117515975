"""Findings about cells. They change no role."""

from collections.abc import Iterator

import numpy as np

from model.data.check.finding import Action, Finding, FindingKind, Remedy
from model.data.column import Column
from model.data.digit_labels import padded_level
from model.recipe import Recipe
from model.words import counted, listed, number_label, quoted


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
        action: Action = "set missing" if len(column.unreadable) else "read as limit"
        yield Finding("unreadable_cells", "note", column.name, action, f"In {name}, " + " ".join(sentences), remedies)
    yield from _about_codes(column, recipe)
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


def _about_codes(column: Column, recipe: Recipe) -> Iterator[Finding]:
    name = quoted(column.name)
    if column.no_answer:
        rows = np.sort(np.concatenate(list(column.no_answer.values())))
        message = (
            f"{name} has {listed(map(number_label, column.no_answer))} in {counted(len(rows), 'cell')} "
            f'({in_rows(rows)}), far outside its other values. Tenfold takes that for "no answer", and the value as '
            "missing."
        )
        remedy = Remedy("These are real values", column.name, {"codes": ()})
        yield Finding("missing_codes", "warning", column.name, "set missing", message, (remedy,), len(rows))
    elif recipe.column(column.name).codes == ():
        remedy = Remedy("Take codes as missing", column.name, {"codes": None})
        message = f'By your choice, no number in {name} is taken as a code for "no answer".'
        yield Finding("missing_codes", "note", column.name, "kept", message, (remedy,))


def about_leading_zeros(column: Column, recipe: Recipe) -> Iterator[Finding]:
    if recipe.column(column.name).kind is None and (example := padded_level(column)):
        message = f"{quoted(column.name)} has leading zeros, as in {example}, so it is read as codes, not as amounts."
        remedy = Remedy("Read as numbers", column.name, {"kind": "number"})
        yield Finding("leading_zeros", "note", column.name, "kept", message, (remedy,))


def _cells(column: Column, rows: np.ndarray) -> str:
    examples = listed(map(quoted, column.texts(rows[:200]).unique().to_pylist()), 3)
    return f"{counted(len(rows), 'cell')} ({examples}; {in_rows(rows)}) could"


def in_rows(rows: np.ndarray) -> str:
    shown = [str(row + 1) for row in rows[:6]] + ([f"{len(rows) - 6:,} more"] if len(rows) > 6 else [])
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(shown, 7)}"


def about_missing(column: Column, kind: FindingKind) -> Iterator[Finding]:
    if count := column.missing_count:
        message = (
            f"{counted(count, 'row')} {'has' if count == 1 else 'have'} no value for {quoted(column.name)}, and "
            f"{'is' if count == 1 else 'are'} left out ({in_rows(np.flatnonzero(column.is_missing))})."
        )
        yield Finding(kind, "note", column.name, "left out", message)
