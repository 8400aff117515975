"""A folder of reports. It holds one analysis."""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import msgspec

from model.data.cells import Origin
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.export.delimited import Frames, csv_writer
from model.export.extras import EXTRA_FILES
from model.export.files import Writer, check_destinations, text_writer, write_files
from model.export.reports import STANDARD_REPORTS, standard_reports
from model.text.methods import methods
from model.text.verdict import verdict

STANDARD_FILES = (*(f"{name}.csv" for name in STANDARD_REPORTS), "verdict.txt", "methods.txt")
WORTH_FILES = ("worth.csv", "worth_curve.csv")
_OPTIONAL_FILES = ("tuning.csv", "chosen_columns.csv", "subgroups.csv", *WORTH_FILES, *EXTRA_FILES)
# Only what this lists, unchanged, is ever removed: a file of the same name may be the user's own.
_INVENTORY = ".tenfold-reports.json"


def csv_files(reports: Mapping[str, Frames], folder: Path, decimal: str = ".") -> dict[Path, Writer]:
    return {folder / f"{name}.csv": csv_writer(frames, decimal) for name, frames in reports.items()}


def report_files(card: Scorecard, folder: Path, decimal: str = ".") -> dict[Path, Writer]:
    texts = {"verdict.txt": verdict(card), "methods.txt": methods(card)}
    files = csv_files(standard_reports(card), folder, decimal)
    return files | {folder / name: text_writer(text + "\n") for name, text in texts.items()}


def clear_earlier_reports(folder: Path, written: Collection[Path], protected: Collection[Origin]) -> list[str]:
    """Removes the further reports of an earlier analysis, and names the files that it could not be sure of."""
    inventory, earlier, left = folder / _INVENTORY, {}, []
    with suppress(OSError, msgspec.DecodeError):
        earlier = msgspec.json.decode(inventory.read_bytes(), type=dict[str, str])
    for path in (folder / name for name in _OPTIONAL_FILES):
        if path not in written and path.is_file():
            with suppress(InputError, OSError):
                check_destinations([path], protected)
                if earlier.get(path.name) == _digest(path):
                    path.unlink()
            left += [path.name] if path.exists() else []
    # The reports are complete by now, and a missing inventory only leaves files in place.
    with suppress(InputError, OSError):
        if digests := {name: _digest(folder / name) for name in _OPTIONAL_FILES if folder / name in written}:
            write_files({inventory: text_writer(msgspec.json.encode(digests).decode())})
        else:
            inventory.unlink(missing_ok=True)
    return left


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def dated_folder(parent: Path, table_name: str) -> Path:
    """One that does not exist yet."""
    name = f"{Path(table_name).stem[:100]} reports {datetime.now():%Y-%m-%d %H.%M}"
    paths = (parent / (name if copy == 1 else f"{name} ({copy})") for copy in count(1))
    return next(path for path in paths if not path.exists())
