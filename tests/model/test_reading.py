import csv
import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.data import limits
from model.data.cells import as_texts
from model.data.column import Style
from model.data.kinds import read_column
from model.data.read import read_pasted, read_table
from model.errors import AmbiguousError, InputError
from model.experiment.study import Source
from model.export.project import Project, open_project, project_writer
from model.recipe import Reading, Recipe
from model.watch import StoppedError, Watch
from tests.tables import mixed

WORDS = {
    "cp1252": ["très élevé", "déjà réglé", "côté, ouest"],
    "cp1251": ["высокий уровень", "низкий", "средний; обычный"],
    "cp932": ["良品です", "不良品", "検査中の製品"],
    "utf-8": ["Größe", '5" nail', "測定, two\nlines"],
}
WORDS |= dict.fromkeys(("utf-8-sig", "utf-16"), WORDS["utf-8"])


def shown(table):
    return {column.name: [column.shown(row) for row in range(len(table))] for column in table.columns}


def column_of(*cells, separator=";", **reading):
    text = "".join(f"{cell}{separator}{'ab'[row % 2]}\n" for row, cell in enumerate(("x", *cells)))
    return read_pasted(text, Reading(header_row=1, separator=separator, **reading))["x"]


@given(
    st.sampled_from(list(WORDS)),
    st.sampled_from(",;\t|"),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")]),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["Survey results"], []], [["Exported", "by the lab"]]]),
    st.booleans(),
    st.integers(0, 1_000),
)
def test_a_table_reads_back_the_same_however_it_was_saved(
    tmp_path_factory, encoding, separator, marks, dates, newline, quoting, titles, trailing, seed
):
    random, rows = np.random.default_rng(seed), 30
    amounts = np.append(random.normal(0, 5_000, rows - 1).round(2), np.nan)
    days = [datetime.date(2024, 1, 25) + datetime.timedelta(11 * row) for row in range(rows)]
    words = [WORDS[encoding][index] for index in random.integers(0, 3, rows)]
    counts = random.integers(0, 99, rows)
    written = [f"{amount:,.2f}".translate({44: marks[1], 46: marks[0]}).replace("nan", "") for amount in amounts]
    text = io.StringIO()
    lines = [
        ["amount", "day", "word", "count"],
        *zip(written, [f"{day:{dates}}" for day in days], words, counts, strict=True),
    ]
    csv.writer(
        text, delimiter=separator, lineterminator=newline, quoting=csv.QUOTE_ALL if newline == "\r" else quoting
    ).writerows(titles + [[*line, *[""] * trailing] for line in lines])
    path = tmp_path_factory.mktemp("saved") / "table.csv"
    path.write_bytes(text.getvalue().encode(encoding))

    table = read_table(path)

    assert [column.kind for column in table.columns] == ["number", "date", "category", "number"]
    np.testing.assert_array_equal(table["amount"].values, amounts)
    np.testing.assert_array_equal(table["count"].values, counts)
    assert shown(table)["day"] == list(map(str, days))
    assert pd.factorize(table["word"].values)[0].tolist() == pd.factorize(np.array(words))[0].tolist()
    # A few words cannot always tell Western from Central European letters.
    table = read_table(path, Reading(encoding=encoding)) if encoding == "cp1252" else table
    assert shown(table)["word"] == [" ".join(word.split()) for word in words]


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("cp1252", "qualité", ["très élevée", "médiocre – à jeter"]),
        ("cp1252", "Größe in €", ["männlich", "weiblich"]),
        ("cp1250", "płeć", ["kobieta", "mężczyzna"]),
        ("cp1253", "πόλη", ["Αθήνα", "Πάτρα"]),
    ],
)
def test_windows_code_pages_are_recognised(tmp_path, encoding, name, labels):
    (tmp_path / "t.csv").write_text(
        f"x;{name}\n" + "".join(f"{row};{labels[row % 2]}\n" for row in range(40)), encoding
    )
    assert sorted(read_table(tmp_path / "t.csv")[name].levels) == sorted(labels)


def test_a_label_merged_down_a_column_holds_for_all_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for line in (["x", "y"], [1, "a"], [2], [3, "b"], [4]):
        book.active.append(line)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "t.xlsx")
    assert shown(read_table(tmp_path / "t.xlsx"))["y"] == ["a", "a", "b", ""]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "1,234", "2"], [1.5, 1.234, 2]),
        (["1.234,5", "999", "1.000"], [1234.5, 999, 1000]),
        (["1 200", "12\u00a0000", "1'500"], [1200, 12000, 1500]),
        (["$1,200.50", "-$3", "12 €"], [1200.5, -3, 12]),
        (["45%", "4.5 %", "0%"], [45, 4.5, 0]),
        (["(12.5)", "−3", "4-"], [-12.5, -3, -4]),
        (["12 kg", "7.5 Kg", "80kg"], [12, 7.5, 80]),
        ([*range(10, 22), "45k"], [*range(10, 22), np.nan]),
        (["EUR 463.08", "R$ 5.5", "750.62 Fr."], [463.08, 5.5, 750.62]),
        (["19:30", "7:15:00"], [19.5, 7.25]),
        ([*(f"1.{at}" for at in range(11, 41)), "2,345"], [*(float(f"1.{at}") for at in range(11, 41)), 2.345]),
        (["1.5", "inf", "1e3"], [1.5, np.nan, 1000]),
        (["1.5", "n/a", "?", "NA", "2"], [1.5, np.nan, np.nan, np.nan, 2]),
        ([*range(10, 22), "<7"], [*range(10, 22), 7]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, values):
    column = column_of(*cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.values, values)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["EU", "NA", "APAC"] * 4, ["APAC", "EU", "NA"]),
        (["None", "Mild", "Severe"] * 4, ["Mild", "None", "Severe"]),
        (["yes", "no", "NA"] * 4, ["no", "yes"]),
        (["ill", "well"] * 6 + ["NULL", "-", "."], ["ill", "well"]),
        (["+", "-", "++"] * 4, ["+", "++", "-"]),
        (["Yes", "Yes", "yes", " YES ", "No"], ["No", "Yes"]),
        (["yes", "no", "Y", "n", "y"], ["no", "yes"]),
        (["hid", "hId"] * 6, ["hId", "hid"]),
        (["AA"] * 20 + ["Aa"] * 5 + ["aa"], ["AA", "Aa", "aa"]),
        (["<50", ">=50"] * 4, ["<50", ">=50"]),
        (["2", "4", "more"] * 4, ["2", "4", "more"]),
        (["1st", "2nd", "10th"] * 4, ["1st", "2nd", "10th"]),
    ],
)
def test_levels_are_those_that_a_person_would_see(cells, levels):
    assert column_of(*cells).levels == levels


def test_numbers_too_long_for_a_float_stay_different():
    assert column_of(*(10**18 + step for step in range(12))).distinct == 12


def test_a_mark_that_could_be_either_is_refused_until_it_is_set():
    with pytest.raises(AmbiguousError, match=r"1,234.*decimal mark"):
        column_of("1,234", "999", "2,500")
    assert column_of("1,234", "999", decimal=".").values.tolist() == [1234, 999]
    assert column_of("1,234", "999", decimal=",").values.tolist() == [1.234, 999]


def test_dates_that_could_be_either_are_in_doubt_until_their_order_is_set():
    assert "01/02/2024" in column_of("01/02/2024", "03/04/2024").doubt
    settled = column_of("01/02/2024", "03/04/2024", dates="mdy")
    assert (settled.doubt, settled.shown(0)) == ("", "2024-01-02")


BODY = "".join(f"{row},{row * 1.5},{'ab'[row % 2]}\n" for row in range(1, 13))


@pytest.mark.parametrize(
    "text",
    [
        "Trial, spring\n\nx,y,kind\n" + BODY,
        "# exported 2024, site A, v2\nx,y,kind\n" + BODY,
        "x,y,kind\n" + BODY + "Total,78,12\nStd dev,1,\n",
        "sep=,\nx,y,kind\n" + BODY,
        ",,,\n,x,y,kind\n" + "".join(f",{line}\n" for line in BODY.splitlines()),
        "x,y,kind\ncm,kg,\n" + BODY,
        "x,y,kind\n" + BODY + "Total,117,\n\nSource: the lab\n",
        "x,y,kind\n" + BODY.replace("7,10.5", "x,y,kind\n\n7,10.5"),
        " x , y , kind \n" + BODY.replace(",", " , "),
        "x y kind\n" + BODY.replace(",", "  "),
    ],
)
def test_titles_totals_units_and_padding_leave_the_table_as_it_is(text):
    assert shown(read_pasted(text)) == shown(read_pasted("x,y,kind\n" + BODY))


def test_a_file_without_names_keeps_its_first_row():
    table = read_pasted(BODY)
    assert (table.names, len(table)) == (["column_1", "column_2", "column_3"], 12)


@pytest.mark.parametrize("names", ["2019,2020,kind", "x,2020,kind"])
def test_numbers_can_be_names(names):
    assert read_pasted(f"{names}\n{BODY}").names == names.split(",")


def test_rows_that_are_nearly_empty_are_still_rows():
    text = "name,x,y\nAnn Lee,NA,NA\n" + "".join(f"Bo {row},{row},1\n" for row in range(8)) + "Al Li,,\n"
    assert len(read_pasted(text)) == 10


def test_two_digit_years_are_read_as_spreadsheets_read_them():
    for cells in (["27-Jul-62", "14-Apr-05"], ["27/07/62", "14/04/05"]):
        assert [column_of(*cells).shown(row) for row in (0, 1)] == ["1962-07-27", "2005-04-14"]


def test_a_paste_with_points_that_may_set_off_thousands_is_refused():
    with pytest.raises(AmbiguousError):
        column_of("7.131", "575", separator="\t")


def test_a_single_new_row_of_a_table_without_names_is_a_row():
    assert len(read_pasted("3,4.5", like=read_pasted(BODY))) == 1


def test_repeated_names_become_distinct():
    assert read_pasted("x,x,\n" + BODY).names == ["x", "x (2)", "column_3"]


def test_a_short_row_is_filled_up_and_reported():
    table = read_pasted("x,y,kind\n" + BODY.replace("5,7.5,b", "5,7.5"))
    assert (len(table), table["kind"].missing_count) == (12, 1)
    assert "ended early (6)" in table.origin.notes[0]


def test_every_format_gives_the_same_table(tmp_path):
    frame = mixed(40).assign(ratio=np.linspace(1.001, 9.999, 40).round(3))
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_stata(tmp_path / "t.dta", write_index=False)
    codes = frame.assign(outcome=(frame["outcome"] == "yes") + 1.0)
    pyreadstat.write_sav(codes, tmp_path / "t.sav", variable_value_labels={"outcome": {1: "no", 2: "yes"}})
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"About": ["A small sheet comes first"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
    numeric = frame.dtypes == "float64"
    declared = "".join(
        f"@attribute {name} {'real' if numeric[name] else '{' + ','.join(set(frame[name])) + '}'}\n" for name in frame
    )
    (tmp_path / "t.arff").write_text(
        f"% note\n@relation t\n{declared}@data\n" + frame.to_csv(index=False, header=False, na_rep="?")
    )
    names, rows = frame.to_csv(index=False, sep="\t").split("\n", 1)
    (tmp_path / "t.tab").write_text(
        f"{names}\n" + "\t".join(np.where(numeric, "c", "d")) + "\n" + "\t" * 6 + f"class\t\n{rows}"
    )
    expected = shown(read_table(tmp_path / "t.csv"))
    for suffix in ("parquet", "dta", "sav", "xlsx", "arff", "tab"):
        assert shown(read_table(tmp_path / f"t.{suffix}")) == expected, suffix


def workbook_of(path, columns, **reading):
    book = openpyxl.Workbook()
    for line in (list(columns), *zip(*columns.values(), strict=True)):
        book.active.append(line)
    book.save(path)
    return read_table(path, Reading(**reading))


@pytest.mark.parametrize(("decimal", "texts"), [(",", [1234, 2.5]), (".", [1.234, np.nan])])
def test_a_decimal_mark_applies_to_a_workbooks_text_and_not_to_its_numbers(tmp_path, decimal, texts):
    numbers = [1.234, 0.5, 1234.5, *range(10, 21)]
    columns = {"real": [*numbers, 0.25, 7], "both": [*numbers, "1.234", "2,5"]}
    table = workbook_of(tmp_path / "t.xlsx", columns, decimal=decimal)
    np.testing.assert_array_equal(table["real"].values, [*numbers, 0.25, 7])
    np.testing.assert_array_equal(table["both"].values, numbers + texts)
    assert table["real"].cell(0) == "1.234"


def test_a_number_and_a_text_that_look_alike_are_one_label(tmp_path):
    table = workbook_of(tmp_path / "t.xlsx", {"x": [12, "12", "a", "b"], "y": range(4)})
    assert read_column("x", table["x"].cells, table.style, "text").levels == ["12", "a", "b"]


TYPED = {
    "number": [0.1 + 0.2, 999, None, 1.234],
    "day": [datetime.datetime(2024, 2, 1, 12), datetime.datetime(1969, 12, 31), None, datetime.datetime(2024, 2, 2)],
    "time": [datetime.time(19, 30), datetime.time(0, 0, 36), None, datetime.time(6)],
    "flag": [True, False, None, True],
    "word": list("abab"),
}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_typed_cells_keep_their_values_in_a_project(tmp_path, suffix):
    workbook_of(tmp_path / "t.xlsx", TYPED)
    pyarrow.parquet.write_table(pa.table(TYPED), tmp_path / "t.parquet")
    table = read_table(tmp_path / f"t.{suffix}", Reading(decimal=",", dates="mdy", missing=("999",)))
    with (tmp_path / "t.tenfold").open("wb") as file:
        project_writer(Project(Source(table), Recipe()), Watch())(file)
    reopened = open_project(tmp_path / "t.tenfold").source.table
    for own in (table, reopened):
        assert shown(own)["number"] == ["0.3", "", "", "1.234"]
        assert shown(own)["day"] == ["2024-02-01 12:00:00", "1969-12-31", "", "2024-02-02"]
        assert shown(own)["time"] == ["19.5", "0.01", "", "6"]
        assert [cell.lower() for cell in shown(own)["flag"]] == ["true", "false", "", "true"]
    assert [column.cells.type for column in reopened.columns] == [column.cells.type for column in table.columns]


def test_typed_dates_mix_with_written_ones(tmp_path):
    columns = {"day": [datetime.date(2024, 2, 1), "25/03/2024", "04/05/2024"], "y": list("aba")}
    assert shown(workbook_of(tmp_path / "t.xlsx", columns))["day"] == ["2024-02-01", "2024-03-25", "2024-05-04"]


def test_parquets_short_floats_and_long_integers_keep_their_digits(tmp_path):
    columns = {"short": pa.array([0.1] * 12, pa.float32()), "long": [10**18 + step for step in range(12)]}
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert (table["short"].values[0], table["long"].distinct) == (0.1, 12)


def test_a_workbooks_numbers_as_format_1_saved_them_keep_their_class_names():
    cells, style = as_texts(["1.2340", "2.5", "3"]), Style(decimal=".")
    assert read_column("x", cells, style, "number").values.tolist() == [1.234, 2.5, 3]
    assert read_column("x", cells, style, "category").levels == ["1.234", "2.5", "3"]


@pytest.mark.parametrize(
    ("last", "number"),
    [("0,5", 0.5), ("-1.200,5", -1200.5), ("", np.nan), ("0", 0)]
    + [(cell, None) for cell in ("007", "n/a", "<7", "45%", "$3", "+4930123", "1234567890123456")],
)
def test_a_typed_frame_has_floats_only_where_they_say_all_that_the_cells_do(last, number):
    cells = [f"{row},5" for row in range(12)] + [last]
    table = read_pasted("x;y\n" + "".join(f"{cell};a\n" for cell in cells))
    frame = table.frame(np.arange(13), np.arange(2), typed=True)
    assert table["x"].kind == "number"
    np.testing.assert_array_equal(frame["x"].tolist(), cells if number is None else [*np.arange(12) + 0.5, number])
    assert table.frame(np.arange(13), np.arange(2))["x"].tolist() == cells


def workbook_bytes():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for line in (["x", "y"], [1, "a"], [2, "b"]):
        book.active.append(line)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"x,y\n", "apart from its column names"),
        (np.random.default_rng(0).bytes(4_000), "not a table"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (workbook_bytes()[:900], "cut short"),
        (f"x,y,kind\n{BODY}1,2,3,4\n".encode(), "Row 14 .* 4 cells"),
        (f'x,y,kind\n{BODY}1,2,"cut sho'.encode(), "line 14 is never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "given.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause) as error:
        read_table(tmp_path / "given.csv")
    assert "given.csv" in str(error.value)


def test_a_locked_file_is_refused_with_advice(tmp_path, monkeypatch):
    def locked(path):
        raise PermissionError(13, "Permission denied")

    (tmp_path / "t.csv").write_text(BODY)
    monkeypatch.setattr("pathlib.Path.read_bytes", locked)
    with pytest.raises(InputError, match="close it there"):
        read_table(tmp_path / "t.csv")


def test_each_limit_refuses(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="100,000 columns"):
        read_pasted(("1," * limits.COLUMNS + "1\n") * 2)
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(InputError, match="10 rows"):
        read_pasted(BODY)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 100_000)
    monkeypatch.setattr(limits, "BYTES", 10_000)
    with pytest.raises(InputError, match="limit is"):
        read_table(tmp_path / "t.xlsx")


def test_reading_can_be_stopped():
    watch = Watch(lambda share, text: watch.stop())
    with pytest.raises(StoppedError):
        read_pasted("x,y,kind\n" + BODY, watch=watch)
