import numpy as np
import pandas as pd
import pytest
from scipy.stats import contingency, f_oneway

from model.data import describe, search
from model.data.labels import guess_positive
from model.data.target import guess_target
from model.errors import InputError, MeasurementError
from model.recipe import ColumnEdit
from model.watch import Watch
from tests.tables import at_positions, draft_of, mixed, study_of, table_of


def classes(frame, **choices):
    target = draft_of(frame, **choices).review.target
    return dict(zip(target.names, target.counts.tolist(), strict=True))


def test_a_measurement_is_refused_as_a_target_until_it_is_cut():
    frame = pd.DataFrame({"x": np.sin(range(100)), "mark": np.arange(100) + 0.5})
    assert isinstance(draft_of(frame).review.problem, MeasurementError)
    cut = classes(frame, columns={"mark": ColumnEdit(cuts=(70.5, 50))})
    assert cut == {"under 50": 50, "50 to under 70.5": 20, "70.5 or more": 30}


def test_numeric_labels_are_classes_under_their_plain_names():
    assert classes(pd.DataFrame({"x": range(12), "y": ["1.0", "2.0", "10.0", "1", "NA", "2"] * 2})) == {
        "1": 4,
        "2": 4,
        "10": 2,
    }


def test_classes_can_be_merged_and_left_out_and_rows_too():
    frame = pd.DataFrame({"x": np.sin(range(40)), "y": list("abcd") * 10})
    edit = ColumnEdit(renames=(("a", "ab"), ("b", "ab")))
    assert classes(frame, columns={"y": edit}, left_out_classes=("d",), left_out_rows=at_positions(0, 2)) == {
        "ab": 19,
        "c": 9,
    }


def test_a_value_marked_as_missing_is_missing_however_it_is_written():
    frame = pd.DataFrame({"x": ["0", "0.0", "5", "40", "7"] * 4, "y": list("ab") * 10})
    draft = draft_of(frame, columns={"x": ColumnEdit(missing=("0", "40"))})
    np.testing.assert_array_equal(draft.table["x"].values[:5], [np.nan, np.nan, 5, np.nan, 7])
    assert draft.source.table["x"].missing_count == 0


@pytest.mark.parametrize(("way", "value"), [("median", 3), ("mean", 4), ("zero", 0)])
def test_missing_numbers_are_filled_as_chosen(way, value):
    frame = pd.DataFrame({"x": [1, 3, 8, np.nan] * 5, "y": list("aabbb") * 4})
    preparation = study_of(frame, columns={"x": ColumnEdit(fill=way)}).data.training_set(-1).preparation
    filled, given = preparation.matrix(np.array([[np.nan], [value]]), "scaled")[:, 0]
    assert filled == given


def test_a_date_gives_elapsed_time_month_and_weekday():
    frame = mixed(30).assign(day=pd.date_range("2024-02-29", periods=30))[["day", "outcome"]]
    dataset = study_of(frame).dataset
    elapsed, month, weekday = dataset.values[0]
    assert (elapsed, dataset.features[1].levels[int(month)], dataset.features[2].levels[int(weekday)]) == (
        19_782,
        "February",
        "Thursday",
    )


def test_dates_in_doubt_stop_a_comparison_until_their_order_is_chosen():
    frame = mixed(24).assign(day=[f"0{row % 9 + 1}/1{row % 3}/2024" for row in range(24)])
    with pytest.raises(InputError, match="day or the month"):
        study_of(frame, target="outcome")
    assert (
        study_of(frame, target="outcome", columns={"day": ColumnEdit(dates="mdy")}).draft.table["day"].shown(0)
        == "2024-01-10"
    )


@pytest.mark.parametrize(
    ("names", "counts", "positive"),
    [
        (["no", "yes"], [1, 9], "yes"),
        (["0", "1"], [1, 9], "1"),
        (["ill", "not ill"], [9, 1], "ill"),
        (["1", "2"], [9, 1], "2"),
        (["cat", "dog", "eel"], [5, 2, 5], "dog"),
    ],
)
def test_the_class_to_look_for(names, counts, positive):
    assert names[guess_positive(names, counts)] == positive


def test_the_first_guess_of_the_target_prefers_an_outcome_to_the_last_column():
    frame = mixed(60)
    assert guess_target(table_of(frame[["n0", "outcome", "c0"]])) == "outcome"
    assert guess_target(table_of(frame[["c1", "n0", "n1"]])) == "c1"


def test_associations_agree_with_scipy():
    frame = mixed(200)
    table, rows = table_of(frame), np.arange(200)
    statistic = f_oneway(*(part for _, part in frame.groupby("outcome")["n0"])).statistic
    assert describe.association(table["n0"], table["n1"], rows) == pytest.approx(frame["n0"].corr(frame["n1"]))
    # Epsilon squared from the F statistic, with 1 and 198 degrees of freedom.
    assert describe.association(table["n0"], table["outcome"], rows) == pytest.approx(
        np.sqrt((statistic - 1) / (statistic + 198))
    )
    phi_squared = contingency.association(pd.crosstab(frame["c0"], frame["outcome"])) ** 2
    expected = np.sqrt((phi_squared - 4 / 199) / (1 - 1 / 199))
    assert describe.association(table["c0"], table["outcome"], rows) == pytest.approx(expected)


def test_corrected_associations_match_worked_examples():
    # Counts 8 2 / 2 8: phi squared is 0.36, so V squared is (0.36 - 1/19) / (18/19) = 5.84 / 18.
    table = table_of(pd.DataFrame({"a": list("p" * 10 + "q" * 10), "b": list("x" * 8 + "y" * 10 + "x" * 2)}))
    assert describe.association(table["a"], table["b"], np.arange(20)) == pytest.approx((5.84 / 18) ** 0.5)
    assert describe.association(table["a"], table["a"], np.arange(20)) == pytest.approx(1)
    # Sums of squares: 54 between three groups and 6 within, so epsilon squared is (54 - 2 * 1) / 60.
    table = table_of(pd.DataFrame({"x": range(1, 10), "g": list("pppqqqrrr")}))
    assert describe.association(table["x"], table["g"], np.arange(9)) == pytest.approx((52 / 60) ** 0.5)
    assert np.isnan(describe.association(table["x"], table["g"], np.array([0, 3, 6])))


@pytest.mark.parametrize("other", ["n0", "c0", "outcome"])
def test_a_random_column_of_many_names_goes_with_nothing(other):
    found = []
    for seed in range(9):
        names = np.char.add("name ", np.random.default_rng([seed, 1]).integers(0, 216, 1_800).astype(str))
        table = table_of(mixed(1_800, seed).assign(name=names))
        found.append(describe.association(table["name"], table[other], np.arange(1_800)))
    assert np.mean(found) < 0.1


def test_summaries_and_correlations_skip_rows_that_are_left_out():
    kept = mixed(60)
    others = mixed(6, seed=1).assign(n0=9_999, n2=np.nan, c0="moon", outcome=["yes", "no", "odd", "odd", "", ""])
    whole = draft_of(pd.concat([others, kept]), left_out_rows=at_positions(0, 1), left_out_classes=("odd",))
    plain = draft_of(kept)
    pd.testing.assert_frame_equal(*(describe.column_summary(own.table, own.review) for own in (whole, plain)))
    np.testing.assert_allclose(*(describe.associations(own.table, own.review).strengths for own in (whole, plain)))


def test_sorting_puts_missing_values_last_and_finding_ignores_case():
    table = table_of(pd.DataFrame({"x": [2, np.nan, 10, 1], "y": ["Oak", "elm", "oak tree", "ash"]}))
    assert search.sorted_rows(table["x"], descending=True).tolist() == [2, 0, 3, 1]
    assert search.rows_holding(table, "OAK", Watch()).tolist() == [True, False, True, False]
