"""Each feature, through the command line and the window, at two sizes ten times apart."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil

from gui.pages.explore import VIEWS
from tests.benchmarks.measure import Stage, measured
from tests.tables import ROOT, mixed

_RUN = "run table.csv --target outcome --out out"
_QUICK = f"{_RUN} --classifiers logistic,boosting"
COMMANDS = {
    "inspect": "inspect table.csv --target outcome",
    "run": f"{_RUN} --save work.tenfold",
    "run, two classifiers": _QUICK,
    "… --tune": f"{_QUICK} --tune --trials 6",
    "… --explain": f"{_QUICK} --explain",
    "… --curves": f"{_QUICK} --curves",
    "… --xlsx --html": f"{_QUICK} --xlsx --html",
    "predict": "predict work.tenfold table.csv --out new.csv --classifier ensemble",
}


def command_line(folder):
    for name, line in COMMANDS.items():
        command = [sys.executable, ROOT / "main.py", *line.split()]
        with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process, measured(process) as found:
            assert process.wait() == 0
        yield name, found


def in_window(stage, folder):
    from gui import dialogs

    window, document = stage.window, stage.document
    dialogs.file_to_save = lambda parent, title, name, *_: folder / name
    dialogs.folder_to_fill = lambda *_: folder
    steps = {"open": partial(window.storage.open, folder / "table.csv")}
    for position, name in enumerate(("column summary", "correlations", "scatter plot"), 1):
        steps[name] = lambda position=position: window.page("data").tabs.setCurrentIndex(position)
    steps |= {"compare": window.compare, "change the metric": partial(document.change, metric="auc")}
    steps |= {"focus on the ensemble": partial(document.set_focus, "ensemble")}
    steps |= {name: partial(window.go_to, name) for name in ("folds", *VIEWS, "predict")}
    steps |= {"classify the table": lambda: window.page("predict").open(folder / "table.csv")}
    reports = window.reports
    steps |= {"export CSV": reports.folder, "report": partial(window.go_to, "report")}
    steps |= {f"save {suffix}": partial(reports.save, suffix) for suffix in (".docx", ".pdf", ".xlsx")}
    steps |= {"save": window.storage.save, "reopen": partial(window.storage.open, folder / "table.tenfold")}
    for name, step in steps.items():
        yield name, stage.run(step)
    stage.run(partial(window.storage.replace, None, None))
    window.page("data").tabs.setCurrentIndex(0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000, help="the smaller size")
    parser.add_argument("--only", choices=("window", "command"))
    options, stage = parser.parse_args(), None
    for place in [options.only] if options.only else ("command", "window"):
        stage, sizes = Stage() if place == "window" else None, []
        for rows in (options.rows, 10 * options.rows):
            with tempfile.TemporaryDirectory() as name:
                mixed(rows, 7, numbers=14, categories=5).to_csv(Path(name, "table.csv"), index=False)
                sizes.append(dict(in_window(stage, Path(name)) if stage else command_line(Path(name))))
        print(
            f"\n| {place} | {options.rows:,} rows | {10 * options.rows:,} rows | Peak MB |"
            + " Stall ms |" * bool(stage)
        )
        for (name, small), large in zip(sizes[0].items(), sizes[1].values(), strict=True):
            stall = f" {max(small.stall, large.stall):.0f} |" if stage else ""
            print(
                f"| {name} | {small.seconds:.2f} s | {large.seconds:.2f} s | "
                f"{max(small.peak, large.peak):.0f} |{stall}",
                flush=True,
            )
    if stage:
        stage.window.close()


if __name__ == "__main__":
    main()
