"""Where the program keeps its own files: preferences, the log, and work to recover."""

import logging
import os
from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, QStandardPaths


def home() -> Path:
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "Tenfold")
    return Path(os.environ.get("TENFOLD_HOME") or usual)


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def decimal_mark() -> str:
    """For CSV files and the clipboard: as the user chose, else as their spreadsheet expects."""
    return "," if preferences().value("decimal_comma", QLocale().decimalPoint() == ",", bool) else "."


def log_file() -> Path:
    return home() / "tenfold.log"


def log_handler() -> logging.Handler:
    try:
        home().mkdir(parents=True, exist_ok=True)
        return logging.FileHandler(log_file(), encoding="utf-8")
    except OSError:
        return logging.StreamHandler()
