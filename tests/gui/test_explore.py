import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from sklearn import linear_model, metrics, neighbors, pipeline, preprocessing

from gui import theme
from gui.pages.explore import VIEWS
from gui.plots.frame import PlotFrame
from tests.gui.user import LEFT, drag, pixel, release
from tests.tables import mixed, patients

HOSTILE = ["=1+1", "<b>x</b>", "R&D <=50K"]


def hostile():
    frame = mixed(120, classes=3).replace({f"kind {at}": text for at, text in enumerate(HOSTILE)})
    return frame.rename(columns={"n0": "<i>a</i>", "n1": "<u>b"})


def test_dragging_the_threshold_moves_the_counts_at_once_and_the_reports_follow(user):
    user.compare(patients(300), ["logistic"])
    view, own = user.view("roc"), user.document.card.rivals[0]
    is_case, scores = own.actual == own.positive, own.probabilities[:, own.positive]
    drag(view.plot, [(0.2, 0.8), (0.5, 0.95)])
    while_dragging = view.threshold.matrix.chart.texts, view.threshold.scores["recall"].text()
    assert user.document.recipe.viewing.threshold is None
    release(view.plot, (0.5, 0.95))
    user.wait()

    flagged = scores >= user.document.recipe.viewing.threshold.value
    expected = metrics.confusion_matrix(own.actual, np.where(flagged, own.positive, 1 - own.positive))
    assert while_dragging == (expected.astype(str).tolist(), f"{metrics.recall_score(is_case, flagged):.1%}")
    assert flagged[~is_case].mean() == pytest.approx(0.5, abs=0.05)
    assert "chosen on these results" in view.threshold.remark.text()
    user.click("Export", user.folder)
    rows = pd.read_csv(next(user.folder.glob("* reports */predictions.csv"))).query("classifier == 'logistic'")
    assert (rows["predicted"] == user.document.study.dataset.class_names[own.positive]).sum() == flagged.sum()


def test_asking_for_a_recall_gives_about_that_recall(user):
    user.compare(patients(400), ["logistic"])
    panel = user.view("precision_recall").threshold
    user.pick(panel.rule, "Find a share of the cases")
    user.type(panel.share, "95")
    assert float(panel.scores["recall"].text()[:-1]) == pytest.approx(95, abs=2)


def test_a_confusion_cell_selects_its_rows_everywhere_and_they_export(user):
    frame = mixed(200)
    frame.loc[:4, "outcome"] = None
    user.compare(frame, ["knn"])
    plot, own = user.view("confusion").figure.plot, user.document.card.rivals[0]
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.mapFromScene(plot.cell_area(1, 0).center()))
    expected = sorted(own.rows[(own.actual == 1) & (own.probabilities[:, 0] > 0.5)] + 5)
    assert plot.chart.texts[1][0] == str(len(expected))
    assert np.flatnonzero(user.page("data").table.view.grid.marked_rows).tolist() == expected
    assert len(user.view("boundary").plots[0].marks.data) == frame.loc[expected, "n1"].notna().sum()
    user.click("Export rows", user.folder / "rows.csv")
    exported = pd.read_csv(user.folder / "rows.csv")
    assert (exported["row"] - 1).tolist() == expected
    assert set(exported["outcome"]) == {"yes"}


def test_clicking_a_fold_lists_its_rows(user):
    user.open(mixed(100))
    plot = user.page("folds").plot
    QTest.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, 50, 3))
    assert user.window.selection.rows.grid.order.tolist() == user.document.study.folds.test(3).tolist()


def hovered(user, view, place):
    plot = view.plots[0]
    QTest.mouseMove(plot.viewport(), pixel(plot, 0, 0))
    QTest.mouseMove(plot.viewport(), pixel(plot, *place))
    train = user.document.study.folds.train(0)
    return plot.to_data(pixel(plot, *place).toPointF()), patients(150, columns=2).iloc[train]


@pytest.mark.parametrize("k", [3, 5])
def test_hovering_shows_the_k_neighbours_and_their_vote(user, k):
    user.compare(patients(150, columns=2), ["knn"])
    view = user.view("boundary")
    user.type(view.sliders[0].field, str(k))
    place, train = hovered(user, view, (0.55, 0.4))
    values, scaler = train[["m0", "m1"]].to_numpy(), preprocessing.StandardScaler()
    nearest = (
        neighbors.NearestNeighbors().fit(scaler.fit_transform(values)).kneighbors(scaler.transform([place]), k)[1][0]
    )
    votes = train["state"].iloc[nearest].value_counts()
    assert all(f'{count} "{name}"' in view.readout.text() for name, count in votes.items())
    assert f'goes to "{votes.index[0]}"' in view.readout.text()
    assert np.column_stack(view.plots[0].spokes.getData())[1::2] == pytest.approx(values[nearest], abs=1e-4)
    assert "refitted" in view.caption.text()
    assert re.search(r"\d+% right", view.figures[0].title.text())


def test_hovering_shows_a_linear_models_scores_and_zooming_redraws(user):
    user.compare(patients(150, columns=2), ["logistic", "tree"])
    view = user.view("boundary")
    user.pick(user.window.page("explore").classifier, "Logistic regression")
    user.pick(view.beside, "Decision tree")
    place, train = hovered(user, view, (1.5, 1.0))
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
    margin = model.fit(train[["m0", "m1"]].to_numpy(), train["state"] == "sick").decision_function([place])[0]
    first, second = map(float, re.findall(r"= (-?[\d.]+)", view.readout.text()))
    assert first - second == pytest.approx(margin, abs=0.02)
    QTest.keyClick(view.plots[0], "+")
    user.qtbot.waitUntil(lambda: view.plots[1].chart.boundary.grid.extent == view.plots[0].extent)


def test_every_view_shows_and_saves_as_png_svg_and_csv(user):
    user.window.set_appearance("Dark")
    user.compare(hostile(), ("logistic", "knn", "tree", "lasso"))
    texts = set()
    for name in [name for name in VIEWS if name not in ("words", "added_value")]:  # No free text, no sets of columns.
        view = user.view(name)
        assert view.has_content, f"{name}: {view.message.text()}"
        for figure in [figure for figure in view.findChildren(PlotFrame) if figure.isVisible()]:
            user.click(figure.save)
            user.pick(user.dialog.file_format, "SVG (vector)")
            image = user.dialog.preview.image.convertToFormat(QImage.Format.Format_RGB32)
            assert 0.005 < np.mean(np.frombuffer(image.constBits(), np.uint32) != 0xFFFFFFFF) < 0.95, name
            user.click("Save the numbers", user.folder / "plot.CSV")
            user.click("Save", user.folder / "plot.SVG")
            drawing = ElementTree.parse(user.folder / "plot.SVG").getroot()
            texts |= {(element.text or "").strip() for element in drawing.iter("{http://www.w3.org/2000/svg}text")}
            assert " ".join(figure.title.text().split()) in " ".join(" ".join(drawing.itertext()).split())
            assert len(pd.read_csv(user.folder / "plot.CSV")), name
            assert len(figure.plot.chart.caption) > 40
    assert {*HOSTILE, "<i>a</i>", "<u>b"} <= texts
    assert theme.current() is theme.DARK


def test_a_view_that_does_not_apply_says_why(user):
    user.open(mixed()[["c0", "outcome"]])
    assert "Press Compare" in user.view("boundary").message.text()
    user.compare(mixed()[["c0", "outcome"]], ["knn"])
    assert "two columns" in user.view("boundary").message.text()
    assert "no weights" in user.view("weights").message.text()
