import numpy as np
import pandas as pd
import pytest

from model.evaluate.scorecard import Scorecard
from model.experiment.study import Draft
from model.recipe import ColumnEdit
from tests.tables import draft_of, fitted_here, mixed, patients, study_of, visits

LEAKS = ("identifier", "restates_target", "repeated_subjects", "copied_rows")
ROWS = 200
SICK = (patients(ROWS)["state"] == "sick").to_numpy()
RANDOM = np.random.default_rng(0)


def with_column(name, values):
    frame = patients(ROWS)
    frame.insert(0, name, values)
    return frame


def kinds(draft):
    return {(finding.kind, finding.column) for finding in draft.review.findings}


@pytest.mark.parametrize(
    ("name", "values", "kind", "role"),
    [
        ("line", np.arange(ROWS) + 1_000, "identifier", "ignored"),
        ("case_id", RANDOM.permutation(10**6)[:ROWS], "identifier", "ignored"),
        ("who", [f"person {row}x" for row in range(ROWS)], "identifier", "ignored"),
        ("code", SICK * 7, "restates_target", "ignored"),
        ("grade", (SICK + RANDOM.random(ROWS)).round(3) + 0.001 * SICK, "restates_target", "ignored"),
        ("score", SICK * 50 + RANDOM.integers(0, 50, ROWS), "restates_target", "ignored"),
        ("Patient", np.arange(ROWS) // 4, "repeated_subjects", "group"),
        ("subjectID", np.arange(ROWS) // 2, "repeated_subjects", "group"),
        ("scan", [f"S{row // 5}_{row % 5}" for row in range(ROWS)], "repeated_subjects", "group"),
        ("Patientennummer", np.arange(ROWS) // 4, "repeated_subjects", "group"),
        ("patient", [f"P{row}" if row % 4 == 0 else "" for row in range(ROWS)], "repeated_subjects", "group"),
        ("file", [f"S{row // 5}_{row % 5}.wav" for row in range(ROWS)], "repeated_subjects", "group"),
        ("desk", np.where(np.arange(ROWS) < 6, "", np.where(SICK, "A", "B")), "restates_target", "ignored"),
        ("unit", ["mg"] * ROWS, "constant", "ignored"),
        ("remark", [f"some words {row % 140}x" for row in range(ROWS)], "free_text", "ignored"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_suspect_column_gets_its_finding_and_its_safe_role(name, values, kind, role):
    draft = draft_of(with_column(name, values))
    assert kinds(draft) == {(kind, name)}
    assert draft.review.roles[name] == role


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", RANDOM.permutation(10**5)[:ROWS]),
        ("patient_age", RANDOM.integers(20, 60, ROWS)),
        ("customer_calls", RANDOM.integers(0, 15, ROWS)),
        ("household", RANDOM.integers(1, 8, ROWS)),
        ("humid", RANDOM.integers(0, 40, ROWS)),
        ("town", [f"town {code}" for code in RANDOM.integers(0, 40, ROWS)]),
        ("day", pd.date_range("2024-01-01", periods=ROWS)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_good_column_raises_no_alarm(name, values):
    assert not draft_of(with_column(name, values)).review.findings


@pytest.mark.parametrize("seed", range(15))
def test_clean_tables_of_many_shapes_show_no_leak(seed):
    categories = mixed(400, seed, categories=3).drop(columns=["n0", "n1", "n2", "n3"])
    for frame in (
        mixed(40, seed),
        mixed(300, seed, classes=6),
        patients(300, 7, seed=seed),
        patients(300, 1, 30, seed),
        categories,
    ):
        assert not {kind for kind, _ in kinds(draft_of(frame))} & set(LEAKS)


def test_each_button_reverses_its_finding_and_a_second_press_restores_it():
    draft = draft_of(with_column("line", range(ROWS)))
    reversed_ = Draft.of(draft.source, draft.review.findings[0].remedies[0].apply(draft.recipe))
    assert reversed_.review.roles["line"] == "feature"
    assert reversed_.review.findings[0].remedies[0].apply(reversed_.recipe) == draft.recipe


def auc(frame, **choices):
    return Scorecard(fitted_here(study_of(frame, ["knn"], **choices))).rivals[0].scores["auc"]


def test_noise_with_copied_rows_scores_like_noise():
    frame = pd.concat([patients(80, 0)] * 4)
    assert auc(frame) < 0.65 < 0.9 < auc(frame, copies_together=False)


def test_noise_with_repeated_patients_scores_like_noise():
    frame = visits(60, 6, 0)
    assert auc(frame) < 0.65 < 0.9 < auc(frame, columns={"patient": ColumnEdit(role="ignored")})


def test_of_two_columns_of_ids_the_one_that_could_leak_groups_the_rows():
    frame = visits().rename(columns={"patient": "ID"})
    frame.insert(0, "site_id", np.arange(len(frame)) % 11)
    assert draft_of(frame).review.named("group") == ["ID"]


def test_percentages_in_a_test_file_are_put_on_the_tables_scale():
    frame = patients(60).assign(m0=lambda own: np.linspace(0.1, 0.9, 60).round(2))
    test = frame[:10].assign(m0=lambda own: (100 * own["m0"]).round().astype(int).astype(str) + "%")
    assert study_of(frame, test=test, copies_together=False).dataset.values[60:, 0] == pytest.approx(frame["m0"][:10])


def test_uneven_classes_are_ranked_by_auc_and_a_rare_one_is_named():
    study = study_of(patients(160, one_in=20))
    assert study.metric.key == "auc"
    assert {finding.kind for finding in study.findings} == {"imbalance", "rare_class"}


def test_findings_about_cells_name_their_rows():
    frame = patients(40).astype(str)
    frame.loc[2, "m0"], frame.loc[4, "m1"], frame.loc[6, "state"] = "n/a", "<7", ""
    frame.loc[frame.index[frame["state"] == "sick"][-1], "state"] = "SICK"
    messages = {(found.kind, found.column): found.message for found in draft_of(frame).review.findings}
    assert "row 3" in messages["unreadable_cells", "m0"]
    assert "row 5" in messages["unreadable_cells", "m1"]
    assert "row 7" in messages["missing_target", "state"]
    assert '"SICK" as "sick"' in messages["similar_labels", "state"]


def test_a_test_file_is_matched_by_name_and_its_oddities_are_reported():
    frame, test = mixed(100), mixed(30, seed=1)
    odd = test.iloc[:, ::-1].rename(columns=str.upper).assign(OUTCOME=test["outcome"] + ".", extra=1)
    odd.loc[0, "C0"] = "abroad"
    clean, matched = study_of(frame, test=test), study_of(frame, test=odd)
    np.testing.assert_array_equal(matched.dataset.values[101:], clean.dataset.values[101:])
    np.testing.assert_array_equal(matched.dataset.classes, clean.dataset.classes)
    assert {finding.kind for finding in matched.findings} == {"similar_labels", "unseen_category"}
