"""Whether there were enough rows to develop a model (Riley et al. 2019, Stat Med 38:1276; 2020, BMJ 368:m441)."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd

from model.errors import InputError
from model.evaluate.participants import classes_in_turn, development_rows
from model.evaluate.predictions import Predictions
from model.experiment.study import Study

SHRINKAGE, OPTIMISM, MARGIN = 0.9, 0.05, 0.05
DEFAULT_NAGELKERKE = 0.15  # Riley's advice where nothing is known.
LOWEST_AUC, HIGHEST_AUC = 0.55, 0.99  # Towards guessing, the number of rows grows without bound.


def _entropy(risk: float) -> float:
    return -risk * math.log(risk) - (1 - risk) * math.log(1 - risk)


def largest_r2(prevalence: float) -> float:
    return 1 - math.exp(-2 * _entropy(prevalence))


def r2_from_auc(auc: float, prevalence: float) -> float:
    """Cox-Snell's, for scores that are normal in each class (Riley et al. 2021), integrated and not simulated."""
    distance = math.sqrt(2) * NormalDist().inv_cdf(auc)
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    weights, prior = weights / weights.sum(), math.log(prevalence / (1 - prevalence))
    case_loss = weights @ np.logaddexp(0, -(prior + distance * nodes + distance**2 / 2))
    other_loss = weights @ np.logaddexp(0, prior + distance * nodes - distance**2 / 2)
    return 1 - math.exp(-2 * (_entropy(prevalence) - prevalence * case_loss - (1 - prevalence) * other_loss))


def riley_sizes(parameters: int, prevalence: float, r2: float) -> tuple[int, int, int]:
    """Rows needed for little shrinkage, for little optimism in R², and for a precise overall risk."""

    def rows_for(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - r2 / shrinkage)))

    for_risk = math.ceil((1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence))
    return rows_for(SHRINKAGE), rows_for(r2 / (r2 + OPTIMISM * largest_r2(prevalence))), for_risk


def candidate_parameters(study: Study) -> int:
    """One for a number, and one less than its values for a category, before any choice of columns."""
    rows, count = development_rows(study), 0
    for index, feature in enumerate(study.dataset.features):
        if not feature.is_text:
            values = study.dataset.values[rows, index]
            contrasts = max(0, len(pd.unique(values[~np.isnan(values)])) - 1)
            count += contrasts if feature.levels else min(1, contrasts)
    return count


def sample_size(predictions: Predictions) -> pd.DataFrame:
    """For each class, under the AUC that was found, if it beats guessing, and then under Riley's default."""
    study, lines = predictions.study, []
    dataset, rows, parameters = study.dataset, development_rows(study), candidate_parameters(study)
    if not parameters:
        raise InputError("Riley's criteria count numbers and categories, and this table has none to learn from.")
    units = dataset.units[rows]
    available = len(np.unique(units))
    for index in classes_in_turn(study):
        is_case = dataset.classes[rows] == index
        prevalence, auc = float(is_case.mean()), float(np.minimum(_auc(predictions, index), HIGHEST_AUC))
        assumptions = [("auc", auc, r2_from_auc(auc, prevalence))] if auc >= LOWEST_AUC else []
        assumptions.append(("default", np.nan, DEFAULT_NAGELKERKE * largest_r2(prevalence)))
        for basis, assumed_auc, r2 in assumptions:
            sizes = riley_sizes(parameters, prevalence, r2)
            lines.append(
                {"classifier": predictions.name, "class": dataset.class_names[index], "basis": basis}
                | {"auc": assumed_auc, "r2": r2, "parameters": parameters, "prevalence": prevalence}
                | dict(zip(("for_shrinkage", "for_optimism", "for_risk"), sizes, strict=True))
                | {"needed": max(sizes), "events_needed": math.ceil(max(sizes) * prevalence)}
                | {"available": available, "events": len(np.unique(units[is_case]))}
                | {"enough": "yes" if available >= max(sizes) else "no"}
            )
    return pd.DataFrame(lines)


def _auc(predictions: Predictions, index: int) -> float:
    if predictions.class_count == 2:
        return predictions.scores["auc"]
    is_case = predictions.actual == index
    cases, others = int(is_case.sum()), int((~is_case).sum())
    ranks = pd.Series(predictions.probabilities[:, index]).rank().to_numpy()
    return (ranks[is_case].mean() - (cases + 1) / 2) / others if cases and others else np.nan
