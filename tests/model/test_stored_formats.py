"""Workbooks, SPSS, Stata and ARFF files as other programs write them."""

import datetime
import re
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from model.data import stored
from model.data.cells import as_text
from model.data.kinds import read_column
from model.data.read import read_pasted, read_table
from model.data.shaping.join import joined
from model.errors import InputError
from model.experiment.study import Source
from model.export.project import Project, open_project, save_project
from model.recipe import Reading, Recipe
from model.watch import Watch

ROWS = [["dose", "arm"], *([row + 0.5, "ab"[row % 2]] for row in range(30))]
FUELS = {1: "Gas", 2: "Wood", 3: "Oil"}


def shown(table, name):
    return [table[name].shown(row) for row in range(len(table))]


def workbook(tmp_path, change):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    change(book)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def sav(tmp_path, columns, name="t.sav", **options):
    pyreadstat.write_sav(pd.DataFrame(columns), tmp_path / name, **options)
    return tmp_path / name


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_when_chosen(tmp_path, state):
    def add(book):
        sheet = book.create_sheet("old")
        sheet.sheet_state = state
        for row in ROWS + ROWS[1:]:
            sheet.append(row)

    path = workbook(tmp_path, add)
    assert len(read_table(path)) == 30
    assert 'hidden sheet "old"' in read_table(path).origin.notes[0]
    assert len(read_table(path, Reading(sheet="old"))) == 60


def test_errors_and_formulas_without_a_value_are_counted_by_column(tmp_path):
    def spoil(book):
        for cell, value in {"A3": "#DIV/0!", "A9": "#N/A", "B4": "=A1", "B5": "=A1", "B6": "=A1"}.items():
            book.active[cell] = value

    table = read_table(workbook(tmp_path, spoil))
    assert [column.missing_count for column in table.columns] == [2, 3]
    errors, formulas = table.origin.notes
    assert '(#DIV/0! and #N/A) taken as missing: 2 in "dose" (first in A3)' in errors
    assert 'no stored value taken as missing: 3 in "arm" (first in B4)' in formulas


@pytest.mark.parametrize(("results", "missing"), [([0, 0, 0], 3), ([0, 2, 0], 0)])
def test_zeros_are_placeholders_only_if_no_formula_has_a_result(tmp_path, results, missing):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for top, row in enumerate(ROWS):
            sheet.write_row(top, 0, row)
        for top, result in enumerate(results, 1):
            sheet.write_formula(top, 0, "=1+1", None, result)
    table = read_table(tmp_path / "t.xlsx")
    assert (table["dose"].missing_count, len(table.origin.notes)) == (missing, bool(missing))


@pytest.mark.parametrize("cell", ["XFD1048576", "A1048576", "XFD2", "Z5000"])
def test_a_stray_cell_is_named_and_left_out_whatever_size_the_sheet_declares(tmp_path, cell):
    path = workbook(tmp_path, lambda book: book.active.__setitem__(cell, "x"))
    with zipfile.ZipFile(path) as honest, zipfile.ZipFile(tmp_path / "u.xlsx", "w") as copy:
        for member in honest.namelist():
            copy.writestr(member, re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1"', honest.read(member)))
    table = read_table(tmp_path / "u.xlsx")
    assert (len(table), table.names) == (30, ["dose", "arm"])
    assert cell in table.origin.notes[0]


def test_a_row_of_data_far_down_is_kept(tmp_path):
    def add(book):
        book.active["A3000"], book.active["B3000"] = 7, "a"

    table = read_table(workbook(tmp_path, add))
    assert (len(table), table.origin.notes) == (31, ())


def test_a_table_below_many_empty_rows_is_found(tmp_path):
    table = read_table(workbook(tmp_path, lambda book: book.active.insert_rows(1, 150)))
    assert (len(table), table.names) == (30, ["dose", "arm"])


def test_a_sheet_too_spread_out_is_refused_by_its_cell_and_spares_the_others(tmp_path):
    path = workbook(tmp_path, lambda book: book.create_sheet("far").__setitem__("XFD1048576", 1))
    assert len(read_table(path)) == 30
    with pytest.raises(InputError, match="cell XFD1048576"):
        read_table(path, Reading(sheet="far"))


def test_a_stray_cell_of_an_open_document_is_left_out(tmp_path):
    def cells(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return "".join(map(cell.format, texts))

    rows = "".join(f"<table:table-row>{cells(*row)}</table:table-row>" for row in ROWS)
    rows += '<table:table-row table:number-rows-repeated="1048544"><table:table-cell/></table:table-row>'
    rows += f'<table:table-row><table:table-cell table:number-columns-repeated="1023"/>{cells("x")}</table:table-row>'
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="s">{rows}</table:table></office:body>')
    table = read_table(tmp_path / "t.ods")
    assert len(table) == 30
    assert "AMJ1048576" in table.origin.notes[0]


@pytest.mark.parametrize("display", ["[h]:mm:ss", "h:mm", "mm:ss.0"])
def test_excel_durations_keep_whole_days_and_tenths_of_a_second(tmp_path, display):
    hours = [27.5, 207.9 / 3600, 24, 3, 100.25] * 6

    def fill(book):
        for row, value in enumerate(hours, 2):
            book.active.cell(row, 1, value / 24).number_format = display

    column = read_table(workbook(tmp_path, fill))["dose"]
    assert column.values == pytest.approx(hours)
    assert column.cell(0) == "27:30:00"


@pytest.mark.parametrize("display", ["TIME8", "DTIME12", "MTIME8.1"])
def test_spss_durations_keep_whole_days_and_tenths_of_a_second(tmp_path, display):
    table = read_table(sav(tmp_path, {"stay": [99_000, 207.9, -1_800, None]}, variable_format={"stay": display}))
    assert table["stay"].values == pytest.approx([27.5, 0.05775, -0.5, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    "display",
    ["DATE11", "ADATE10", "EDATE10", "SDATE10", "JDATE7", "QYR8", "MOYR8", "WKYR10", "DATETIME20", "YMDHMS19"],
)
def test_spss_dates_are_dates_in_every_format(tmp_path, display):
    seconds = (datetime.date(2020, 1, 1) - datetime.date(1582, 10, 14)).total_seconds()
    assert shown(read_table(sav(tmp_path, {"day": [seconds]}, variable_format={"day": display})), "day") == [
        "2020-01-01"
    ]


@pytest.mark.parametrize("unit", ["tc", "td", "tw", "tm", "tq", "th"])
def test_stata_dates_are_those_that_pandas_reads(tmp_path, unit):
    days = pd.DataFrame({"day": pd.to_datetime(["2021-08-17", "1955-03-02"])})
    days.to_stata(tmp_path / "t.dta", convert_dates={"day": unit}, write_index=False)
    expected = pd.read_stata(tmp_path / "t.dta")["day"].dt.strftime("%Y-%m-%d").tolist()
    assert shown(read_table(tmp_path / "t.dta"), "day") == expected


def test_a_32_bit_number_matches_its_missing_code(tmp_path):
    pd.DataFrame({"bmi": np.float32([21.3, 99.9])}).to_stata(tmp_path / "t.dta", write_index=False)
    assert shown(read_table(tmp_path / "t.dta", Reading(missing=("99.9",))), "bmi") == ["21.3", ""]


def test_files_beside_a_released_project_keep_the_first_rules(tmp_path):
    path = sav(tmp_path, {"stay": [99_000.0]}, variable_format={"stay": "TIME8"})
    first = read_table(path)
    assert shown(read_table(path, like=replace(first, style=first.style.but(first_rules_only=True))), "stay") == ["3.5"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1252", ["sehr müde", "Größe unverändert"]), ("cp1251", ["совершенно согласен", "затрудняюсь ответить"])],
)
def test_spss_text_in_an_undeclared_encoding_is_read(tmp_path, encoding, words):
    stand_ins = [letter * len(word) for letter, word in zip("XY", words, strict=True)]
    path = sav(tmp_path, {"q": [1, 2]}, variable_value_labels={"q": dict(enumerate(stand_ins, 1))})
    for stand_in, word in zip(stand_ins, words, strict=True):
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), word.encode(encoding)))
    assert shown(read_table(path), "q") == shown(read_table(path, Reading(encoding=encoding)), "q") == words
    with pytest.raises(InputError, match="Set another encoding"):
        read_table(path, Reading(encoding="utf-8"))


@pytest.mark.parametrize(
    ("labelled", "values", "kind"),
    [
        ([1, 3], [1, 2, 3], "number"),
        ([1, 7], [1, 4, 7], "number"),
        ([1, 3, 5], [1, 2, 3, 4, 5], "number"),
        ([1, 2, 9], [1, 2, 3, 9], "category"),
        ([10, 20, 30], [10, 11, 20, 30], "category"),
        ([1, 5], [1, 5], "category"),
    ],
)
def test_a_scale_with_anchors_stays_numbers(tmp_path, labelled, values, kind):
    labels = {"q": {code: f"step {code}" for code in labelled}}
    assert read_table(sav(tmp_path, {"q": values}, variable_value_labels=labels))["q"].kind == kind


def test_codes_and_labels_match_the_training_table_after_saving(tmp_path):
    labels = {"fuel": FUELS | {9: "Refused"}, "calm": {1: "Never", 4: "Always"}}
    columns = {"fuel": [1, 2, 3, 9], "calm": [1, 2, 3, 4]}
    table = read_table(sav(tmp_path, columns, variable_value_labels=labels, missing_ranges={"fuel": [9]}))
    save_project(Project(Source(table), Recipe()), tmp_path / "p.tenfold", (), Watch())
    first = open_project(tmp_path / "p.tenfold").source.table
    second = read_pasted("Fuel,calm\n3,Always\n1.00,2\n9,Never\nWood,3\n", like=first)
    assert shown(second, "Fuel") == ["Oil", "Gas", "", "Wood"]
    assert shown(second, "calm") == ["4", "2", "1", "3"]
    assert read_column("fuel", first["fuel"].cells, first.style, "number").values[:3].tolist() == [1, 2, 3]
    few = sav(tmp_path, {"fuel": [2, 7], "calm": [1, 4]}, "few.sav", variable_value_labels=labels)
    assert [shown(read_table(few, like=first), name) for name in columns] == [["Wood", "7"], ["1", "4"]]


@pytest.mark.parametrize(("cells", "expected"), [("1\n2\n3", ["3", "1"]), ("Gas\nWood\nOil", ["Oil", "Gas"])])
def test_a_labelled_file_follows_a_training_table_without_labels(tmp_path, cells, expected):
    first = read_pasted(f"fuel\n{cells}\n", Reading(header_row=1))
    path = sav(tmp_path, {"fuel": [3, 1]}, variable_value_labels={"fuel": FUELS})
    assert shown(read_table(path, like=first), "fuel") == expected


def test_codes_match_the_labels_of_a_joined_file(tmp_path):
    other = read_table(sav(tmp_path, {"id": [1, 2, 3], "fuel": [1, 2, 3]}, variable_value_labels={"fuel": FUELS}))
    first = joined(read_pasted("id,y\n1,a\n2,b\n3,a\n"), other, Reading())
    assert shown(read_pasted("id,fuel\n4,3\n", like=first), "fuel") == ["Oil"]


def test_labels_that_are_numbers_are_not_taken_for_codes(tmp_path):
    first = read_table(sav(tmp_path, {"n": [1, 2, 3]}, variable_value_labels={"n": {1: "0", 2: "1", 3: "2+"}}))
    for cells in ("0\n1\n2+", "1\n2\n3"):
        assert shown(read_pasted(f"n\n{cells}\n", like=first), "n") == ["0", "1", "2+"]


@pytest.mark.parametrize(
    ("rows", "notes"),
    [
        ("1,a,{2}\n2,'5% b',{2}", 0),
        ("1,a, {0.5}\n2,'5% b'", 1),
        ("{0 1, 1 a}, {3}\n{0 2, 1 '5% b'}, {4}", 1),
        ("1\ta % checked\n2\t'5% b'", 0),
    ],
)
def test_valid_arff_files_are_read_and_unequal_weights_reported(tmp_path, rows, notes):
    (tmp_path / "t.arff").write_text(
        f"@relation\tr\n@attribute\tx\treal\n@attribute y{{a,'5% b'}} % c\n@data\n{rows}\n"
    )
    table = read_table(tmp_path / "t.arff")
    assert (shown(table, "x"), shown(table, "y"), len(table.origin.notes)) == (["1", "2"], ["a", "5% b"], notes)


@pytest.mark.parametrize(
    ("rest", "cause"), [("{a}\n@data\na\nb", "value b not found.*line 5"), ("relational\n@end y\n@data", "relational")]
)
def test_an_arff_refusal_names_its_cause(tmp_path, rest, cause):
    (tmp_path / "t.arff").write_text(f"@relation r\n@attribute y {rest}\n")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.arff")


def test_a_zipped_table_is_not_called_damaged(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("rows.csv", "a,b\n1,2\n")
    with pytest.raises(InputError, match=r"ZIP archive.*rows\.csv"):
        read_table(tmp_path / "t.zip")


def test_parquet_bytes_that_are_no_text_are_read_as_hexadecimal(tmp_path):
    pyarrow.parquet.write_table(pa.table({"hash": [b"\xff\xab", None]}), tmp_path / "t.parquet")
    assert shown(read_table(tmp_path / "t.parquet"), "hash") == ["ffab", ""]


@given(
    st.lists(
        st.floats(allow_nan=False, allow_infinity=False) | st.decimals(-1e10, 1e10, places=5).map(float), min_size=1
    )
)
def test_the_quick_way_writes_numbers_as_the_slow_way_does(values):
    assert as_text(stored.number_cells(values)).to_pylist() == list(map(stored.shown, values))
