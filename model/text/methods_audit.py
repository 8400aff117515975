"""The methods text on the audit: what it tested, what the user overruled, and what is still open."""

from model.experiment.result import Result
from model.text import doubts
from model.words import listed, quoted

OVERRULED_LEAKS = "The data check suspected {columns} of giving the class away, and we chose to use them all the same."
OVERRULED_LEAK = "The data check suspected {columns} of giving the class away, and we chose to use it all the same."
OVERRULED_ROWS = "The data check suspected that some rows are related or made up, and we treated them as independent."
PROBE = (
    "Those figures are from a quick probe: the best of boosting, logistic regression and nearest neighbours in 5 "
    "folds, on a sample if the table is large."
)


def sentences(result: Result) -> list[str]:
    findings, questions = result.study.findings, doubts.open_questions(result)
    used = [quoted(found.column) for found in findings if (found.kind, found.action) == ("restates_target", "kept")]
    has_related_rows = any(
        found.kind in ("repeated_subjects", "copied_rows") and found.action in ("kept", "ignored") for found in findings
    )
    return [
        doubts.what_was_tested(result),
        (OVERRULED_LEAK if len(used) == 1 else OVERRULED_LEAKS).format(columns=listed(used, 10)) if used else "",
        OVERRULED_ROWS if has_related_rows else "",
        *questions,
        PROBE if questions else "",
    ]
