"""The views of curves. With two classes, ROC and precision-recall carry the threshold."""

from dataclasses import replace

from gui.document import Document
from gui.explore.threshold import ThresholdPanel
from gui.explore.view import FigureView, View
from gui.jobs import Work
from gui.plots.frame import PlotFrame
from gui.plots.lines import LinesPlot
from gui.widgets.controls import Picker, label, row
from model.charts import curves
from model.charts.shapes import Lines
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import title
from model.report.sections.calibration import calibration_results
from model.report.tested_rows import recalibration

_EXTRAS = {"classifiers": "all classifiers", "folds": "each fold", "classes": "each class against the rest"}


def _naming(chart: Lines, name: str, extra: str = "classifiers") -> Lines:
    """A title that says whose curve it is."""
    among_others = f"{chart.title}; {title(name)} in bold"
    return replace(chart, title=among_others if extra == "classifiers" else f"{title(name)}: {chart.title}")


class _ThresholdView(View):
    extras: dict[str, str]

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plot, self.threshold, self.extra = (
            LinesPlot(),
            ThresholdPanel(document),
            Picker("Curves to show", letters=22),
        )
        self.figure = PlotFrame(self.plot)
        self.extra.offer(self.extras)
        self.extra.picked.connect(self.refresh)
        self.plot.dragged.connect(self.threshold.follow)
        self.plot.dropped.connect(self.threshold.settle)
        self.arrange(row(self.figure, self.threshold, spacing=14, grow=self.figure), label("Show"), self.extra)

    def display(self, outcome: tuple[Lines, Predictions]) -> None:
        chart, predictions = outcome
        self.figure.present(chart)
        self.threshold.setVisible(chart.track is not None)
        if chart.track is not None:
            self.threshold.present(predictions)


class RocView(_ThresholdView):
    key = "roc"
    name, awaited = "ROC curve", "the ROC curves"
    topic = "ROC curve"
    extras = _EXTRAS | {"band": "the spread of the folds"}

    def work(self, card: Scorecard, name: str) -> Work:
        extra = self.extra.value
        return lambda watch: (_naming(curves.roc(card, name, extra), name, extra), card.predictions[name])


class PrecisionRecallView(_ThresholdView):
    key = "precision_recall"
    name, awaited = "Precision and recall", "precision against recall"
    topic = "Threshold"
    extras = _EXTRAS | {"threshold": "both against the threshold"}

    def work(self, card: Scorecard, name: str) -> Work:
        extra, own = self.extra.value, card.predictions[name]
        if extra == "threshold":
            return lambda watch: (curves.by_threshold(card, name), own)
        return lambda watch: (_naming(curves.precision_recall(card, name, extra), name, extra), own)


class LiveRocView(FigureView):
    """Beside the leaderboard. The page gives it a legend."""

    awaited = "the ROC curves, drawn fold by fold,"
    topic = "ROC curve"

    def __init__(self, document: Document) -> None:
        super().__init__(document, LinesPlot(), compact=True)

    def work(self, card: Scorecard, name: str) -> Work:
        def chart(_: object) -> Lines:
            full = curves.roc(card, name)
            lines = [replace(line, label="") for line in full.lines]
            texts = {
                "x_label": "False alarms",
                "y_label": "Cases found",
            }
            return replace(full, lines=lines, track=None, handle=None, **texts)  # type: ignore[arg-type]

        return chart


class CalibrationView(FigureView):
    key = "calibration"
    name, awaited = "Calibration", "whether the probabilities can be believed"
    topic = "Calibration"

    def __init__(self, document: Document) -> None:
        super().__init__(document, LinesPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        def chart(_: object) -> Lines:
            plain = curves.calibration(card, name)
            sentences = [calibration_results(card, name), recalibration(card, name), plain.caption]
            return replace(plain, caption=" ".join(filter(None, sentences)))

        return chart


class GainView(FigureView):
    key = "gain"
    name, awaited = "Gain", "how quickly a ranking finds the cases"
    topic = "Gain"

    def __init__(self, document: Document) -> None:
        super().__init__(document, LinesPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: _naming(curves.gain(card, name), name)
