"""The methods text on the table: what was predicted from what, and what was edited or left out."""

import numpy as np

from model.data.check.finding import Action, Finding
from model.data.row_choice import left_out_by_hand, meets
from model.experiment.study import Study
from model.recipe import ColumnEdit, Conversion
from model.words import counted, listed, number_label, quoted, sentence

PREDICTED = "We predicted {target} ({classes}) from {columns} in {rows} of {file}."
CLASS_SIZE = "{name}: {count:,}"
JOINED = "We added the columns of {file}, matching rows on {key}."
COMPUTED = "We computed {column} as {formula}."

EXCLUDED_ROWS = "We excluded {rows}: {reasons}."
NO_CLASS = "{count:,} without a class"
LEFT_OUT_CLASS = "{count:,} of {classes}, which we left out"
NOT_MET = "{count:,} that did not meet the rule {rule}"
BY_HAND = "{count:,} by hand"
NO_TIME = "{count:,} without a time"
SYNTHETIC = "{count:,} that the data check took to be synthetic"
BY_CHECK = "{count:,} on the advice of the data check"

TEST_ROWS = "Of the {total} in the test file, we scored {scored:,} and excluded {reasons}."
COPIES = "{count:,} that the training table also had"
KNOWN_SUBJECTS = "{count:,} from subjects ({column}) that the training table also had"
NO_USED_CLASS = "{count:,} whose class was missing or left out"
OVERLAP_SCORED = "The scored rows include {rows}."
UNCOUNTED_OVERLAP = "The test file overlapped the training table, and the shared rows were scored."
CONVERTED = "In the test file, {conversions}."
CONVERSION = "{column} was {steps}"
AS_THEY_WERE = "We chose to use {columns} of the test file unchanged, overriding the check against the training table."

UNUSED_COLUMNS = "We did not use {columns}."
WITH_REASON = "{columns} ({reason})"
OTHER_REASONS = "{columns}, whose reasons are in the report on the columns"
IN_OUR_WORDS = {"your choice": "our choice"}

NO_ANSWER = "We took as missing the codes for no answer that lay far outside a column's other values: {columns}."
CODES_IN = "{codes} in {column} ({cells})"

EDITED = "In {column}, we {edits}."
ALSO_EDITED = "We also edited {columns}."
RENAMED = "renamed {renames}"
RENAME = "{old} as {new}"
TOOK_AS_MISSING = "took {values} as missing"
FILLED_DOWN = "filled each empty cell with the value above it"
CUT = "cut the values at {cuts}"

MOST_DESCRIBED_COLUMNS = 18
MOST_NAMES = 10
MOST_UNUSED_NAMES = 30


def sentences(study: Study) -> list[str]:
    return [
        _predicted(study),
        *_joined_and_computed(study),
        _excluded_rows(study),
        _excluded_test_rows(study),
        _scored_overlap(study),
        *_conversions(study),
        _no_answer(study),
        *_edited_columns(study),
        _unused_columns(study),
    ]


def _predicted(study: Study) -> str:
    target = study.target
    sizes = (CLASS_SIZE.format(name=name, count=count) for name, count in zip(target.names, target.counts, strict=True))
    return sentence(
        PREDICTED,
        target=quoted(target.name),
        classes=listed(sizes, MOST_NAMES),
        columns=counted(len(study.dataset.columns), "column"),
        rows=counted(len(target.rows), "row"),
        file=study.draft.table.origin.name,
    )


def _joined_and_computed(study: Study) -> list[str]:
    joins, formulas = study.draft.table.origin.joins, study.recipe.shaping.formulas
    return [
        *(sentence(JOINED, file=join.origin.name, key=quoted(join.key)) for join in joins),
        *(sentence(COMPUTED, column=quoted(formula.name), formula=formula.text) for formula in formulas),
    ]


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def exclusions(study: Study) -> list[tuple[int, str]]:
    """How many of the table's rows each reason excluded, with a phrase that starts with that number."""
    table, shaping, target = study.draft.table, study.recipe.shaping, study.draft.table[study.target.name]
    is_synthetic = any((found.kind, found.action) == ("copied_rows", "left out") for found in study.findings)
    causes = [
        *((NOT_MET.replace("{rule}", _literal(rule)), ~meets(rule, table.by_name)) for rule in shaping.rules),
        (NO_CLASS, target.is_missing),
        (LEFT_OUT_CLASS, target.places_among(shaping.left_out_classes) >= 0),
        (BY_HAND, left_out_by_hand(table, shaping)),
        *((NO_TIME, table[name].is_missing) for name in study.draft.review.named("time")),
        (SYNTHETIC if is_synthetic else BY_CHECK, np.ones(len(table), bool)),
    ]
    unexplained, reasons = ~np.isin(np.arange(len(table)), study.target.rows), []
    classes = listed(map(quoted, shaping.left_out_classes), MOST_NAMES)
    for template, applies in causes:
        if count := int((unexplained & applies).sum()):
            reasons.append((count, template.format(count=count, classes=classes)))
        unexplained &= ~applies
    return reasons


def _excluded_rows(study: Study) -> str:
    if not (reasons := exclusions(study)):
        return ""
    counts, phrases = zip(*reasons, strict=True)
    return sentence(EXCLUDED_ROWS, rows=counted(sum(counts), "row"), reasons="; ".join(phrases))


def exclusions_from_test(study: Study) -> list[tuple[int, str]]:
    total, scored, shared = len(study.tested_table), len(study.folds.test(0)), _overlap(study, "left out")
    reasons = [(found.rows, _shared_rows(found)) for found in shared]
    failing = sum(found.rows for found in study.findings if (found.kind, found.action) == ("rule", "not scored"))
    if failing:
        reasons.append((failing, NOT_MET.format(count=failing, rule="for the table's rows")))
    if count := total - scored - failing - sum(found.rows for found in shared):
        reasons.append((count, NO_USED_CLASS.format(count=count)))
    return reasons


def _excluded_test_rows(study: Study) -> str:
    if study.folds.scheme != "test" or not (reasons := exclusions_from_test(study)):
        return ""
    total, scored = counted(len(study.tested_table), "row"), len(study.folds.test(0))
    return sentence(TEST_ROWS, total=total, scored=scored, reasons=listed(phrase for _, phrase in reasons))


def _scored_overlap(study: Study) -> str:
    if not (shared := _overlap(study, "kept")):
        return ""
    # Runs of format 1 did not store the number.
    return sentence(OVERLAP_SCORED, rows=listed(map(_shared_rows, shared))) if shared[0].rows else UNCOUNTED_OVERLAP


def _conversions(study: Study) -> list[str]:
    applied = {found.column for found in study.findings if found.kind == "converted"}
    chosen = [(quoted(name), how) for name, how in study.recipe.shaping.test_conversions.items() if name in applied]
    converted = [CONVERSION.format(column=name, steps=how.in_words) for name, how in chosen if how != Conversion()]
    unchanged = [name for name, how in chosen if how == Conversion()]
    return [
        sentence(CONVERTED, conversions="; ".join(converted)) if converted else "",
        sentence(AS_THEY_WERE, columns=listed(unchanged, MOST_UNUSED_NAMES)) if unchanged else "",
    ]


def _overlap(study: Study, action: Action) -> list[Finding]:
    return [found for found in study.findings if (found.kind, found.action) == ("test_overlap", action)]


def _shared_rows(finding: Finding) -> str:
    return (KNOWN_SUBJECTS if finding.column else COPIES).format(count=finding.rows, column=quoted(finding.column))


def _no_answer(study: Study) -> str:
    columns = [
        CODES_IN.format(
            codes=listed(map(number_label, column.no_answer)),
            column=quoted(column.name),
            cells=counted(sum(map(len, column.no_answer.values())), "cell"),
        )
        for column in study.draft.table.columns
        if column.no_answer and study.draft.review.roles[column.name] in ("feature", "target", "time")
    ]
    return sentence(NO_ANSWER, columns=listed(columns, MOST_DESCRIBED_COLUMNS)) if columns else ""


def _edited_columns(study: Study) -> list[str]:
    edited = [(quoted(name), edits) for name, edit in study.recipe.shaping.columns.items() if (edits := _edits(edit))]
    described = [sentence(EDITED, column=name, edits=listed(edits)) for name, edits in edited[:MOST_DESCRIBED_COLUMNS]]
    if rest := [name for name, _ in edited[MOST_DESCRIBED_COLUMNS:]]:
        described.append(sentence(ALSO_EDITED, columns=listed(rest, MOST_NAMES)))
    return described


def _edits(edit: ColumnEdit) -> list[str]:
    edits = [FILLED_DOWN] if edit.fill_down else []
    if edit.renames:
        edits.append(RENAMED.format(renames=listed((RENAME.format(old=old, new=new) for old, new in edit.renames), 8)))
    if edit.missing:
        edits.append(TOOK_AS_MISSING.format(values=listed(edit.missing)))
    if edit.cuts:
        edits.append(CUT.format(cuts=listed(map(number_label, edit.cuts), 20)))
    return edits


def _unused_columns(study: Study) -> str:
    review, by_reason = study.draft.review, dict[str, list[str]]()
    for name in review.named("ignored"):
        reason = _as_clause(review.reasons[name])
        by_reason.setdefault(IN_OUR_WORDS.get(reason, reason), []).append(quoted(name))
    groups = list(by_reason.items())
    parts = [
        WITH_REASON.format(columns=listed(names, MOST_UNUSED_NAMES), reason=reason)
        for reason, names in groups[:MOST_DESCRIBED_COLUMNS]
    ]
    if rest := [name for _, names in groups[MOST_DESCRIBED_COLUMNS:] for name in names]:
        parts.append(OTHER_REASONS.format(columns=listed(rest, MOST_UNUSED_NAMES)))
    return sentence(UNUSED_COLUMNS, columns="; ".join(parts)) if parts else ""


def _as_clause(reason: str) -> str:
    """Without its full stop and its first capital, unless that belongs to an abbreviation such as AUC."""
    reason = reason.removesuffix(".")
    return reason if reason[1:2].isupper() else reason[:1].lower() + reason[1:]
