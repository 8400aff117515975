"""Answers that needed new fits, kept for as long as they stay true."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from model.evaluate.scorecard import Scorecard

MOST_KEPT = 40
T = TypeVar("T")


class AnalysisCache:
    """Safe to use from any thread."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def get(self, card: Scorecard, name: str, about: Hashable, compute: Callable[[], T]) -> T:
        study = card.study
        fits = study.data.key, repr(study.specs[name]), tuple(card.result.scored_folds(name))
        viewing = study.dataset.class_names, study.of_interest, card.metric.key, study.recipe.viewing.threshold
        key = fits, viewing, about
        with self._lock:
            if key in self._answers:
                return self._answers[key]
        answer = compute()
        with self._lock:
            self._answers[key] = answer
            for oldest in list(self._answers)[:-MOST_KEPT]:
                del self._answers[oldest]
        return answer
