"""A paragraph for the methods section of a paper: which topics it covers, and in what order."""

from model.evaluate.scorecard import Scorecard
from model.text import chosen_columns, methods_audit, methods_data, methods_statistics, methods_training
from model.text.schemes import scheme_name
from model.words import sentence

__all__ = ["methods", "methods_by_topic", "scheme_name"]

SOFTWARE = "The analysis ran in Tenfold {tenfold}, with scikit-learn {scikit_learn} and lightgbm {lightgbm}."


def methods(card: Scorecard) -> str:
    return " ".join(methods_by_topic(card))


def methods_by_topic(card: Scorecard) -> list[str]:
    topics = [
        [*methods_data.sentences(card.study), *methods_audit.sentences(card.result)],
        [*methods_training.sentences(card), *chosen_columns.in_methods(card)],
        [*methods_statistics.sentences(card), _software(card.result.versions)],
    ]
    return [" ".join(filter(None, sentences)) for sentences in topics]


def _software(versions: dict[str, str]) -> str:
    return sentence(
        SOFTWARE, tenfold=versions["tenfold"], scikit_learn=versions["scikit-learn"], lightgbm=versions["lightgbm"]
    )
