"""Where the predictions behind a section come from."""

from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.words import quoted


def tested_rows(card: Scorecard) -> str:
    """To follow "estimated on"."""
    if card.study.folds.scheme == "test":
        return "the rows of the test file, with the model and threshold fixed beforehand"
    return "rows that the model had not learned from"


def classes_reported(card: Scorecard) -> str:
    positive = card.study.positive
    return "each class against the rest" if positive is None else quoted(card.study.dataset.class_names[positive])


def recalibration(card: Scorecard, name: str) -> str:
    if not card.is_recalibrated(name):
        return ""
    return (
        f"The probabilities of {in_sentence(name)} were recalibrated where held-out predictions of other rows showed "
        "them to be off, and these figures are for the corrected probabilities."
    )
