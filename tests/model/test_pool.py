import subprocess
import sys
import threading
import warnings
from dataclasses import dataclass
from functools import partial

import pytest

from model.experiment.pool import Pool
from model.experiment.run import finish
from model.experiment.worker import Failure
from model.learn.catalogue import CATALOGUE
from model.recipe import Validation
from model.watch import Watch
from tests.tables import ROOT, mixed, study_of

DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)


@dataclass
class Data:
    key: str
    load: object = None


def raising(error):
    raise error


@dataclass
class Unwritable:
    """Pickling it raises the error."""

    error: Exception

    def __reduce__(self):
        raise self.error


@dataclass
class Unreadable:
    """Unpickling it raises the error."""

    error: Exception

    def __reduce__(self):
        return raising, (self.error,)


def key_of(data):
    return data.key


def making(kind, arguments, data):
    return kind(*arguments)


def a_lock(data):
    return threading.Lock()


def visits(data):
    data.load = (data.load or 0) + 1
    return data.load


def warn(category, data):
    warnings.warn("going away", category, stacklevel=1)
    return "done"


def answers(pool, data, calls):
    """In order, from one worker. A pool that hangs is stopped, and then lacks some."""
    watch = Watch()
    timer = threading.Timer(60, watch.stop)
    timer.start()
    try:
        return [answer for _, answer in pool.run(data, calls, watch, width=1)]
    finally:
        timer.cancel()


FAULTS = {
    "a lambda": (lambda data: 0, "task could not be sent", "lambda"),
    "a lock as the answer": (a_lock, "could not send the answer", "lock"),
}
# A closed pipe raises the last three too.
for error, words in (
    (ValueError("no way"), "no way"),
    (OSError("no file"), "no file"),
    (EOFError(), "EOFError"),
    (MemoryError(), "not enough memory"),
):
    name = type(error).__name__
    FAULTS |= {
        f"{name} in writing the call": (Unwritable(error), "task could not be sent", words),
        f"{name} in reading the call": (Unreadable(error), "could not read the task", words),
        f"{name} in writing the answer": (partial(making, Unwritable, [error]), "could not send the answer", words),
        f"{name} in reading the answer": (partial(making, Unreadable, [error]), "could not be read", words),
    }


@pytest.mark.parametrize("fault", FAULTS)
def test_what_cannot_cross_the_pipe_costs_only_its_task(pool, fault):
    call, stage, words = FAULTS[fault]
    assert answers(pool, Data("earlier"), [key_of]) == ["earlier"]
    workers = pool.process_ids
    # The first task carries the new data, which must still reach the next.
    first, second, third, fourth = answers(pool, Data("later"), [call, key_of, call, key_of])
    assert (second, fourth) == ("later", "later")
    for failure in (first, third):
        assert isinstance(failure, Failure)
        assert stage in failure.reason
        assert words in failure.reason
    assert pool.process_ids == workers


@pytest.mark.parametrize("kind", [Unwritable, Unreadable])
def test_data_that_cannot_cross_the_pipe_fails_its_tasks_instead_of_leaving_them_the_earlier_data(pool, kind):
    assert answers(pool, Data("sound"), [key_of]) == ["sound"]
    first, second = answers(pool, Data("broken", kind(ValueError("no way"))), [key_of, key_of])
    assert "no way" in first.reason
    assert "no way" in second.reason
    assert answers(pool, Data("sound"), [key_of]) == ["sound"]


def test_a_failed_task_does_not_make_the_data_travel_again(pool):
    calls = [visits, Unwritable(ValueError()), visits, Unreadable(ValueError()), visits, a_lock, visits]
    assert answers(pool, Data("counted"), calls)[::2] == [1, 2, 3, 4]


@pytest.mark.parametrize("category", DEPRECATIONS)
def test_under_the_tests_a_deprecation_is_an_error_here_and_in_a_worker(pool, category):
    with pytest.raises(category):
        warn(category, None)
    [answer] = answers(pool, Data("any"), [partial(warn, category)])
    assert isinstance(answer, Failure)
    assert "going away" in answer.reason


def test_under_the_tests_other_warnings_fail_no_task(pool):
    assert answers(pool, Data("any"), [partial(warn, UserWarning)]) == ["done"]


def test_users_see_no_warning_of_a_worker(monkeypatch, capfd):
    monkeypatch.delenv("PYTHONWARNINGS")
    monkeypatch.setattr("sys.warnoptions", [])
    calls = [partial(warn, category) for category in (*DEPRECATIONS, UserWarning, RuntimeWarning)]
    with Pool(1) as pool:
        assert answers(pool, Data("any"), calls) == ["done"] * len(calls)
    assert capfd.readouterr().err == ""


def test_no_classifier_meets_a_deprecation_in_a_worker(pool):
    # A run survives a failing classifier, so other tests could overlook one.
    study = study_of(mixed(90), list(CATALOGUE), validation=Validation(folds=2), best_columns=4, class_weights=True)
    assert finish(study, pool).failures == {}


def test_scipys_statistics_load_only_when_used_and_then_work():
    script = """
import sys
from model.experiment.preload import preload
preload()
assert {"sklearn.tree", "sklearn.svm", "lightgbm"} <= sys.modules.keys() and "scipy.stats" not in sys.modules
from sklearn.metrics import label_ranking_average_precision_score as uses_rankdata
from sklearn.preprocessing import quantile_transform as uses_norm
assert uses_rankdata([[1, 0, 0], [0, 1, 0]], [[3, 2, 1], [3, 2, 1]]) == 0.75
assert uses_norm([[1], [2], [3]], n_quantiles=3, output_distribution="normal")[1, 0] == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
