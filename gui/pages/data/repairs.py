"""The menu and dialogs that change columns. Each change is an edit of the recipe, and can be undone."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QTableWidget, QTableWidgetItem, QWidget

from gui.document import Document
from gui.widgets.controls import STRETCH, Number, column, label, named, row
from gui.widgets.form_dialog import FormDialog
from gui.widgets.reading import split_values
from gui.widgets.tables import LEFT
from model.data.edits import edited_column, even_cuts, unedited_column
from model.data.left_out_levels import is_left_out, leaving_out
from model.errors import InputError
from model.recipe import ColumnEdit, Fill, Kind, Role
from model.session.edits import with_level_names
from model.words import number_label, quoted, rounded_label

ROLES: dict[Role, str] = {
    "target": "Predict this column",
    "feature": "Use it to predict",
    "ignored": "Ignore it",
    "group": "It says which rows belong together",
    "time": "It orders the rows in time",
}
KINDS: dict[Kind, str] = {
    "number": "Numbers",
    "category": "Categories",
    "options": "Ticked options",
    "date": "Dates",
    "text": "Free text",
}
FILLS: dict[Fill, str] = {"median": "The middle value (median)", "mean": "The mean", "zero": "Zero"}
MOST_RENAMED, SHOWN_LEVELS = 1_000, 9


def fill_column_menu(menu: QMenu, parent: QWidget, document: Document, names: list[str]) -> None:
    draft = document.draft
    if draft is None or not names or any(name not in draft.table for name in names):
        return
    first, single = draft.table[names[0]], len(names) == 1

    def choices(target: QMenu, texts: dict, now: set, choose: Callable[..., object]) -> None:
        for value, text in texts.items():
            action = target.addAction(text, partial(choose, value))
            action.setCheckable(True)
            action.setChecked(now == {value})

    def change(**changes: object) -> None:
        document.edit(document.recipe.with_columns(names, **changes))

    others = [name for name in names if name != document.recipe.target]
    roles = {role: text for role, text in ROLES.items() if single or role in ("feature", "ignored")}
    if others:
        choices(
            menu,
            roles,
            {draft.review.roles[name] for name in others},
            lambda role: document.edit(document.recipe.with_role(others, role)),
        )
        menu.addSeparator()
    kinds = {draft.table[name].kind for name in names}
    choices(menu.addMenu("Read as"), KINDS, kinds, lambda kind: change(kind=kind, cuts=(), renames=()))
    if "number" in kinds:
        fills = {document.recipe.column(name).fill for name in names}
        choices(menu.addMenu("Fill missing values with"), FILLS, fills, lambda fill: change(fill=fill))
    menu.addAction("Mark values as missing…", lambda: ask_missing(parent, document, names))
    is_filled_down = all(document.recipe.column(name).fill_down for name in names)
    if is_filled_down or any(draft.table[name].missing_count for name in names):
        action = menu.addAction("Fill empty cells down", lambda: change(fill_down=None if is_filled_down else True))
        action.setCheckable(True)
        action.setChecked(is_filled_down)
    if single and (first.kind == "number" or first.uncut is not None):
        menu.addAction("Cut into classes…", lambda: ask_cuts(parent, document, first.name))
    if single and first.kind == "category" and first.distinct <= MOST_RENAMED:
        menu.addAction("Rename, merge or leave out…", lambda: ask_classes(parent, document, first.name))
    if any(name in document.recipe.shaping.columns for name in names):
        unedited = {field: getattr(ColumnEdit(), field) for field in ColumnEdit.__struct_fields__}
        menu.addAction("Undo all changes to it" if single else "Undo all changes to them", lambda: change(**unedited))


def ask_missing(parent: QWidget, document: Document, names: list[str]) -> None:
    values = named(
        QLineEdit("; ".join(document.recipe.column(names[0]).missing), placeholderText="such as 0; 999"), "Values"
    )
    where = quoted(names[0]) if len(names) == 1 else f"these {len(names):,} columns"
    sentence = f"Which values in {where} really mean that nothing is known? Put semicolons between them."
    FormDialog(
        parent, "Mark values as missing", sentence, values, "Mark them",
        lambda: document.edit(document.recipe.with_columns(names, missing=split_values(values.text()))),
    ).open()  # fmt: skip


def ask_cuts(parent: QWidget, document: Document, name: str) -> None:
    assert document.source is not None
    table, edit = document.source.table, document.recipe.column(name)
    unedited = unedited_column(table, document.recipe, name)
    numbers = edited_column(unedited, ColumnEdit(kind="number", missing=edit.missing, codes=edit.codes), table.style)
    if not numbers.distinct:
        document.failed.emit(InputError(f"{quoted(name)} holds no numbers to cut."))
        return
    count, cuts = Number("Number of classes", 2, 20), named(QLineEdit(), "Cut at")

    def suggest(values: tuple[float, ...]) -> None:
        cuts.setText("; ".join(number_label(value).replace(".", QLocale().decimalPoint()) for value in values))

    def cut() -> None:
        try:
            values = tuple(float(text.replace(QLocale().decimalPoint(), ".")) for text in split_values(cuts.text()))
        except ValueError:
            values = ()
        if not values or not np.isfinite(values).all():
            raise InputError("Give one or more numbers, with semicolons between them, such as 50; 70.")
        recipe = document.recipe.with_columns([name], cuts=values, renames=(), kind=None)
        document.edit(
            recipe.but(positive=None, threshold=None, left_out_classes=()) if name == recipe.target else recipe
        )

    suggest(edit.cuts or even_cuts(numbers, 2))
    count.display(len(edit.cuts) + 1)
    count.entered.connect(lambda classes: suggest(even_cuts(numbers, classes)))
    low, high = (rounded_label(end(numbers.values), 6) for end in (np.nanmin, np.nanmax))
    sentence = (
        f"{quoted(name)} runs from {low} to {high}. Choose a number of classes of equal size, or type your own limits."
    )
    fields = column(row(label("Classes"), count, STRETCH), row(label("Cut at"), cuts))
    FormDialog(parent, "Cut into classes", sentence, fields, "Cut", cut).open()


def ask_classes(parent: QWidget, document: Document, name: str) -> None:
    assert document.source is not None
    table, recipe = document.source.table, document.recipe
    renames, is_target = dict(recipe.column(name).renames), name == recipe.target
    levels = edited_column(
        unedited_column(table, recipe, name), recipe.column(name).but(renames=(), kind="category"), table.style
    )
    counts = np.bincount(levels.values[~levels.is_missing], minlength=len(levels.levels))
    grid = named(QTableWidget(len(counts), 3), "Classes")
    grid.setTabKeyNavigation(False)
    grid.setHorizontalHeaderLabels(["In the file", "Rows", "New name"])
    grid.verticalHeader().hide()
    grid.horizontalHeader().setStretchLastSection(True)
    grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag(LEFT))
    grid.setShowGrid(False)
    grid.setWordWrap(False)
    grid.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
    lines = [
        (QTableWidgetItem(level), QTableWidgetItem(f"{count:,}"), QTableWidgetItem(renames.get(level, level)))
        for level, count in zip(levels.levels, counts, strict=True)
    ]
    for position, (old, size, new) in enumerate(lines):
        for place, item in enumerate((old, size, new)):
            grid.setItem(position, place, item)
        size.setFlags(Qt.ItemFlag.ItemIsEnabled)
        old.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
        is_out = new.text() in recipe.shaping.left_out_classes if is_target else is_left_out(recipe, name, new.text())
        old.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)
    letter = grid.fontMetrics().averageCharWidth()
    grid.setColumnWidth(0, min(max(grid.sizeHintForColumn(0) + letter, 20 * letter), 60 * letter))
    grid.setMinimumWidth(2 * grid.columnWidth(0) + grid.columnWidth(1))
    grid.setMinimumHeight((min(len(lines), SHOWN_LEVELS) + 2) * grid.verticalHeader().defaultSectionSize())

    def apply() -> None:
        names = {old.text(): " ".join(new.text().split()) or old.text() for old, _, new in lines}
        left_out = [names[old.text()] for old, _, _ in lines if old.checkState() == Qt.CheckState.Unchecked]
        kept = {names[old.text()] for old, _, _ in lines if old.checkState() == Qt.CheckState.Checked}
        if both := kept.intersection(left_out):
            raise InputError(f"{quoted(min(both))} is both ticked and unticked. Tick all with that name, or none.")
        if lines and not kept:
            raise InputError("Tick at least one, or no row is left.")
        changed = with_level_names(
            document.recipe, name, names, document.draft.review.target if document.draft else None
        )
        if is_target:
            document.edit(changed.but(left_out_classes=tuple(dict.fromkeys(left_out))))
        else:
            document.edit(leaving_out(changed, name, left_out, [renames.get(level, level) for level in names]))

    sentence = "Type a new name to rename. Those with the same name are merged. Untick one to leave out its rows."
    FormDialog(parent, "Rename, merge or leave out", sentence, grid, "Apply", apply).open()
