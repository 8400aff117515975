"""A folder of CSV reports."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from model.evaluate.scorecard import Scorecard
from model.export.delimited import Frames, csv_writer
from model.export.files import Writer, text_writer
from model.export.reports import standard_reports
from model.text.methods import methods
from model.text.verdict import verdict


def csv_files(reports: Mapping[str, Frames], folder: Path, decimal: str = ".") -> dict[Path, Writer]:
    return {folder / f"{name}.csv": csv_writer(frames, decimal) for name, frames in reports.items()}


def report_files(card: Scorecard, folder: Path, decimal: str = ".") -> dict[Path, Writer]:
    texts = {"verdict.txt": verdict(card), "methods.txt": methods(card)}
    files = csv_files(standard_reports(card), folder, decimal)
    return files | {folder / name: text_writer(text + "\n") for name, text in texts.items()}


def dated_folder(parent: Path, table_name: str) -> Path:
    """One that does not exist yet."""
    name = f"{Path(table_name).stem} reports {datetime.now():%Y-%m-%d %H.%M}"
    paths = (parent / (name if copy == 1 else f"{name} ({copy})") for copy in count(1))
    return next(path for path in paths if not path.exists())
