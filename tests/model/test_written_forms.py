"""Ticked options, durations, worded dates, serial numbers and percentages."""

import datetime
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from model.data import dates, stored
from model.data.cells import as_texts
from model.data.check.review import review
from model.data.column import Style
from model.data.edits import edited_table
from model.data.encode import build_dataset, feature_values
from model.data.kinds import read_column
from model.data.matching import match_columns
from model.data.read import read_pasted, typed_case
from model.recipe import Recipe

WORDS = ["Bike", "Bus", "Car (own, hired)", "Ferry", "Train", "Walk"]
CODES = ["1", "2", "3", "4", "5", "12"]
RECIPE = Recipe().but(target="y")
FIRST_RULES = Style(first_rules_only=True)


def column_of(cells, style=Style()):  # noqa: B008
    is_text = all(isinstance(cell, str) for cell in cells)
    return read_column("x", as_texts(cells) if is_text else stored.mixed_cells(cells, list(map(str, cells))), style)


def table_of(cells, like=None, separator=",", **others):
    frame = pd.DataFrame({"x": cells, "y": np.resize(["a", "b"], len(cells))} | others)
    return read_pasted(frame.to_csv(index=False, sep=separator), like=like)


def matched(first, second, recipe=RECIPE):
    return match_columns(edited_table(first, recipe), second, recipe, ["x"], ())


def survey(options, separator, rows=120):
    ticks = np.random.default_rng(1).random((rows, len(options))) < 0.4
    return [separator.join(itertools.compress(options, row)) for row in ticks], ticks


@pytest.mark.parametrize("options", [WORDS, CODES])
@pytest.mark.parametrize("separator", [",", ", ", ";", " | "])
@pytest.mark.parametrize("rows", [30, 4_000])
def test_each_ticked_option_is_a_yes_or_no_feature(options, separator, rows):
    cells, ticks = survey(options, separator, rows)
    table = table_of(cells)
    checked = review(table, RECIPE)
    dataset = build_dataset(table, RECIPE, checked)
    assert [feature.name for feature in dataset.features] == [f"x ({option})" for option in options]
    assert (dataset.values == ticks).all()
    assert [found.kind for found in checked.findings if found.column == "x"] == ["ticked_options"]
    assert table.style.decimal is None


def test_pairs_of_codes_are_options_even_in_a_file_with_decimal_commas():
    pairs = [",".join(pair) for pair in itertools.combinations("12345", 2)] + list("12345")
    table = table_of(pairs * 2, separator=";", weight=[f"{60 + row},5" for row in range(30)])
    assert table["x"].ticks.options == tuple("12345")
    assert table["weight"].values[0] == 60.5


def test_codes_that_a_workbook_stored_as_a_number_are_still_two():
    cells, ticks = survey(CODES[:5], ",")
    as_stored = {1: int, 3: lambda cell: float(cell.replace(",", "."))}
    column = column_of([as_stored.get(len(cell), str)(cell) for cell in cells])
    assert (feature_values([column], np.arange(len(cells))) == ticks).all()


@pytest.mark.parametrize(
    "cells",
    [
        [f"{whole},{tenth}" for whole in range(1, 6) for tenth in range(1, 10)],
        ["0,5", "1", "1,5", "2", "2,5", "3", "3,5", "4", "4,5"] * 5,
        [f"1,{tenth}" for tenth in range(2, 10)] * 5,
        [f"{number:,}" for number in range(900, 9_000_000, 77_001)],
        [f"{last}, {first}" for last in ("Smith", "Lee", "James", "Roy") for first in ("John", "Ann", "James", "Eve")],
        ["Paris, France", "Lyon, France", "France", "Rome, Italy", "Milan, Italy", "Austin, Texas, USA", "USA"] * 9,
        [";".join(order) for order in itertools.permutations(WORDS[:4])] * 2,
        ["Yes, often", "Yes, rarely", "No, never", "No, rarely", "Yes", "No"] * 9,
        ["A|A", "A|G", "G|A", "G|G"] * 9,
    ],
)
def test_look_alikes_are_no_options(cells):
    assert table_of(cells, separator="\t")["x"].kind == column_of(cells, FIRST_RULES).kind != "options"


def test_options_can_be_read_as_categories_again():
    table = table_of(survey(WORDS, ";")[0])
    (note,) = (found for found in review(table, RECIPE).findings if found.kind == "ticked_options")
    column = edited_table(table, note.remedies[0].apply(RECIPE))["x"]
    assert (column.kind, column.ticks) == ("category", None)
    assert "Bike;Bus" in column.levels


def test_new_rows_tick_the_options_of_the_first_table():
    first = table_of(survey(WORDS, "; ")[0])
    matching = matched(first, table_of(["walk; Bike", "Bus; Rocket", "", "Train, Bus", "Car (own, hired)"], first))
    assert feature_values([matching.columns["x"]], np.arange(5)).tolist() == [
        [1, 0, 0, 0, 0, 1],
        [0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0],
        [0, 1, 0, 0, 1, 0],
        [0, 0, 1, 0, 0, 0],
    ]
    assert matching.unseen["x"].tolist() == [False, True, False, False, False]


@pytest.mark.parametrize(("cell", "ticks"), [("4,1", "100100"), ("1.4", "100100"), ("12", "000001"), ("", "000000")])
def test_a_typed_case_ticks_codes(cell, ticks):
    first = table_of(survey(CODES, ",")[0])
    column = matched(first, typed_case({"x": cell}, first, ",")).columns["x"]
    assert feature_values([column], np.arange(1))[0].tolist() == list(map(int, ticks))


def test_answers_written_in_by_one_row_count_together():
    column = column_of([*survey(WORDS, ",")[0], "Bus,my horse", "a canoe"])
    assert column.ticks.options == (*WORDS, "(other)")
    assert feature_values([column], np.arange(119, 122))[:, -1].tolist() == [0, 1, 1]


def test_an_option_that_gives_the_class_away_is_doubted(tenfold):
    cells, ticks = survey(WORDS, ", ", 200)
    frame = pd.DataFrame({"travel": cells, "age": np.random.default_rng(0).normal(40, 9, 200), "y": ticks[:, 1]})
    frame.to_csv("s.csv", index=False)
    assert tenfold("run s.csv --target y --classifiers logistic --folds 3 --out out") == 0
    assert pd.read_csv("out/columns.csv").set_index("column")["role"]["travel"] == "ignored"


def test_a_saved_project_classifies_new_rows_by_their_options(tenfold):
    cells, ticks = survey(WORDS, ", ")
    is_yes = ticks[:, 1] & ~ticks[:, 4]
    pd.DataFrame({"x": cells, "y": np.where(is_yes, "yes", "no")}).to_csv("s.csv", index=False)
    pd.DataFrame({"x": ["Walk, Bus", "Train, Bus", "Rocket"]}).to_csv("new.csv", index=False)
    assert (
        tenfold("run s.csv --target y --classifiers tree --folds 3 --save p.tenfold --out out --why 1 --explain") == 0
    )
    (reasons,) = (frame for frame in map(pd.read_csv, Path("out").glob("*.csv")) if "contribution" in frame)
    assert reasons["value"].tolist() == ["; ".join(itertools.compress(WORDS, ticks[0]))]
    assert tenfold("predict p.tenfold new.csv --out answers.csv") == 0
    answers = pd.read_csv("answers.csv")
    assert answers["predicted"].tolist() == ["yes", "no", "no"]
    assert answers["warning"].notna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["52:10", "1:04:30", "48:00"], [3_130, 3_870, 2_880]),
        (["3:45", "12:10", "1:04:30"], [225, 730, 3_870]),
        (["52:10", datetime.time(1, 4, 30)], [3_130, 3_870]),
        (["1:23.45", "1:24", "0:59,5"], [83.45, 84, 59.5]),
        (["125:30:00", "26:00:00.5", "30:15", "2 days, 3:00:00"], [451_800, 93_600.5, 108_900, 183_600]),
        (["9:30", "14:15:20", "19:30"], [34_200, 51_320, 70_200]),
        (["1:30", "2:00", "1:45:30", "-0:30"], [5_400, 7_200, 6_330, -1_800]),
    ],
)
def test_durations_are_hours(cells, seconds):
    assert column_of(cells).values * 3_600 == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("known", "new", "hours"),
    [
        (["52:10", "1:04:30", "48:00"], ["52:30", "52:30"], [0.875, 0.875]),
        (["0:52:10", "1:04:30", "0:48:00"], ["52:30"], [0.875]),
        (["52:10", "61:04:30", "48:00"], ["52:30", "1:30:00"], [52.5, 1.5]),
        (["52:10", "58:00", "48:00"], ["52:30", "1:04:30"], [52.5, 64.5]),
        (["9:10", "18:00", "12:00"], ["9:30", "0:15:00"], [9.5, 0.25]),
    ],
)
def test_new_times_mean_what_they_meant_in_the_first_table(known, new, hours):
    first = table_of(known)
    assert matched(first, table_of(new, first)).columns["x"].values == pytest.approx(hours)


@pytest.mark.parametrize(
    "cell",
    [
        *("5. März 2024", "5 mars 2024", "5 de marzo de 2024", "05-mrt-24", "5 marca 2024 r.", "5. března 2024"),
        *("5 марта 2024 г.", "5. maaliskuuta 2024", "05MAR2024", "Dienstag, 5. März 2024", "March 5th, 2024"),
        *("2024-03-05T01:00:00+01", "2024/03/05 1:00:00 AM GMT+1", "04.03.2024 19:00 EST", "2024-03-05 05:30 +0530"),
        *("Tue Mar 05 2024 01:00:00 GMT+0100 (Central European Time)", "Mon, 04 Mar 2024 16:00:00 -0800"),
        *("2024-03-05T01:00+01:00[Europe/Paris]", "5 mars 2024 à 01:00 CET", "2024-03-04 7:00 PM UTC-5"),
    ],
)
def test_worded_dates_and_zones_give_the_right_moment(cell):
    column = column_of([cell, "2024-03-05 00:00", cell, "2024-03-05 02:00+02:00", "2024-03-05 00:00:00"])
    assert set(map(dates.label, column.values)) == {"2024-03-05"}


def test_months_that_start_alike_stay_apart():
    cells = ["1er juin 2024", "1 juil. 2024", "1. marraskuuta 2024", "1. června 2024", "1. července 2024", "déc. 2024"]
    assert (dates.month_and_weekday(column_of(cells).values)[0] + 1).tolist() == [6, 7, 11, 6, 7, 12]
    assert column_of(["12 Main 2024", "3 boxes 12", "5 marbles 20"] * 4).kind == "category"


@pytest.mark.parametrize("serial", ["45356", 45356])
@pytest.mark.parametrize("day", ["14/02/2024", datetime.date(2024, 2, 14)])
def test_serial_numbers_among_dates_are_dates(serial, day):
    column = column_of([day, serial, "15/02/2024", "45357.5", "45358"])
    assert list(map(column.shown, range(4))) == ["2024-02-14", "2024-03-05", "2024-02-15", "2024-03-06 12:00:00"]


def test_other_numbers_are_no_serials():
    days = [f"2024-02-{day}" for day in range(10, 28)]
    assert column_of([*days, "99999", "2024"]).unreadable.tolist() == [18, 19]
    assert column_of([*days[:2], *map(str, range(20_000, 30_000, 250))]).kind == "number"


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([0.87, "15%", 1, 0, 1.2], [87, 15, 100, 0, 120]),
        (["0.87", "15 %", "0.5", "0.29", "40"], [87, 15, 50, 29, 40]),
        ([0.005, "0.7%", 0.012], [0.5, 0.7, 1.2]),
        ([87, "15%", 40], [87, 15, 40]),
        (["0.8", "1.2%", "0.3"], [0.8, 1.2, 0.3]),
        (["2", "60%", "5"], [2, 60, 5]),
    ],
)
def test_fractions_beside_percentages_share_their_scale(cells, values):
    assert column_of(cells).values.tolist() == values


@pytest.mark.parametrize(
    ("cells", "as_written"),
    [
        (["52:30", "1:04:30", "1:10:00"], 52.5),
        (["0.87", "15%", "20%"], 0.87),
        (["45356", "2024-02-14", "2024-02-15", "2024-02-16"], np.nan),
    ],
)
def test_a_conversion_is_reported_can_be_reversed_and_spares_released_projects(cells, as_written):
    table = table_of(cells * 2 + cells[1:] * 20)
    (note,) = (found for found in review(table, RECIPE).findings if found.kind == "mixed_forms")
    assert cells[0] in note.message
    np.testing.assert_equal(edited_table(table, note.remedies[0].apply(RECIPE))["x"].values[0], as_written)
    np.testing.assert_equal(column_of(cells, FIRST_RULES).values[0], as_written)
