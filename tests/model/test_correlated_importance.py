"""Columns that say the same thing are shuffled together."""

import numpy as np
import pandas as pd
import pytest

from model.charts import insight
from model.data.correlated import correlated_sets
from model.evaluate import explain
from model.evaluate.scorecard import Scorecard
from model.experiment.run import finish
from model.recipe import Validation
from model.watch import Watch
from tests.tables import mixed, patients, study_of


def sets_of(frame):
    study = study_of(frame)
    sets = correlated_sets([study.draft.table[name] for name in study.dataset.columns], study.target)
    return [set(names) for names in sets if len(names) > 1]


@pytest.mark.parametrize(("key", "count"), [("logistic", 10), ("forest", 10), ("logistic", 130)])
def test_many_readings_of_the_main_cause_rank_above_one_weak_cause(pool, key, count):
    random = np.random.default_rng(0)
    main, weak, noise = random.normal(size=(3, 900))
    readings = {f"r{index}": (-1) ** index * main + random.normal(0, 0.4, 900) for index in range(count)}
    is_sick = 2 * main + weak + random.logistic(size=900) > 0
    frame = pd.DataFrame({"weak": weak, **readings, "noise": noise, "state": np.where(is_sick, "sick", "well")})
    card = Scorecard(finish(study_of(frame, [key], validation=Validation(folds=3), metric="auc"), pool))
    found = explain.importance(card, key, pool, Watch())
    assert found["column"].tolist()[: count + 1] == [*readings, "weak"]
    assert found["importance"][:count].nunique() == 1
    assert found["importance"][0] > 2 * found["importance"][count] > 0
    assert found["set"].tolist()[: count + 1] == [f"r0 and {count - 1} more"] * count + [""]
    assert insight.importance(found, key, card.metric).labels[:2] == [f"r0 and {count - 1} more", "weak"]


def test_categories_join_the_columns_that_they_restate():
    frame = mixed(400)
    frame.insert(0, "band", pd.qcut(frame["n1"], 4, labels=["low", "fair", "high", "top"]))
    frame.insert(0, "coast", frame["c1"].isin(["north", "east"]))
    assert sets_of(frame) == [{"coast", "c1"}, {"band", "n1"}]


@pytest.mark.parametrize("frame", [mixed(300), patients(16, 0, columns=400), patients(50, columns=1)])
def test_unrelated_columns_stay_apart_even_if_luck_correlates_them(frame):
    assert sets_of(frame) == []
