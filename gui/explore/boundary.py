"""Decision boundaries on two columns, side by side, with what decides at the pointer."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout

from gui.document import Document, Topic
from gui.explore.view import View
from gui.jobs import Work
from gui.plots.frame import PlotFrame
from gui.plots.regions import RegionsPlot
from gui.plots.regions_legend import RegionsLegend
from gui.widgets.controls import STRETCH, Picker, column, empty, label, link, row
from gui.widgets.setting_slider import SettingSlider
from gui.widgets.settings import SettingsForm
from model.charts import maps
from model.charts.shapes import Regions
from model.evaluate import boundary
from model.evaluate.boundary import COARSE, SHARP
from model.evaluate.overfitting import main_setting
from model.evaluate.scorecard import Scorecard
from model.experiment.plane import Extent, Plane
from model.learn.catalogue import title
from model.recipe import ModelName, ModelSpec
from model.watch import Watch

COMPONENTS = -1
OTHER_VALUE = "another value"  # In place of a second classifier: the same one, with its main setting changed.


class BoundaryView(View):
    key = "boundary"
    name, awaited, needs_fits = "Boundary", "the decision boundaries", True
    topic = "Decision boundary"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.across, self.up = Picker("Column across", letters=12), Picker("Column up", letters=12)
        self.beside = Picker("What to show beside it", letters=18)
        self.plots = [RegionsPlot(), RegionsPlot()]
        self.figures = [PlotFrame(plot, compact=True) for plot in self.plots]
        self.form: SettingsForm | None = None
        self.sliders: list[SettingSlider | None] = [None, None]
        self.slider_slots, self.legend = [row(), row()], RegionsLegend()
        self._second_for: object = None
        self._wanted_values: Sequence[float] | None = None
        self.form_slot, self.keep = (
            row(),
            link("Use in the comparison", self._keep, "Rerun this classifier with these settings"),
        )
        self.caption, self.readout = label(style="quiet", wrap=True), label(wrap=True)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self._extent: Extent | None = None
        self._features: object = None
        self._formed_for: object = None
        self._zooming = QTimer(self, singleShot=True, interval=120)
        self._zooming.timeout.connect(self.refresh)
        for picker in (self.across, self.up):
            picker.picked.connect(partial(self._choose_columns, picker))
        self.beside.picked.connect(self.refresh)
        for plot in self.plots:
            plot.hovered.connect(self._hover)
            plot.zoomed.connect(self._zoom)
            plot.picked.connect(partial(self._pick, plot))
        self.pair = QGridLayout()
        self.pair.setHorizontalSpacing(16)
        self.pair.setRowStretch(1, 1)
        for side, (slot, figure) in enumerate(zip(self.slider_slots, self.figures, strict=True)):
            self.pair.addLayout(slot, 0, side)
            self.pair.addWidget(figure, 1, side)
        settings = row(self.form_slot, self.keep, STRETCH)
        body = column(settings, self.pair, self.legend, self.readout, self.caption, spacing=4, grow=self.pair)
        self.arrange(body, label("Across"), self.across, label("Up"), self.up, label("Side by side with"), self.beside)
        document.changed.connect(self._mark)

    def _plane(self, card: Scorecard) -> Plane:
        dataset = card.study.dataset
        if dataset.features != self._features:
            plane = boundary.default_plane(dataset) or (COMPONENTS, COMPONENTS)
            names = {index: dataset.features[index].name for index in boundary.number_features(dataset)}
            for picker, chosen in zip((self.across, self.up), plane, strict=True):
                picker.offer((names if len(names) > 1 else {}) | {COMPONENTS: "All columns (PCA)"}, chosen)
            self._features, self._extent = dataset.features, None
        return None if self.across.value == COMPONENTS else (self.across.value, self.up.value)

    def _choose_columns(self, changed: Picker, value: int) -> None:
        other = self.up if changed is self.across else self.across
        if value == COMPONENTS:
            other.setCurrentIndex(other.count() - 1)
        elif other.value in (COMPONENTS, value):
            other.setCurrentIndex(int(changed.currentIndex() == 0))
        self._extent = None
        self.refresh()

    def show_values(self, values: Sequence[float]) -> None:
        """Of the main setting: none for the run's own, one, or two side by side."""
        self._wanted_values, self._formed_for, self._second_for, self._extent = values, None, None, None
        self.is_stale = True
        self._catch_up()

    def _new_slider(self, side: int, spec: ModelSpec | None) -> SettingSlider | None:
        empty(self.slider_slots[side])
        self.sliders[side] = None
        if spec is None or (setting := main_setting(spec.name)) is None:
            return None
        value = float(spec.settings.get(setting.key, setting.default))
        slider = self.sliders[side] = SettingSlider(
            setting, value, f"{setting.name} beside it" if side else setting.name
        )
        self.slider_slots[side].addWidget(slider)
        return slider

    def _spec(self, card: Scorecard, name: str, values: Sequence[float]) -> ModelSpec:
        """With the settings of this view's own form, which can be tried out without rerunning anything."""
        spec = card.result.spec_for_split(name, 0)
        if self.form is None or self._formed_for != (name, spec):
            empty(self.form_slot)
            slider = self._new_slider(0, spec)
            form = self.form = SettingsForm(spec, in_one_row=True, without=slider.setting.key if slider else "")
            if slider is not None:
                slider.edited.connect(lambda: form.set_value(slider.setting.key, slider.value))
                if values:
                    slider.field.setValue(values[0])
            self._formed_for = name, spec
            form.edited.connect(self.refresh)
            self.form_slot.addWidget(form)
            # An empty form gets no place in the layout, and would lie over the plot and take its mouse events.
            form.setVisible(bool(form.fields))
        self.keep.setVisible(self.form.spec != spec and not ModelName.parse(name).tuned)
        return spec if self.form.spec == spec else self.form.spec.with_settings({})

    def _second(
        self, card: Scorecard, name: str, first: ModelSpec, values: Sequence[float] | None
    ) -> list[tuple[str, ModelSpec]]:
        """What stands beside the first, if anything."""
        choices: dict[str | None, str] = {None: "nothing"}
        if setting := main_setting(name):
            choices[OTHER_VALUE] = f"another value of {setting.symbol or setting.key}"
        choices |= {other: title(other) for other in card.predictions if other != name}
        self.beside.offer(choices, ... if values is None else OTHER_VALUE if len(values) > 1 else None)
        choice = self.beside.value
        other = name if choice == OTHER_VALUE else choice
        compared = card.result.spec_for_split(other, 0) if other else None
        if self._second_for != (choice, compared):
            self._second_for = choice, compared
            if slider := self._new_slider(1, compared):
                if choice == OTHER_VALUE:
                    slider.display(values[1] if values else slider.far_from(first.settings.get(slider.setting.key)))
                slider.edited.connect(self.refresh)
        if compared is None:
            return []
        spec, slider = first if choice == OTHER_VALUE else compared, self.sliders[1]
        if slider is not None and slider.value != spec.settings.get(slider.setting.key, slider.setting.default):
            spec = spec.with_settings({slider.setting.key: slider.value})
        return [(other, spec)]

    def _keep(self) -> None:
        if self.form is not None:
            self.document.edit(self.document.recipe.with_spec(self.form.spec))

    def work(self, card: Scorecard, name: str) -> Work:
        plane, study, pool = self._plane(card), card.study, self.document.pool
        values, self._wanted_values = self._wanted_values, None
        first = self._spec(card, name, values or ())
        specs = [(name, first), *self._second(card, name, first, values)]
        extent, scorers = self._extent, []
        for each, spec in specs:
            scorers.append(
                self.kept(
                    card,
                    each,
                    (repr(spec), plane),
                    partial(boundary.plane_accuracy, study, spec, plane, card.predictions[each].rule),
                )
            )

        def stages(watch: Watch) -> Iterator[list[Regions]]:
            def charts(found: list[boundary.Boundary], scores: list[float | None]) -> list[Regions]:
                return [
                    maps.regions(own, each, card.predictions[each].rule, score)
                    for own, (each, _), score in zip(found, specs, scores, strict=True)
                ]

            for size in (COARSE, SHARP):
                found = boundary.boundaries(study, [spec for _, spec in specs], plane, extent, size, pool, watch)
                yield charts(found, [None] * len(found))
            yield charts(found, [score(watch) for score in scorers])

        return stages

    def display(self, outcome: list[Regions]) -> None:
        self.figures[1].setVisible(len(outcome) > 1)
        self.pair.setColumnStretch(0, 1)
        self.pair.setColumnStretch(1, len(outcome) - 1)
        self.legend.present(outcome[0].class_names)
        for figure, plot, chart in zip(self.figures, self.plots, outcome, strict=False):
            figure.describe(chart)
            # Side by side, a title that wraps must not make its plot the smaller one.
            figure.title.setMinimumHeight(len(outcome) * figure.title.fontMetrics().lineSpacing())
            if plot.holds_points_of(chart):
                plot.shade(chart)
            else:
                plot.present(chart)
            plot.look_at(self._extent or chart.extent)
        self.caption.setText(f"{outcome[0].caption} {outcome[0].handling}")
        self._mark(Topic.SELECTION)
        self._hover(None)

    def _shown(self) -> Iterator[tuple[RegionsPlot, Regions]]:
        for figure, plot in zip(self.figures, self.plots, strict=True):
            if plot.chart is not None and not figure.isHidden():
                yield plot, plot.chart

    def _zoom(self, extent: Extent | None) -> None:
        self._extent = extent
        for plot, chart in self._shown():
            plot.look_at(extent or chart.extent)
        self._zooming.start()

    def _hover(self, place: tuple[float, float] | None) -> None:
        sentences = []
        for plot, chart in self._shown():
            plot.show_vote(place, chart.boundary.vote(*place) if place else None)
            sentences.append(chart.boundary.reason(*place, chart.rule) if place else "")
        self.readout.setText("\n".join(sentences) if place else "Point anywhere in the plot to see what decides there.")

    def _pick(self, plot: RegionsPlot, positions: np.ndarray) -> None:
        if plot.chart is not None:
            found = plot.chart.boundary
            self.document.select_tested(found.study, found.model.rows[positions], "picked in the boundary plot")

    def _mark(self, topics: Topic) -> None:
        if Topic.TABLE in topics:
            self._features = self._formed_for = self._second_for = None
        for plot, chart in self._shown() if Topic.SELECTION in topics else ():
            plot.mark(
                np.flatnonzero(np.isin(chart.boundary.model.rows, self.document.selected_in(chart.boundary.study)))
            )
