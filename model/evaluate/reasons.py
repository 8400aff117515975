"""Why a row got its chance: the leading reasons in words, or every column's part in it."""

import math
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from model.evaluate.cases import Cases
from model.experiment import contributions, wording
from model.experiment.pool import Pool
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS
from model.experiment.wording import MarkedText
from model.watch import Watch
from model.words import listed, quoted

REASON_COLUMNS = ("reason_1", "reason_2", "reason_3")
ROWS_PER_CALL = 2_500
USUAL = (1 / 3, 2 / 3)  # The quantiles between which a number is neither high nor low.
LONGEST_VALUE = 60


def is_for_own_answers(cases: Cases, is_ranked: bool) -> bool:
    """Reasons speak for the class looked for, except among more than two in a list that is not ranked by it."""
    return cases.dataset.class_count > 2 and not is_ranked


def explained_classes(cases: Cases, is_ranked: bool) -> np.ndarray:
    if is_for_own_answers(cases, is_ranked):
        return cases.predicted
    return np.full(len(cases), cases.card.study.of_interest)


def about_reasons(cases: Cases, is_ranked: bool) -> str:
    if is_for_own_answers(cases, is_ranked):
        return "The reasons are what speaks most for each row's answer."
    wanted = quoted(cases.dataset.class_names[cases.card.study.of_interest])
    return f"The reasons are what raises a row's chance of {wanted} most, if anything does."


def reasons_in_words(cases: Cases, rows: np.ndarray, is_ranked: bool, pool: Pool, watch: Watch) -> np.ndarray:
    """These of the cases by `REASON_COLUMNS`."""
    cases = cases.take(rows)
    wanted, phrases = explained_classes(cases, is_ranked), _Phrases(cases)
    parts = []
    for fold in np.unique(cases.folds).tolist():
        own = np.flatnonzero(cases.folds == fold)
        parts += [(fold, part) for part in np.array_split(own, math.ceil(len(own) / ROWS_PER_CALL))]
    calls = [
        cases.take(part).ask(contributions.leading_reasons, fold, wanted[part], len(REASON_COLUMNS))
        for fold, part in parts
    ]
    answers = gather(cases.card.study.data, calls, pool, watch, "Finding the reasons")
    found = np.full((len(cases), len(REASON_COLUMNS)), "", object)
    for (_, part), (places, words) in zip(parts, answers, strict=True):
        for line, rank in np.argwhere(places >= 0).tolist():
            place = int(places[line, rank])
            found[part[line], rank] = phrases.of(part[line], place, words.get((line, place), ()))
    return found


class _Phrases:
    def __init__(self, cases: Cases) -> None:
        self._cases, self._known = cases, cases.card.study.data.train_rows(ALL_ROWS)
        self._usual = cache(self._usual_range)
        self._said: dict[tuple[int, float], str] = {}

    def of(self, case: int, place: int, words: Sequence[str]) -> str:
        feature, value = self._cases.dataset.features[place], float(self._cases.values[case, place])
        if math.isnan(value):
            return f"{feature.column} is missing"
        if words:
            return f"{feature.column} has {listed(map(quoted, words))}"
        if (place, value) not in self._said:
            self._said[place, value] = self._phrase(case, place)
        return self._said[place, value]

    def _phrase(self, case: int, place: int) -> str:
        feature, value = self._cases.dataset.features[place], self._cases.values[case, place]
        label = " ".join(self._cases.label(case, place).split())
        if len(label) > LONGEST_VALUE:
            label = f"{label[:LONGEST_VALUE]}…"
        if self._cases.card.study.draft.table[feature.column].ticks is not None:
            option = feature.name.removeprefix(f"{feature.column} (").removesuffix(")")
            return f"{feature.column} {'includes' if value else 'does not include'} {option}"
        if feature.levels is not None:
            return f"{feature.name} is {quoted(label) if feature.is_text else label}"
        low, high = self._usual(place)
        if value < low:
            return f"{feature.name} is {label}, {'earlier' if feature.is_date else 'lower'} than usual"
        if value > high:
            return f"{feature.name} is {label}, {'later' if feature.is_date else 'higher'} than usual"
        return f"{feature.name} is {label}"

    def _usual_range(self, place: int) -> tuple[float, float]:
        known = self._cases.dataset.values[self._known, place]
        known = known[~np.isnan(known)]
        # Two values are a yes and a no.
        if len(np.unique(known)) <= 2:
            return -np.inf, np.inf
        low, high = np.quantile(known, USUAL)
        return low, high


def explanation(case: Cases, wanted: int | None, pool: Pool, watch: Watch) -> pd.DataFrame:
    """What each column adds to one case's log-odds of a class, by default its likeliest."""
    dataset, probabilities = case.dataset, case.probabilities[0]
    wanted = int(probabilities.argmax()) if wanted is None else wanted
    call = case.ask(contributions.contributions, int(case.folds[0]), np.array([wanted]))
    ((by_feature,),) = gather(case.card.study.data, [call], pool, watch, "Varying the row")
    starts = contributions.column_starts(dataset)
    frame = pd.DataFrame(
        {
            "classifier": case.classifier,
            "row": case.rows[0] + 1,
            "most_probable": dataset.class_names[wanted],
            "probability": probabilities[wanted],
            "column": dataset.columns,
            "value": [case.column_label(0, place) for place in starts.tolist()],
            "contribution": np.add.reduceat(by_feature.astype(float), starts),
            "predicted": dataset.class_names[case.predicted[0]],
        }
    )
    frame = frame[frame["column"].map(case.uses)]
    return frame.sort_values("contribution", key=abs, ascending=False, kind="stable", ignore_index=True)


def marked_words(case: Cases, wanted: str, pool: Pool, watch: Watch) -> list[MarkedText]:
    """One case's texts, with what each word adds to a class."""
    if not (texts := case.texts(0)):
        return []
    fold = int(case.folds[0])
    call = partial(wording.marked_texts, case.spec(fold), fold, texts, case.dataset.class_names.index(wanted))
    return gather(case.card.study.data, [call], pool, watch, "Weighing the words")[0]
