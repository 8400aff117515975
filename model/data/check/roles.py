"""Each column's role: the safe default, unless the user has chosen another."""

from dataclasses import dataclass

import numpy as np

from model.data.check import signs
from model.data.check.finding import Action, Finding, FindingKind, role_remedy
from model.data.column import Column
from model.data.digit_labels import holds_phone_numbers
from model.data.target import Target
from model.recipe import Role
from model.words import counted, quoted

ACTIONS: dict[Role, Action] = {"ignored": "ignored", "feature": "kept", "group": "grouped", "time": "ordered"}
ADVISED_OUTCOMES = {
    "ignored": "It is not used.",
    "feature": "It is used.",
    "group": "Rows of one subject stay in one fold, and the column is not used to predict.",
}
CHOSEN_OUTCOMES = {
    "ignored": "By your choice, it is not used.",
    "feature": "By your choice, it is used.",
    "group": "By your choice, rows of one subject stay in one fold, and the column is not used to predict.",
    "time": "By your choice, it orders the rows in time.",
}


@dataclass(frozen=True)
class Suspicion:
    kind: FindingKind
    role: Role
    reason: str  # Follows the column's name.
    risk: str = ""


TEXT = Suspicion("free_text", "feature", "is free text, whose words classifiers can learn from")
# Before text could be learned from, it was left out. A project from that time keeps its meaning.
UNUSED_TEXT = Suspicion("free_text", "ignored", "is free text, which this project has not used so far")


def suspect(column: Column, target: Target | None) -> Suspicion | None:
    if column.distinct == 0:
        return Suspicion("constant", "ignored", "is empty")
    if column.distinct == 1 and not column.missing_count:
        return Suspicion("constant", "ignored", "has the same value in every row")
    if column.is_prose:
        return TEXT
    if signs.is_identifier(column):
        risk = "A model could learn the order of the rows instead of anything real."
        return Suspicion("identifier", "ignored", "names or numbers the rows", risk)
    if target is not None and (suspicion := _against_target(column, target)):
        return suspicion
    if holds_phone_numbers(column):
        if target is not None and signs.are_subjects(column.codes(target.rows), typical_rows=2):
            return subjects("holds phone numbers or similar identifiers, each in several rows")
        return Suspicion("identifier", "ignored", "holds phone numbers or similar identifiers")
    if column.kind == "text":
        return Suspicion(
            "free_text", "ignored", "has too many different values for a category, and they are no sentences"
        )
    return None


def subjects(reason: str) -> Suspicion:
    risk = "A model tested on a subject that it has already seen would look better than it is."
    return Suspicion("repeated_subjects", "group", reason, risk)


def _against_target(column: Column, target: Target) -> Suspicion | None:
    if signs.says_id(column.name) and signs.are_named_subjects(
        column, codes := signs.subject_codes(column, target.rows)
    ):
        return subjects(f"has several rows for the same subject ({counted(codes.max() + 1, 'subject')} in all)")
    if _relabels_the_classes(column, target):
        return _restates(target, "each of its values has exactly one class")
    if not column.has_levels and _is_cut_into_the_classes(column, target):
        return _restates(target, "the classes are ranges of it")
    return None


def _restates(target: Target, how: str) -> Suspicion:
    return Suspicion("restates_target", "ignored", f"gives {quoted(target.name)} away: {how}")


def _relabels_the_classes(column: Column, target: Target) -> bool:
    if column.distinct > len(target.names):
        return False
    filled = ~column.is_missing[target.rows]
    codes = column.codes(target.rows[filled])
    return 2 * filled.sum() > len(filled) and signs.one_class_each(codes, target.classes[filled])


def _is_cut_into_the_classes(column: Column, target: Target) -> bool:
    # A quick look at a sample, before all rows are sorted.
    step = max(1, len(target.rows) // 2_000)
    values, classes = column.values[target.rows[::step]], target.classes[::step]
    if not signs.could_be_ranges(values, classes):
        return False
    ranges = signs.class_ranges(column.values[target.rows], target.classes)
    return ranges is not None and 2 * sum(map(len, ranges)) > len(target.rows) and signs.crowd_up_to_cuts(ranges)


def finding(name: str, suspicion: Suspicion, role: Role) -> Finding:
    """`role` is the one that the column ends up with, perhaps against the advice."""
    if role != suspicion.role:
        label = {"ignored": "Ignore it", "group": "Keep subjects together", "feature": "Use it"}[suspicion.role]
        remedy = role_remedy(label, name, None)
    elif role == "feature":
        remedy = role_remedy("Ignore it", name, "ignored")
    elif role == "group":
        remedy = role_remedy("Treat rows as unrelated", name, "ignored")
    else:
        remedy = role_remedy("Use it anyway", name, "feature")
    outcome = ADVISED_OUTCOMES[role] if role == suspicion.role else CHOSEN_OUTCOMES[role]
    return Finding(
        suspicion.kind,
        "note" if suspicion.kind in ("constant", "free_text") else "warning",
        name,
        ACTIONS[role],
        " ".join(filter(None, [f"{quoted(name)} {suspicion.reason}.", suspicion.risk, outcome])),
        () if suspicion.kind == "constant" else (remedy,),
    )


def group_codes(column: Column, rows: np.ndarray) -> np.ndarray:
    """An identifier groups by its stem. A row without a value is a group of its own."""
    stems = signs.stems(column, rows) if signs.is_identifier(column) else None
    codes = signs.subject_codes(column, rows) if stems is None else stems
    alone = codes < 0
    codes[alone] = codes.max() + 1 + np.arange(alone.sum())
    return codes
