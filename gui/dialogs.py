"""Dialogs for files, and about unsaved work."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gui import places
from model.data.read import FORMATS
from model.export.project import SUFFIX

_PATTERNS = " ".join(f"*{suffix}" for form in FORMATS for suffix in form.suffixes)
TABLES = f"Tables ({_PATTERNS});;All files (*)"
TABLES_AND_PROJECTS = f"Tables and projects ({_PATTERNS} *{SUFFIX});;All files (*)"


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, _folder(), kinds)[0])


def file_to_save(parent: QWidget, title: str, name: str, other_suffixes: Sequence[str] = ()) -> Path | None:
    """`name` is a suggestion, and its suffix is the kind of file. The chosen name ends in one of the suffixes."""
    name = "".join(letter if letter.isalnum() or letter in " .-_()" else "_" for letter in name)
    kinds = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in (Path(name).suffix, *other_suffixes)}
    dialog = QFileDialog(parent, title, str(Path(_folder(), name)), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix[1:])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind][1:]))
    chosen = None
    while chosen is None and dialog.exec():
        typed = Path(dialog.selectedFiles()[0])
        completed = typed.with_name(typed.name + kinds[dialog.selectedNameFilter()])
        if typed.suffix.lower() in kinds.values():
            chosen = typed
        elif not os.path.lexists(completed):
            chosen = completed
        else:
            # Only the dialog asks before a file is replaced.
            dialog.selectFile(str(completed))
    dialog.deleteLater()
    return _remembered(str(chosen or ""))


def folder_to_fill(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, _folder())
    return Path(chosen) if chosen else None


def about_unsaved(parent: QWidget, name: str) -> Literal["save", "discard", "cancel"]:
    button = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, "Unsaved work", f"Save your work on {name}?", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText("A project file keeps the table, your choices and all results.")
    box.setStandardButtons(button.Save | button.Discard | button.Cancel)
    box.setDefaultButton(button.Save)
    answer = box.exec()
    box.deleteLater()
    return "save" if answer == button.Save else "discard" if answer == button.Discard else "cancel"


def _folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(places.preferences().value("folder", documents))


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    places.preferences().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
