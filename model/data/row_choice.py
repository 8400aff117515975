"""Which rows take part: those that meet every rule, less those that were left out by hand."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from model.data.cells import Texts, as_texts
from model.data.column import Column
from model.data.formulas.expressions import evaluate
from model.data.table import Table
from model.errors import InputError
from model.recipe import LeftOut, Shaping

_BETWEEN_CELLS = "\x1f"


def meets(rule: str, columns: Mapping[str, Column]) -> np.ndarray:
    result = evaluate(rule, columns, is_rule=True)
    if not result.is_condition:
        raise InputError(f"{rule} is no rule, since it compares nothing. A rule looks like age >= 18.")
    return result.values == 1


def taking_part(table: Table, shaping: Shaping) -> np.ndarray:
    kept = ~left_out_by_hand(table, shaping)
    for rule in shaping.rules:
        kept &= meets(rule, table.by_name)
        if not kept.any():
            raise InputError(f"No row is left after the rule {rule}. Change or remove it.")
    return kept


def left_out_by_hand(table: Table, shaping: Shaping) -> np.ndarray:
    mask = np.zeros(len(table), bool)
    for left_out in shaping.left_out_rows:
        mask[find_rows(table, left_out)[0]] = True
    return mask


def find_rows(table: Table, left_out: LeftOut) -> tuple[np.ndarray, int]:
    """The rows that it means in this table, and how many of its rows the table lacks."""
    keys = row_keys(table, left_out.columns)
    rows = np.flatnonzero(pc.is_in(keys, as_texts(left_out.keys)).to_numpy(zero_copy_only=False))
    found = keys.take(rows).to_pylist()
    if not left_out.copies:
        return rows, len(set(left_out.keys) - set(found))
    wanted = set(zip(left_out.keys, left_out.copies, strict=True))
    rows = rows[np.array([pair in wanted for pair in zip(found, copy_numbers(found), strict=True)], bool)]
    return rows, len(wanted) - len(rows)


def copy_numbers(keys: list[str]) -> list[int]:
    return pd.Series(keys, dtype=object).groupby(keys).cumcount().tolist() if keys else []


def row_keys(table: Table, names: Sequence[str]) -> Texts:
    if not names:
        return pa.repeat("", len(table))
    return pc.binary_join_element_wise(*(plain_cells(table[name]) for name in names), _BETWEEN_CELLS)


def plain_cells(column: Column) -> Texts:
    """Without what another program's saving changes: case, the decimal mark, and zeros before and after a number."""
    texts = pc.replace_substring(pc.utf8_lower(column.texts()), ",", ".")
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    # A pattern is slow, and few cells need it.
    has_zeros = pc.or_(pc.starts_with(texts, "0"), pc.and_(pc.ends_with(texts, "0"), pc.match_substring(texts, ".")))
    bare = pc.replace_substring_regex(texts.filter(has_zeros), r"^(-?)0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?$", r"\1\2\3")
    return pc.replace_with_mask(texts, has_zeros, bare)
