"""The signs by which one column gives itself away. The bounds are those of docs/method.md."""

import re
from itertools import pairwise
from statistics import NormalDist

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from model.data.column import Column
from model.data.names import name_words
from model.data.no_answer import with_codes

MOST_RESTATING_LEVELS = 20
FEWEST_EXPECTED_STRAYS = 4.5  # That none strays then happens about once in a hundred tables.
_ID_WORDS = {"id", "uuid", "guid", "identifier", "mrn", "pid", "uid"}
_NUMBER_WORDS = {"no", "nr", "n", "number", "nummer", "numero", "num", "code", "name", "key", "index", "ref"}
_PEOPLE = {"patient", "paciente", "paziente", "pacjent", "пациент", "pat", "pt", "subject", "subj", "sujet", "sujeto"}
_PEOPLE |= {"participant", "participante", "teilnehmer", "proband", "speaker", "volunteer", "animal", "mouse", "rat"}
# These may also name a count or a kind, as `household` does with sizes.
_OTHERS = {"customer", "client", "cliente", "kunde", "person", "user", "donor", "individual", "student", "pupil"}
_OTHERS |= {
    "household",
    "respondent",
    "employee",
    "member",
    "author",
    "writer",
    "player",
    "account",
    "child",
    "specimen",
}
_COUNTER = r"(?:[-_./ #][A-Za-z]{0,6}\d{1,3}|[-_./ #][A-Za-z]|(\d)[a-z])(?:\.[A-Za-z]\w{1,3})?$"


def _subject_word(name: str) -> str:
    """`patient`, `Speaker Number` and `study_participant` have one; `patient_age` and `visits_per_patient` do not."""
    words = [re.sub(r"(?<=\w{4})(?:e?n)?(?:id|nummer|nr)$", "", word) for word in name_words(name)]
    words = [word for word in words if word not in _ID_WORDS | _NUMBER_WORDS | {"study", "trial", "unique", "de", "du"}]
    return words[0] if len(words) == 1 and words[0] in _PEOPLE | _OTHERS else ""


def named_like_subject(name: str) -> bool:
    return bool(_subject_word(name))


def _says_number(name: str) -> bool:
    words = name_words(name)
    return len(words) > 1 and words[-1] in ("no", "nr", "number", "code")


def _has_id_word(name: str) -> bool:
    # Letters that run into a number of two digits or more are a term of their own, as a dose or a gene is.
    words = name_words(re.sub(r"[^\W\d_]+\d{2,3}\b", "term", name))
    return bool(_ID_WORDS & {*words[:1], *words[-1:]})


def says_id(name: str) -> bool:
    return _has_id_word(name) or named_like_subject(name)


def is_shaped_like_measurement(column: Column, rows: np.ndarray) -> bool:
    """Neighbouring values of a measurement are about equally common, and its ends are rare. Labels have no shape."""
    if column.has_levels:
        return False
    values = column.values[rows]
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(counts) < 4 or (counts.var() <= 1.3 * counts.mean() and np.median(counts) > 3):
        return False
    if np.ptp(distinct) > 20 * len(distinct):
        return False
    deviations = counts - counts.mean()
    return bool((deviations[1:] * deviations[:-1]).sum() > 0.3 * (deviations**2).sum())


def can_label(column: Column) -> bool:
    """Only text and whole numbers label things. Fractions and dates measure them."""
    if column.kind != "number":
        return column.has_levels and column.ticks is None and not column.is_prose
    return not any((values > np.floor(values)).any() for values in (column.values[:20], column.values))


def is_identifier(column: Column) -> bool:
    filled = len(column) - column.missing_count
    if column.distinct < 0.95 * filled or filled < 5 or 0.7 * len(column) >= filled or not can_label(column):
        return False
    if column.kind == "text" or _has_id_word(column.name):
        return True
    if column.kind != "number":
        return says_id(column.name) or _says_number(column.name)
    values = column.values[~column.is_missing]
    # Codes have one length, and counts do not.
    digits = np.bincount(np.log10(np.abs(values) + 0.5).astype(int).clip(0))
    if (says_id(column.name) or _says_number(column.name)) and digits.max() >= 0.85 * filled:
        return True
    # A running number stays one when rows have been filtered out of it.
    return bool(np.ptp(values) + 1 <= 1.1 * filled or (filled >= 30 and _is_sorted_counter(values)))


def _is_sorted_counter(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() and (steps == 1).mean() > 0.6)


def stem_labels(column: Column) -> pa.Array | None:
    """Identifiers without their last part, where that part counts visits: `S01_1`, `S01_2`."""
    if column.labels is None or not column.distinct:
        return None
    counted = pc.mean(pc.match_substring_regex(column.labels[:1_000], _COUNTER)).as_py()
    return pc.replace_substring_regex(column.labels, _COUNTER, r"\1") if counted >= 0.95 else None


def stems(column: Column, rows: np.ndarray) -> np.ndarray | None:
    if (labels := stem_labels(column)) is None:
        return None
    return pd.factorize(np.append(pc.dictionary_encode(labels).indices.to_numpy(), np.nan)[column.values[rows]])[0]


def subject_codes(column: Column, rows: np.ndarray) -> np.ndarray:
    """A name that stands only in each subject's first row holds for the empty cells below it."""
    # Subject 999 may be a real one, whose rows must stay together.
    column = with_codes(column, ())
    filled = np.flatnonzero(~column.is_missing)
    if len(filled) == column.distinct and 5 <= len(filled) <= 0.7 * len(column) and filled[0] == 0:
        return pd.factorize(np.searchsorted(filled, rows, "right"))[0]
    return column.codes(rows)


def are_subjects(codes: np.ndarray, fewest: int = 10, typical_rows: int = 3, largest_share: float = 0.1) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    return bool(len(sizes) >= fewest and np.median(sizes) >= typical_rows and sizes.max() <= largest_share * len(codes))


def are_named_subjects(column: Column, codes: np.ndarray) -> bool:
    """A name like a subject's, on values that look like labels. Then even a second visit of some subjects counts."""
    if not says_id(column.name) or not can_label(column):
        return False
    if not _has_id_word(column.name) and is_shaped_like_measurement(column, np.arange(len(column))):
        return False
    if _subject_word(column.name) in _PEOPLE:
        return are_subjects(codes, 5, 1, 0.3)
    return are_subjects(codes, 10, 1, 0.15)


def one_class_each(codes: np.ndarray, classes: np.ndarray) -> bool:
    """Whether every value has a single class, in a way that luck does not explain."""
    codes = codes + 1
    last_class = np.zeros(codes.max() + 1, classes.dtype)
    last_class[codes] = classes
    if (last_class[codes] != classes).any():
        return False
    sizes, shares = np.bincount(codes), np.bincount(classes) / len(classes)
    repeats, times = np.unique(sizes[sizes > 1], return_counts=True)
    by_luck = np.log((shares[None] ** repeats[:, None]).sum(1) + 1e-300) @ times
    return bool(by_luck < np.log(1e-6))


def is_filled_for_one_class(filled: np.ndarray, classes: np.ndarray) -> bool:
    """As a date of death is: for most rows of one class, and for no other row."""
    counts, sizes = np.bincount(classes[filled], minlength=classes.max() + 1), np.bincount(classes)
    own = counts.argmax()
    if np.count_nonzero(counts) != 1 or 2 * counts[own] <= sizes[own]:
        return False
    by_luck = np.log((sizes[own] - np.arange(counts[own])) / (len(classes) - np.arange(counts[own]))).sum()
    return bool(by_luck < np.log(1e-6))


def could_be_ranges(values: np.ndarray, classes: np.ndarray) -> bool:
    """Along a number whose ranges are the classes, the class hardly ever changes."""
    is_known = ~np.isnan(values)
    ordered = classes[is_known][np.lexsort((classes[is_known], values[is_known]))]
    return bool(np.count_nonzero(np.diff(ordered)) <= 3 * (classes.max() + 1))


def class_ranges(values: np.ndarray, classes: np.ndarray) -> list[np.ndarray] | None:
    """Each class's sorted values, lowest class first, if the classes do not overlap at all."""
    present = ~np.isnan(values)
    values, classes = values[present], classes[present]
    ranges = sorted((np.sort(values[classes == index]) for index in np.unique(classes)), key=lambda part: part.mean())
    # Rounding can leave the value at a cut in both classes.
    apart = all(low[-1] <= high[0] for low, high in pairwise(ranges))
    shared = sum(np.count_nonzero(values == high[0]) for low, high in pairwise(ranges) if low[-1] == high[0])
    return ranges if len(ranges) > 1 and apart and shared <= 0.1 * len(values) else None


def crowd_up_to_cuts(ranges: list[np.ndarray]) -> bool:
    """Cut from one number, classes are crowded right up to the border. Truly separate ones thin out before it."""
    if min(map(len, ranges)) < 5:
        return False
    step = np.diff(np.unique(np.concatenate(ranges))).min()
    for low, high in pairwise(ranges):
        edges = [_spacing(low[-max(5, len(low) // 10) :]), _spacing(high[: max(5, len(high) // 10)])]
        middles = [_spacing(part[len(part) // 4 : len(part) - len(part) // 4]) for part in (low, high)]
        crowded = any(edge <= 3 * middle + step / 4 for edge, middle in zip(edges, middles, strict=True))
        if high[0] - low[-1] > max(1.01 * step, 8 * float(np.mean(edges))) or not crowded:
            return False
    # A good marker can part a few rows by luck, on its own scale or on that of its logarithm.
    scales = [ranges, [np.log(part) for part in ranges]] if ranges[0][0] > 0 else [ranges]
    return min(map(_expected_strays, scales)) >= FEWEST_EXPECTED_STRAYS


def _expected_strays(ranges: list[np.ndarray]) -> float:
    """How many rows would lie beyond a border, were each class a bell curve."""
    strays = 0.0
    for low, high in pairwise(ranges):
        border = (low[-1] + high[0]) / 2
        for part in (low, high):
            if part.std() > 0:
                strays += len(part) * NormalDist().cdf(-abs(border - part.mean()) / part.std())
    return strays


def _spacing(ordered: np.ndarray) -> float:
    return float(ordered[-1] - ordered[0]) / (len(ordered) - 1)
