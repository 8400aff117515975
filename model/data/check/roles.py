"""Each column's role: the safe default, unless the user has chosen another."""

from dataclasses import dataclass, replace

import numpy as np

from model.data.check import signs
from model.data.check.finding import Action, Finding, FindingKind, role_remedy
from model.data.column import Column
from model.data.target import Target
from model.recipe import Role
from model.words import counted, quoted

SCREENED_ROWS = 20_000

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
    may_be_subjects: bool = False


def suspect(column: Column, target: Target | None) -> Suspicion | None:
    if column.distinct == 0:
        return Suspicion("constant", "ignored", "is empty")
    if column.distinct == 1 and not column.missing_count:
        return Suspicion("constant", "ignored", "has the same value in every row")
    if signs.is_identifier(column):
        risk = "A model could learn the order of the rows instead of anything real."
        return Suspicion("identifier", "ignored", "names or numbers the rows", risk)
    if target is not None and (suspicion := _against_target(column, target)):
        return suspicion
    if column.kind == "text":
        return Suspicion("free_text", "ignored", "is text with too many different values to learn from")
    return None


def subjects(reason: str) -> Suspicion:
    risk = "A model tested on a subject that it has already seen would look better than it is."
    return Suspicion("repeated_subjects", "group", reason, risk)


def _against_target(column: Column, target: Target) -> Suspicion | None:
    if signs.says_id(column.name) and signs.are_named_subjects(
        column, codes := signs.subject_codes(column, target.rows)
    ):
        return subjects(f"has several rows for the same subject ({counted(codes.max() + 1, 'subject')} in all)")
    step = max(1, len(target.rows) // SCREENED_ROWS)
    values, classes = column.as_floats(target.rows[::step]), target.classes[::step]
    explained = signs.share_explained(values, classes, column.has_levels)
    repeats = 2 * column.distinct <= len(target.rows) + 1
    if explained < 0.4 and not repeats and not column.missing_count:
        return None
    if restated := _restates(column, target, explained, repeats):
        return restated
    if explained >= 0.95 or (explained >= 0.6 and not column.has_levels and signs.class_ranges(values, classes)):
        question = "Is it known before the outcome is? If not, the scores are too good to be true."
        return Suspicion(
            "suspicious_column", "feature", f"predicts {quoted(target.name)} almost perfectly alone", question
        )
    return None


def _restates(column: Column, target: Target, explained: float, repeats: bool) -> Suspicion | None:
    def restates(how: str) -> Suspicion:
        return Suspicion("restates_target", "ignored", f"gives {quoted(target.name)} away: {how}", "")

    rows, classes = target.rows, target.classes
    filled = ~column.is_missing[rows]
    if column.missing_count and signs.is_filled_for_one_class(filled, classes):
        return restates("it is filled for one class only")
    ranges = None
    if not column.has_levels and (explained >= 0.4 or len(target.names) > 5):
        ranges = signs.class_ranges(column.values[rows], classes) if _could_be_cut(column, target) else None
    if ranges and column.distinct > len(ranges):
        is_cut = 2 * sum(map(len, ranges)) > len(rows) and signs.meet_without_gap(ranges)
        return restates("the classes are ranges of it") if is_cut else None
    if (
        not repeats
        or 2 * filled.sum() < len(rows)
        or (column.distinct > signs.MOST_RESTATING_LEVELS and not signs.can_label(column))
    ):
        return None
    codes = column.codes(rows)
    is_pure = signs.one_class_each(codes[filled], classes[filled]) or signs.one_class_each(codes, classes)
    if codes.max() < max(signs.MOST_RESTATING_LEVELS, len(target.names)):
        many = bool(codes.max() >= 3 * len(target.names))
        return replace(restates("each of its values has exactly one class"), may_be_subjects=many) if is_pure else None
    if column.has_levels:
        shares_class = is_pure or explained >= 0.85
    else:
        shares_class = is_pure and signs.can_label(column) and signs.changes_often(column.values[rows], classes)
    if shares_class and signs.are_subjects(codes, typical_rows=2):
        return subjects(f"marks {counted(codes.max() + 1, 'small group')} of rows that share their class")
    return None


def _could_be_cut(column: Column, target: Target) -> bool:
    """A quick look at a sample, before all rows are sorted."""
    step = len(target.rows) // 2_000
    return step < 2 or signs.class_ranges(column.values[target.rows[::step]], target.classes[::step]) is not None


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
    remedies = [remedy]
    if suspicion.may_be_subjects and role == "ignored":
        remedies.append(role_remedy("These are subjects: keep them together", name, "group"))
    return Finding(
        suspicion.kind,
        "note" if suspicion.kind in ("constant", "free_text") else "warning",
        name,
        ACTIONS[role],
        " ".join(filter(None, [f"{quoted(name)} {suspicion.reason}.", suspicion.risk, outcome])),
        () if suspicion.kind == "constant" else tuple(remedies),
    )


def group_codes(column: Column, rows: np.ndarray) -> np.ndarray:
    """An identifier groups by its stem. A row without a value is a group of its own."""
    stems = signs.stems(column, rows) if signs.is_identifier(column) else None
    codes = signs.subject_codes(column, rows) if stems is None else stems
    alone = codes < 0
    codes[alone] = codes.max() + 1 + np.arange(alone.sum())
    return codes
