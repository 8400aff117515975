"""The form for a classifier's settings, built from its catalogue entry."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.widgets.controls import STRETCH, Number, Picker, column, label, row
from model.learn.catalogue import CATALOGUE
from model.recipe import ModelSpec, Value


class SettingsForm(QWidget):
    edited = Signal()

    def __init__(self, spec: ModelSpec, in_one_row: bool = False, without: str = "") -> None:
        super().__init__()
        self.spec, self.fields = spec, dict[str, Number | Picker]()
        classifier, lines = CATALOGUE[spec.key], []
        values = classifier.complete(spec.settings)
        for setting in classifier.settings:
            if setting.key == without:
                continue
            field: Number | Picker
            if setting.options:
                field = Picker(setting.name, setting.help, 8)
                field.offer({option: option for option in setting.options}, values[setting.key])
                field.picked.connect(partial(self.set_value, setting.key))
            else:
                field = Number(
                    setting.name, setting.low, setting.high, 4 * isinstance(setting.default, float), setting.help
                )
                field.display(float(values[setting.key]))
                field.entered.connect(partial(self.set_value, setting.key))
            self.fields[setting.key] = field
            if in_one_row:
                lines.append(row(label(setting.name), field, spacing=4))
            else:
                lines.append(
                    column(row(label(setting.name), STRETCH, field), label(setting.help, "quiet", wrap=True), spacing=2)
                )
        self.setLayout((row if in_one_row else column)(*lines, spacing=12))

    def set_value(self, key: str, value: Value) -> None:
        defaults, settings = CATALOGUE[self.spec.key].complete({}), self.spec.settings | {key: value}
        self.spec = self.spec.but(settings={name: own for name, own in settings.items() if own != defaults[name]})
        self.edited.emit()
