"""Time, memory and stalls of the window while it classifies, ranks and saves many new rows.

python -m tests.benchmarks.new_rows [ROWS ...]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from gui import dialogs
from model.export.delimited import csv_writer
from model.export.files import write_files
from model.recipe import ModelSpec
from tests.benchmarks.measure import Stage
from tests.tables import mixed


def write_customers(path, rows, is_new):
    frame = mixed(rows, seed=is_new)
    frame.insert(0, "customer id", ("N" if is_new else "C") + frame.index.astype(str))
    write_files({path: csv_writer(frame.drop(columns="outcome") if is_new else frame)})
    return path


def main(sizes, folder):
    stage = Stage()
    stage.run(partial(stage.window.storage.open, write_customers(folder / "known.csv", 2_000, False)))
    stage.run(lambda: stage.document.change(classifiers=(ModelSpec("logistic"),)))
    stage.run(stage.window.compare)
    stage.run(lambda: stage.window.go_to("predict"))
    page = stage.window.page("predict")
    dialogs.file_to_save = lambda *_: folder / "answers.csv"
    for rows in sizes:
        page.order.setCurrentIndex(0)
        steps = {
            "open and classify": partial(page.open, write_customers(folder / f"{rows}.csv", rows, True)),
            "rank": lambda: (page.order.setCurrentIndex(1), page.order.picked.emit(True)),
            "save as CSV": page.save_csv.click,
        }
        for name, action in steps.items():
            found = stage.run(action)
            print(f"{rows:>9,} rows  {name:<18}{found.seconds:6.1f} s{found.peak:7.0f} MB  stall {found.stall:.0f} ms")
        assert len(page.classified.frame) == rows
    stage.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([int(word) for word in sys.argv[1:]] or [100_000, 1_000_000], Path(scratch))
