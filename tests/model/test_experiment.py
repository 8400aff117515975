import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from model.evaluate.scorecard import Scorecard
from model.experiment import run as running
from model.experiment.pool import Pool
from model.experiment.run import finish, run
from model.experiment.worker import Failure
from model.recipe import STANDARD, ModelSpec, Threshold, Validation
from model.text.verdict import verdict
from model.watch import Watch
from tests.tables import ROOT, mixed, patients, study_of


def answer(value, data):
    return value


def pause(seconds, data):
    time.sleep(seconds)


def die(data):
    os._exit(9)


def exhaust(data):
    raise MemoryError


def test_results_are_identical_with_one_worker_and_with_several(pool):
    study = study_of(
        mixed(120, classes=3),
        [*STANDARD, "neural", "blend", ModelSpec("knn", tuned=True)],
        validation=Validation(folds=3),
    )
    with Pool(1) as single:
        first, second = Scorecard(finish(study, single)), Scorecard(finish(study, pool))
    assert first.names == second.names
    for name in first.names:
        np.testing.assert_array_equal(first.predictions[name].probabilities, second.predictions[name].probabilities)


def test_the_blend_is_the_mean_of_the_others(pool):
    own = Scorecard(finish(study_of(mixed(), ["knn", "tree", "blend"], calibrate=False), pool)).predictions
    assert own["blend"].probabilities == pytest.approx((own["knn"].probabilities + own["tree"].probabilities) / 2)


@pytest.mark.parametrize(("fault", "reason"), [(die, "ended unexpectedly"), (exhaust, "not enough memory")])
def test_a_worker_that_dies_or_runs_out_of_memory_costs_one_task(pool, fault, reason):
    calls = [partial(answer, 0), fault, *(partial(answer, value) for value in range(2, 8))]
    answers = dict(pool.run(study_of(mixed()).data, calls, Watch()))
    assert reason in answers.pop(1).reason
    assert answers == {value: value for value in (0, *range(2, 8))}


def test_a_worker_killed_while_idle_costs_nothing(pool):
    data = study_of(mixed()).data
    list(pool.run(data, [partial(pause, 0.2)] * 2, Watch()))
    victim = psutil.Process(pool.process_ids[0])
    victim.kill()
    while victim.is_running() and (victim.status() != psutil.STATUS_ZOMBIE or victim.num_threads() > 1):
        time.sleep(0.01)
    time.sleep(0.1)
    assert not any(isinstance(each, Failure) for _, each in pool.run(data, [partial(pause, 0.1)] * 4, Watch()))


def test_a_failing_classifier_shows_why_and_the_others_finish(pool):
    study = study_of(mixed(), ["knn", "tree"])
    study.specs["knn"] = ModelSpec("knn", {"k": -1})
    card = Scorecard(finish(study, pool))
    assert [card.result.status(name) for name in card.names] == ["ok", "ok", "failed"]
    assert "knn.k must be" in card.note("knn")


def test_stop_ends_running_fits_and_the_pool_goes_on(pool):
    data, watch = study_of(mixed()).data, Watch()
    for index, _ in pool.run(data, [partial(answer, 0), *[partial(pause, 600)] * 4], watch):
        assert index == 0
        watch.stop()
    assert sorted(pool.run(data, [partial(answer, 7)] * 2, Watch())) == [(0, 7), (1, 7)]


def test_a_stopped_run_is_ranked_on_shared_folds_and_can_be_finished(pool):
    study, watch = study_of(mixed(), ["knn", "forest"]), Watch()
    for stopped in run(study, pool, watch):
        if len(stopped.outcomes["forest"]) >= 2:
            watch.stop()
    card = Scorecard(stopped)
    assert card.result.status("forest") == "stopped"
    assert len({tuple(own.folds) for own in card.predictions.values()}) == 1
    assert "no verdict" in verdict(card)
    resumed = finish(study, pool, earlier=[stopped])
    assert resumed.is_complete
    for fold, outcome in stopped.outcomes["forest"].items():
        assert resumed.outcomes["forest"][fold].train_seconds == outcome.train_seconds


def test_only_what_has_changed_is_fitted_again(pool):
    frame = mixed()
    first = finish(study_of(frame, ["knn", "tree"]), pool)
    viewed = study_of(
        frame,
        [ModelSpec("knn", {"k": 3}), "tree", "lda"],
        positive="no",
        metric="f1",
        threshold=Threshold("fixed", 0.2),
    )
    second = finish(viewed, pool, earlier=[first])
    assert second.outcomes["tree"][0] is first.outcomes["tree"][0]
    assert second.outcomes["knn"][0] is not first.outcomes["knn"][0]
    other_rows = finish(study_of(frame.assign(n0=frame["n0"][::-1].to_numpy()), ["tree"]), pool, earlier=[first])
    assert other_rows.outcomes["tree"][0] is not first.outcomes["tree"][0]
    assert (
        finish(viewed, pool, earlier=[replace(first, versions={})]).outcomes["tree"][0] is not first.outcomes["tree"][0]
    )


def process_id(data):
    time.sleep(0.05)
    return os.getpid()


def test_little_free_memory_means_fewer_workers(pool, monkeypatch):
    memory = psutil.virtual_memory()._replace(available=300 * 1024**2)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert len(set(running.gather(study_of(mixed()).data, [process_id] * 8, pool, Watch()))) == 1


def test_a_killed_parent_leaves_no_worker_and_no_file(tmp_path):
    scratch, memory = tmp_path / "scratch", Path("/dev/shm")
    scratch.mkdir()
    patients(6_000).to_csv(tmp_path / "t.csv", index=False)
    before = set(memory.glob("*"))
    command = [
        sys.executable,
        ROOT / "main.py",
        "run",
        "t.csv",
        "--target",
        "state",
        "--out",
        "out",
        "--jobs",
        "2",
        "--tune",
    ]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}) as parent:
        process = psutil.Process(parent.pid)
        while sum(child.cpu_times().user > 2.5 for child in process.children()) < 2:
            assert parent.poll() is None
            time.sleep(0.1)
        children = process.children(recursive=True)
        parent.kill()
    _, alive = psutil.wait_procs(children, timeout=5)
    assert not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
    assert not list(scratch.iterdir())
    assert set(memory.glob("*")) <= before
