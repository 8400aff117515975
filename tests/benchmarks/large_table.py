"""Opening and handling large tables in the window, against `pandas.read_csv`."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from model.data.samples import SAMPLES
from tests.benchmarks.measure import Stage, memory_of

SHAPES = {
    "100,000 × 30 mixed": "records(100_000)",
    "1,000,000 × 30 mixed": "records(1_000_000)",
    "1,000,000 × 30 of short numbers and levels": "mixed(1_000_000, numbers=20, categories=9)",
    "100 × 20,000": "mixed(100, numbers=19_000, categories=999)",
}
WRITE = "import sys; from tests.tables import *; {}.to_csv(sys.argv[1], index=False)"
READ = "import sys, time, pandas; start = time.time(); pandas.read_csv(sys.argv[1]); print(time.time() - start)"


def python(script, path):
    return subprocess.run([sys.executable, "-c", script, path], check=True, capture_output=True, text=True).stdout


def measure(stage, name, path):
    window, document = stage.window, stage.document
    pandas = statistics.median(float(python(READ, path)) for _ in range(3))
    idle, size = memory_of(psutil.Process(), with_children=False), path.stat().st_size / 1024**2
    opened = stage.run(
        lambda: window.storage.open(path), lambda: document.table.origin.name == path.name, with_children=False
    )
    checked = stage.run(lambda: None)
    print(
        f"{name} ({size:.0f} MB): on screen in {opened.seconds:.2f} s, {opened.seconds / pandas:.2f}x pandas' "
        f"{pandas:.2f} s; peak {(opened.peak - idle) / size:.1f}x the file; checked {checked.seconds:.2f} s later"
    )
    panel = window.page("data").table
    down, across = panel.view.verticalScrollBar(), panel.view.horizontalScrollBar()
    actions = {
        "scroll down": lambda: down.setValue(down.maximum() // 2),
        "scroll across": lambda: across.setValue(across.maximum() // 2),
        "sort": lambda: panel.sort(1),
        "select all": panel.view.selectAll,
        "scroll selected": lambda: down.setValue(0),
        "ignore a column": lambda: document.edit(document.recipe.with_role(["n3"], "ignored")),
    }
    stalls = {"open": opened.stall, "check": checked.stall} | {
        text: stage.run(act).stall for text, act in actions.items()
    }
    print("  longest stall:", ", ".join(f"{text} {stall:.0f} ms" for text, stall in stalls.items()), flush=True)
    stage.run(lambda: window.storage.replace(None, None))


def main():
    with tempfile.TemporaryDirectory() as folder:
        if len(sys.argv) == 1:
            # A process for each, so that memory freed by one does not hide the next one's peak.
            for name in SHAPES:
                subprocess.run([sys.executable, "-m", __spec__.name, name], check=True)
            return
        path = Path(folder, "table.csv")
        python(WRITE.format(SHAPES[sys.argv[1]]), path)
        stage = Stage()
        # The pages are built on first use, which is no part of reading a file.
        stage.run(lambda: stage.window.storage.open_sample(SAMPLES["fruit"]))
        measure(stage, sys.argv[1], path)
        stage.window.close()


if __name__ == "__main__":
    main()
