from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from model.errors import InputError
from model.evaluate.logistic_fit import fit_logistic
from model.evaluate.odds_ratios import odds_ratios
from model.evaluate.participants import participants
from model.evaluate.sample_size import r2_from_auc, riley_sizes, sample_size
from model.evaluate.scorecard import Scorecard
from model.experiment.final_columns import find_final_columns
from model.experiment.result import Result
from model.recipe import Validation
from model.report.sections.odds_ratios import odds_ratios_section, odds_table
from model.report.sections.participants import participants_section
from model.report.sections.sample_size import sample_size_section
from model.report.subject import Subject
from model.text.flow import flow
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, records, study_of, visits


def result_of(frame, **choices) -> Result:
    return fitted_here(study_of(frame, ["naive_bayes"], validation=Validation(folds=2), **choices))


def odds_of(frame, **choices):
    return odds_ratios(result_of(frame, **choices), Watch())


def test_odds_ratios_match_a_formula_fit_with_gaps_at_the_median():
    frame = mixed(numbers=3, categories=1)
    odds = odds_of(frame)
    ours = odds.frame()
    filled = frame.fillna({"n1": frame["n1"].median()}).assign(y=(frame["outcome"] == "yes") * 1)
    reference = frame["c0"].mode()[0]
    fit = smf.logit(f"y ~ n0 + n1 + n2 + C(c0, Treatment('{reference}'))", filled).fit(disp=False)
    order = [f"C(c0, Treatment('{reference}'))[T.{level}]" if level else name for name, level in ours.values[:, :2]]
    assert ours[["low", "high"]].to_numpy() == pytest.approx(np.exp(fit.conf_int().loc[order].to_numpy()))
    assert ours["p_value"].to_numpy() == pytest.approx(fit.pvalues[order].to_numpy())
    assert float(odds.equation("yes")[0].split("= ")[1]) == pytest.approx(fit.params["Intercept"])
    assert "the median" in odds.text()


def test_grouped_rows_get_the_cluster_robust_errors_of_statsmodels():
    frame = visits(60, 3, shift=0.5)
    ours = odds_of(frame).frame()
    model = smf.logit("y ~ m0 + m1 + m2 + m3 + m4 + m5", frame.assign(y=(frame["state"] == "sick") * 1))
    fit = model.fit(disp=False, cov_type="cluster", cov_kwds={"groups": pd.factorize(frame["patient"])[0]})
    assert ours["standard_error"].to_numpy() == pytest.approx(fit.bse.to_numpy()[1:])


@pytest.mark.parametrize("cells", [(12, 0, 9, 20), (7, 0, 0, 5), (0, 3, 400, 900)])
def test_firth_adds_a_half_to_each_cell_of_a_separated_table(cells):
    exposed, is_case = np.repeat([1.0, 1, 0, 0], cells), np.repeat([True, False, True, False], cells)
    fit, (a, b, c, d) = fit_logistic(exposed[:, None], is_case, None, Watch()), np.add(cells, 0.5)
    assert fit.is_firth
    assert fit.coefficients == pytest.approx(np.log([c / d, a * d / (b * c)]), abs=1e-4)
    assert fit.errors[1] == pytest.approx(np.sqrt(1 / a + 1 / b + 1 / c + 1 / d), rel=1e-4)


def test_full_separation_by_measurements_gives_finite_ratios_and_says_so():
    odds = odds_of(patients(120, shift=4))
    assert "Firth" in odds_table(odds).footnote
    assert odds.frame()["odds_ratio"].between(0.01, 100).all()


def test_units_change_no_p_value_and_print_no_absurd_ratio():
    frame = patients()
    plain, scaled = odds_of(frame).frame(), odds_of(frame.assign(m0=frame["m0"] / 1e4, m1=frame["m1"] * 1e7)).frame()
    assert scaled["p_value"].to_numpy() == pytest.approx(plain["p_value"].to_numpy(), rel=1e-5)
    assert np.isnan(scaled["odds_ratio"][0])
    assert scaled["step_odds_ratio"][:2].between(1.05, 10).all()


def test_a_sum_of_other_columns_is_left_out_and_named():
    frame = patients()
    frame.insert(6, "total", (frame["m0"] + frame["m1"]).round(4))
    odds = odds_of(frame)
    assert "total" not in set(odds.frame()["column"])
    assert '"total"' in odds_table(odds).footnote


def test_more_terms_than_events_give_no_estimate():
    with pytest.raises(InputError, match="20 events cannot carry 30 terms"):
        odds_of(patients(40, columns=30))


@pytest.mark.parametrize(("r2", "slack"), [(0.288, 0), (r2_from_auc(0.89, 0.174), 0.015)])
def test_riley_sizes_match_the_example_of_pmsampsize(r2, slack):
    assert riley_sizes(24, 0.174, r2) == pytest.approx((623, 662, 221), rel=slack)


def test_both_files_are_described_and_their_flows_add_up():
    frame, test = mixed(), mixed(120, seed=1)
    frame.loc[:6, "outcome"], test.loc[:2, "outcome"] = None, None
    result = result_of(frame, test=test, rules=("n0 > 40",))
    steps, table = flow(result.study), participants(result.study, Watch()).set_index(["part", "column", "class"])
    for part, file in (("development", frame), ("validation", test)):
        kept = file[(file["n0"] > 40) & file["outcome"].notna()]
        counts = steps[steps["part"] == part].groupby("step")["rows"].sum()
        assert counts["read"] - counts["excluded"] == counts["analysed"] == counts["class"] == len(kept)
        values, line = kept.loc[kept["outcome"] == "yes", "n1"], table.sort_index().loc[[(part, "n1", "yes")]].iloc[0]
        wanted = [values.isna().sum(), values.std(), values.quantile(0.25)]
        assert [line["missing"], line["sd"], line["q1"]] == pytest.approx(wanted)
    assert odds_ratios(result, Watch()).rows == steps.loc[steps["step"] == "analysed", "rows"].iloc[0]


def test_a_patient_with_many_visits_counts_once():
    sizes = sample_size(Scorecard(result_of(visits(40, 5))).predictions["naive_bayes"])
    assert set(zip(sizes["available"], sizes["events"], strict=True)) == {(40, 20)}


@pytest.mark.parametrize("frame", [mixed(classes=3), records(400)])
@pytest.mark.parametrize("section", [odds_ratios_section, participants_section, sample_size_section])
def test_sections_give_whole_tables(section, frame):
    content = section(Subject(Scorecard(result_of(frame)), "naive_bayes", None, Watch()))
    tables = [block for block in content.blocks if hasattr(block, "headings")]
    assert tables and content.methods and content.results
    assert all(len(row) == len(table.headings) and "nan" not in str(row) for table in tables for row in table.rows)


def test_a_wide_table_gets_the_columns_of_the_lasso_and_a_warning(pool):
    result = fitted_here(study_of(patients(40, 2, columns=30), ["lasso"], validation=Validation(folds=2)))
    kept = find_final_columns(result, (), pool, Watch())
    odds = odds_ratios(replace(result, final_columns=kept), Watch())
    assert set(odds.frame()["column"]) == set(kept["lasso"])
    assert "chosen from 30" in odds_table(odds).footnote


def test_rare_values_are_pooled_and_each_ticked_option_is_set_against_no():
    frame, random = patients(), np.random.default_rng(3)
    frame.insert(0, "ward", ["east"] * 120 + ["west"] * 65 + [None] * 8 + ["attic"] * 4 + ["cellar"] * 3)
    frame.insert(0, "signs", random.choice(["cough; fever", "cough", "cough; rash", "fever; rash"], 200))
    lines = set(map(tuple, odds_of(frame).frame()[["column", "level", "reference"]].to_numpy()))
    assert {line[1:] for line in lines if line[0] == "ward"} == {
        (level, "east") for level in ("west", "(other values)", "(missing)")
    }
    assert ("signs (cough)", "yes", "no") in lines
