"""The whole data check: roles for the columns, groups for the rows, and findings for the user."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from model.data.blocks import refuse_written_once
from model.data.check import notes, roles, signs
from model.data.check.classes import about_rare_classes
from model.data.check.copies import find_copies, joined
from model.data.check.doubt import Doubt
from model.data.check.factors import about_rare_factors
from model.data.check.finding import Finding, Remedy
from model.data.check.forms import about_forms
from model.data.check.shaping import about_shaping, columns_worked_with
from model.data.check.zeros import about_zeros
from model.data.column import Column
from model.data.formulas.columns import sources_of_target
from model.data.row_choice import taking_part
from model.data.table import Table
from model.data.target import Target, read_target
from model.errors import InputError
from model.recipe import Recipe, Role
from model.watch import Watch
from model.words import capitalised, counted, quoted

# An edit of one column should not cost a second look at twenty thousand others.
_suspicions: WeakKeyDictionary[Column, tuple[int, roles.Suspicion | None]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Review:
    roles: dict[str, Role]
    reasons: dict[str, str]
    findings: list[Finding]
    target: Target | None = None
    groups: np.ndarray | None = None  # For the target's rows.
    problem: InputError | None = None  # Why there is no target.
    doubts: tuple[Doubt, ...] = ()  # Those that made the reading cautious.

    def named(self, role: Role) -> list[str]:
        return [name for name, own in self.roles.items() if own == role]


def review(table: Table, recipe: Recipe, watch: Watch | None = None) -> Review:
    """`table` has the recipe's edits applied."""
    watch = watch or Watch()
    findings = [
        Finding("reading", "note", "", "left out" if "left out" in note else "noted", note)
        for note in table.origin.notes
    ]
    findings += [Finding("setup", "warning", "", "adjusted", misfit) for misfit in table.origin.misfits]
    findings += about_shaping(table, recipe)
    if rows := table.origin.class_rows:
        message = (
            f"The row {quoted(rows[0])} seems to hold classes, so the samples may be in columns. "
            "Tenfold needs one row for each sample. If so, turn the table in the reading options."
        )
        findings.append(Finding("samples_in_columns", "warning", "", "kept", message))
    target, problem = None, None
    try:
        target = _target(table, recipe, findings)
    except InputError as error:
        problem = error
    suspicions = _suspect_all(table, recipe, target, watch)
    for name in sources_of_target(recipe, table.by_name):
        reason = f"gives {quoted(recipe.target or '')} away: that column is computed from it, or from the same columns"
        suspicions[name] = roles.Suspicion("restates_target", "ignored", reason)
    worked_with = columns_worked_with(table, recipe)
    chosen: dict[str, Role] = {}
    reasons = {}
    for column in table.columns:
        name, suspicion = column.name, suspicions.get(column.name)
        declared: Role | None = "ignored" if table.origin.roles.get(name) == "ignored" else None
        own: Role | None = "target" if name == recipe.target else recipe.column(name).role
        chosen[name] = role = own or declared or (suspicion.role if suspicion else "feature")
        if suspicion:
            findings.append(roles.finding(name, suspicion, role))
        if own not in (None, "target"):
            reasons[name] = "Your choice"
        elif suspicion or (declared and not own):
            reasons[name] = capitalised(suspicion.reason) if suspicion else "The file marks it as no feature"
        if role != "ignored" or name in worked_with:
            findings += notes.about_cells(column, recipe)
            findings += about_forms(column, recipe)
        if role == "feature" and not table.style.first_rules_only:
            findings += about_zeros(column, recipe)
        if role != "target" and not table.style.first_rules_only and (role == "feature" or _is_free_text(suspicion)):
            findings += notes.about_leading_zeros(column, recipe)
    groups = None
    if target is not None:
        findings += about_rare_classes(target, recipe)
        groups = _groups(table, recipe, chosen, target, findings)
        findings += about_rare_factors([table[name] for name in chosen if chosen[name] == "feature"], target, groups)
    findings.sort(key=lambda finding: finding.severity != "warning")
    return Review(chosen, reasons, findings, target, groups, problem)


def _is_free_text(suspicion: roles.Suspicion | None) -> bool:
    return suspicion is not None and suspicion.kind == "free_text"


def unchecked(table: Table, recipe: Recipe, problem: InputError) -> Review:
    """Stands in where the check could not run."""
    chosen: dict[str, Role] = {
        name: "target" if name == recipe.target else recipe.column(name).role or "feature" for name in table.names
    }
    return Review(chosen, {}, [], problem=problem)


def _target(table: Table, recipe: Recipe, findings: list[Finding]) -> Target:
    if recipe.target is None:
        raise InputError("Choose the column to predict.")
    if recipe.column(recipe.target).fill_down is None and not table.style.first_rules_only:
        refuse_written_once(table[recipe.target])
    usable = taking_part(table, recipe.shaping)
    for name, edit in recipe.shaping.columns.items():
        if edit.role == "time" and name != recipe.target:
            if table[name].has_levels:
                raise InputError(
                    f"{quoted(name)} holds neither dates nor numbers, so it cannot order the rows in time. "
                    "Choose another column."
                )
            usable &= ~table[name].is_missing
            findings += notes.about_missing(table[name], "missing_time")
    target = read_target(table[recipe.target], recipe, usable)
    findings += notes.about_missing(table[recipe.target], "missing_target")
    return target


def _suspect_all(table: Table, recipe: Recipe, target: Target | None, watch: Watch) -> dict[str, roles.Suspicion]:
    key = hash((target.name, target.rows.tobytes(), target.classes.tobytes())) if target else 0
    found = {}
    for position, column in enumerate(table.columns):
        watch.step(position / len(table.columns), "Checking the data")
        if column.name == recipe.target:
            continue
        known = _suspicions.get(column)
        if known is None or known[0] != key:
            known = _suspicions[column] = key, roles.suspect(column, target)
        if known[1]:
            found[column.name] = known[1]
        if recipe.column(column.name).kind == "text" and column.distinct > 1 and not table.style.first_rules_only:
            found[column.name] = roles.TEXT
        elif known[1] is roles.TEXT and table.style.first_rules_only:
            found[column.name] = roles.UNUSED_TEXT
    if target is None:
        return found
    for name in [name for name, suspicion in found.items() if suspicion.kind == "identifier"]:
        stems = signs.stems(table[name], target.rows)
        if stems is not None and signs.are_subjects(stems, typical_rows=2):
            subjects = counted(stems.max() + 1, "subject")
            found[name] = roles.subjects(f"starts alike in several rows, which seem to come from {subjects}")
    return _with_one_group(found, table, recipe, target)


def _with_one_group(
    found: dict[str, roles.Suspicion], table: Table, recipe: Recipe, target: Target
) -> dict[str, roles.Suspicion]:
    """Rows are grouped by the user's column, else by the finest. The audit tests whether a coarser one matters."""
    candidates = {name: roles.group_codes(table[name], target.rows) for name in found if found[name].role == "group"}
    best = recipe.columns_given("group")
    best += sorted(candidates, key=lambda name: (not signs.named_like_subject(name), -candidates[name].max()))
    other = roles.Suspicion("identifier", "ignored", "labels groups of rows, and another column already groups them")
    return found | {name: other for name in candidates if name != best[0]}


def _groups(
    table: Table, recipe: Recipe, chosen: dict[str, Role], target: Target, findings: list[Finding]
) -> np.ndarray | None:
    by_column = next((roles.group_codes(table[name], target.rows) for name in chosen if chosen[name] == "group"), None)
    features = [table[name] for name in chosen if chosen[name] == "feature"]
    copies = find_copies(features, target.rows, target.classes, recipe.fitting.validation.folds) if features else None
    if copies is None:
        return by_column
    groups = joined(by_column, copies)
    # Copies that chain most subjects together are common answers, not copies.
    if by_column is not None and groups is not None and 2 * groups.max() < by_column.max():
        return by_column
    together = recipe.shaping.copies_together
    message = (
        f"{counted(len(copies) - copies.max() - 1, 'row')} repeat another row exactly. A model tested on a copy of a "
        "row that it learned would look better than it is. "
        + ("Copies stay in one fold." if together else "By your choice, copies may fall in different folds.")
    )
    remedy = Remedy(
        "Treat them as unrelated" if together else "Keep them together", None, {"copies_together": not together}
    )
    findings.append(Finding("copied_rows", "warning", "", "grouped" if together else "kept", message, (remedy,)))
    return groups if together else by_column
