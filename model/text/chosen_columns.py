"""The sentences that name the chosen columns."""

from model.evaluate.chosen_columns import Choice, choice_for, choices
from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import BEST_COLUMNS
from model.learn.catalogue import in_sentence
from model.words import counted, listed, quoted, sentence

F_STATISTIC = "the choice of the best columns"
KEEPS = "Given all rows, {chooser} keeps {count} of {columns}: {names}."
KEEPS_ALL = "Given all rows, {chooser} keeps every column."
KEEPS_NONE = "Given all rows, {chooser} keeps no column."
UNSTEADY = "Most folds did without {names}, so that choice may be luck."
FITTED = "On all rows, {chooser} kept {count} of {columns}: {names}."
FITTED_NONE = "On all rows, {chooser} kept no column."
FIRST_WITH_FOLDS = "{column} (chosen in {times} of {folds})"
WITH_FOLDS = "{column} ({times})"
REST = "chosen_columns.csv lists them all."

MOST_IN_VERDICT, MOST_IN_METHODS = 6, 25


def chooser_name(chooser: str) -> str:
    return F_STATISTIC if chooser == BEST_COLUMNS else in_sentence(chooser)


def in_verdict(card: Scorecard) -> str:
    choice = choice_for(card.result, card.chosen)
    return _keeps(choice, len(card.study.dataset.columns)) if choice else ""


def in_methods(card: Scorecard) -> list[str]:
    return [_fitted(choice, len(card.study.dataset.columns)) for choice in choices(card.result).values()]


def _keeps(choice: Choice, total: int) -> str:
    if len(choice.final) in (0, total):
        return sentence(KEEPS_ALL if choice.final else KEEPS_NONE, chooser=chooser_name(choice.chooser))
    text = _filled(KEEPS, choice, total, listed(map(quoted, choice.final), MOST_IN_VERDICT))
    unsteady = [quoted(column) for column in choice.final if choice.times[column] < choice.folds / 2]
    if not unsteady or choice.folds == 1:
        return text
    names = unsteady[0] if len(unsteady) == 1 else f"{len(unsteady):,} of them"
    return f"{text} {sentence(UNSTEADY, names=names)}"


def _fitted(choice: Choice, total: int) -> str:
    names = [
        (WITH_FOLDS if place else FIRST_WITH_FOLDS).format(
            column=quoted(column), times=choice.times[column], folds=counted(choice.folds, "fold")
        )
        for place, column in enumerate(choice.final)
    ]
    text = _filled(FITTED if names else FITTED_NONE, choice, total, listed(names, MOST_IN_METHODS))
    return f"{text} {REST}" if len(names) > MOST_IN_METHODS else text


def _filled(template: str, choice: Choice, total: int, names: str) -> str:
    count, columns = f"{len(choice.final):,}", counted(total, "column")
    return sentence(template, chooser=chooser_name(choice.chooser), count=count, columns=columns, names=names)
