"""The audit's doubts in words: as questions to the user, and as facts in a report."""

from typing import NamedTuple

from model.data.check.doubt import Doubt, DoubtKind
from model.experiment.result import Result
from model.recipe import Stance
from model.words import listed, quoted


class Wording(NamedTuple):
    question: str
    figures: str
    assumed: dict[Stance, str]
    answers: dict[Stance, str]  # Yes comes first.


_ONE_COLUMN = Wording(
    "Is {columns} known before {target} is decided?",
    "With it, AUC is {trusting}. Without it, {cautious}.",
    {"cautious": "The results leave it out.", "trusting": "The results use it."},
    {"trusting": "Yes, use it", "cautious": "No, leave it out"},
)
_SEVERAL_COLUMNS = Wording(
    "Are {columns} known before {target} is decided?",
    "With them, AUC is {trusting}. Without them, {cautious}.",
    {"cautious": "The results leave them out.", "trusting": "The results use them."},
    {"trusting": "Yes, use them", "cautious": "No, leave them out"},
)
_ONE_DOMINANT = "Is {columns} known beforehand, and measured independently of {target}?"
_SEVERAL_DOMINANT = "Are {columns} known beforehand, and measured independently of {target}?"
_OTHERS: dict[DoubtKind, Wording] = {
    "subjects": Wording(
        "Does {columns} name subjects, such as people or places, and will new rows come from other ones?",
        "For new subjects, AUC is {cautious}. For known ones, {trusting}.",
        {"cautious": "The results are for new subjects.", "trusting": "The results are for known subjects."},
        {"cautious": "Yes, other ones", "trusting": "No"},
    ),
    "near_copies": Wording(
        "Are the rows that nearly repeat each other records of the same case?",
        "Kept together, they give an AUC of {cautious}. Taken as unrelated, {trusting}.",
        {"cautious": "The results keep them together.", "trusting": "The results take them as unrelated."},
        {"cautious": "Yes, the same case", "trusting": "No"},
    ),
    "synthetic_rows": Wording(
        "Were rows made up to balance the classes, as SMOTE does?",
        "Without those rows, AUC is {cautious}. With them, {trusting}.",
        {"cautious": "The results leave them out.", "trusting": "The results use them."},
        {"cautious": "Yes, leave them out", "trusting": "No, all are real"},
    ),
    "row_order": Wording(
        "Do neighbouring rows belong together, such as the visits of one person?",
        "Tested in whole blocks, AUC is {cautious}. Shuffled, {trusting}.",
        {"cautious": "The results test whole blocks.", "trusting": "The results shuffle the rows."},
        {"cautious": "Yes, keep them together", "trusting": "No"},
    ),
    "time": Wording(
        "Will you predict rows that are later in {columns} than these?",
        "Forward in time, AUC is {cautious}. Shuffled, {trusting}.",
        {"cautious": "The results go forward in time.", "trusting": "The results shuffle the rows."},
        {"cautious": "Yes, later rows", "trusting": "No"},
    ),
}
OPEN = "Open question: {question} {figures} {assumed}"
TESTED = (
    "Tenfold looked for repeated subjects, copied and synthetic rows, effects of row order and of time, and columns "
    "that give the class away, and tested whether the score survives without each suspect. That cannot show that every "
    "column is known in time."
)
PARTLY_TESTED = "This run lacks the full search for leaks; comparing again adds it."


def wording(doubt: Doubt, target: str) -> Wording:
    """With its slots filled."""
    if doubt.kind in _OTHERS:
        words = _OTHERS[doubt.kind]
    elif len(doubt.columns) == 1:
        words = _ONE_COLUMN._replace(question=_ONE_DOMINANT) if doubt.kind == "dominant" else _ONE_COLUMN
    else:
        words = _SEVERAL_COLUMNS._replace(question=_SEVERAL_DOMINANT) if doubt.kind == "dominant" else _SEVERAL_COLUMNS
    return words._replace(
        question=words.question.format(columns=listed(map(quoted, doubt.columns)), target=quoted(target)),
        figures=words.figures.format(cautious=_auc(doubt.cautious), trusting=_auc(doubt.trusting)),
    )


def open_questions(result: Result) -> list[str]:
    sentences = []
    for doubt in result.doubts:
        words = wording(doubt, result.study.target.name)
        sentences.append(
            OPEN.format(question=words.question, figures=words.figures, assumed=words.assumed[doubt.assumed])
        )
    return sentences


def what_was_tested(result: Result) -> str:
    return PARTLY_TESTED if result.further_doubts is None else TESTED


def _auc(area: float) -> str:
    """Rounding up to 1.00 would claim too much."""
    return f"{min(area, 0.999):.3f}" if 0.995 <= area < 1 else f"{area:.2f}"
