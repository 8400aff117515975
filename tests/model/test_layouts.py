"""Rows of headings, totals, legends, stray quotation marks and samples in columns."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.data.read import read_pasted, read_table, read_test_file
from model.errors import InputError
from model.recipe import Reading
from model.watch import Watch

RANDOM = np.random.default_rng(0)
NAMES = ["name", "kind", "weight", "seeds"]
ROWS = [
    [f"P{row}", ["Oak", "Elm", "Ash"][row // 8], round(RANDOM.normal(50, 9), 1), int(RANDOM.integers(1, 30))]
    for row in range(24)
]
LEAVES = [[f"P{row}", *RANDOM.normal(20, 4, 4).round(1).tolist(), ["ill", "well"][row % 2]] for row in range(20)]
ANSWERS = [
    [["Yes", "No"][row % 2], ["Red", "Blue", "Green"][row % 3], ["Often", "Never"][row // 9]] for row in range(18)
]


def written(lines, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(lines)
    return text.getvalue()


def read(lines, like=None, **reading):
    return read_pasted(written(lines), Reading(**reading), like=like)


def cells(table):
    return [
        list(row)
        for row in zip(*(column.texts(np.arange(len(table))).to_pylist() for column in table.columns), strict=True)
    ]


def as_text(lines):
    return [list(map(str, line)) for line in lines]


def workbook(path, lines, *merged):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append([None if cell == "" else cell for cell in line])
    for span in merged:
        book.active.merge_cells(span)
    book.save(path)
    return path


JOINED = ["id", "Leaf - length", "Leaf - width", "Petal - length", "Petal - width", "health"]
PARTS = ["length", "width"] * 2
QUESTIONS = ["Do you swim?", "Which colour do you like?", "How often do you run?"]
TAGS = [f'{{"ImportId":"QID{number}"}}' for number in range(3)]
HEADINGS = [
    ([["Q1", "Q2", "Q3"], QUESTIONS, TAGS], ANSWERS, ["Q1", "Q2", "Q3"]),
    ([["Q1", "Q2", "Q3"], QUESTIONS], ANSWERS, ["Q1", "Q2", "Q3"]),
    ([QUESTIONS, ["Response"] * 3], ANSWERS, QUESTIONS),
    (
        [["ID", "Swim?", "Pets?", "", "Run?"], ["", "Response", "Cat", "Dog", "Response"]],
        [[100 + at, a, "Cat" * (at % 2), "Dog" * (at % 3 > 0), c] for at, (a, _, c) in enumerate(ANSWERS)],
        ["ID", "Swim?", "Pets? - Cat", "Pets? - Dog", "Run?"],
    ),
    ([["id", "Leaf", "", "Petal", "", "health"], ["", *PARTS, ""]], LEAVES, JOINED),
    ([["", "Leaf", "", "Petal", "", ""], ["id", *PARTS, "health"]], LEAVES, JOINED),
    ([["id", "Leaf", "Leaf", "Petal", "Petal", "health"], ["", *PARTS, ""]], LEAVES, JOINED),
    (
        [["id", "Yield", "", "", "", "health"], ["", 2020, 2021, 2022, 2023, ""]],
        LEAVES,
        ["id", *(f"Yield - {year}" for year in range(2020, 2024)), "health"],
    ),
    (
        [["id", "May", "", "", "", "health"], ["", "Leaf", "", "Petal", "", ""], ["", *PARTS, ""]],
        LEAVES,
        ["id", *(f"May - {name}" for name in JOINED[1:5]), "health"],
    ),
]


@pytest.mark.parametrize("titles", [[], [["Spring survey"]], [["Spring survey"], []]])
@pytest.mark.parametrize(("headings", "rows", "names"), HEADINGS)
def test_rows_of_headings_give_one_name_for_each_column_in_every_such_file(titles, headings, rows, names):
    table = read(titles + headings + rows)
    assert (table.names, cells(table)) == (names, as_text(rows))
    assert "are read as headings" in table.origin.notes[0]
    for count in (1, 2, 9):
        second = read(titles + headings + rows[:count], like=table)
        assert (second.names, cells(second)) == (names, as_text(rows[:count]))


def test_merged_headings_keep_both_parts(tmp_path):
    lines = [["id", "Leaf", "", "Petal", "", "health"], ["", *PARTS, ""], *LEAVES]
    table = read_table(workbook(tmp_path / "t.xlsx", lines, "A1:A2", "B1:C1", "D1:E1", "F1:F2"))
    assert (table.names, len(table)) == (JOINED, 20)


def test_the_header_row_takes_names_from_one_row_and_new_rows_follow():
    lines = [["", "Leaf", "", "Petal", "", ""], ["id", "a", "b", "c", "d", "health"], *LEAVES]
    table = read(lines, header_row=2)
    assert table.names == read(lines, like=table).names == lines[1]
    assert read(lines).find("health") == "Petal - health"


@pytest.mark.parametrize(
    "lines",
    [
        [["Site: Leeds", "", "Date: 3 May", ""], NAMES, *ROWS],
        [["Exported", "by the lab", "", ""], NAMES, *ROWS],
        [["name", "", "weight", "seeds"], *ROWS],
        [["a", "b", "c", "d"], ["The first plant", "Silver birch", "", ""], *ROWS[1:]],
    ],
)
def test_titles_and_odd_first_rows_are_no_headings(lines):
    table = read(lines)
    assert (len(table), table.origin.notes) == (24, ())
    assert not any(" - " in name for name in table.names)


def with_subtotals(label, function=np.sum, above=False):
    lines = []
    for start in range(0, 24, 8):
        block = ROWS[start : start + 8]
        total = [*label(block[0][1]), *(round(float(function([row[at] for row in block])), 2) for at in (2, 3))]
        lines += [total, *block] if above else [*block, total]
    return [NAMES, *lines]


@pytest.mark.parametrize(
    "lines",
    [
        with_subtotals(lambda kind: ["", f"{kind} Total"]),
        with_subtotals(lambda kind: ["", f"{kind} Ergebnis"]),
        with_subtotals(lambda kind: ["", f"Total {kind}"], above=True),
        with_subtotals(lambda kind: ["", f"{kind} Average"], np.mean),
        with_subtotals(lambda kind: ["", f"{kind} Max"], np.max),
        with_subtotals(lambda kind: ["Sous-total", kind]),
        with_subtotals(lambda kind: ["Итого", ""]),
        with_subtotals(lambda kind: ["小计", ""]),
        with_subtotals(lambda kind: ["Subtotal", ""], lambda values: 1),
    ],
)
def test_subtotals_are_left_out_unless_they_are_to_be_kept(lines):
    assert cells(read(lines)) == as_text(ROWS)
    assert "3 lines of subtotals" in read(lines).origin.notes[0]
    assert len(read(lines, keep_lines=True)) == 27


def test_subtotals_add_up_with_decimal_commas():
    text = written(with_subtotals(lambda kind: ["Summe", kind]), ";").replace(".", ",")
    assert read_pasted(text)["weight"].values.tolist() == [row[2] for row in ROWS]


@pytest.mark.parametrize("name", ["Max", "Min", "Sum", "SD", "Total", "Max Weber", "Total Recall"])
@pytest.mark.parametrize("place", [11, 24])
def test_a_row_of_data_with_the_name_of_a_statistic_stays(name, place):
    assert len(read([NAMES, *ROWS[:place], [name, "Oak", 48.5, 7], *ROWS[place:]])) == 25


def test_a_last_line_is_a_maximum_only_if_its_numbers_are():
    largest = ["Max", "", *(max(row[at] for row in ROWS) for at in (2, 3))]
    assert len(read([NAMES, *ROWS, largest])) == 24
    assert len(read([NAMES, *ROWS, ["Max", "", 48.5, 7]])) == 25
    assert len(read([NAMES, *ROWS, ["Max", "", 48.5, 7], ["Total", "", 1, 2]])) == 25


def test_total_can_be_a_category():
    rows = [[row[0], ["Total", "Subtotal", "Partial", "None"][at % 4], *row[2:]] for at, row in enumerate(ROWS)]
    assert cells(read([NAMES, *rows[::-1]])) == as_text(rows[::-1])


def beside(side):
    return [[*line, "", *(side[at] if at < len(side) else ["", ""])] for at, line in enumerate([NAMES, *ROWS])]


@pytest.mark.parametrize("top", [0, 3])
def test_a_legend_beside_the_table_is_left_out(top):
    lines = beside([["", ""]] * top + [["Key", ""], ["1", "small"], ["2", "large"]])
    table = read(lines)
    assert (table.names, cells(table)) == (NAMES, as_text(ROWS))
    assert "legend" in table.origin.notes[0]
    assert len(read(lines, keep_lines=True).names) == 6


def test_columns_of_data_beyond_an_empty_one_stay():
    assert len(read(beside([["site", "note"]] + [["north", ""]] * 24)).names) == 6
    assert len(read(beside([["note", "by"]] + [["wet", "Al"], *[["", ""]] * 6] * 3)).names) == 6


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize(
    "marks",
    [
        {(3, 1): '"', (15, 1): '"'},
        {(3, 3): '"', (4, 3): '"', (5, 3): '"'},
        {(3, 0): '"', (3, 1): '"'},
        {(23, 3): '"'},
        {(2, 1): '"Oak'},
        {(2, 1): '"Oak', (9, 1): '"Elm'},
        {(2, 1): '"Oak', (6, 1): 'Oak 5"'},
        {(2, 1): 'Oak 5"', (9, 0): '7" pot', (12, 1): 'Elm 5"'},
    ],
)
def test_stray_quotation_marks_swallow_no_rows(separator, marks):
    rows = [[marks.get((at, place), str(cell)) for place, cell in enumerate(row)] for at, row in enumerate(ROWS)]
    assert cells(read_pasted("\n".join(map(separator.join, [NAMES, *rows])) + "\n")) == rows


@given(st.lists(st.text('ab ,"\n', max_size=12), min_size=6, max_size=6), st.integers(0, 3))
def test_properly_quoted_cells_may_hold_anything(texts, place):
    rows = as_text(ROWS)
    for row, text in zip(rows[8:], texts, strict=False):
        row[place] = text
    table = read([NAMES, *rows], separator=",", keep_lines=True)
    assert cells(table) == [[cell.strip() for cell in row] for row in rows]


TURNED = [list(line) for line in zip(NAMES, *ROWS, strict=True)]


def test_a_turned_table_is_the_same_table(tmp_path):
    pd.DataFrame(as_text(TURNED[1:]), columns=TURNED[0]).to_parquet(tmp_path / "t.parquet")
    paths = (workbook(tmp_path / "t.xlsx", [["Harvest"], [], *TURNED]), tmp_path / "t.parquet")
    for table in (read(TURNED, transpose=True), *(read_table(path, Reading(transpose=True)) for path in paths)):
        assert (table.names, table.origin.class_rows) == (NAMES, ())
        assert table["weight"].values.tolist() == [row[2] for row in ROWS]
        assert table["kind"].levels == ["Ash", "Elm", "Oak"]


@pytest.mark.parametrize("lines", [TURNED, [NAMES, *ROWS]])
def test_a_test_file_beside_a_turned_table_may_lie_either_way(tmp_path, lines):
    (tmp_path / "t.csv").write_text(written(lines), newline="")
    table = read_test_file(tmp_path / "t.csv", Reading(transpose=True), Watch(), read(TURNED, transpose=True))
    assert cells(table) == as_text(ROWS)


def test_a_row_given_as_a_column_is_refused_with_the_way_out():
    table = read(TURNED + [[f"gene {at}", *RANDOM.normal(size=24).round(2)] for at in range(9)])
    assert table.origin.class_rows == ("kind",)
    for name in ("Kind", "gene 3"):
        with pytest.raises(InputError, match="names a row") as refusal:
            table.find(name)
        assert refusal.value.options == "--transpose"
    with pytest.raises(InputError, match="has no column"):
        table.find("colour")


def test_a_wide_table_with_units_does_not_look_turned():
    rows = [[f"P{at}", *RANDOM.normal(size=12).round(2)] for at in range(9)]
    assert read([["id", *"abcdefghijkl"], ["unit", *["mg", "kg"] * 6], *rows]).origin.class_rows == ()
