"""What the analysed rows are like, for each class and for all."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from model.data.dataset import Feature
from model.evaluate.odds_terms import DAYS_IN_YEAR, MOST_LEVELS, OTHER
from model.experiment.study import Study
from model.watch import Watch

DEVELOPMENT, VALIDATION = "development", "validation"
ALL_CLASSES = ""
_COLUMNS = ["column", "level", "class", "count", "share", "missing", "mean", "sd", "median", "q1", "q3", "kind", "part"]


def parts(study: Study) -> dict[str, np.ndarray]:
    """The dataset's rows that come from the table, and those from a test file."""
    if study.folds.scheme == "test":
        return {DEVELOPMENT: study.folds.train(0), VALIDATION: study.folds.test(0)}
    return {DEVELOPMENT: np.arange(len(study.dataset))}


def development_rows(study: Study) -> np.ndarray:
    return parts(study)[DEVELOPMENT]


def classes_in_turn(study: Study) -> list[int]:
    """Those to set against the rest. A class that only the test file has is not among them."""
    count = len(study.target.names)
    return [study.of_interest] if count == 2 else list(range(count))


def rows_by_class(study: Study, rows: np.ndarray) -> dict[str, np.ndarray]:
    classes, names = study.dataset.classes[rows], study.dataset.class_names
    return {ALL_CLASSES: rows} | {names[index]: rows[classes == index] for index in np.unique(classes)}


def participants(study: Study, watch: Watch) -> pd.DataFrame:
    """Values are as the file has them, with no gap filled. A share is of the rows that have a value."""
    dataset, lines = study.dataset, []
    dated = {feature.column for feature in dataset.features if feature.is_date}
    members = {part: rows_by_class(study, rows) for part, rows in parts(study).items()}
    for index, feature in enumerate(dataset.features):
        watch.raise_if_stopped()
        if feature.column in dated and not feature.is_date:
            continue
        values = dataset.values[:, index]
        kind = _kind(feature, values)
        levels = _listed_levels(feature, values) if kind == "category" else []
        for part, by_class in members.items():
            for name, rows in by_class.items():
                known = values[rows][~np.isnan(values[rows])]
                about = {"column": feature.name, "class": name, "missing": len(rows) - len(known)}
                lines += [about | line | {"kind": kind, "part": part} for line in _summaries(kind, known, levels)]
    return pd.DataFrame(lines, columns=_COLUMNS)


def _kind(feature: Feature, values: np.ndarray) -> str:
    if feature.is_text:
        return "text"
    if feature.levels:
        return "category"
    if feature.is_date:
        return "date"
    return "indicator" if ((values == 0) | (values == 1) | np.isnan(values)).all() else "number"


def _listed_levels(feature: Feature, values: np.ndarray) -> list[tuple[str, list[int]]]:
    """Each line's name and codes. A code beyond the feature's levels is one that only the test file has."""
    names = feature.levels or ()
    codes, counts = np.unique(values[~np.isnan(values)].astype(int), return_counts=True)
    common = sorted(code for code in codes[np.argsort(-counts, kind="stable")[:MOST_LEVELS]] if 0 <= code < len(names))
    lines = [(names[code], [code]) for code in common]
    rest = np.setdiff1d(codes, common).tolist()
    return [*lines, (OTHER, rest)] if rest else lines


def _summaries(kind: str, known: np.ndarray, levels: list[tuple[str, list[int]]]) -> Iterator[dict[str, object]]:
    if levels:
        for level, codes in levels:
            count = int(np.isin(known, codes).sum())
            yield {"level": level, "count": count, "share": count / len(known) if len(known) else np.nan}
    elif kind == "text" or not len(known):
        yield {"level": "", "count": len(known)}
    else:
        known = 1970 + known / DAYS_IN_YEAR if kind == "date" else known
        q1, median, q3 = np.quantile(known, [0.25, 0.5, 0.75])
        sd = known.std(ddof=1) if len(known) > 1 else np.nan
        yield {"level": "", "count": len(known), "mean": known.mean(), "sd": sd, "median": median, "q1": q1, "q3": q3}
