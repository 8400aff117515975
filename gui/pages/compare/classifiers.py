"""Which classifiers take part, their settings, and tuning."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from gui.document import Document, Topic
from gui.help import help_button
from gui.widgets.controls import STRETCH, Number, button, column, empty, label, link, named, row
from gui.widgets.form_dialog import FormDialog
from gui.widgets.panel import Panel
from gui.widgets.settings import SettingsForm
from model.errors import InputError
from model.experiment.run import tuning_seconds
from model.learn.catalogue import CATALOGUE, can_tune, title, with_tuned
from model.recipe import BASELINE, ModelSpec
from model.words import duration

TUNED_AT_FIRST = 3


class ClassifierList(Panel):
    watches = Topic.TABLE | Topic.RECIPE | Topic.CARD

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.lines, self.boxes = column(spacing=1), dict[str, QCheckBox]()
        self.tune = button("Tune…", self._ask_tuning, tip="Search for better settings of the best classifiers")
        self.setLayout(column(row(label("Classifiers", "heading"), STRETCH, self.tune), self.lines, spacing=4))
        # An unticked classifier keeps its line and its settings.
        self._offered: dict[str, ModelSpec] = {}

    def _on_change(self, topics: Topic) -> None:
        # Before the refresh, which fills the list again.
        if Topic.TABLE in topics:
            self._offered = {}
        super()._on_change(topics)

    def refresh(self) -> None:
        chosen, card = {spec.name: spec for spec in self.document.recipe.fitting.classifiers}, self.document.card
        offered = {key: self._offered.get(key, ModelSpec(key)) for key in CATALOGUE if key != BASELINE} | chosen
        self._offered = dict(sorted(offered.items(), key=lambda item: (list(CATALOGUE).index(item[1].key), item[0])))
        if list(self._offered) != list(self.boxes):
            self._list()
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)
            box.setText(title(name) + " *" * bool(self._offered[name].settings))
        self.tune.setEnabled(card is not None and card.is_final and not card.result.is_running)

    def _list(self) -> None:
        empty(self.lines)
        self.boxes = {}
        for name, spec in self._offered.items():
            classifier = CATALOGUE[spec.key]
            box = self.boxes[name] = named(QCheckBox(), title(name), classifier.sentence)
            box.setProperty("topic", classifier.name)
            box.setMinimumSize(60, self.fontMetrics().height() + 4)
            box.clicked.connect(lambda ticked, name=name: self._tick(name, ticked))
            settings = named(link("Set…", partial(self._ask_settings, name)), f"Settings of {title(name)}")
            self.lines.addLayout(row(box, settings, spacing=0, grow=box))
            settings.setVisible(bool(classifier.settings) and not spec.tuned)

    def _tick(self, name: str, ticked: bool) -> None:
        others = tuple(spec for spec in self.document.recipe.fitting.classifiers if spec.name != name)
        self.document.change(classifiers=others + (self._offered[name],) * ticked)

    def _ask_settings(self, name: str) -> None:
        document, form = self.document, SettingsForm(self._offered[name])

        def apply() -> None:
            others = tuple(spec for spec in document.recipe.fitting.classifiers if spec.name != name)
            is_new = len(others) == len(document.recipe.fitting.classifiers)
            document.edit(
                document.recipe.but(classifiers=(*others, form.spec))
                if is_new
                else document.recipe.with_spec(form.spec)
            )

        def add() -> None:
            dialog.confirm.setFocus()
            document.edit(document.recipe.with_copy_of(form.spec))
            dialog.accept()

        classifier = CATALOGUE[form.spec.key]
        dialog = FormDialog(self, title(name), classifier.sentence, form, "Apply", apply)
        dialog.buttons.insertWidget(0, button("Add as another", add, tip="Keep the present one, and compare both"))
        dialog.buttons.insertWidget(0, help_button(classifier.name))
        dialog.open()

    def _ask_tuning(self) -> None:
        document, card = self.document, self.document.card
        if card is None:
            return
        names = [
            rival.name for rival in card.rivals if can_tune(spec := card.study.specs[rival.name]) and not spec.tuned
        ]
        boxes = {name: named(QCheckBox(title(name)), title(name)) for name in names}
        trials, estimate = (
            Number("Trials", 2, 1_000, tip="How many settings are tried for each classifier and fold."),
            label(style="heading"),
        )
        for name in names[:TUNED_AT_FIRST]:
            boxes[name].setChecked(True)
        trials.display(document.recipe.fitting.trials)

        def ticked() -> list[str]:
            return [name for name, box in boxes.items() if box.isChecked()]

        def show_estimate() -> None:
            seconds = tuning_seconds(card.result, ticked(), int(trials.value()), document.pool.size)
            estimate.setText(f"This takes about {duration(seconds)}." if ticked() else "")

        def tune() -> None:
            if not ticked():
                raise InputError("Tick at least one classifier.")
            document.edit(with_tuned(document.recipe.but(trials=int(trials.value())), ticked()))
            document.compare()

        for signal in (trials.entered, *(box.toggled for box in boxes.values())):
            signal.connect(show_estimate)
        show_estimate()
        sentence = (
            "Tuning tries other settings inside every fold's training rows. Tuned and untuned then stand side by side."
        )
        fields = column(
            *boxes.values(), row(label("Trials"), trials, help_button("Tuning"), STRETCH), estimate, spacing=5
        )
        FormDialog(self, "Tune", sentence, fields, "Tune", tune).open()
