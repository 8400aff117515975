"""The methods text on the table: what was predicted from what, and what was edited or left out."""

from model.experiment.study import Study
from model.recipe import ColumnEdit
from model.words import counted, listed, number_label, quoted, sentence

PREDICTED = "We predicted {target} ({classes}) from {columns} in {rows} of {file}."
CLASS_SIZE = "{name}: {count:,}"
EXCLUDED_ROWS = "We excluded {rows}, for a missing value or by choice."
UNUSED_COLUMNS = "We did not use {columns}."

EDITED = "In {column}, we {edits}."
ALSO_EDITED = "We also edited {columns}."
RENAMED = "renamed {renames}"
RENAME = "{old} as {new}"
TOOK_AS_MISSING = "took {values} as missing"
CUT = "cut the values at {cuts}"

MOST_DESCRIBED_COLUMNS = 18
MOST_NAMES = 10


def sentences(study: Study) -> list[str]:
    return [_predicted(study), _excluded_rows(study), *_edited_columns(study), _unused_columns(study)]


def _predicted(study: Study) -> str:
    target = study.target
    sizes = (CLASS_SIZE.format(name=name, count=count) for name, count in zip(target.names, target.counts, strict=True))
    return sentence(
        PREDICTED,
        target=quoted(target.name),
        classes=listed(sizes, MOST_NAMES),
        columns=counted(len(study.dataset.columns), "column"),
        rows=counted(len(target.rows), "row"),
        file=study.draft.table.origin.name,
    )


def _excluded_rows(study: Study) -> str:
    excluded = len(study.draft.table) - len(study.target.rows)
    return sentence(EXCLUDED_ROWS, rows=counted(excluded, "row")) if excluded else ""


def _edited_columns(study: Study) -> list[str]:
    edited = [(quoted(name), edits) for name, edit in study.recipe.shaping.columns.items() if (edits := _edits(edit))]
    described = [sentence(EDITED, column=name, edits=listed(edits)) for name, edits in edited[:MOST_DESCRIBED_COLUMNS]]
    if rest := [name for name, _ in edited[MOST_DESCRIBED_COLUMNS:]]:
        described.append(sentence(ALSO_EDITED, columns=listed(rest, MOST_NAMES)))
    return described


def _edits(edit: ColumnEdit) -> list[str]:
    edits = []
    if edit.renames:
        edits.append(RENAMED.format(renames=listed((RENAME.format(old=old, new=new) for old, new in edit.renames), 8)))
    if edit.missing:
        edits.append(TOOK_AS_MISSING.format(values=listed(edit.missing)))
    if edit.cuts:
        edits.append(CUT.format(cuts=listed(map(number_label, edit.cuts), 20)))
    return edits


def _unused_columns(study: Study) -> str:
    ignored = study.draft.review.named("ignored")
    return sentence(UNUSED_COLUMNS, columns=listed(map(quoted, ignored), MOST_NAMES)) if ignored else ""
