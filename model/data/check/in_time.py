"""The finding on subjects when testing goes forward in time."""

from model.data.check.finding import Finding, FindingKind, same_subjects_remedy
from model.data.check.review import Review
from model.words import quoted

KEPT_APART = (
    "Going forward in time, {subject} is tested only by a model that learned from none of its rows, so the scores "
    "hold for new ones. Where they stay for long, they take turns, and not every row is tested."
)
ON_BOTH_SIDES = (
    "By your choice, {subject} may be tested after its earlier rows were learned from. The scores hold for later rows "
    "of the same ones, and may be too good for new ones."
)


def with_subjects_in_time(findings: list[Finding], review: Review, same_subjects: bool) -> list[Finding]:
    """Replaces the finding on the column of subjects, which speaks of shuffled folds."""
    column = next(iter(review.named("group")), "")
    kind: FindingKind = "repeated_subjects" if column else "validation"
    replaced = [found for found in findings if (found.kind, found.column) == ("repeated_subjects", column)]
    subject = f"a subject in {quoted(column)}" if column else "a group of related rows"
    message = (ON_BOTH_SIDES if same_subjects else KEPT_APART).format(subject=subject)
    remedies = same_subjects_remedy(not same_subjects), *(remedy for found in replaced for remedy in found.remedies)
    finding = Finding(kind, "warning", column, "split by time" if same_subjects else "grouped", message, remedies)
    return [finding, *(found for found in findings if found not in replaced)]
