"""Adjusted odds ratios from an unpenalised logistic regression on all development rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.errors import InputError
from model.evaluate.chosen_columns import choice_for
from model.evaluate.logistic_fit import FEW_GROUPS, Fit, fit_logistic
from model.evaluate.odds_terms import Design, design_of, drop_collinear
from model.evaluate.participants import classes_in_turn, development_rows
from model.experiment.result import Result
from model.experiment.tasks import BEST_COLUMNS
from model.watch import Watch
from model.words import counted, listed, quoted

LARGEST_RATIO = 1e6
MOST_WORK = 1e10  # Rows, times terms squared, times classes.
FEW_EVENTS_PER_TERM = 10
_ADVICE = "Use fewer columns, tick the lasso, or set Best columns."


@dataclass(frozen=True, eq=False)
class OddsRatios:
    target: str
    design: Design
    fits: dict[str, Fit]  # By class, each against the rest.
    rows: int
    cautions: list[str]
    is_selected: bool  # Whether the columns were chosen on these rows.

    @property
    def notes(self) -> list[str]:
        return [*self.cautions, *self.design.notes()]

    def frame(self) -> pd.DataFrame:
        """A ratio beyond a million either way says nothing, and is left empty."""
        terms, frames = self.design.terms, []
        steps = np.array([term.step for term in terms])
        for name, fit in self.fits.items():
            margins, p_values = (figures[1:] for figures in fit.wald())
            slopes = fit.coefficients[1:]
            logs = {"odds_ratio": slopes, "low": slopes - margins, "high": slopes + margins}
            columns = {
                "column": [term.column for term in terms],
                "level": [term.level for term in terms],
                **{key: _ratios(values) for key, values in logs.items()},
                "p_value": p_values,
                "reference": [term.reference for term in terms],
                "class": name,
                "coefficient": slopes,
                "standard_error": fit.errors[1:],
                "step": steps,
                **{f"step_{key}": _ratios(values * steps) for key, values in logs.items()},
                "method": "firth" if fit.is_firth else "maximum likelihood",
            }
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames, ignore_index=True)

    def equation(self, name: str) -> list[str]:
        """Ten digits, since a column with a large mean cancels much of the intercept."""
        intercept, *slopes = self.fits[name].coefficients
        return [
            f"Log-odds that {quoted(self.target)} is {quoted(name)} = {intercept:.10g}",
            *(
                f"{'-' if slope < 0 else '+'} {abs(slope):.10g} * [{term.name}]"
                for slope, term in zip(slopes, self.design.terms, strict=True)
            ),
        ]

    @property
    def how_to_use(self) -> str:
        has_levels = any(term.level for term in self.design.terms)
        levels = " A term such as [column = value] is 1 where it holds, and otherwise 0." if has_levels else ""
        return (
            f"The probability is 1 / (1 + exp(-log-odds)).{levels} "
            "This equation is not one of the compared classifiers, so their scores are not its own."
        )

    def text(self) -> str:
        equations = ["\n    ".join(self.equation(name)) for name in self.fits]
        notes = [*self.cautions, *self.design.notes(most=10**6)]
        return "\n\n".join([*equations, self.how_to_use, *notes]) + "\n"


def _ratios(logs: np.ndarray) -> np.ndarray:
    return np.exp(np.where(np.abs(logs) <= np.log(LARGEST_RATIO), logs, np.nan))


def odds_ratios(result: Result, watch: Watch) -> OddsRatios:
    study, rows = result.study, development_rows(result.study)
    dataset, names = study.dataset, study.dataset.class_names
    cases = {names[index]: dataset.classes[rows] == index for index in classes_in_turn(study)}
    events = {name: int(min(is_case.sum(), (~is_case).sum())) for name, is_case in cases.items()}
    design, cautions = _design(result, rows, max(events.values()), len(cases))
    is_selected = bool(cautions)
    values = np.column_stack([term.values for term in design.terms]).astype(float)
    groups, terms, fits = None if dataset.groups is None else dataset.groups[rows], len(design.terms), {}
    for position, (name, is_case) in enumerate(cases.items()):
        watch.step(position / len(cases), "Working out odds ratios")
        if events[name] >= terms:
            fits[name] = fit_logistic(values, is_case, groups, watch)
    if lacking := [quoted(name) for name in cases if name not in fits]:
        cautions.append(f"There is no estimate for {listed(lacking)}, with fewer events than terms.")
    if separated := [quoted(name) for name, fit in fits.items() if fit.is_firth]:
        cautions.append(
            f"Some values separate {listed(separated)} from the other rows, so maximum likelihood has no estimate. "
            "Firth's correction was used. Its Wald intervals are rough for the columns that separate."
        )
    if (fewest := min(events[name] for name in fits)) < FEW_EVENTS_PER_TERM * terms:
        cautions.append(
            f"With {counted(fewest, 'event')} for {counted(terms, 'term')}, the odds ratios may be too far from 1."
        )
    if 0 < (group_count := next(iter(fits.values())).group_count) < FEW_GROUPS:
        cautions.append(f"With only {group_count} groups of rows, the intervals are rough.")
    return OddsRatios(study.target.name, design, fits, len(rows), cautions, is_selected)


def _design(result: Result, rows: np.ndarray, events: int, fits: int) -> tuple[Design, list[str]]:
    """Of all columns where possible, since choosing among them biases the estimates."""
    dataset, choice = result.study.dataset, choice_for(result, BEST_COLUMNS)
    affordable = int(np.sqrt(MOST_WORK / (len(rows) * fits)))
    design, cautions = design_of(dataset, rows, set(dataset.columns)), []
    if choice and (choice.chooser == BEST_COLUMNS or len(design.terms) > min(events, affordable)):
        design = design_of(dataset, rows, set(choice.final))
        cautions.append(
            f"The fit has only the {counted(len(choice.final), 'column')} chosen from {len(dataset.columns):,} on "
            "these same rows. So the odds ratios are too far from 1, the intervals too narrow and the p-values too "
            "small."
        )
    if not design.terms:
        raise InputError(" ".join(["No column can have an odds ratio.", *design.notes()]))
    if len(design.terms) <= min(affordable, len(rows)):
        drop_collinear(design)
    terms = counted(len(design.terms), "term")
    if len(design.terms) > min(events, len(rows) - 2):
        raise InputError(f"There are no odds ratios: {counted(events, 'event')} cannot carry {terms}. {_ADVICE}")
    if len(design.terms) > affordable:
        raise InputError(f"Odds ratios for {terms} in {len(rows):,} rows would take too long. {_ADVICE}")
    return design, cautions
