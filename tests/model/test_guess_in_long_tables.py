import numpy as np
import pytest

from model.data.target import guess_target
from tests.tables import mixed, table_of


@pytest.mark.parametrize("turns", [["case", "control"], [None, "case", "control", "case", "control"]])
def test_an_outcome_whose_values_take_turns_is_still_proposed(turns):
    frame = mixed(20_000).assign(outcome=np.resize(np.array(turns, object), 20_000))
    assert guess_target(table_of(frame)) == "outcome"
