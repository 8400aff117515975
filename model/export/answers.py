"""Classified rows as a file: in the order that they came, or as a ranked list."""

from pathlib import Path

import numpy as np
import pandas as pd

from model.data.cells import unique_names
from model.evaluate.new_rows import Classified
from model.export.files import Writer
from model.export.tables import table_writer
from model.export.workbook import sheet_writer
from model.watch import Watch

LONG_IDENTIFIER = 1e11  # From here on, a spreadsheet shows a number as 1E+11.


def answers_writer(path: Path, classified: Classified, ranked: bool, decimal: str, watch: Watch) -> Writer:
    """In a workbook, the table's own numbers and dates are such. Elsewhere its cells stay as they were written."""
    is_workbook, ranking = path.suffix.lower() == ".xlsx", classified.ranking
    given, answers = _typed(classified) if is_workbook else classified.given, classified.answers
    if not ranked:
        frame = pd.concat([given, answers], axis=1)
    else:
        chance = f"p_{ranking.wanted}"
        # A workbook shows a probability as a percentage by itself.
        leading = {chance: answers[chance]} if is_workbook else {f"percent_{ranking.wanted}": _percent(answers[chance])}
        frame = as_call_list(classified, given, leading).take(ranking.order)
    if is_workbook:
        return sheet_writer(frame, watch, classified.chances)
    return table_writer(path, frame, decimal, watch)


def as_call_list(classified: Classified, given: pd.DataFrame, leading: dict[str, pd.Series]) -> pd.DataFrame:
    """Rank, identifier, the leading columns, the other answers, then the file's columns. The rows stay in place."""
    answers, identifier = classified.answers, classified.ranking.identifier
    others = [name for name in answers if name not in leading]
    others.sort(key=lambda name: (name != "act", not name.startswith("reason_")))
    added = pd.concat([pd.DataFrame({"rank": classified.ranking.ranks} | leading), answers[others]], axis=1)
    width = added.shape[1]
    frame = pd.concat([added, given.set_axis(unique_names([*added, *given])[width:], axis=1)], axis=1)
    first = [0] if identifier is None else [0, width + identifier]
    return frame.iloc[:, [*first, *(place for place in range(frame.shape[1]) if place not in first)]]


def _percent(chances: pd.Series) -> pd.Series:
    return (100 * chances).round(1)


def _typed(classified: Classified) -> pd.DataFrame:
    given, identifier = classified.given, classified.ranking.identifier
    typed = classified.table.frame(classified.rows, np.arange(given.shape[1]), typed=True)
    if identifier is not None:
        cells = typed.iloc[:, identifier]
        if cells.dtype.kind == "f" and cells.max() >= LONG_IDENTIFIER:
            typed.isetitem(identifier, given.iloc[:, identifier].array)
    return typed.set_axis(given.columns, axis=1)
