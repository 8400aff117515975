"""A score in each subgroup, for the columns that the user chooses."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from gui.document import Document, Topic
from gui.explore.view import FigureView
from gui.jobs import Work
from gui.plots.forest import ForestPlot
from gui.widgets.controls import Picker, empty, label, link, named, row
from model.charts.shapes import Forest
from model.charts.subgroups import forest
from model.data.edits import parsed_cuts
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.evaluate.subgroups import plotted_metric, subgroup_scores
from model.experiment.subgroups import offered_columns, shown_subgroups, site_column, usual_subgrouping
from model.metrics import METRICS
from model.recipe import Subgrouping
from model.watch import Watch
from model.words import number_label, shortened


class SubgroupsView(FigureView):
    watches = FigureView.watches | Topic.RECIPE
    key = "subgroups"
    name, awaited, needs_fits = "Subgroups", "the scores by sex, site or any category", True
    topic = "Subgroups"

    def __init__(self, document: Document) -> None:
        metric = Picker("Score to show in each subgroup", letters=14)
        column, chosen = Picker("Add a column of subgroups", letters=14), row()
        super().__init__(document, ForestPlot(), label("Show"), metric, label("by"), chosen, column)
        self.score, self.column, self.chosen = metric, column, chosen
        self._listed: tuple[Subgrouping, ...] = ()
        self.score.picked.connect(lambda key: document.change(subgroup_metric=key))
        self.column.picked.connect(self._add)

    @property
    def _wanted(self) -> tuple[Subgrouping, ...]:
        return self.document.recipe.viewing.subgroups

    def work(self, card: Scorecard, name: str) -> Work:
        study, metric = card.study, plotted_metric(card.study)
        taken = {site_column(study), *(own.column for own in self._wanted)}
        self.score.offer({key: own.term for key, own in METRICS.items()}, metric.key)
        self.column.offer({"": "Add a column…"} | {own: own for own in offered_columns(study) if own not in taken}, "")
        if self._listed != self._wanted:
            self._list_chosen()

        def chart(watch: Watch) -> Forest:
            whole, columns = card.predictions[name], shown_subgroups(study)
            return forest(whole, [line for own in columns for line in subgroup_scores(whole, own)], metric)

        return chart

    def _list_chosen(self) -> None:
        self._listed = self._wanted
        empty(self.chosen)
        for own in self._listed:
            self.chosen.addWidget(link(f"{shortened(own.column, 16)} ×", partial(self._remove, own), "Remove"))
            if own.cuts:
                field = QLineEdit(", ".join(map(number_label, own.cuts)))
                named(field, f"Where to cut {own.column}", "Where the ranges start, such as 50, 70.")
                field.setMaximumWidth(100)
                field.editingFinished.connect(partial(self._cut, own, field))
                self.chosen.addWidget(field)

    def _add(self, name: str) -> None:
        if name and (card := self.document.card):
            try:
                self.document.change(subgroups=(*self._wanted, usual_subgrouping(card.study, name)))
            except InputError as error:
                self.document.failed.emit(error)
                self.refresh()

    def _remove(self, removed: Subgrouping) -> None:
        self.document.change(subgroups=tuple(own for own in self._wanted if own != removed))

    def _cut(self, changed: Subgrouping, field: QLineEdit) -> None:
        try:
            cuts = parsed_cuts(field.text(), "A list of cuts")
        except InputError as error:
            field.setText(", ".join(map(number_label, changed.cuts)))
            self.document.failed.emit(error)
        else:
            self.document.change(subgroups=tuple(own.but(cuts=cuts) if own == changed else own for own in self._wanted))
