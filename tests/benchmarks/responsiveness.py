"""How soon the window starts and answers."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from model.experiment.result import Result
from model.experiment.tasks import Outcome
from model.export.project import Project
from tests.benchmarks.measure import Stage
from tests.tables import mixed, patients, study_of

# Both leave as soon as their window has been painted.
_LEAVE = (
    "import os; from PySide6.QtWidgets import QApplication as A;"
    "A.exec = lambda a: ([w.grab() for w in a.topLevelWidgets() if w.isVisible()], os._exit(0));"
)
STARTS = {
    "empty": _LEAVE + "import pyqtgraph as pg; a = A(); w = pg.PlotWidget(); w.resize(1280, 800); w.show(); a.exec()",
    "Tenfold": _LEAVE + "import main; main.main()",
}


def start_up():
    times = {name: [] for name in STARTS}
    for _ in range(7):
        for name, script in STARTS.items():
            started = time.perf_counter()
            subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
            times[name].append(time.perf_counter() - started)
    empty, own = map(statistics.median, times.values())
    print(f"start: {own:.2f} s, {own / empty:.2f}x an empty PySide6 and pyqtgraph window's {empty:.2f} s")


def first_curve_stop_and_boundary(stage, path):
    window, document = stage.window, stage.document
    mixed(5_000, numbers=12, categories=4).to_csv(path, index=False)
    stage.run(lambda: window.storage.open(path))
    first = stage.run(window.compare, lambda: window.page("compare").roc.figure.plot.chart is not None)
    stage.run(lambda: None, lambda: len(document.card.result.outcomes["svm"]) > 1)
    stopped = stage.run(document.stop, lambda: not document.card.result.is_running)
    print(
        f"5,000 rows: first curve after {first.seconds:.2f} s; "
        f"Stop shows its result after {1000 * stopped.seconds:.0f} ms"
    )
    stage.run(document.compare)
    document.set_focus("knn")
    stage.run(lambda: window.go_to("boundary"))
    stage.settle()
    view, times = window.page("explore").view("boundary"), []
    for k in (3, 7, 15, 31, 9):
        change = stage.run(
            lambda k=k: view.sliders[0].field.setValue(k),
            lambda k=k: view.plots[0].chart.boundary.model.settings["k"] == k,
        )
        times.append(1_000 * change.seconds)
        stage.settle()
    print(f"5,000 rows: a boundary {statistics.median(times):.0f} ms after a change of k (at most {max(times):.0f})")


def dragging(stage):
    from PySide6.QtTest import QTest

    from tests.gui.user import drag, pixel, release

    # Only the number of predictions matters here, so they are drawn instead of fitted.
    study, random = (
        study_of(patients(1_000_000, columns=1), ["logistic", "knn", "tree", "forest"]),
        np.random.default_rng(0),
    )

    def outcome(fold):
        classes = study.dataset.classes[study.folds.test(fold)]
        second = 1 / (1 + np.exp(-random.normal(2.0 * classes - 1, 1.5)))
        return Outcome(np.column_stack([1 - second, second]), np.ones((1, 2)) / 2, 0.5, 0, 0)

    result = Result(study, {name: {fold: outcome(fold) for fold in range(10)} for name in study.specs}, {})
    stage.run(lambda: stage.window.storage.replace(Project(study.draft.source, study.recipe, [result]), None))
    stage.run(lambda: stage.window.go_to("roc"))
    plot, frames = stage.window.page("explore").view("roc").plot, []
    drag(plot, [(0.2, 0.8)])
    for x in np.linspace(0.01, 0.99, 200):
        started = time.perf_counter()
        QTest.mouseMove(plot.viewport(), pixel(plot, x, x**0.2))
        for _ in range(3):
            stage.application.processEvents()
        frames.append(time.perf_counter() - started)
    settled = stage.run(
        lambda: release(plot, (0.99, 1)), lambda: stage.document.card.study.recipe.viewing.threshold is not None
    )
    print(
        f"1,000,000 predictions: dragging at {1 / np.mean(frames):.0f} frames a second (slowest "
        f"{1000 * max(frames):.0f} ms); "
        f"all scores follow {settled.seconds:.1f} s after letting go"
    )


def main():
    stage = Stage()
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        first_curve_stop_and_boundary(stage, Path(folder, "table.csv"))
    dragging(stage)
    stage.window.close()


if __name__ == "__main__":
    main()
