"""Whether the codes or the labels of SPSS and Stata stand in a column. The training table decides for a second file."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data import numbers, stored
from model.data.cells import CellArray, Cells, Codebook, as_text, as_texts, name_key
from model.data.column import Column
from model.data.labels import match_key, tidy
from model.data.table import Table
from model.words import listed, number_label, quoted

_NO_CODEBOOK = Codebook()


def with_value_labels(cells: Cells, like: Table | None) -> Cells:
    if not cells.origin.codebooks and not (like and like.origin.codebooks):
        return cells
    trained = {name_key(column.name): column for column in like.columns} if like else {}
    columns, kinds = [], dict(cells.origin.kinds)
    scales, matched, blanked = [], [], []
    for name, column in zip(cells.names, cells.columns, strict=True):
        labels = cells.origin.codebooks.get(name, _NO_CODEBOOK).labels
        first = trained.get(name_key(name))
        book = like.origin.codebooks.get(first.name, _NO_CODEBOOK) if like and first else _NO_CODEBOOK
        present = set(pc.unique(as_text(column)).to_pylist()) - {""} if labels or book != _NO_CODEBOOK else set()
        if gaps := _declared_missing(present, book, labels):
            column, present = _recoded(column, dict.fromkeys(gaps, "")), present - gaps
            blanked.append(name)
        if like is None or first is None or first.kind == "empty":
            if labels and _is_scale(labels, present):
                scales.append(name)
            # A measurement may label a few special values; its numbers must stay numbers.
            elif 2 * len(present & labels.keys()) > len(present):
                column, kinds[name] = _labelled(column, labels), "category"
        elif first.has_levels and _shows_labels(first, book):
            if shown := _labels_of_codes(present, book.labels) | labels:
                column = _labelled(column, shown)
                matched += [name] if (present & shown.keys()) - labels.keys() else []
        elif labels and _holds_labels(first, labels):
            column = _recoded(column, labels) if like.style.first_rules_only else _labelled(column, labels)
        elif codes := _codes_of_labels(present, book.labels):
            column = _recoded(column, codes)
            matched.append(name)
        columns.append(column)
    source = like.origin.name if like else ""
    sentences = {
        "Scales with labels on only some of their steps are read as numbers": scales,
        f"Codes and their labels are matched as {source} defines them, in": matched,
        f"Codes that {source} declares as missing are missing here too, in": blanked,
    }
    notes = [f"{start}: {listed(map(quoted, names))}." for start, names in sentences.items() if names]
    return Cells(cells.origin.but(kinds=kinds, notes=(*cells.origin.notes, *notes)), cells.names, columns)


def _shows_labels(first: Column, book: Codebook) -> bool:
    return bool(book.labels) and pc.any(pc.is_in(first.texts(), as_texts(book.labels.values()))).as_py()


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan


def _code(text: str) -> str:
    """`1.00` and `01` are the code 1."""
    return text if np.isnan(number := _number(text)) else number_label(number)


def _declared_missing(present: set[str], book: Codebook, own_labels: Collection[str]) -> set[str]:
    """The cells that hold a missing code of the training table, or its label."""

    def is_missing(code: str) -> bool:
        return any(low <= _number(code) <= high for low, high in book.missing)

    if not book.missing:
        return set()
    missing_labels = {label for code, label in book.labels.items() if is_missing(code)}
    valid_labels = {label for code, label in book.labels.items() if not is_missing(code)}
    candidates = present - valid_labels - (set(own_labels) - book.labels.keys())
    return {text for text in candidates if text in missing_labels or is_missing(text)}


def _is_scale(labels: Collection[str], present: set[str]) -> bool:
    """Whether the labels are anchors, such as 1 and 7 or 1, 3 and 5, with answers on the steps between them."""
    codes = {number for number in map(_number, labels) if number.is_integer()}
    anchors = sorted(code for code in codes if not {code - 1, code + 1} & codes)
    steps = {number for number in map(_number, present - set(labels)) if number.is_integer()}
    for low, high in pairwise(anchors):
        used = sum(low < step < high for step in steps)
        if used and (len(codes) == 2 or 2 * used > high - low - 1) and not any(low < code < high for code in codes):
            return True
    return False


def _labels_of_codes(present: set[str], labels: dict[str, str]) -> dict[str, str]:
    """For the cells that are codes. Labels can be numbers too, so the column as a whole shows which it holds."""
    found = {text: label for text in present if (label := labels.get(text) or labels.get(_code(text)))}
    already = {text for text in present if {text, _code(text)} & set(labels.values())}
    return found if len(found) > len(already) else {text: found[text] for text in found.keys() - already}


def _codes_of_labels(present: set[str], labels: dict[str, str]) -> dict[str, str]:
    """An export writes the ends of a scale in words, and its other steps as numbers."""
    codes = {match_key(label): code for code, label in labels.items() if np.isnan(_number(label))}
    return {text: codes[match_key(text)] for text in present if match_key(text) in codes} if codes else {}


def _holds_labels(first: Column, labels: dict[str, str]) -> bool:
    """Whether the training column has more of these labels than of their codes."""
    if first.has_levels:
        known = set(map(match_key, first.levels))
        as_labels = sum(match_key(tidy(label)) in known for label in labels.values())
        as_codes = sum(match_key(code) in known for code in labels)
        return as_labels > as_codes or not as_codes
    as_labels, as_codes = (
        int(np.isin(list(map(_number, texts)), first.values).sum()) for texts in (labels.values(), labels)
    )
    return as_labels > as_codes


def _recoded(column: CellArray, replacements: dict[str, str]) -> CellArray:
    """With other text in some cells. The rest keep their stored values."""
    texts = as_text(column)
    places = pc.index_in(texts, as_texts(list(replacements)))
    texts = pc.coalesce(as_texts(list(replacements.values())).take(places), texts)
    if (values := stored.numbers(column)) is None:
        return texts
    return stored.with_numbers(texts, np.where(np.asarray(places.is_valid()), np.nan, values))


def _labelled(column: CellArray, labels: dict[str, str]) -> CellArray:
    """Labels as the text and codes as the stored numbers, so that reading the column as numbers gives the codes."""
    texts = as_text(_recoded(column, labels))
    if all(map(numbers.looks_numeric, labels.values())):
        return texts
    codes = {label: _number(code) for code, label in labels.items()}
    places = pc.index_in(texts, as_texts(list(codes)))
    values = pa.array(list(codes.values()), pa.float64()).take(places).to_numpy(zero_copy_only=False)
    if (own := stored.numbers(column)) is not None:
        values = np.where(np.isnan(own), values, own)
    return stored.with_numbers(texts, values)
