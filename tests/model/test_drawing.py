import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from model.charts import curves
from model.charts.drawing import FigureStyle, render
from model.charts.shapes import Bars, BarSet, Forest, Heatmap, Line, Lines, Points, Tree
from model.errors import InputError
from model.evaluate.intervals import class_auc_interval
from model.evaluate.scorecard import Scorecard
from model.evaluate.tree import Node
from tests.tables import ROOT, fitted_here, mixed, study_of, visits

AWKWARD = ["$a$ $b", "_first", "<b>&", "\\frac{x"]
LONG = [f"{'A very long name of a column ' * 6}{end}" for end in "WXYZ"]
SMALL = FigureStyle(width_mm=85, dpi=72)
X = np.array([0.1, 0.2, 0.5, 0.9])


def charts(names):
    common = {"title": names[0], "caption": "", "frame": None}
    leaves = tuple((name, Node(0, 1, 5)) for name in names)
    return {
        "lines": Lines(
            lines=[Line(X, X**at, at, name) for at, name in enumerate(names)],
            x_label=names[1],
            y_label=names[2],
            **common,
        ),
        "bars": Bars(labels=names, sets=[BarSet(X, [0] * 4, names[1], X / 3)], x_label=names[2], **common),
        "forest": Forest(
            labels=names,
            values=X * [np.nan, 1, 1, 1],
            lows=X * [np.nan, 0, 0.5, 0.5],
            highs=X * [np.nan, 2, np.inf, 2],
            texts=names,
            x_label=names[1],
            is_logarithmic=True,
            **common,
        ),
        "heatmap": Heatmap(rows=names, columns=names, shades=np.eye(4), texts=[["1"] * 4] * 4, **common),
        "points": Points(
            places=np.column_stack([X, X]),
            classes=np.arange(4),
            class_names=tuple(names),
            drawn=np.arange(4),
            x_label=names[1],
            y_label=names[2],
            extent=(0, 1, 0, 1),
            ticks=(dict(zip(X, names, strict=True)), None),
            **common,
        ),
        "tree": Tree(root=Node(0, 0.5, 20, leaves), class_names=tuple(names), **common),
    }


def svg_elements(chart, style, tag):
    return list(ElementTree.fromstring(render(chart, style, ".svg")).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(chart, style=SMALL):
    return [element.text for element in svg_elements(chart, style, "text")]


@pytest.mark.parametrize(
    ("suffix", "millimetres", "dpi", "pixels"), [(".png", 85, 300, 1004), (".tiff", 127, 150, 750)]
)
def test_a_picture_has_the_width_and_resolution_asked_for(suffix, millimetres, dpi, pixels):
    picture = Image.open(io.BytesIO(render(charts(AWKWARD)["bars"], FigureStyle(millimetres, dpi), suffix)))
    assert (picture.width, picture.mode, picture.format) == (pixels, "RGB", suffix[1:].upper())
    assert [float(value) for value in picture.info["dpi"]] == pytest.approx([dpi, dpi], abs=0.02)


def test_a_pdf_has_the_width_asked_for_and_no_type_3_font():
    file = render(charts(AWKWARD)["bars"], FigureStyle(width_mm=127), ".pdf")
    assert b"/MediaBox [ 0 0 360 " in file
    assert b"/Type3" not in file


@pytest.mark.parametrize("shape", charts(AWKWARD))
def test_text_stays_text(shape):
    assert set(AWKWARD) <= set(texts(charts(AWKWARD)[shape]))


@pytest.mark.parametrize("shape", charts(LONG))
def test_long_labels_stay_inside_the_figure(shape):
    pixels = np.array(Image.open(io.BytesIO(render(charts(LONG)[shape], SMALL, ".png"))))
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255


def test_shortened_labels_can_still_be_told_apart():
    assert {text[-1] for text in texts(charts(LONG)["bars"])} >= set("WXYZ")


def test_control_characters_and_letters_without_a_font_get_a_mark():
    assert "a\ufffdb c\ufffd" in texts(charts(["a\x00b\nc\U0010fffd", *"xyz"])["bars"])


def test_texts_can_be_replaced_or_left_out():
    chart = charts(["title", "across", "up", "last"])["heatmap"]
    written = texts(chart, FigureStyle(title="Gone", with_title=False, x_label="Mine", y_label="Too"))
    assert {"Mine", "Too"} <= set(written)
    assert "Gone" not in written


def test_in_greyscale_each_line_has_its_own_dashes():
    styles = [
        path.get("style", "") for path in svg_elements(charts(AWKWARD)["lines"], FigureStyle(greyscale=True), "path")
    ]
    assert len({style.split(";")[1] for style in styles if "dasharray" in style}) == 3  # The fourth is solid.


def test_threads_do_not_disturb_each_other():
    def draw(points):
        return render(charts(AWKWARD)["bars"], FigureStyle(dpi=72, font_points=points), ".png")

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(draw, [6, 14])) == [draw(6), draw(14)]


@pytest.mark.parametrize(
    ("style", "reason"), [(FigureStyle(40, font_points=60), "no room"), (FigureStyle(dpi=5_000), "too large")]
)
def test_an_impossible_figure_is_refused(style, reason):
    with pytest.raises(InputError, match=reason):
        render(charts(AWKWARD)["lines"], style, ".png")


def test_a_roc_legend_gives_the_leaderboards_auc_and_interval():
    card = Scorecard(fitted_here(study_of(visits(), ["logistic"])))
    assert card.study.dataset.groups is not None
    area, (low, high) = card.predictions["logistic"].scores["auc"], card.intervals["logistic"]["auc"]
    expected = f"Logistic regression: AUC {area:.3f} (95% CI {low:.3f} to {high:.3f})"
    assert expected in texts(curves.roc(card, "logistic"), FigureStyle())


def test_each_class_has_an_interval_around_its_own_auc():
    predictions = Scorecard(fitted_here(study_of(mixed(classes=3), ["logistic"]))).predictions["logistic"]
    for index, area in enumerate(predictions.class_scores["auc"]):
        low, high = class_auc_interval(predictions, index)
        assert area - 0.15 < low < area - 0.02 < area + 0.02 < high < area + 0.15


def test_matplotlib_loads_only_when_a_figure_is_drawn():
    code = "import sys, model.charts.drawing; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
