"""Every section, in the order of a report, and which audience usually gets it."""

from collections.abc import Callable
from dataclasses import dataclass

from model.errors import InputError
from model.recipe import Audience, ReportChoices
from model.report.blocks import Content
from model.report.sections import (
    added_value,
    brief,
    calibration,
    comparison,
    decision_curve,
    diagnostic_accuracy,
    odds_ratios,
    participants,
    record,
    sample_size,
    subgroups,
    worth,
)
from model.report.subject import Subject
from model.words import listed

AUDIENCES: dict[Audience, str] = {"paper": "A paper", "manager": "A manager", "record": "The full record"}
METHODS, RESULTS = "methods", "results"


@dataclass(frozen=True)
class Section:
    heading: str
    audiences: tuple[Audience, ...]
    content: Callable[[Subject], Content] | None = None  # Methods and Results are gathered from the others.


_MANAGER: tuple[Audience, ...] = ("manager",)
_PAPER: tuple[Audience, ...] = ("paper", "record")
_RECORD: tuple[Audience, ...] = ("record",)
SECTIONS = {
    "what": Section("What can be predicted", _MANAGER, brief.what),
    "how_well": Section("How well", _MANAGER, brief.how_well),
    "drivers": Section("What drives it", _MANAGER, brief.drivers),
    "what_to_do": Section("What to do", _MANAGER, brief.what_to_do),
    "verdict": Section("Verdict", _RECORD, record.verdict),
    METHODS: Section("Methods", _PAPER),
    RESULTS: Section("Results", _PAPER),
    "participants": Section("Participants", _PAPER, participants.participants_section),
    "sample_size": Section("Sample size", _PAPER, sample_size.sample_size_section),
    "classifiers": Section("Classifiers", _PAPER, comparison.classifiers),
    "roc": Section("ROC curves", _PAPER, comparison.roc),
    "added_value": Section("Added value", _PAPER, added_value.added_value),
    "diagnostic_accuracy": Section("Diagnostic accuracy", _PAPER, diagnostic_accuracy.diagnostic_accuracy),
    "calibration": Section("Calibration", _PAPER, calibration.calibration),
    "decision_curve": Section("Decision curve", _PAPER, decision_curve.decision_curve),
    "worth": Section("What it is worth", _RECORD, worth.worth_section),
    "subgroups": Section("Subgroups", _PAPER, subgroups.subgroups),
    "odds_ratios": Section("Odds ratios", _PAPER, odds_ratios.odds_ratios_section),
    "classes": Section("Each class", _RECORD, comparison.classes),
    "differences": Section("Differences", _RECORD, record.differences),
    "chosen_columns": Section("Chosen columns", _PAPER, comparison.chosen_columns),
    "importance": Section("Important columns", _PAPER, comparison.importance),
    "overfitting": Section("Overfitting", _RECORD, record.overfitting),
    "folds": Section("Folds", _RECORD, record.folds),
    "data_check": Section("Data check", _RECORD, record.data_check),
    "left_to_authors": Section("For you to add", ("paper",), record.left_to_authors),
}


def usual_sections(audience: Audience) -> list[str]:
    return [key for key, section in SECTIONS.items() if audience in section.audiences]


def chosen_sections(choices: ReportChoices) -> list[str]:
    if choices.sections is None:
        return usual_sections(choices.audience)
    if unknown := set(choices.sections) - SECTIONS.keys():
        raise InputError(f"There is no section {min(unknown)!r}. The sections are {listed(SECTIONS, 40)}.")
    return [key for key in SECTIONS if key in choices.sections]
