"""Rules, formulas and joins in a study, in other files, and in a newer version of the file."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from model.data.read import read_pasted, read_table
from model.data.row_choice import find_rows
from model.data.shaping.by_hand import describe_rows
from model.data.shaping.join import joined
from model.data.shaping.renewal import carried_over, changed_files
from model.errors import InputError
from model.export.project import open_project
from model.recipe import ColumnEdit, Formula, Reading, Recipe
from tests.tables import at_positions, draft_of, patients, study_of, table_of

GAP = Formula("gap", "abs(left - right)")


def hands(rows=120, seed=0):
    random = np.random.default_rng(seed)
    left, right = random.normal(size=(2, rows)).round(2)
    frame = pd.DataFrame({"code": [f"H{seed}x{row * 7}" for row in range(rows)], "left": left, "right": right})
    frame["age"] = np.where(np.arange(rows) % 4, random.integers(18, 80, rows), 9)
    return frame.assign(uneven=np.where(abs(left - right) + random.normal(0, 0.6, rows) > 1.1, "yes", "no"))


def test_a_test_file_gets_the_formulas_and_the_rules():
    test = hands(40, 1)
    study = study_of(hands(), test=test, formulas=(GAP,), rules=("age >= 18",))
    adults, tested = test.query("age >= 18"), study.folds.test(0)
    assert (len(study.folds.train(0)), study.dataset.rows[tested].tolist()) == (90, adults.index.tolist())
    np.testing.assert_allclose(study.dataset.values[tested, -1], (adults["left"] - adults["right"]).abs())


def test_a_formula_sees_repairs_and_the_numbers_before_a_cut():
    frame = hands()
    columns = {"age": ColumnEdit(missing=("9",), cuts=(50.0,))}
    draft = draft_of(frame, formulas=(Formula("months", "age * 12"),), columns=columns)
    np.testing.assert_equal(draft.table["months"].values, 12 * frame["age"].replace(9, np.nan).to_numpy())


def test_a_formula_may_not_use_the_target_even_through_another():
    with pytest.raises(InputError, match="give the answer away"):
        draft_of(hands(), target="age", formulas=(Formula("x", "age + left"), Formula("z", "x * 2")))


def test_the_inputs_of_a_computed_class_are_ignored():
    draft = draft_of(hands(), target="wide", formulas=(GAP, Formula("wide", "gap > 1"), Formula("sum", "left + age")))
    assert draft.review.named("feature") == ["age", "uneven"]


@pytest.mark.parametrize("has_identifier", [True, False])
def test_rows_left_out_by_hand_stay_out_of_a_newer_file(has_identifier):
    frame = hands() if has_identifier else hands().drop(columns="code")
    left_out = describe_rows(table_of(frame.reset_index(names="line")), np.array([3, 50]))
    newer = pd.concat([frame.assign(was=range(120)), hands(30, 1)[frame.columns]]).sample(frac=1, random_state=0)
    written = (
        newer.reset_index(drop=True)
        .reset_index(names="line")
        .to_csv(index=False, sep=";", decimal=",", float_format="%.4f")
    )
    rows, lost = find_rows(read_pasted(written), left_out)
    assert (sorted(newer["was"].iloc[rows]), lost) == ([3, 50], 0)


def test_of_identical_rows_only_the_picked_one_is_left_out():
    table = table_of(pd.DataFrame({"a": list("xyxyxy"), "b": list("pqpqpq")}))
    assert find_rows(table, describe_rows(table, np.array([2, 5])))[0].tolist() == [2, 5]


def test_positions_of_a_released_project_follow_their_rows_into_a_newer_file():
    newer = table_of(hands()[::-1])
    recipe, _ = carried_over(Recipe().but(left_out_rows=at_positions(0, 2)), table_of(hands()), newer)
    assert find_rows(newer, recipe.shaping.left_out_rows[0])[0].tolist() == [117, 119]


def test_a_left_out_row_that_is_gone_is_reported():
    left_out = describe_rows(table_of(hands()), np.array([0, 1]))
    assert any(
        "1 cannot be found" in found.message for found in draft_of(hands()[1:], left_out_rows=(left_out,)).findings
    )


def test_a_join_names_the_rows_with_no_partner_or_several():
    table = read_pasted("id,size\n007,1.5\n8,2.5\n9,3.5\n10,4.5\n11,5.5\n12,6.5\n")
    other = read_pasted("ID;dose;size\n12;1,250;a\n7;0,5;b\n9;1,5;c\n9;2,5;c\n10;3,5;d\n10;3,5;d\n99;1;e\n")
    whole = joined(table, other, Reading(), ("id", "ID"))
    assert whole.names == ["id", "size", "dose", "size (Pasted table)"]
    np.testing.assert_equal(whole["dose"].values, [0.5, np.nan, np.nan, 3.5, np.nan, 1.25])
    assert [note.rpartition(": ")[2] for note in whole.origin.notes[1:]] == ['"8" and "11".', '"9".', '"99".']


def test_tables_without_a_common_identifier_are_not_joined():
    with pytest.raises(InputError, match="share no identifier"):
        joined(
            table_of(patients(40)), table_of(hands()[["code", "age"]].assign(state=["sick", "well"] * 60)), Reading()
        )


def test_a_change_is_noticed_wherever_it_lies(tmp_path):
    path, lines = tmp_path / "big.csv", ["a,b"] + ["12345,678"] * 300_000
    path.write_text("\n".join(lines))
    origin = read_table(path).origin
    assert not changed_files(origin)
    lines[150_000] = "12345,679"
    path.write_text("\n".join(lines))
    os.utime(path, (0, origin.modified + 5))
    assert list(changed_files(origin)) == ["big.csv"]


def test_a_setup_is_saved_repeated_and_used_for_new_rows(tenfold, capsys):
    def write(name, frame):
        with pd.ExcelWriter(name) as book:
            frame.drop(columns="uneven").to_excel(book, sheet_name="hands", index=False)
            frame[["code", "uneven"]][::-1].to_excel(book, sheet_name="classes", index=False)

    write("old.xlsx", hands())
    shape = "--join-sheet classes --where age>=18 --compute gap=abs(left-right) --classifiers logistic --folds 4"
    assert tenfold(f"run old.xlsx --target uneven {shape} --out o --save p.tenfold") == 0
    methods = Path("o/methods.txt").read_text("utf-8")
    assert "30 that did not meet the rule age>=18" in methods
    assert 'We computed "gap" as abs(left-right).' in methods
    assert len(open_project(Path("p.tenfold")).results[0].study.target.rows) == 90

    write("new.xlsx", hands(200, 1))
    assert tenfold("run new.xlsx --like p.tenfold --out n --folds 5") == 0
    assert pd.read_csv("n/folds.csv")["fold"].value_counts().tolist() == [30] * 5
    assert pd.read_csv("n/summary.csv")["classifier"].tolist() == ["logistic", "baseline"]

    write("less.xlsx", hands(200, 1).drop(columns="age"))
    assert tenfold("inspect less.xlsx --like p.tenfold --out n") == 0
    assert "the rule age>=18 is dropped" in Path("n/findings.csv").read_text("utf-8")

    new = hands(8, 2)
    new.to_csv("rows.csv", index=False)
    assert tenfold("predict p.tenfold rows.csv --out a.csv") == 0
    answers = pd.read_csv("a.csv")
    np.testing.assert_allclose(answers["gap"], (new["left"] - new["right"]).abs())
    assert answers["warning"].str.contains("outside the rule", na=False).tolist() == (new["age"] < 18).tolist()
    new.drop(columns="right").to_csv("rows.csv", index=False)
    assert tenfold("predict p.tenfold rows.csv --out a.csv") == 2
    assert 'lacks the column "right"' in capsys.readouterr().err


def test_no_report_overwrites_a_joined_file(tenfold):
    Path("o").mkdir()
    hands().drop(columns="uneven").to_csv("h.csv", index=False)
    hands()[["code", "uneven"]].to_csv("o/summary.csv", index=False)
    assert tenfold("run h.csv --join o/summary.csv --target uneven --classifiers logistic --out o") == 2
    assert pd.read_csv("o/summary.csv").columns.tolist() == ["code", "uneven"]


def with_ticks(frame):
    random, options = np.random.default_rng(0), ["cough", "fever", "rash", "ache", "chills"]
    ticks = [";".join(random.choice(options, random.integers(1, 4), replace=False)) for _ in frame.index]
    return frame.assign(signs=ticks)[["signs", *frame.columns]]


def test_a_rule_on_ticked_options_asks_whether_one_is_ticked():
    frame = with_ticks(hands())
    rows = draft_of(frame, rules=('signs = "Rash"',)).review.target.rows
    assert rows.tolist() == np.flatnonzero(frame["signs"].str.contains("rash")).tolist()


def test_effects_cover_each_ticked_option(tenfold):
    with_ticks(hands()).to_csv("ticks.csv", index=False)
    assert tenfold("run ticks.csv --target uneven --classifiers logistic --folds 3 --explain --out o") == 0
    assert sum("signs" in name for name in set(pd.read_csv("o/effects.csv")["column"])) == 5


def test_a_code_in_an_ignored_input_of_a_formula_is_reported():
    frame = hands()
    frame.loc[::10, "left"] = 999
    draft = draft_of(frame, formulas=(GAP,), columns={"left": ColumnEdit(role="ignored")})
    assert draft.table["gap"].missing_count == 12
    assert ("missing_codes", "left") in [(found.kind, found.column) for found in draft.findings]


def test_a_join_prefers_the_identifier_to_line_numbers():
    def numbered(frame):
        return table_of(frame.reset_index(drop=True).reset_index(names="line"))

    frame = hands()
    other = pd.concat([frame[5:][::-1], hands(9, 1)])[["code", "age"]]
    whole = joined(numbered(frame.drop(columns="age")), numbered(other), Reading())
    assert whole["age"].values[5:].tolist() == frame["age"][5:].tolist()


def test_leaving_out_a_row_spares_one_whose_identifier_differs_by_case():
    frame = hands()
    frame.loc[1, "code"] = frame["code"][0].lower()
    table = table_of(frame)
    assert find_rows(table, describe_rows(table, np.array([1])))[0].tolist() == [1]
