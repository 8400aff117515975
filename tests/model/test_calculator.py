"""The calculator page, in a real browser without a network, against Tenfold's own predictions."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from model.data.formulas.expressions import FUNCTIONS
from model.data.read import read_pasted
from model.data.units import name_and_unit
from model.errors import InputError
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.export.calculator import calculator
from model.export.calculator.fields import rounded_range
from model.recipe import ColumnEdit, Conversion, Formula, ModelSpec, Recipe, Threshold
from model.watch import Watch
from tests.tables import fitted_here, patients, study_of

SCRIPT, IMAGE = "</script><script>alert(1)</script>", "<img src=x onerror=alert(2)>"
WARDS = ["north", SCRIPT, "__proto__", "a & b"]
SIGNS = ["cough", "fever", "<b>rash</b>", "pain"]
WORDS = ["the", "patient", "was", "seen", "today", "and", "said", "that", "it", "is", "at", "home", "with", "her"]
WARD = "ward <i>"
FORMULAS = (
    Formula("bmi", "`weight [kg]` / (height / 100)^2"),
    Formula("heavy", f'bmi > 27 and [{WARD}] not in ("NORTH", "a & b") or signs = "fever"'),
    Formula("waited", 'days("2020-01-01", seen) / 30 - year(seen) + round(dose, 1) * -1'),
    Formula("band", "min(max(round(log(height) + sqrt(abs(dose))), 6), 7)"),
    Formula("odd", "not missing(dose) and 1 <= exp(log2(height) - log10(height) - 5) < 1.2 and [Age (y)] != 40"),
)
EDITS = {
    "Age (y)": ColumnEdit(cuts=(40.0, 60.0), renames=(("under 40", "young"),)),
    "dose": ColumnEdit(fill="mean", missing=("99",)),
    "band": ColumnEdit(kind="category"),
    "height": ColumnEdit(role="ignored"),
}
THREE_FOLDS = Recipe().fitting.validation.but(folds=3)


def clinic(rows=400, classes=("no", IMAGE), seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "patient": [f"P{number:05}" for number in random.permutation(rows)],
            "Age (y)": random.integers(18, 90, rows),
            "weight [kg]": random.normal(78, 12, rows).round(1),
            "height": random.normal(172, 9, rows).round(),
            "dose": np.where(random.random(rows) < 0.15, np.nan, random.gamma(2, 1, rows).round(2)),
            WARD: random.choice([*WARDS, ""], rows),
            "shop": [f"shop {number}" for number in random.geometric(0.08, rows)],
            "seen": (pd.Timestamp("2021-01-09") + pd.to_timedelta(random.integers(0, 700, rows), "D")).astype(str),
            "signs": [";".join(sign for sign in SIGNS if random.random() < 0.4) for _ in range(rows)],
        }
    )
    risk = frame["weight [kg]"] / 12 + (frame["Age (y)"] >= 60) + frame["dose"].fillna(5) / 2
    risk += 1.5 * (frame[WARD] == SCRIPT) + frame["signs"].str.contains("rash") + random.normal(0, 1, rows)
    edges = np.quantile(risk, [0.75] if len(classes) == 2 else [0.55, 0.85])
    return frame.assign(outcome=np.array(classes)[np.searchsorted(edges, risk)])


def cases():
    frame = clinic(8, seed=1).drop(columns=["patient", "outcome"]).astype(object).fillna("")
    frame.loc[0, ["weight [kg]", WARD, "seen", "signs"]] = ""
    frame.loc[1, [WARD, "shop"]] = "never seen"
    frame.loc[2, ["Age (y)", "dose", WARD]] = 40, 99, SCRIPT
    frame.loc[3, ["Age (y)", "height", "shop"]] = ""
    frame.loc[4, ["weight [kg]", "height", "shop"]] = 190, 0, "shop 38"
    return frame.astype(str)


def card_of(frame, keys, **choices):
    return Scorecard(fitted_here(study_of(frame, keys, validation=THREE_FOLDS, **choices)))


def clinic_card(keys, classes=("no", IMAGE), **choices):
    return card_of(clinic(classes=classes), keys, formulas=FORMULAS, columns=EDITS, **choices)


@pytest.fixture(scope="module")
def tab():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium or Chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_context(offline=True).new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    mishaps = []

    def note(event):
        mishaps.append(event)

    def opened(made):
        (path := tmp_path / f"{made.classifier}.html").write_text(made.page, "utf-8")
        tab.goto(path.as_uri())
        return tab

    for event in ("pageerror", "console", "dialog"):
        tab.on(event, note)
    yield opened
    for event in ("pageerror", "console", "dialog"):
        tab.remove_listener(event, note)
    assert not mishaps


# One call for a whole case, since a call for each field would take most of the test's time.
ENTER = """(values) => {
  for (const line of document.querySelectorAll(".field")) {
    const value = new Map(values).get(line.dataset.column);
    for (const control of line.querySelectorAll("input, select")) {
      if (control.type === "checkbox") control.checked = value.split(";").includes(control.parentNode.innerText.trim());
      else control.value = value;
      if (control.selectedIndex === -1) control.selectedIndex = control.length - 1;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  return [document.getElementById("answer").innerText, [...document.querySelectorAll("data")].map((own) => +own.value)];
}"""


def assert_answers_as_tenfold(page, card, name, frame, pool):
    table = read_pasted(frame.to_csv(index=False), like=card.study.draft.source.table)
    as_they_are = dict.fromkeys(frame.columns, Conversion())
    own = classify(card, table, name, pool, Watch(), as_they_are).frame
    answers, chances = zip(
        *(page.evaluate(ENTER, list(map(list, row.items()))) for _, row in frame.iterrows()), strict=True
    )
    assert np.array(chances) == pytest.approx(
        own[[f"p_{label}" for label in card.study.dataset.class_names]].to_numpy(), abs=2e-5
    )
    assert list(answers) == list(own["predicted"])


@pytest.mark.parametrize(
    ("classes", "choices"),
    [
        (("no", IMAGE), {"threshold": Threshold("fixed", 0.15)}),
        (("low", SCRIPT, "high"), {"class_weights": True}),
    ],
)
def test_typed_cases_get_tenfolds_own_probabilities(show, pool, classes, choices):
    # Stunted weights make the calibration step in.
    keys = [ModelSpec("logistic", settings={"c": 0.003}), "lasso", "lda", ModelSpec("tree", settings={"pruning": 0.3})]
    card = clinic_card(keys, classes, **choices)
    assert card.result.final_spec("logistic").mixture
    assert {formula.name for formula in FORMULAS} <= set(card.study.dataset.columns)
    assert all(f"{function}(" in str(list(map(str, FORMULAS))) for function in FUNCTIONS)
    for name in ("logistic", "lasso", "lda", "tree"):
        page = show(calculator(card, name, pool, Watch()))
        assert_answers_as_tenfold(page, card, name, cases(), pool)
        assert page.locator("img, i, b").count() == 0


def test_a_value_halfway_between_two_known_ones_goes_the_trees_own_way(show, pool):
    steps = np.tile(np.arange(12), 10)
    frame = pd.DataFrame({"x": (steps * 0.6 + 0.1).round(1), "noise": np.arange(120) % 7, "y": steps % 2})
    card = card_of(frame, ["tree"], columns={"x": ColumnEdit(role="feature")})
    halfway = pd.DataFrame({"x": (np.arange(11) * 0.6 + 0.4).round(1), "noise": 1}).astype(str)
    assert_answers_as_tenfold(show(calculator(card, "tree", pool, Watch())), card, "tree", halfway, pool)


def test_many_levels_and_a_text_whose_words_tell_nothing_are_handed_on(show, pool):
    frame, random = patients(400, columns=1), np.random.default_rng(5)
    frame.insert(0, "town", [f"town {number}" for number in random.permutation(400) % 80])
    notes = [f"{' '.join(random.choice(WORDS, 9))}." if random.random() < 0.7 else "" for _ in range(400)]
    frame.insert(0, "note", notes)
    card = card_of(frame, ["logistic", "lda"], columns={"town": ColumnEdit(kind="category", role="feature")})
    assert card.study.dataset.features[0].is_text
    typed = pd.DataFrame({"note": ["", "she is at home", ""], "town": ["town 3", "town 79", "Oz"], "m0": "0.5"})
    for name in ("logistic", "lda"):
        made = calculator(card, name, pool, Watch())
        assert not any(note in made.page for note in notes if note)
        assert_answers_as_tenfold(show(made), card, name, typed, pool)


def test_the_page_asks_for_used_columns_flags_strange_values_and_can_be_cleared(show, pool):
    frame = patients(shift=2).rename(columns={"m0": "Dose (mg)"})
    card = card_of(frame, [ModelSpec("lasso", settings={"columns": 3})], threshold=Threshold("fixed", 0.15))
    page = show(calculator(card, None, pool, Watch()))
    assert page.locator(".field label").all_inner_texts() == ["Dose", "m1", "m2"]
    assert page.locator(".entry span").all_inner_texts() == ["mg"]
    low, high = card.intervals["lasso"]["auc"]
    assert f"{low:.3f} to {high:.3f}" in page.inner_text("table") and "threshold of 15%" in page.inner_text("#rule")
    page.get_by_label("Dose").press_sequentially("1,5")
    page.get_by_label("m1").press_sequentially("2")
    assert (page.inner_text("#answer"), page.inner_text("#cautions")) == ("sick", "")
    page.get_by_label("m2").fill("40")
    assert "m2 is outside the known range" in page.inner_text("#cautions")
    for unclear in ("1,500", "two"):
        page.get_by_label("m2").fill(unclear)
        assert page.inner_text("#answer") == "Correct the value of m2."
    page.get_by_text("Clear", exact=True).click()
    expect(page.locator("#answer")).to_have_text("Type a case to see its answer.")


def test_the_page_holds_no_identifier_rare_level_or_extreme_value(pool):
    frame = clinic()
    frame.loc[0, [WARD, "weight [kg]", "Age (y)"]] = "Duke of Kent", 151.37, 50
    rules = (f'patient != "{frame["patient"][1]}"', "[Age (y)] >= 19")
    formulas = (Formula("royal", f'[{WARD}] in ("Duke of Kent", "north")'),)
    made = calculator(card_of(frame, ["logistic"], rules=rules, formulas=formulas), None, pool, Watch())
    assert not any(secret in made.page for secret in ["Duke", "151.37", *frame["patient"]])
    assert "north" in made.page and "[Age (y)] &gt;= 19" in made.page
    assert WARD in made.remarks[-1]


def test_another_classifier_gives_way_to_the_best_that_can_be_handed_on(pool):
    card = card_of(patients(), ["knn", "tree", "logistic"])
    made = calculator(card, "knn", pool, Watch())
    assert made.classifier == "logistic"
    assert f"logistic regression is {card.predictions['logistic'].scores['accuracy']:.3f}" in made.remarks[0]
    with pytest.raises(InputError, match="Compare again with logistic"):
        calculator(card_of(patients(), ["knn"]), None, pool, Watch())


def test_a_model_that_reads_text_says_why_it_cannot_be_handed_on(pool):
    frame, random = patients(), np.random.default_rng(0)
    notes = [f"{' '.join(random.choice(WORDS, 9))} and feels {state}." for state in frame["state"]]
    frame.insert(0, "note", [note if random.random() < 0.6 else note.split(" and feels")[0] for note in notes])
    with pytest.raises(InputError, match='reads the text in "note"'):
        calculator(card_of(frame, ["logistic"]), None, pool, Watch())


@pytest.mark.parametrize(
    ("values", "expected"),
    [([18, 93], (15, 95)), ([0, 1], (0, 1)), ([-0.0123, np.nan, 0.0456], (-0.015, 0.05)), ([np.nan], None)],
)
def test_ranges_are_widened_to_round_numbers(values, expected):
    assert rounded_range(np.array(values, float)) == expected


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Age (y)", ("Age", "y")),
        ("weight [kg]", ("weight", "kg")),
        ("BP (left) [mm Hg]", ("BP (left)", "mm Hg")),
        *((plain, (plain, "")) for plain in ("dose (2)", "sex (1=f)", "(kg)", "age")),
    ],
)
def test_a_heading_gives_its_unit(heading, expected):
    assert name_and_unit(heading) == expected
