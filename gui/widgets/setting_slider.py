"""A slider and a field for one number among a classifier's settings."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from gui.widgets.controls import Number, label, named, row
from model.learn.classifier import Setting
from model.recipe import Value


class SettingSlider(QWidget):
    """The slider stops at telling values, and the field takes any. `edited` is the user's doing."""

    edited = Signal()

    def __init__(self, setting: Setting, value: float, name: str) -> None:
        super().__init__()
        self.setting, self.stops = setting, [float(stop) for stop in setting.shown_values]
        self.field = Number(name, setting.low, setting.high, 4 * isinstance(setting.default, float), setting.help)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), f"{name}, slider", setting.help)
        self.slider.setRange(0, len(self.stops) - 1)
        self.slider.setPageStep(1)
        self.display(value)
        self.slider.valueChanged.connect(lambda position: self.field.setValue(self.stops[position]))
        self.field.entered.connect(self._enter)
        self.setLayout(row(label(setting.name), self.slider, self.field, grow=self.slider))

    @property
    def value(self) -> float:
        return self.field.value() if self.field.decimals() else int(self.field.value())

    def far_from(self, value: Value | None) -> float:
        """A stop that makes a contrast with this value, or with the default."""
        number = float(self.setting.default if value is None else value)
        return self.stops[-2] if number <= self.stops[len(self.stops) // 2] else self.stops[0]

    def display(self, value: float) -> None:
        self.field.display(value)
        self.slider.blockSignals(True)
        self.slider.setValue(self.stops.index(min(self.stops, key=lambda stop: abs(stop - value))))
        self.slider.blockSignals(False)

    def _enter(self, value: float) -> None:
        self.display(value)
        self.edited.emit()
