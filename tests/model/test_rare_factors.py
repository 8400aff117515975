"""A rare value that goes strongly with a class is reported, and luck is not."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from model.data.check.factors import fisher
from model.evaluate.scorecard import Scorecard
from model.recipe import ColumnEdit
from model.text.verdict import verdict
from tests.tables import draft_of, fitted_here, patients, study_of

GROUPED = {"person": ColumnEdit(role="group")}


def carriers(carried="yes", usual="no", sick_carriers=11, seed=0):
    """14 carriers and 186 others, 37 of whom are sick."""
    state = np.repeat(["sick", "well", "sick", "well"], [sick_carriers, 14 - sick_carriers, 37, 149])
    gene = [*np.broadcast_to(carried, 14), *[usual] * 186]
    return (
        patients(200, 0, seed=seed).drop(columns="state").assign(gene=gene, state=state).sample(200, random_state=seed)
    )


def found(frame, **choices):
    return [finding for finding in draft_of(frame, **choices).findings if finding.kind == "rare_factor"]


def with_markers(frame, count, seed=0):
    markers = np.random.default_rng(seed).random((len(frame), count)) < 0.07
    return pd.concat([pd.DataFrame(markers.astype(int), frame.index).add_prefix("marker "), frame], axis=1)


@pytest.mark.parametrize("counts", [(11, 14, 48, 200), (5, 5, 5, 60), (40, 900, 20_000, 1_000_000), (0, 9, 30, 100)])
def test_the_exact_test_is_fishers(counts):
    cases, carrying, all_cases, total = counts
    table = [[cases, carrying - cases], [all_cases - cases, total - carrying - all_cases + cases]]
    assert fisher(*counts) == pytest.approx(fisher_exact(table, "greater").pvalue, rel=1e-6)


@pytest.mark.parametrize(
    ("carried", "usual", "words"), [("T/T", "C/C", '"T/T"'), (1, 0, "1"), (np.arange(14) + 0.5, 0, "not 0")]
)
def test_a_rare_strong_factor_is_found_with_its_counts(carried, usual, words):
    (finding,) = found(carriers(carried, usual))
    assert finding.column == "gene"
    assert f'11 of the 14 rows where "gene" is {words} are "sick", against 37 of the other 186' in finding.message


def test_the_verdict_names_it_where_nothing_beats_guessing():
    text = verdict(Scorecard(fitted_here(study_of(carriers(), ["knn"]))))
    assert text.startswith("No classifier could be shown to do better than guessing. A rare value matters")


def test_more_columns_raise_the_bar():
    frame = carriers(sick_carriers=9)  # p = 0.0008
    assert found(with_markers(frame, 5))
    assert not found(with_markers(frame, 200))


def test_groups_count_once():
    def repeated(frame):
        frame = frame.assign(person=np.arange(200))[["person", *frame.columns]]
        return frame.loc[frame.index.repeat(6)]

    assert "11 of the 14 groups" in found(repeated(carriers()), columns=GROUPED)[0].message
    assert not found(repeated(carriers(sick_carriers=6)), columns=GROUPED)


def test_noise_seldom_gives_a_finding():
    tables = (with_markers(patients(300, 0, 4, seed, columns=1), 15, seed + 1_000) for seed in range(100))
    assert sum(bool(found(frame)) for frame in tables) <= 5


def test_the_rare_end_of_a_telling_scale_is_no_finding_and_many_factors_give_few():
    frame = patients(2_000, 1.5, 3)
    assert not found(frame.assign(m0=frame["m0"].round().clip(-3, 3)))
    is_sick, random = frame["state"] == "sick", np.random.default_rng(0)
    signs = {f"sign {index}": random.random(2_000) < np.where(is_sick, 0.1, 0.005) for index in range(12)}
    assert len(found(frame.assign(**signs), target="state")) == 3
