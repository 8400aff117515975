from functools import cache

import numpy as np
import pandas as pd
import pytest

from model.evaluate.cases import Cases
from model.evaluate.explained_list import with_reasons
from model.evaluate.new_rows import classify
from model.evaluate.reasons import REASON_COLUMNS, explanation
from model.evaluate.scorecard import Scorecard
from model.experiment.contributions import Effort, Explainer, contributions, leading_reasons
from model.experiment.tasks import ALL_ROWS
from model.learn.catalogue import CATALOGUE
from model.recipe import BASELINE
from model.watch import Watch
from tests.tables import fitted_here, patients, study_of, table_of


class Here:
    """A pool without workers."""

    def run(self, data, calls, *_, **__):
        return enumerate(call(data) for call in calls)


def customers(rows=300):
    """Many complaints make a customer leave, and so does the Basic plan. Nothing else matters."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": random.integers(20, 70, rows),
            "complaints": random.integers(0, 8, rows),
            "plan": random.choice(["Basic", "Plus", "Family"], rows),
            "spend": random.normal(50, 9, rows).round(1),
        }
    )
    score = 1.5 * (frame["complaints"] - 5) + 2 * (frame["plan"] == "Basic") + random.logistic(size=rows) / 2
    return frame.assign(left=np.where(score > 0, "yes", "no"))


def reasons_for(frame, new, is_ranked=True, most=None, **choices):
    card = Scorecard(fitted_here(study_of(frame, ["logistic"], **choices)))
    classified = classify(card, table_of(pd.DataFrame(new)), "logistic", Here(), Watch())
    return with_reasons(classified, is_ranked, Here(), Watch(), most)


def said(classified):
    return classified.frame[list(REASON_COLUMNS)].to_numpy().tolist()


@pytest.mark.parametrize("columns", [6, 200])
def test_contributions_are_the_terms_of_logistic_regression_however_sure_it_is(columns):
    study = study_of(patients(120, 2, columns=columns), ["logistic"])
    data, spec, known = study.data, study.specs["logistic"], study.dataset.values
    rows = np.vstack([known[:5], known[:5] * 40])
    model = data.model(spec, ALL_ROWS)
    assert model.predict(rows).min() < 1e-12
    terms = (rows - known.mean(0)) / known.std(0) * model.estimator.linear[0][0]
    assert contributions(spec, ALL_ROWS, rows, np.ones(10, int), data) == pytest.approx(terms, abs=1e-3)
    assert contributions(spec, ALL_ROWS, rows, np.zeros(10, int), data) == pytest.approx(-terms, abs=1e-3)


def test_two_columns_that_act_only_together_share_their_effect():
    data = study_of(patients(400, 0), ["logistic"]).data

    def product(values):
        return np.outer(values[:, 3] * values[:, 4], [-1, 1])

    explainer = Explainer(product, data, ALL_ROWS, Effort(background=400))
    found = explainer.contributions(np.array([[1.0, 1, 1, 2, 2, 1]]), np.array([1]))
    assert found[0] == pytest.approx([0, 0, 0, 2, 2, 0], abs=0.2)


@cache
def study_of_all():
    return study_of(customers(), list(CATALOGUE))


@pytest.mark.parametrize("key", CATALOGUE)
def test_every_classifier_names_the_true_driver_in_its_surest_rows(key):
    study = study_of_all()
    values, spec = study.dataset.values, study.specs[key]
    rows = values[values[:, 1] == 7]
    wanted = np.full(len(rows), study.dataset.class_names.index("yes"))
    places, _ = leading_reasons(spec, ALL_ROWS, rows, wanted, 3, study.data)
    if key == BASELINE:
        assert (places == -1).all()
        return
    assert np.mean(places[:, 0] == 1) > 0.9
    found = contributions(spec, ALL_ROWS, rows, wanted, study.data)
    assert np.median(found[:, 1]) > 1
    assert contributions(spec, ALL_ROWS, rows[3:4], wanted[:1], study.data)[0] == pytest.approx(found[3], abs=1e-3)


def test_the_driver_is_found_among_hundreds_of_columns():
    frame = patients(150, 0, columns=300)
    frame["m217"] += 4 * (frame["state"] == "sick")
    study = study_of(frame, ["boosting"])
    rows = study.dataset.values[frame["m217"] > 4]
    places, _ = leading_reasons(study.specs["boosting"], ALL_ROWS, rows, np.zeros(len(rows), int), 3, study.data)
    assert (places[:, 0] == 217).all()


NEW = {"age": [45, 45], "complaints": [7, 0], "plan": ["Basic", "Plus"], "spend": [50, 50]}


def test_reasons_name_what_raises_the_chance_and_nothing_else():
    assert said(reasons_for(customers(), NEW, positive="yes")) == [
        ["complaints is 7, higher than usual", "plan is Basic", ""],
        ["", "", ""],
    ]
    assert said(reasons_for(customers(), NEW, positive="no"))[1][0] == "complaints is 0, lower than usual"


def test_a_long_list_says_which_rows_have_reasons_and_keeps_a_column_of_the_same_name():
    new = NEW | {"complaints": [6, 7], "plan": ["Basic"] * 2, "reason_1": ["mine"] * 2}
    found = reasons_for(customers(), new, most=1, positive="yes")
    assert [bool(row[0]) for row in said(found)] == [False, True]
    assert "Only the 1 " in found.remarks[0]
    assert found.given.iloc[0, -1] == "mine"


def test_gaps_dates_options_and_words_are_reasons():
    random, rows = np.random.default_rng(0), 400
    cause = random.integers(0, 8, rows)
    filler = ["we", "called", "about", "the", "order", "last", "week", "and", "asked", "for", "details", "again"]
    days = np.where(cause == 1, 900, 0) + random.integers(0, 400, rows)
    frame = pd.DataFrame(
        {
            "income": np.where(cause == 0, np.nan, random.normal(50, 5, rows).round()),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
            "uses": [
                ";".join([*random.choice(["mail", "web", "app"], 2, False), *["fax"] * (n == 2)])
                for n in cause.tolist()
            ],
            "note": [" ".join([*random.choice(filler, 9), *["furious"] * (n == 3)]) for n in cause.tolist()],
            "left": np.where(cause < 4, "yes", "no"),
        }
    )
    new = {
        "income": [np.nan, 50, 50, 50],
        "joined": ["2020-06-01", "2023-01-05", "2020-06-01", "2020-06-01"],
        "uses": ["mail;web", "mail;web", "web;fax", "mail;web"],
        "note": ["we called about the order"] * 3 + ["Furious, we called about the parcel"],
    }
    assert [row[0] for row in said(reasons_for(frame, new, positive="yes"))] == [
        "income is missing",
        "joined is 2023-01-05, later than usual",
        "uses includes fax",
        'note has "furious"',
    ]


def test_among_three_classes_reasons_speak_for_the_answer_unless_the_list_is_ranked():
    frame = customers()
    blurred = frame["complaints"] + np.random.default_rng(1).normal(size=len(frame))
    frame["left"] = pd.cut(blurred, [-9, 2, 5, 19], labels=["a", "b", "c"])
    assert said(reasons_for(frame, NEW, False, positive="c"))[1][0] == "complaints is 0, lower than usual"
    assert "complaints" not in said(reasons_for(frame, NEW, True, positive="c"))[1][0]


def test_a_confident_tested_row_has_bars_that_can_be_seen():
    card = Scorecard(fitted_here(study_of(patients(200, 8), ["logistic", "naive_bayes"])))
    for name in ("logistic", "naive_bayes"):
        found = explanation(Cases.tested(card, name, np.array([0])), None, Here(), Watch())
        assert found["probability"][0] > 0.98
        assert set(found["column"][:3]) == {"m0", "m1", "m2"}
        assert found["contribution"][:3].min() > 0.2
