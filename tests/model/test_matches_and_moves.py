"""Other headings are proposed but never assumed, and moved columns are told from luck."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from model.data import drift
from model.data.headings import remembering, with_matches_for, with_test_matches
from model.data.matching import match_columns
from model.data.proposals import LackingColumnsError
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.recipe import Formula, Recipe
from model.watch import Watch
from tests.tables import fitted_here, study_of, table_of


def patients(rows, seed):
    random = np.random.default_rng(seed)
    glucose = random.normal(120, 25, rows).round()
    return pd.DataFrame(
        {
            "Age": random.normal(45, 10, rows).round(),
            "glucose": glucose,
            "marker 1": random.normal(3, 1, rows).round(2),
            "ward": random.choice(["east", "west", "north"], rows),
            "state": np.where(glucose + random.normal(0, 20, rows) > 125, "sick", "well"),
        }
    )


@pytest.mark.parametrize(
    ("name", "change", "proposed"),
    [
        ("Age", lambda new: new.rename(columns={"Age": "Age (y)"}), "Age (y)"),
        ("Age", lambda new: new.rename(columns={"Age": "years"}), "years"),
        ("Age", lambda new: new.rename(columns={"Age": "patient_age"}).assign(other=new["Age"]), "patient_age"),
        ("Age", lambda new: new.rename(columns={"Age": "one"}).assign(other=new["Age"]), None),
        ("Age", lambda new: new.drop(columns="Age").assign(**{"Age (group)": "old"}), None),
        ("Age", lambda new: new.drop(columns="Age").assign(height=new["Age"] + 130), None),
        ("marker 1", lambda new: new.rename(columns={"marker 1": "marker 2"}), None),
        ("ward", lambda new: new.rename(columns={"ward": "unit"}), "unit"),
    ],
)
def test_a_match_is_proposed_only_where_kind_and_values_allow_one(name, change, proposed):
    with pytest.raises(LackingColumnsError) as caught:
        match_columns(table_of(patients(200, 0)), table_of(change(patients(40, 1))), Recipe(), [name], ())
    proposal = caught.value.matches.proposals[name]
    assert (proposal and proposal.heading) == proposed
    assert f'--match "{name}={proposed or "HEADING"}"' == caught.value.options


def test_a_remembered_match_gives_way_to_the_right_name():
    first, new, recipe = table_of(patients(20, 0)), patients(20, 1), remembering(Recipe(), {"Age": "Years"})
    for frame, expected in ((new.rename(columns={"Age": "years"}), {"Age": "years"}), (new.assign(Years=1), {})):
        assert with_matches_for(first, table_of(frame), recipe, {}).shaping.test_matches == expected


def test_matches_serve_formulas_and_rules_in_test_files_and_new_rows(pool):
    choices = {"formulas": (Formula("ratio", "glucose / Age"),), "rules": ("Age > 35",), "target": "state"}
    new, matches = patients(60, 1), {"Age": "years"}
    renamed = new.rename(columns={"Age": "years"})
    matched = with_test_matches(Recipe(), matches).shaping.test_matches
    plain = study_of(patients(100, 0), ["logistic"], test=new, **choices)
    other = study_of(patients(100, 0), ["logistic"], test=renamed, test_matches=matched, **choices)
    assert np.array_equal(plain.dataset.values, other.dataset.values)
    card = Scorecard(fitted_here(plain))
    expected = classify(card, table_of(new), None, pool, Watch())
    assert classify(card, table_of(renamed), None, pool, Watch(), matches=matches).answers.equals(expected.answers)
    assert expected.frame["warning"].str.contains("outside the rule").any()


def survey(rows, seed):
    random = np.random.default_rng(seed)
    words = ["the", "parcel", "came", "late", "and", "was", "fine", "but", "we", "paid", "too", "much", "for", "it"]
    return patients(rows, seed).assign(
        day=(np.datetime64("2023-01-01") + random.integers(0, 300, rows)).astype(str),
        owns=[";".join(random.choice(["car", "bike", "boat", "van"], 2, replace=False)) for _ in range(rows)],
        note=[" ".join(random.choice(words, 9)) for _ in range(rows)],
    )


def moves(known, new):
    first = table_of(known)
    columns = match_columns(first, table_of(new), Recipe(), first.names, ()).columns
    found = drift.find_moves(first, np.arange(len(known)), columns, np.arange(len(new)))
    return {move.column: move.how for move in found}


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("Age", lambda old: old + 8, "higher"),
        ("Age", lambda old: 45 + (old - old.median()) * 3, "spread differently"),
        ("Age", lambda old: old.mask(old.index % 3 == 0), "missing in 33%"),
        ("ward", lambda old: old.replace("north", "east"), "of rows, against"),
        ("owns", lambda old: old.str.replace("boat", "car"), "is ticked"),
        ("note", lambda old: old + " refund", '"refund" occurs in 100%'),
        ("day", lambda old: old.str.replace("2023", "2019"), "earlier"),
        ("day", lambda old: old.str.replace("2023", "2025"), None),
    ],
)
def test_a_move_is_found_in_its_column_and_no_other(name, change, expected):
    new = survey(300, 1)
    found = moves(survey(400, 0), new.assign(**{name: change(new[name])}))
    assert list(found) == ([name] if expected else [])
    assert not expected or expected in found[name]


def test_a_move_must_be_both_large_and_beyond_luck():
    def shifted(rows, by):
        new = patients(rows, 1)
        return moves(patients(5_000, 0), new.assign(Age=new["Age"] + by))

    assert not shifted(5_000, 2)
    assert not shifted(12, 5)
    assert shifted(500, 5)


def test_the_chances_agree_with_scipy():
    sign = drift._shares(["x"], np.array([20]), 100, np.array([25]), 50)
    assert sign.p_value == pytest.approx(2 * stats.fisher_exact([[25, 25], [20, 80]], alternative="greater").pvalue)
    before, now = np.random.default_rng(0).normal([[0], [0.5]], size=(2, 400))
    assert drift._distributions(before, now, "").size == pytest.approx(stats.ks_2samp(before, now).statistic)


def test_a_move_is_a_warning_only_if_the_classifier_relies_on_the_column(pool):
    card, new = Scorecard(fitted_here(study_of(patients(300, 0), ["logistic"]))), patients(200, 1)
    moved = new.assign(Age=new["Age"] + 8, glucose=new["glucose"] - 20)
    classified = classify(card, table_of(moved), None, pool, Watch())
    (warning,) = [text for text in classified.cautions if "has moved" in text]
    (note,) = [text for text in classified.remarks if "has moved" in text]
    assert warning.startswith('"glucose" has moved: it is lower')
    assert "Age" not in warning
    assert note.startswith('"Age" has moved: it is higher')
