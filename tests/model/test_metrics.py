import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from model.decision import DecisionRule
from model.evaluate.curves import Sweep, calibration
from model.metrics import METRICS, class_scores, confusion_matrix


@st.composite
def predictions(draw):
    """Every class occurs, and probabilities are coarse enough to tie."""
    count, random = draw(st.integers(2, 5)), np.random.default_rng(draw(st.integers(0, 10**6)))
    actual = np.concatenate([np.arange(count), random.integers(0, count, draw(st.integers(0, 60)))])
    weights = random.integers(1, 6, (len(actual), count))
    return actual, weights / weights.sum(1, keepdims=True)


@given(predictions())
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_every_metric_agrees_with_scikit_learn(case):
    actual, probabilities = case
    predicted, binary = probabilities.argmax(1), probabilities.shape[1] == 2
    averaged = {"average": "binary" if binary else "macro", "zero_division": 0}
    scores = probabilities[:, 1] if binary else probabilities
    classes = [1] if binary else range(probabilities.shape[1])
    expected = {
        "accuracy": reference.accuracy_score(actual, predicted),
        "balanced_accuracy": reference.balanced_accuracy_score(actual, predicted),
        "precision": reference.precision_score(actual, predicted, **averaged),
        "recall": reference.recall_score(actual, predicted, **averaged),
        "f1": reference.f1_score(actual, predicted, **averaged),
        "specificity": np.mean([reference.recall_score(actual != at, predicted != at) for at in classes]),
        "auc": reference.roc_auc_score(actual, scores, multi_class="ovr"),
        "log_loss": reference.log_loss(actual, probabilities),
        "brier": reference.brier_score_loss(actual, scores),
        "mcc": reference.matthews_corrcoef(actual, predicted),
        "kappa": reference.cohen_kappa_score(actual, predicted),
    }
    found = {
        key: np.nan_to_num(own.score(actual, probabilities, DecisionRule(1 if binary else None)))
        for key, own in METRICS.items()
    }
    assert found == pytest.approx(expected)


def test_always_answering_the_majority_scores_95_percent_and_finds_nobody():
    confusion = confusion_matrix(np.array([0] * 95 + [1] * 5), np.zeros(100, int), 2)
    assert METRICS["accuracy"].of_counts(confusion, 1) == 0.95
    assert METRICS["recall"].of_counts(confusion, 1) == 0
    assert np.isnan(class_scores(confusion)["precision"][1])


@given(predictions(), st.floats(0, 1))
def test_a_sweep_holds_the_confusion_matrix_of_any_threshold(case, threshold):
    is_case, scores = case[0] == 1, case[1][:, 1]
    sweep = Sweep.of(is_case, scores)
    at = sweep.index_at(threshold)
    assert (sweep.confusion(at, 1) == reference.confusion_matrix(is_case, scores >= threshold)).all()
    assert sweep.index_at(sweep.threshold_at(at)) == at


def test_a_thinned_roc_curve_keeps_its_area():
    random = np.random.default_rng(0)
    is_case = random.random(200_000) < 0.1
    scores = random.normal(is_case * 1.0)
    x, y = Sweep.of(is_case, scores).roc()
    assert len(x) <= 1_001
    assert np.trapezoid(y, x) == pytest.approx(reference.roc_auc_score(is_case, scores), abs=1e-4)


def test_calibration_agrees_with_scikit_learn():
    from sklearn.calibration import calibration_curve

    random = np.random.default_rng(0)
    scores = random.random(500)
    is_case = random.random(500) < scores**2
    stated, happened, _ = calibration(is_case, scores)
    assert np.array([happened, stated]) == pytest.approx(np.array(calibration_curve(is_case, scores, n_bins=10)))
