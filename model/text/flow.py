"""The flow from each file's rows to those that were analysed."""

import pandas as pd

from model.evaluate.participants import DEVELOPMENT, VALIDATION, parts, rows_by_class
from model.experiment.study import Study
from model.text.methods_data import exclusions, exclusions_from_test
from model.words import quoted


def flow(study: Study) -> pd.DataFrame:
    """The rows read, less those excluded, are those analysed. A row counts under its first reason only."""
    files = {DEVELOPMENT: (study.draft.table, exclusions), VALIDATION: (study.tested_table, exclusions_from_test)}
    lines = []
    for part, rows in parts(study).items():
        table, excluded = files[part]
        lines.append((part, "read", f"Rows in {table.origin.name}", len(table)))
        for count, phrase in excluded(study):
            lines.append((part, "excluded", f"Excluded rows {phrase.removeprefix(f'{count:,} ')}", count))
        lines.append((part, "analysed", "Rows analysed", len(rows)))
        by_class = rows_by_class(study, rows)
        lines += [(part, "class", f"Of these, {quoted(name)}", len(own)) for name, own in by_class.items() if name]
        if 0 < (tested := int((study.folds.assignment[0, rows] >= 0).sum())) < len(rows):
            lines.append((part, "tested", "Of those analysed, tested", tested))
    return pd.DataFrame(lines, columns=["part", "step", "description", "rows"])
