import pandas as pd
import pytest

from model.charts import insight
from model.metrics import METRICS


def importance(losses):
    frame = pd.DataFrame({"column": list("abcd"), "importance": losses, "spread": 0.01, "set": ""})
    return insight.importance(frame, "tree", METRICS["accuracy"])


def test_columns_that_lose_nothing_are_named_in_the_caption_and_get_no_bar():
    chart = importance([0.3, 0.02, 0.0, -0.01])
    assert chart.labels == ["a", "b"]
    assert '"c" and "d"' in chart.caption
    assert len(chart.frame()) == 4


@pytest.mark.parametrize(
    ("wanted", "classes", "tints"),
    [("yes", ("no", "yes"), [1, 0]), ("no", ("no", "yes"), [0, 1]), ("c", ("a", "b", "c"), [2, "faint"])],
)
def test_a_weight_has_the_colour_of_the_class_that_it_speaks_for(wanted, classes, tints):
    chart = insight.weights(pd.DataFrame({"term": ["up", "down"], "weight": [2.0, -1.0]}), "logistic", wanted, classes)
    assert chart.sets[0].tints == tints
    assert list(chart.meanings) == tints
