"""New rows and test files mean what the training rows meant, or are refused."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from model.data.matching import match_columns
from model.data.misfits import MisfitError
from model.export.project import open_project
from model.recipe import ColumnEdit, Conversion, Formula
from tests.tables import draft_of, study_of

ANSWERS = [("0", "1"), ("No", "Yes"), ("FALSE", "TRUE"), ("Unchecked", "Checked")]


def clinic(rows=300, seed=0):
    """Glucose decides the class."""
    random = np.random.default_rng(seed)
    glucose = random.normal(120, 25, rows).round()
    return pd.DataFrame(
        {
            "age": random.normal(45, 10, rows).round(),
            "glucose": glucose,
            "ward": random.choice(["east", "west"], rows),
            "state": np.where(glucose + random.normal(0, 12, rows) > 125, "sick", "well"),
        }
    )


def matched(known, new, first_rules_only=False):
    frame = clinic(len(known) * 20).assign(x=known * 20)
    draft = draft_of(frame, test=clinic(len(new)).assign(x=new), target="state")
    table = replace(draft.table, style=draft.table.style.but(first_rules_only=first_rules_only))
    column = match_columns(table, draft.source.test, draft.recipe, ["x"], ()).columns["x"]
    return [column.shown(row) for row in range(len(new))]


@pytest.mark.parametrize(("known", "new"), list(permutations(ANSWERS, 2)))
def test_yes_and_no_match_however_they_are_written(known, new):
    assert matched(list(known), [new[1], new[0], new[1]]) == [known[1], known[0], known[1]]

    def written(frame, words):
        return frame.assign(state=frame["state"].map({"well": words[0], "sick": words[1]}))

    test = clinic(30, 1)
    dataset = study_of(written(clinic(60), known), test=written(test, new)).dataset
    assert [dataset.class_names[code] for code in dataset.classes[60:]] == written(test, known)["state"].tolist()


@pytest.mark.parametrize(
    ("known", "new", "expected"),
    [
        (["No", "Yes"], ["1", "2"], ["1", "2"]),
        (["0", "1"], ["F", "M"], ["", ""]),
        (["0", "1", "2"], ["Yes", "No"], ["", ""]),
        (["east", "west"], ["0", "1"], ["0", "1"]),
        (["00501", "01234", "AB"], ["1234", "501", "77"], ["01234", "00501", "77"]),
        (["501", "1234", "AB"], ["01234", "00501"], ["1234", "501"]),
        (["01", "001", "AB"], ["1", "001"], ["1", "001"]),
    ],
)
def test_codes_match_only_where_they_can_mean_one_thing(known, new, expected):
    assert matched(known, new) == expected


def test_a_released_project_reads_its_test_file_as_it_did():
    assert matched(["No", "Yes"], ["0", "1"], first_rules_only=True) == ["0", "1"]
    assert matched(["0", "1"], ["No", "Yes"], first_rules_only=True) == ["", ""]


@pytest.mark.parametrize("rows", [30, 400])
@pytest.mark.parametrize(
    ("name", "mean", "spread", "factor", "offset"),
    [
        ("Glucose", 120, 25, 18.016, 0),
        ("body weight", 75, 14, 0.453593, 0),
        ("x", 170, 9, 2.54, 0),
        ("x", 170, 9, 100, 0),
        ("x", 0, 1, 0.001, 0),
        ("x", 37.2, 0.7, 0.555556, -17.7778),
        ("air_temp", 55, 15, 1.8, 32),
    ],
)
def test_the_conversion_that_was_needed_is_proposed(name, mean, spread, factor, offset, rows):
    random = np.random.default_rng(5)
    known, new = (random.normal(mean, spread, size) for size in (300, rows))
    frame, test = clinic().drop(columns="glucose"), clinic(rows, 1).drop(columns="glucose")
    with pytest.raises(MisfitError) as refusal:
        study_of(
            frame.assign(**{name: known.round(2)}),
            test=test.assign(**{name: ((new - offset) / factor).round(2)}),
            target="state",
        )
    assert [(misfit.column, misfit.proposal) for misfit in refusal.value.misfits] == [
        (name, Conversion(factor, offset))
    ]


@pytest.mark.parametrize("years", [0, 15, 25, 35, 45])
def test_older_patients_are_not_in_other_units(years):
    test = clinic(100, 1)
    assert len(study_of(clinic(), test=test.assign(age=test["age"] + years)).folds.test(0)) == 100


def test_a_file_of_only_the_rare_class_is_not_in_other_units():
    frame, test = clinic(1000), clinic(30, 1)
    frame["state"] = np.where(frame.index < 15, "sick", "well")
    frame.loc[:14, "glucose"] *= 10
    assert len(study_of(frame, test=test.assign(glucose=test["glucose"] * 10, state="sick")).folds.test(0)) == 30


def test_two_large_values_among_zeros_are_not_other_units():
    frame = clinic().assign(children=[0, 0, 0, 1, 1, 2] * 50)
    test = clinic(12, 1).assign(children=[0] * 10 + [5, 12])
    assert len(study_of(frame, test=test, target="state").folds.test(0)) == 12


def test_a_stored_run_opens_though_its_test_file_would_be_refused_now(tenfold, monkeypatch):
    clinic().to_csv("clinic.csv", index=False)
    clinic(40, 1).assign(glucose=None).to_csv("test.csv", index=False)
    with monkeypatch.context() as unchecked:
        unchecked.setattr("model.data.second_file.find_misfits", lambda *_: [])
        tenfold("run clinic.csv --target state --classifiers logistic --test test.csv --out r --save p.tenfold")
    assert tenfold("predict p.tenfold clinic.csv --out out.csv") == 0


def test_formulas_and_rules_see_converted_values():
    test, shaping = clinic(60, 1), {"formulas": (Formula("ratio", "glucose / age"),), "rules": ("glucose > 0.5",)}
    other = test.assign(glucose=test["glucose"] / 100)
    with pytest.raises(MisfitError) as refusal:
        study_of(clinic(), test=other, **shaping)
    assert refusal.value.options == '--convert "glucose=100" or --as-is "*"'
    shaping["rules"] = ("glucose > 90.5",)
    converted = study_of(clinic(), test=other, test_conversions={"glucose": Conversion(100)}, **shaping)
    assert converted.dataset.values == pytest.approx(study_of(clinic(), test=test, **shaping).dataset.values)


def test_rows_that_a_rule_leaves_out_may_be_on_any_scale():
    test = clinic(100, 1).assign(ward=["east"] * 20 + ["west"] * 80)
    test.loc[20:, "glucose"] *= 100
    assert len(study_of(clinic(), test=test, rules=('ward = "east"',)).folds.test(0)) == 20


def test_a_new_option_beside_known_ones_leaves_ticked_options_readable():
    frame, test = clinic(), clinic(40, 1)
    frame["signs"] = np.where(frame["glucose"] > 120, "thirst; fever", "cough; rash")
    choices = {"columns": {"signs": ColumnEdit(kind="options", role="feature")}, "target": "state"}
    assert len(study_of(frame, test=test.assign(signs="thirst; itch"), **choices).folds.test(0)) == 40
    with pytest.raises(MisfitError, match='"signs" is unreadable'):
        study_of(frame, test=test.assign(signs="Durst; Fieber"), **choices)


def test_a_column_is_converted_before_it_is_cut():
    test, cut = clinic(40, 1), {"glucose": ColumnEdit(cuts=(110.5, 130.5))}
    other = test.assign(glucose=test["glucose"] / 100)
    with pytest.raises(MisfitError, match="multiplied by 100"):
        study_of(clinic(), test=other, columns=cut)
    converted = study_of(clinic(), test=other, columns=cut, test_conversions={"glucose": Conversion(100)})
    assert np.array_equal(converted.dataset.values, study_of(clinic(), test=test, columns=cut).dataset.values)


@pytest.fixture
def predict(tenfold, capsys):
    clinic().to_csv("clinic.csv", index=False)
    assert (
        tenfold("run clinic.csv --target state --classifiers logistic,knn,forest --folds 2 --out r --save p.tenfold")
        == 0
    )

    def call(frame, options="--classifier logistic"):
        frame.to_csv("new.csv", index=False)
        capsys.readouterr()
        status = tenfold(f"predict p.tenfold new.csv --out out.csv {options}")
        return status, " ".join("".join(capsys.readouterr()).split())

    return call


def test_other_units_are_refused_until_converted_or_overridden(predict):
    new = clinic(50, 1)
    other = new.assign(glucose=new["glucose"] / 18.016)
    status, said = predict(other)
    assert status == 2
    assert not Path("out.csv").exists()
    for frame in (other, clinic()):
        assert f"{frame['glucose'].min():.4g} to {frame['glucose'].max():.4g}" in said
    assert '--convert "glucose=18.016" or --as-is "glucose"' in said
    predict(new, "")
    expected = pd.read_csv("out.csv")["p_sick"].tolist()
    assert "is multiplied by 18.016" in predict(other, "--convert glucose=18.016")[1]
    assert pd.read_csv("out.csv")["p_sick"].tolist() == pytest.approx(expected)
    assert "seems to be in other units" in predict(other, "--convert glucose=1.8")[1]
    for option in ("--as-is glucose", "--as-is *"):
        assert '"glucose" in new.csv is used as it is' in predict(other, option)[1]
    for option in ("glucose=0", "glucose=x", "glucose=nan", "ward=2", "nothing=2", "glucose=2 --as-is glucose"):
        assert predict(new, f"--convert {option}")[0] == 2


def test_only_a_column_that_matters_may_not_be_empty_and_a_few_rows_always_pass(predict):
    new = clinic(50, 1)
    for key in ("logistic", "knn", "forest"):
        status, said = predict(new.assign(glucose=None, age=None), f"--classifier {key}")
        assert (status, '"glucose" is empty' in said, '"age"' in said) == (2, True, False)
        status, said = predict(new.assign(age=None), f"--classifier {key}")
        assert (status, '"age" is empty' in said) == (0, True)
    assert predict(new.assign(glucose=0))[0] == 2
    assert 'is unreadable: it has cells such as "high"' in predict(new.assign(glucose="high"))[1]
    assert predict(new.assign(glucose=new["glucose"].where(new.index % 3 > 0)))[0] == 0
    for rows in (1, 5):
        for glucose in (None, 6.5, 9_000):
            assert predict(new[:rows].assign(glucose=glucose))[0] == 0
    assert "may be in other units" in predict(new[:1].assign(glucose=6.5))[1]


def test_a_test_files_conversion_is_kept_and_named(tenfold):
    test = clinic(60, 1)
    clinic().to_csv("clinic.csv", index=False)
    test.assign(glucose=test["glucose"] / 100, age=None).to_csv("test.csv", index=False)
    line = "run clinic.csv --target state --classifiers logistic --test test.csv --out r --save p.tenfold"
    assert tenfold(line) == 2
    assert tenfold(f"{line} --convert glucose=100") == 0
    assert 'In the test file, "glucose" was multiplied by 100.' in Path("r/methods.txt").read_text("utf-8")
    assert '""age"" is empty' in Path("r/findings.csv").read_text("utf-8")
    stored = open_project(Path("p.tenfold")).results[0].study
    assert stored.dataset.values[300:, 1] == pytest.approx(test["glucose"].to_numpy())
    assert tenfold(f"{line} --as-is *") == 0
    assert '"glucose" of the test file unchanged' in Path("r/methods.txt").read_text("utf-8")
