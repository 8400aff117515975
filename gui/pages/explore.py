"""The Explore page: many views of one classifier, class, threshold and selection."""

from gui.document import Document, Topic
from gui.explore import (
    accuracy,
    added_value,
    boundary,
    chosen_columns,
    confusion,
    curves,
    explanations,
    mistakes,
    overfitting,
    study_tables,
    subgroups,
    worth,
)
from gui.explore.view import View
from gui.explore.view_list import ViewList
from gui.storage import Storage
from gui.widgets.controls import Picker, Stack, column, framed, label, row
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import Panel
from model.learn.catalogue import title

QUESTIONS: dict[str, tuple[type[View], ...]] = {
    "How good is it?": (
        curves.RocView,
        curves.PrecisionRecallView,
        confusion.ConfusionView,
        accuracy.AccuracyView,
        curves.GainView,
        worth.WorthView,
        accuracy.DecisionCurveView,
    ),
    "Can I trust it?": (
        curves.CalibrationView,
        overfitting.GapView,
        overfitting.LearningCurveView,
        overfitting.SettingCurveView,
        study_tables.ParticipantsView,
    ),
    "What does it rely on?": (
        explanations.ImportanceView,
        explanations.EffectView,
        added_value.AddedValueView,
        explanations.WordsView,
        explanations.WeightsView,
        study_tables.OddsRatiosView,
        chosen_columns.ChosenColumnsView,
        explanations.TreeView,
    ),
    "Where does it go wrong?": (
        mistakes.MistakesView,
        explanations.RowView,
        subgroups.SubgroupsView,
        boundary.BoundaryView,
    ),
}
VIEWS: dict[str, type[View]] = {view.key: view for views in QUESTIONS.values() for view in views}


class Page(Panel):
    watches = Topic.CARD | Topic.FOCUS | Topic.DRAFT | Topic.THEME

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self.classifier = Picker("Classifier to explore")
        self.list = ViewList({question: {own.key: own.name for own in views} for question, views in QUESTIONS.items()})
        self.stack, self._built = Stack(), dict[str, View]()
        self.list.chosen.connect(self._switch)
        self.classifier.picked.connect(document.set_focus)
        side = framed(column(label("Classifier", "quiet"), self.classifier, self.list, spacing=4))
        main = column(OutdatedNotice(document), self.stack, grow=self.stack)
        self.setLayout(row(side, main, spacing=16, grow=main))
        self.show_view(self.list.key)

    def view(self, key: str) -> View:
        if key not in self._built:
            self._built[key] = VIEWS[key](self.document)
            self.stack.addWidget(self._built[key])
        return self._built[key]

    def _switch(self, key: str) -> None:
        self.stack.setCurrentWidget(self.view(key))
        self.setProperty("topic", VIEWS[key].topic)
        self._offer_classifiers()

    def show_view(self, key: str) -> None:
        self.list.choose(key)

    def refresh(self) -> None:
        study = self.document.card.study if self.document.card else self.document.study
        self.list.offer([key for key, view in VIEWS.items() if study is None or view.applies_to(study)])
        self._offer_classifiers()

    def _offer_classifiers(self) -> None:
        """Only those that the view can show, so that the selector never names another."""
        card, view = self.document.card, self.view(self.list.key)
        if card and (names := view.classifiers(card)):
            self.classifier.offer({name: title(name) for name in names}, view.classifier_shown(card))
        else:
            self.classifier.offer({None: view.instead_of_classifier})
        self.classifier.setEnabled(self.classifier.value is not None)
