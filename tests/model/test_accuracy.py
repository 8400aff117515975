"""Diagnostic accuracy, threshold goals, calibration and net benefit."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from patsy import dmatrix
from scipy.special import expit, logit
from sklearn.metrics import class_likelihood_ratios, roc_curve
from statsmodels.stats.proportion import confint_proportions_2indep

from model.evaluate import cut_off, thresholds
from model.evaluate.calibration import calibration_measures, smooth_curve
from model.evaluate.diagnostic import after_test, diagnostic_measures
from model.evaluate.estimates import Estimate, quotient
from model.evaluate.intervals import wilson
from model.evaluate.net_benefit import net_benefit, useful_range
from model.evaluate.scorecard import Scorecard
from model.experiment.resolve import viewed_under
from model.export.measures import measure_pieces
from model.recipe import Threshold, Validation
from model.report.sections.calibration import calibration
from model.report.sections.decision_curve import decision_curve
from model.report.sections.diagnostic_accuracy import diagnostic_accuracy
from model.report.subject import Subject
from model.text.thresholds import described
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, study_of, visits

FEW_FOLDS = Validation(folds=3)


def card_of(frame, key="logistic", validation=FEW_FOLDS, **choices):
    return Scorecard(fitted_here(study_of(frame, [key], validation=validation, **choices)))


def sections(card, key="logistic"):
    return [
        section(Subject(card, key, None, Watch())) for section in (diagnostic_accuracy, calibration, decision_curve)
    ]


def share(hits, rows):
    return Estimate(hits / rows, *np.clip(wilson(hits / rows, rows), 0, 1).round(12))


@pytest.fixture(autouse=True)
def fits_here(monkeypatch):
    monkeypatch.setattr(cut_off, "gather", lambda data, calls, *_: [call(data) for call in calls])


@pytest.fixture(scope="module")
def external():
    return card_of(patients(300), test=patients(900, 0.7, one_in=4, seed=1), positive="sick")


def test_shares_are_those_of_the_leaderboard_with_groups_repeats_and_a_goal():
    card = card_of(visits(), validation=Validation(folds=3, repeats=2), threshold=Threshold("specificity", 0.8))
    own = card.predictions["logistic"]
    assert own.units.max() == 39
    measures = diagnostic_measures(own, own.positive)
    for key, metric in {"sensitivity": "recall", "specificity": "specificity", "ppv": "precision"}.items():
        assert measures[key] == pytest.approx((own.scores[metric], *card.intervals["logistic"][metric]))
    assert "had a specificity of" in described(own)


def test_likelihood_ratios_match_scikit_learn_and_statsmodels(external):
    own = external.predictions["logistic"]
    is_case, is_alarm = own.actual == own.positive, own.predicted == own.positive
    measures = diagnostic_measures(own, own.positive)
    ratios = measures["lr_positive"].value, measures["lr_negative"].value
    assert ratios == pytest.approx(class_likelihood_ratios(is_case, is_alarm))
    cells = is_alarm[is_case].sum(), is_case.sum(), is_alarm[~is_case].sum(), (~is_case).sum()
    expected = confint_proportions_2indep(*cells, compare="ratio", method="score")
    assert measures["lr_positive"][1:] == pytest.approx(expected, rel=0.005)


def test_an_empty_cell_leaves_one_end_of_a_ratio_open():
    endless, nothing = quotient(share(18, 20), share(0, 30)), quotient(share(0, 20), share(27, 30))
    assert endless.value == endless.high == np.inf
    assert 5 < endless.low < 10
    assert nothing.value == nothing.low == 0 < nothing.high < 0.3
    assert np.isnan(quotient(share(0, 20), share(0, 30))).all()
    assert after_test(0.1, endless).value == 1


def test_a_test_that_is_90_percent_right_gives_9_true_alarms_in_108_at_a_prevalence_of_1_percent():
    assert after_test(0.01, quotient(share(90, 100), share(10, 100))).value == pytest.approx(9 / 108)


@pytest.mark.parametrize("prevalence", [0, 1, 5, np.nan])
def test_an_impossible_prevalence_is_dropped(external, prevalence):
    study = external.study
    assert viewed_under(study, study.recipe.but(prevalence=prevalence)).recipe.viewing.prevalence is None
    assert viewed_under(study, study.recipe.but(prevalence=0.2)).recipe.viewing.prevalence == 0.2


def test_goals_pick_the_points_of_scikit_learns_roc_curve():
    frame = patients(301, one_in=3)
    is_case, scores = (frame["state"] == "sick").to_numpy(), expit(frame["m0"].to_numpy())
    false_alarms, found, _ = roc_curve(is_case, scores, drop_intermediate=False)
    flagged = scores >= thresholds.meeting(Threshold("youden", 0), is_case, scores)
    assert flagged[is_case].mean() - flagged[~is_case].mean() == pytest.approx((found - false_alarms).max())
    flagged = scores >= thresholds.meeting(Threshold("specificity", 0.9), is_case, scores)
    assert flagged[~is_case].mean() <= 0.1
    assert flagged[is_case].mean() == pytest.approx(found[false_alarms <= 0.1].max())


def test_calibration_matches_statsmodels(external):
    own = external.predictions["logistic"]
    y, stated = (own.actual == own.positive).astype(float), own.probabilities[:, own.positive].astype(float)
    measures, x = calibration_measures(own, own.positive), logit(stated)
    models = {
        "calibration_slope": sm.GLM(y, sm.add_constant(x), sm.families.Binomial()),
        "calibration_intercept": sm.GLM(y, np.ones_like(x), sm.families.Binomial(), offset=x),
    }
    for key, model in models.items():
        ends = [model.fit(cov_type=kind).conf_int()[-1] for kind in ("nonrobust", "HC0")]
        assert measures[key] == pytest.approx((model.fit().params[-1], np.min(ends), np.max(ends)), abs=1e-3)
    assert measures["observed_expected"].value == pytest.approx(y.sum() / stated.sum())
    curve, x = smooth_curve(own, own.positive), logit(np.clip(stated, 0.5 / 900, 1 - 0.5 / 900))
    knots = np.quantile(x, [0.05, 0.35, 0.65, 0.95])
    formula = "cr(x, knots=knots[1:-1], lower_bound=knots[0], upper_bound=knots[-1]) - 1"
    fit = sm.GLM(y, dmatrix(formula, {"x": x, "knots": knots}), sm.families.Binomial()).fit()
    grid = dmatrix(formula, {"x": logit(curve["probability"].to_numpy()), "knots": knots})
    assert curve["share"].to_numpy() == pytest.approx(fit.predict(grid), abs=1e-3)


def test_copies_of_rows_make_no_interval_narrower():
    train, test = patients(100), patients(150, seed=1)
    own = card_of(train, test=test).predictions["logistic"]
    before = calibration_measures(own, 0), net_benefit(own, 0)["low"]
    for field in ("actual", "probabilities", "units", "fold_of_row"):
        setattr(own, field, np.repeat(getattr(own, field), 4, axis=0))
    own.sizes, own.repeats = own.sizes * 4, 4
    assert np.allclose(list(calibration_measures(own, 0).values()), list(before[0].values()))
    assert np.allclose(net_benefit(own, 0)["low"], before[1])


def test_net_benefit_follows_its_definition(external):
    own = external.predictions["logistic"]
    is_case, treated = own.actual == own.positive, own.probabilities[:, own.positive] >= 0.2
    line = net_benefit(own, own.positive).set_index("threshold").loc[0.2]
    benefits = 1.0 * (treated & is_case) - (treated & ~is_case) / 4
    expected = benefits.mean(), *sm.stats.DescrStatsW(benefits).tconfint_mean(), 0.25 - 0.75 / 4
    assert tuple(line[["net_benefit", "low", "high", "treat_all"]]) == pytest.approx(expected)
    curve = pd.DataFrame({"threshold": [0.1, 0.2, 0.3, 0.4], "is_better": [True, False, True, True]})
    assert useful_range(curve) == (0.3, 0.4)
    assert "fixed beforehand" in sections(external)[0].methods


def test_twenty_rows_without_a_false_alarm_show_no_benefit_where_one_would_cost_nine_cases():
    own = card_of(patients(20, shift=30), "tree").predictions["tree"]
    line = net_benefit(own, own.positive).set_index("threshold").loc[0.9]
    assert line["low"] < 0 < line["net_benefit"]
    assert not line["is_better"]


@pytest.mark.parametrize("key", ["logistic", "tree"])
def test_separated_classes_have_no_slope_and_say_why(key):
    accuracy, calibrated, _ = sections(card_of(patients(60, shift=30), key), key)
    assert dict(accuracy.blocks[0].rows)["Positive likelihood ratio"].startswith("∞ (")
    assert "not estimable (the probabilities separate" in calibrated.results


@pytest.mark.parametrize(("positive", "side"), [("sick", "above"), ("well", "below")])
def test_a_single_markers_cut_off_is_where_the_fitted_probability_meets_the_threshold(positive, side):
    frame = patients(400, columns=1).assign(m0=lambda frame: 5_000 + 300 * frame["m0"])
    card = card_of(frame, positive=positive, threshold=Threshold("fixed", 0.3))
    intercept, slope = sm.Logit(frame["state"] == positive, sm.add_constant(frame["m0"])).fit(disp=0).params
    (found,) = cut_off.cut_offs(card, "logistic", None, Watch()).values()
    assert found.value == pytest.approx((logit(0.3) - intercept) / slope, abs=15)
    assert f'answered "{positive}" where "m0" was {side} {found.value:g}.' in sections(card)[0].results


def test_a_marker_that_is_bad_at_both_ends_has_no_single_cut_off():
    level = np.random.default_rng(0).normal(size=200).round(3)
    card = card_of(pd.DataFrame({"level": level, "state": np.where(abs(level) > 1, "sick", "well")}), "tree")
    assert "no single cut-off" in sections(card, "tree")[0].results


def test_each_of_three_classes_is_set_against_the_rest():
    card = card_of(mixed(150, classes=3))
    measures, *curves = (work_out() for _, _, work_out in measure_pieces(card, None, Watch()))
    found = measures.loc[measures["measure"] == "specificity", "value"]
    assert found.tolist() == pytest.approx(card.predictions["logistic"].class_scores["specificity"])
    assert [curve["class"].nunique() for curve in curves] == [3, 3]
    assert all(content.blocks and content.results for content in sections(card))


def test_recalibration_is_stated(external):
    frame = patients(400, columns=1)
    copies = {f"c{at}": frame["m0"] + np.random.default_rng(at).normal(0, 0.2, 400) for at in range(8)}
    card = card_of(frame.assign(**copies)[[*copies, "state"]], "naive_bayes")
    assert "recalibrated" in sections(card, "naive_bayes")[1].methods
    assert "recalibrated" not in sections(external)[1].methods
