"""New rows need only the columns that the model reads."""

import numpy as np
import pandas as pd
import pytest

from model.errors import InputError
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment.used_columns import used_columns
from model.recipe import ModelSpec
from model.watch import Watch
from tests.tables import fitted_here, study_of, table_of


def markers(rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(50, 5, (rows, 12)).round(1), columns=[f"m{number}" for number in range(12)])
    return frame.assign(
        ward=random.choice(["east", "west"], rows),
        seen=[f"2024-0{1 + day % 5}-{day:02}" for day in random.integers(1, 29, rows)],
        state=np.where(frame["m3"] + random.normal(0, 3, rows) > 50, "sick", "well"),
    )


@pytest.mark.parametrize(("key", "best"), [("logistic", 2), ("lasso", 0), ("tree", 0)])
def test_unused_columns_change_no_probability_and_raise_no_warning(key, best, pool):
    card = Scorecard(fitted_here(study_of(markers(90, 0), classifiers=(ModelSpec(key),), best_columns=best)))
    used = used_columns(card.result, key, pool, Watch())
    assert "m3" in used
    assert len(used) < 12
    new = markers(30, 1).drop(columns="state")
    spoiled = new.assign(**dict.fromkeys(set(new) - set(used), 9_000))
    whole, *others = (classify(card, table_of(frame), key, pool, Watch()) for frame in (new, new[used], spoiled))
    for other in others:
        assert other.frame["p_sick"].tolist() == whole.frame["p_sick"].tolist()
        assert not other.frame["warning"].any()
        assert not other.cautions
    with pytest.raises(InputError, match='lacks the column "m3"'):
        classify(card, table_of(new.drop(columns="m3")), key, pool, Watch())


def test_a_model_that_reads_no_column_needs_none(pool):
    stump = ModelSpec("tree", {"leaf": 100})
    card = Scorecard(fitted_here(study_of(markers(60, 0), [stump])))
    assert used_columns(card.result, "tree", pool, Watch()) == []
    classified = classify(card, table_of(pd.DataFrame({"other": range(20), "name": "x"})), "tree", pool, Watch())
    assert classified.frame["p_sick"].nunique() == 1
    assert not classified.cautions
