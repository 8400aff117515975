"""The pages of the window. Code and lessons name them by key, and only the screen shows their titles."""

from enum import StrEnum, auto


class Place(StrEnum):
    DATA = auto()
    COMPARE = auto()
    FOLDS = auto()
    EXPLORE = auto()
    PREDICT = auto()
    REPORT = auto()


TITLES = {
    Place.DATA: "Data",
    Place.COMPARE: "Results",
    Place.FOLDS: "Folds",
    Place.EXPLORE: "Explore",
    Place.PREDICT: "Predict",
    Place.REPORT: "Report",
}
