from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from model.data.cells import as_texts
from model.data.check.finding import Remedy
from model.data.column import Style
from model.data.kinds import read_column
from model.data.matching import match_columns
from model.data.read import read_pasted
from model.data.target import guess_target
from model.errors import WrittenOnceError
from model.recipe import ColumnEdit, Reading
from model.text import methods_data
from tests.tables import draft_of, patients, study_of, table_of

AGES, SCALE = [*range(18, 80)] * 2, [1, 2, 3, 4, 5] * 20
BELL = np.random.default_rng(0).normal(72, 11, 200).round().tolist()
TAIL = [0] * 150 + np.geomspace(100, 28_000, 50).round().tolist()


def read(cells, name="x", **style):
    return read_column(name, as_texts(list(map(str, cells))), Style(**style))


def frame_with(cells, name="x"):
    frame = patients(len(cells), columns=2)
    frame.insert(0, name, cells)
    return frame


def findings(draft, kind):
    return [finding for finding in draft.findings if finding.kind == kind]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [999]),
        ([*AGES, 88, 98, 99], [999] * 5),
        (AGES, [997, 998, 999, 999, -9, -9]),
        (SCALE, [99] * 4 + [-99] * 4),
        (SCALE, [8, 9, 9, 9]),
        (SCALE, [77, 88, 88]),
        ([0, 1] * 30, [9] * 3),
        (BELL, [999.9] * 3),
        (BELL, [-1] * 3),
        (TAIL, [-99] * 3 + [9_999_999] * 2),
        ([*range(-20, 30)], [-999, 9999]),
    ],
)
def test_codes_far_outside_the_other_values_are_missing(values, codes):
    cells = np.random.default_rng(1).permutation([*values, *codes])
    column = read(cells)
    assert set(column.no_answer) == set(codes)
    assert sorted(column.values[~column.is_missing]) == sorted(values)


@pytest.mark.parametrize(
    "values",
    [
        [*AGES, 99, 99],
        [*AGES, 950],
        [*TAIL, *[99_999] * 6],
        [9, 19, 29, 49, 999] * 20,
        [5, 10, 25, 99] * 20,
        [1, 3, 9] * 20,
        [-1, 0, 1] * 20,
        [0] * 60 + [1] * 30 + [2] * 9 + [3] * 2 + [9] * 3,
        [*range(-120, 200, 7), -99, -99],
        [90, 91, 92, 99] * 10,
        [1, 2, 3, 999],
    ],
)
def test_true_extremes_are_left_alone(values):
    assert read(values).values.tolist() == values


def test_codes_are_reported_and_can_be_kept_also_by_a_saved_remedy():
    frame = frame_with([*BELL[:95], *[999] * 5])
    study = study_of(frame)
    assert '999 in "x" (5 cells)' in " ".join(methods_data.sentences(study))
    (finding,) = findings(study.draft, "missing_codes")
    remedy = msgspec.json.decode(msgspec.json.encode(finding.remedies[0]), type=Remedy)
    kept = draft_of(frame, columns=remedy.apply(study.recipe).shaping.columns)
    assert kept.table["x"].values.tolist() == frame["x"].tolist()
    assert findings(kept, "missing_codes")[0].remedies[0].apply(kept.recipe) == draft_of(frame).recipe


def test_a_class_is_never_a_code():
    draft = draft_of(patients(90).assign(state=[1, 2, 99] * 30))
    assert draft.review.target.names == ("1", "2", "99")
    assert not findings(draft, "missing_codes")


@pytest.mark.parametrize(
    ("known", "edit", "new", "expected"),
    [
        ([*AGES, 999], ColumnEdit(), [999], [np.nan]),
        ([*AGES, 999], ColumnEdit(cuts=(50,)), [999, 60], [np.nan, 1]),
        ([*AGES, 999], ColumnEdit(codes=()), [*AGES, 999], [*AGES, 999]),
        ([*range(1, 120)], ColumnEdit(), [*SCALE, 99, 99], [*SCALE, 99, 99]),
        (SCALE, ColumnEdit(), [*SCALE, 99, 99], [*SCALE, np.nan, np.nan]),
    ],
)
def test_the_first_table_decides_the_codes_of_a_second(known, edit, new, expected):
    draft = draft_of(frame_with(known), columns={"x": edit})
    second = read_pasted(pd.DataFrame({"x": new, "m0": 0.5}).to_csv(index=False), like=draft.source.table)
    matched = match_columns(draft.table, second, draft.recipe, ["x"], ())
    np.testing.assert_array_equal(matched.columns["x"].as_floats(), expected)


def test_a_marker_matches_however_its_number_is_written():
    table = read_pasted("a,b\n-1.0,red\n2.5,-1.0\n-1,blue\n-1.5,red\n", Reading(missing=("-1",)))
    assert table["a"].is_missing.tolist() == [True, False, True, False]
    assert table["b"].levels == ["blue", "red"]


def test_tables_of_the_first_release_keep_their_meaning():
    assert read([*AGES, 999], first_rules_only=True).missing_count == 0
    assert read(["-1.0", "2"], missing=("-1",), first_rules_only=True).missing_count == 0
    assert read(["01", "02"] * 9, first_rules_only=True).kind == "number"
    assert read(["F", "Female", "Male"] * 9, first_rules_only=True).distinct == 3


@pytest.mark.parametrize(
    ("name", "values", "is_asked"),
    [
        ("x", BELL + [0] * 12, True),
        ("rent", BELL + [0] * 12, False),
        ("x", TAIL, False),
        ("x", [*range(30)] * 5, False),
        ("x", SCALE + [0] * 12, False),
    ],
)
def test_a_heap_of_zeros_is_questioned_but_kept(name, values, is_asked):
    frame = frame_with(values, name)
    draft = draft_of(frame)
    assert draft.table[name].missing_count == 0
    assert len(findings(draft, "heap_of_zeros")) == is_asked
    for finding in findings(draft, "heap_of_zeros"):
        answered = draft_of(frame, columns=finding.remedies[0].apply(draft.recipe).shaping.columns)
        assert answered.table[name].missing_count == 12
        assert not findings(answered, "heap_of_zeros")


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", ["02305", "94110", "10001"] * 9, "category"),
        ("x", ["94110", "10001"] * 400 + ["02305"], "category"),
        ("x", ["030", "0221", "089"] * 9, "category"),
        ("x", [f"{number:04}" for number in range(80)], "text"),
        ("age", ["07", "34", "09"] * 9, "number"),
        ("x", ["0", "10", "0.5", "120"] * 9, "number"),
        ("x", ["5", "120", "33"] * 9 + ["07"], "number"),
    ],
)
def test_leading_zeros_make_codes(name, cells, kind):
    assert read(cells, name).kind == kind


def test_padded_periods_can_still_order_the_rows():
    frame = frame_with([f"{month:02}" for month in range(1, 13)] * 10)
    assert findings(draft_of(frame), "leading_zeros")
    assert draft_of(frame, columns={"x": ColumnEdit(role="time")}).table["x"].values[:3].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("form", "role"),
    [
        *((form, "ignored") for form in ("07{}{}12", "+447{}{}12", "+49 {} {}", "(415) {}-{}", "415{}{}")),
        *((form, "feature") for form in ("{}{}", "161{}{}", "{}{}000", "+{}.{}")),
    ],
)
def test_phone_numbers_are_identifiers_whatever_they_are_called(form, role):
    random = np.random.default_rng(2)
    cells = [form.format(random.integers(200, 999), random.integers(1_000, 9_999)) for _ in range(100)]
    assert draft_of(frame_with(cells)).review.roles["x"] == role
    assert draft_of(frame_with(cells[:50] + [""] * 50)).review.roles["x"] == role
    if role == "ignored":
        assert draft_of(frame_with(cells[:30] * 3)).review.roles["x"] == "group"


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("F|f|Female|M|Male|male|Male", "Female|Male"),
        ("F|Female|M", "Female|M"),
        ("Very Low|Very Low|very_low|VeryLow|very-low|Low", "Low|Very Low"),
        ("S|Small|L|Large|Medium", "Large|Medium|Small"),
        ("M|Male|Married", None),
        ("A|B|C|Absent", None),
        ("A|B|Absent|Both", None),
        ("C|Cobol|Java", None),
        ("1-2|1 2|A-|A|a b|ab", None),
    ],
)
def test_spellings_of_one_level_are_merged_and_codes_are_not(cells, levels):
    assert set(read(cells.split("|") * 5).levels) == set((levels or cells).split("|"))


@pytest.mark.parametrize(
    ("known", "new"),
    [(["Female", "Male"], ["F", "m"]), (["F", "M"], ["female", "Male"]), (["Very Low", "Low"], ["very_low", "Low"])],
)
def test_a_second_file_may_spell_the_levels_otherwise(known, new):
    draft = draft_of(frame_with(known * 20))
    second = read_pasted(pd.DataFrame({"x": new, "m0": 0.5}).to_csv(index=False), like=draft.source.table)
    column = match_columns(draft.table, second, draft.recipe, ["x"], ()).columns["x"]
    assert [column.shown(0), column.shown(1)] == known


def written_once(names, size):
    return patients(len(names) * size).assign(state=[cell for name in names for cell in [name, *[""] * (size - 1)]])


@pytest.mark.parametrize("names", [["oak", "elm", "ash"], ["yes", "yes", "no"] * 4, list(map(str, range(12)))])
def test_a_class_written_once_is_refused_until_it_is_filled_down(names):
    frame = written_once(names, 10)
    problem = draft_of(frame).review.problem
    assert isinstance(problem, WrittenOnceError)
    assert f'"state" has {9 * len(names)} empty cells' in str(problem)
    target = draft_of(frame, columns={"state": ColumnEdit(fill_down=True)}).review.target
    assert [target.names[index] for index in target.classes] == np.repeat(names, 10).tolist()


def test_rows_that_have_no_outcome_are_no_blocks():
    frame = patients(200)
    is_sampled = np.random.default_rng(3).random(200) < 0.3
    for has_outcome in (frame.index < 60, is_sampled | (frame.index == 0)):
        draft = draft_of(frame.assign(state=frame["state"].where(has_outcome)))
        assert len(draft.review.target.rows) == has_outcome.sum()


def test_the_command_line_reverses_each_default(tenfold):
    frame = written_once(["yes", "no"] * 10, 5).assign(x=[*BELL[:95], *[999] * 5], sex=["F", "Female"] * 50)
    frame.to_csv("b.csv", index=False)

    def counts(options):
        assert tenfold(f"inspect b.csv --target state --out o {options}") == 0
        columns = pd.read_csv(Path("o/columns.csv"), index_col="column")
        return columns.missing["state"], columns.missing["x"], columns.distinct["sex"]

    assert tenfold("run b.csv --target state --out o") == 2
    assert counts("--leave-empty state") == (80, 5, 1)
    assert counts("--fill-down state --keep-codes x --keep-spellings sex") == (0, 0, 2)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Comments", ["late", "moved", "ok"] + [""] * 7),
        ("Anything else?", ["late", "moved", "ok"] + [""] * 7),
        ("Batch", ["B1", "B2"] * 5),
        ("Plate no", [1, 2] * 5),
    ],
)
@pytest.mark.parametrize("target", ["Group", "relapse"])
def test_neither_comments_nor_batches_are_guessed_as_the_target(name, cells, target):
    frame = patients(100).rename(columns={"state": target}).assign(**{name: cells * 10})
    assert guess_target(table_of(frame)) == target
