"""Each lesson is walked through, and what its texts promise is held in numbers."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.pages.explore import VIEWS
from gui.widgets.guide import lesson
from model.data.samples import SAMPLES
from model.recipe import BASELINE, ModelSpec, Threshold
from model.text.doubts import open_questions


def walk(user, key, classifiers=()):
    """Gives each step's page or view. A lesson on one classifier is quicker without the others."""
    user.click(f"Sample: {SAMPLES[key].title}")
    if classifiers:
        user.document.change(classifiers=tuple(map(ModelSpec, classifiers)))
        user.wait()
    for number, step in enumerate(lesson(key)):
        user.click("Next" if number else "Guide me")
        assert step.text in user.window.guide.text.text()
        is_view = step.place in VIEWS
        shown = user.window.page("explore").view(step.place) if is_view else user.window.page(step.place)
        assert shown.isVisible()
        assert not is_view or shown.has_content
        assert not step.classifier or user.document.focus == step.classifier
        assert not user.document.is_outdated
        assert user.document.card is None or not open_questions(user.document.card.result)
        yield shown


def accuracies(user):
    return {name: own.scores["accuracy"] for name, own in user.document.card.predictions.items()}


def test_four_fruits_show_what_stratification_and_scaling_do(user):
    steps = walk(user, "fruit", ["knn"])
    next(steps)
    assert user.document.study.target.counts.tolist() == [40, 30, 10, 40]
    user.window.page("compare").tabs.setCurrentIndex(2)
    assert next(steps).tabs.currentIndex() == 0
    assert user.document.card.beats_guessing
    assert next(steps).counts.plot.chart.frame()["mandarin"].tolist() == [1] * 10
    mandarins = next(steps).counts.plot.chart.frame()["mandarin"].tolist()
    assert (mandarins.count(0), mandarins.count(3)) == (4, 1)
    unscaled = next(steps).plots[0].chart
    assert "k = 5: 80% right" in unscaled.title
    answers = unscaled.boundary.grid.answers
    assert np.mean(answers[0] == answers[-1]) > 0.8
    assert "k = 5: 94% right" in next(steps).plots[0].chart.title


def test_two_moons_show_a_peak_in_k_and_the_luck_of_one_split(user):
    steps = walk(user, "moons", ["knn"])
    view = next(steps)
    QTest.keyClick(view.sliders[0].slider, Qt.Key.Key_Right)
    user.wait()
    assert "k = 7" in view.plots[0].chart.title
    rough, smooth = next(steps).plots
    assert "k = 1:" in rough.chart.title and "k = 201:" in smooth.chart.title
    assert abs(rough.width() - smooth.width()) <= 1 and rough.height() == smooth.height()
    crossings = [
        np.count_nonzero(np.diff(own.chart.boundary.grid.answers, axis=0), 0).mean() for own in (rough, smooth)
    ]
    assert crossings[0] > 1.5 and crossings[1] < 1.1
    assert any("ring" in key.label for key in view.legend.keys)
    curve = next(steps).figure.plot.chart.frame().set_index("value")
    assert curve["train"][1] == 1
    assert curve["test"].max() > max(curve["test"][1] + 0.02, curve["test"][201] + 0.05)
    next(steps)
    assert (len(user.document.card.predictions["knn"].rows), accuracies(user)["knn"]) == (60, pytest.approx(0.85))
    next(steps)
    user.click("Compare two runs")
    single, five = (own["accuracy"] for _, own in user.dialog.panel.folds.plot.chart.frame().groupby("run"))
    assert (len(single), len(five)) == (1, 5)
    assert (five.min(), five.max()) == pytest.approx((0.83, 0.97), abs=0.005)
    assert user.dialog.panel.roc.isVisible()
    user.click("Close")


def test_a_rare_disease_gives_95_percent_and_finds_nobody(user):
    list(walk(user, "rare"))
    card, scores = user.document.card, accuracies(user)
    assert scores[BASELINE] == 0.95 and np.median(list(scores.values())) == pytest.approx(0.95, abs=0.01)
    assert card.metric.key == "auc" and not card.beats_guessing
    assert card.predictions["logistic"].scores["recall"] == 0


def test_screening_pays_for_recall_in_false_alarms(user):
    list(walk(user, "screening", ["logistic"]))
    before = user.document.card.predictions["logistic"].scores
    user.document.change(threshold=Threshold("recall", 0.95))
    user.wait()
    after = user.document.card.predictions["logistic"].scores
    assert before["recall"] < 0.5 < before["precision"]
    assert after["recall"] == pytest.approx(0.95, abs=0.03) and after["precision"] < 0.5


def test_noise_is_memorised_and_not_predicted(user):
    list(walk(user, "noise"))
    card = user.document.card
    assert min(card.predictions[name].mean("train_accuracy") for name in ("forest", "boosting")) > 0.95
    scores = accuracies(user).values()
    assert 0.5 <= np.median(list(scores)) <= 0.6 and 0.6 < max(scores) < 0.65
    assert not card.beats_guessing


def test_tumours_have_equal_classifiers_and_columns_that_go_together(user):
    *_, view = walk(user, "tumours", ["logistic", "knn", "svm"])
    assert np.ptp([score for name, score in accuracies(user).items() if name != BASELINE]) < 0.02
    sets = view.figure.plot.chart.frame().set_index("column")["set"]
    assert sets["mean radius"] == sets["mean perimeter"] == sets["mean area"] != ""


def test_both_switches_are_among_the_settings(user):
    user.click(f"Sample: {SAMPLES['fruit'].title}")
    user.click(user.window.question.setup)
    user.click("Stratify")
    user.click("Scale")
    assert user.document.study.is_unstratified and not user.document.study.data.options.scale_numbers
