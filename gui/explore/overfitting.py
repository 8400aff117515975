"""The views of overfitting."""

from functools import partial

from gui.document import Document
from gui.explore.view import FigureView
from gui.jobs import Work
from gui.plots.bars import BarsPlot
from gui.plots.lines import LinesPlot
from gui.widgets.controls import Picker, label
from model.charts import insight
from model.evaluate import overfitting
from model.evaluate.scorecard import Scorecard


class GapView(FigureView):
    key = "gaps"
    name, awaited = "Training against test", "which classifiers overfit"
    needs_classifier, instead_of_classifier = False, "All classifiers"
    topic = "Overfitting"

    def __init__(self, document: Document) -> None:
        super().__init__(document, BarsPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        return lambda watch: insight.gaps(card)


class LearningCurveView(FigureView):
    key = "learning_curve"
    name, awaited, needs_fits = "Learning curve", "whether more rows would help", True
    topic = "Overfitting"

    def __init__(self, document: Document) -> None:
        super().__init__(document, LinesPlot())

    def work(self, card: Scorecard, name: str) -> Work:
        curve = self.kept(card, name, None, partial(overfitting.learning_curve, card.result, name))
        return lambda watch: insight.learning_curve(curve(watch), name, card.metric)


class SettingCurveView(FigureView):
    key = "setting_curve"
    name, awaited, needs_fits = "Vary a setting", "what a setting does", True
    topic = "Overfitting"

    def __init__(self, document: Document) -> None:
        setting = Picker("Setting to vary", letters=20)
        super().__init__(document, LinesPlot(), label("Vary"), setting)
        self.setting = setting
        self.setting.picked.connect(self.refresh)

    def work(self, card: Scorecard, name: str) -> Work:
        settings = {setting.key: setting for setting in overfitting.varied_settings(name)}
        self.setting.offer({key: setting.name for key, setting in settings.items()})
        key = self.setting.value
        curve = self.kept(card, name, key, partial(overfitting.setting_curve, card.result, name, key))
        return lambda watch: insight.setting_curve(curve(watch), name, settings[key], card.metric)
