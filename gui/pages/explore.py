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
from gui.storage import Storage
from gui.widgets.controls import Picker, Stack, column, framed, label, row, side_list
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import Panel
from model.learn.catalogue import title

VIEWS: dict[str, type[View]] = {
    view.key: view
    for view in (
        curves.RocView,
        curves.PrecisionRecallView,
        confusion.ConfusionView,
        accuracy.AccuracyView,
        curves.CalibrationView,
        accuracy.DecisionCurveView,
        curves.GainView,
        worth.WorthView,
        subgroups.SubgroupsView,
        boundary.BoundaryView,
        overfitting.GapView,
        overfitting.LearningCurveView,
        overfitting.SettingCurveView,
        explanations.ImportanceView,
        added_value.AddedValueView,
        explanations.EffectView,
        explanations.WeightsView,
        study_tables.OddsRatiosView,
        explanations.WordsView,
        chosen_columns.ChosenColumnsView,
        explanations.TreeView,
        explanations.RowView,
        mistakes.MistakesView,
        study_tables.ParticipantsView,
    )
}


class Page(Panel):
    watches = Topic.CARD | Topic.FOCUS

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self.classifier, self.list = (
            Picker("Classifier to explore"),
            side_list("Views", [view.name for view in VIEWS.values()], 6),
        )
        self.stack, self._built = Stack(), dict[str, View]()
        self.list.currentRowChanged.connect(lambda position: self._switch(list(VIEWS)[position]))
        self.classifier.picked.connect(document.set_focus)
        side = framed(column(label("Classifier", "heading"), self.classifier, self.list, spacing=6))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("Training against test") + 50)
        main = column(OutdatedNotice(document), self.stack, grow=self.stack)
        self.setLayout(row(side, main, spacing=14, grow=main))
        self.list.setCurrentRow(0)

    def view(self, key: str) -> View:
        if key not in self._built:
            self._built[key] = VIEWS[key](self.document)
            self.stack.addWidget(self._built[key])
        return self._built[key]

    def _switch(self, key: str) -> None:
        self.stack.setCurrentWidget(self.view(key))
        self.setProperty("topic", VIEWS[key].topic)

    def show_view(self, key: str) -> None:
        self.list.setCurrentRow(list(VIEWS).index(key))

    def refresh(self) -> None:
        card = self.document.card
        self.classifier.offer({name: title(name) for name in card.names} if card else {}, self.document.focus)
        self.classifier.setEnabled(card is not None)
