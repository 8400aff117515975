"""The form for a classifier's settings, built from its catalogue entry."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.widgets.parts import STRETCH, Number, Picker, column, label, row
from model.learn.catalogue import CATALOGUE
from model.recipe import Choice, Value


class SettingsForm(QWidget):
    edited = Signal()

    def __init__(self, choice: Choice, in_one_row: bool = False) -> None:
        super().__init__()
        self.choice, self.fields = choice, dict[str, Number | Picker]()
        classifier, lines = CATALOGUE[choice.key], []
        values = classifier.complete(choice.settings)
        for setting in classifier.settings:
            field: Number | Picker
            if setting.options:
                field = Picker(setting.name, setting.help, 8)
                field.offer({option: option for option in setting.options}, values[setting.key])
                field.picked.connect(partial(self._set, setting.key))
            else:
                field = Number(
                    setting.name, setting.low, setting.high, 4 * isinstance(setting.default, float), setting.help
                )
                field.display(float(values[setting.key]))
                field.entered.connect(partial(self._set, setting.key))
            self.fields[setting.key] = field
            if in_one_row:
                lines.append(row(label(setting.name), field, spacing=4))
            else:
                lines.append(
                    column(row(label(setting.name), STRETCH, field), label(setting.help, "quiet", wrap=True), spacing=2)
                )
        self.setLayout((row if in_one_row else column)(*lines, spacing=12))

    def _set(self, key: str, value: Value) -> None:
        defaults, settings = CATALOGUE[self.choice.key].complete({}), self.choice.settings | {key: value}
        self.choice = self.choice.but(settings={name: own for name, own in settings.items() if own != defaults[name]})
        self.edited.emit()
