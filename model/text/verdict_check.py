"""The verdict on the data check: what it changed, and what may still flatter the scores."""

from model.data.check.finding import Action, FindingKind
from model.experiment.study import Study
from model.words import counted, listed, quoted, sentence

CHANGES = "To keep the test fair, Tenfold {changes}."
CAUTIONS = "Note that {cautions}."
CHANGES_AND_CAUTIONS = "To keep the test fair, Tenfold {changes}; note that {cautions}."
BETWEEN_CLAUSES = ", and "

LEFT_OUT_LEAKS = "left out {columns} for giving the answer away"
LEFT_OUT_IDENTIFIERS = "left out {columns} for merely labelling the rows"
GROUPED_SUBJECTS = "kept all rows of one subject in {column} on the same side of each test"
GROUPED_COPIES = "kept identical rows on the same side of each test"
LEFT_OUT_OVERLAP = "did not score {rows} of the test file that the training table has too, or whose subjects it has"
LEFT_OUT_COPIES = "did not score {rows} of the test file that the training table has too"
OTHER_CHANGES: dict[tuple[FindingKind, Action], str] = {
    ("copied_rows", "clustered"): "kept nearly identical rows on the same side of each test",
    ("copied_rows", "in blocks"): "tested whole blocks of neighbouring rows",
    ("copied_rows", "left out"): "left out rows that seem to be made up",
    ("validation", "ordered"): "tested forward in time",
}

USED_AGAINST_ADVICE = "you chose to use {columns}, which may make the scores far too good"
RELATED_ROWS = "related rows were allowed on both sides of the test, which may make the scores too good"
SUBJECTS_THROUGH_TIME = "the same subjects occur before and after each test, so new subjects may fare worse"
UNSEEN_CLASS = "the test file has a class that the table lacks, whose rows all count as mistakes"
TEST_OVERLAP = "the test file overlaps the training table, which may make the scores too good"
SUSPICIOUS_COLUMN = "{columns} alone tells nearly everything, so make sure that this is known beforehand"
SUSPICIOUS_COLUMNS = "{columns} alone each tell nearly everything, so make sure that this is known beforehand"
UNSTRATIFIED = "stratification was switched off, so the tests differ in their mix of classes"
UNSCALED = "scaling was switched off, so columns with large numbers may drown out the others"

MOST_NAMED_COLUMNS = 3


def changes_and_cautions(study: Study) -> str:
    changes, cautions = _changes(study), _cautions(study)
    if changes and cautions:
        template = CHANGES_AND_CAUTIONS
    elif changes:
        template = CHANGES
    elif cautions:
        template = CAUTIONS
    else:
        return ""
    return sentence(template, changes=BETWEEN_CLAUSES.join(changes), cautions=BETWEEN_CLAUSES.join(cautions))


def on_cautions(study: Study) -> str:
    found = _cautions(study)
    return sentence(CAUTIONS, cautions=BETWEEN_CLAUSES.join(found)) if found else ""


def _changes(study: Study) -> list[str]:
    changes = []
    if leaks := _found(study, "restates_target", "ignored"):
        changes.append(LEFT_OUT_LEAKS.format(columns=_named(leaks)))
    if identifiers := _found(study, "identifier", "ignored"):
        changes.append(LEFT_OUT_IDENTIFIERS.format(columns=_named(identifiers)))
    if study.folds.keeps_groups_apart:
        if subjects := _found(study, "repeated_subjects", "grouped"):
            changes.append(GROUPED_SUBJECTS.format(column=quoted(subjects[0])))
        if _found(study, "copied_rows", "grouped"):
            changes.append(GROUPED_COPIES)
    if shared := [found for found in study.findings if (found.kind, found.action) == ("test_overlap", "left out")]:
        template = LEFT_OUT_OVERLAP if any(found.column for found in shared) else LEFT_OUT_COPIES
        changes.append(template.format(rows=counted(sum(found.rows for found in shared), "row")))
    return changes + [change for key, change in OTHER_CHANGES.items() if _found(study, *key)]


def _switched_off(study: Study) -> list[str]:
    """The safeguards that the user did without."""
    switches = {UNSTRATIFIED: study.is_unstratified, UNSCALED: not study.recipe.fitting.scale_numbers}
    return [caution for caution, is_off in switches.items() if is_off]


def _cautions(study: Study) -> list[str]:
    cautions = _switched_off(study)
    if used := _found(study, "restates_target", "kept") + _found(study, "identifier", "kept"):
        cautions.append(USED_AGAINST_ADVICE.format(columns=_named(used)))
    if _found(study, "copied_rows", "kept") or _found(study, "repeated_subjects", "kept", "ignored"):
        cautions.append(RELATED_ROWS)
    if _found(study, "repeated_subjects", "split by time") or _found(study, "validation", "split by time"):
        cautions.append(SUBJECTS_THROUGH_TIME)
    if _found(study, "unseen_class", "kept"):
        cautions.append(UNSEEN_CLASS)
    if _found(study, "test_overlap", "kept"):
        cautions.append(TEST_OVERLAP)
    if suspicious := _found(study, "suspicious_column", "kept"):
        template = SUSPICIOUS_COLUMN if len(suspicious) == 1 else SUSPICIOUS_COLUMNS
        cautions.append(template.format(columns=_named(suspicious)))
    return cautions


def _found(study: Study, kind: FindingKind, *actions: Action) -> list[str]:
    """The column of each such finding."""
    return [finding.column for finding in study.findings if finding.kind == kind and finding.action in actions]


def _named(columns: list[str]) -> str:
    return listed(map(quoted, columns), MOST_NAMED_COLUMNS)
