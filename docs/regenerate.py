"""Rewrites the pictures and the table of classifiers: `uv run python -m docs.regenerate`."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from model.data.samples import SAMPLES
from model.learn.catalogue import CATALOGUE

DOCS = Path(__file__).parent


def classifiers_page() -> str:
    lines = ["# Classifiers", "", "<!-- Written by docs/regenerate.py from the catalogue. -->", ""]
    lines += ["Change a setting with **Set…** in the drawer of classifiers, or with `--set KEY.SETTING=VALUE`."]
    lines += ["[Method](method.md#classifiers) says how they are fitted."]
    for own in CATALOGUE.values():
        lines += ["", f"## {own.name} (`{own.key}`)", "", f"{own.sentence} Understandable: {own.clarity}."]
        lines += ["", "| Setting | Default | Range | Tuning tries | Meaning |", "|---|---|---|---|---|"] * bool(
            own.settings
        )
        for setting in own.settings:
            span = ", ".join(setting.options) or f"{setting.low:g} to {setting.high:g}"
            tried = ", ".join(map(str, setting.tuning))
            lines.append(f"| `{setting.key}` | {setting.default} | {span} | {tried} | {setting.help} |")
    return "\n".join(lines) + "\n"


def customers() -> pd.DataFrame:
    """Made up. The newest hundred have no outcome yet."""
    random, rows = np.random.default_rng(3), 900
    complaints, years = random.poisson(2, rows), random.gamma(3, 2, rows).round(1)
    plan, bill = random.choice(["Basic", "Plus", "Family"], rows), random.normal(45, 12, rows).round()
    risk = 0.9 * complaints - 0.25 * years + 1.2 * (plan == "Basic") + 0.04 * bill + random.logistic(size=rows)
    left = np.where(np.arange(rows) >= rows - 100, "", np.where(risk > 3, "yes", "no"))
    names = [f"C{number:05}" for number in random.choice(99_999, rows, replace=False)]
    columns = {"customer": names, "complaints": complaints, "years": years, "plan": plan, "monthly bill": bill}
    return pd.DataFrame(columns | {"left": left})


def take_pictures() -> None:
    from PySide6.QtWidgets import QAbstractButton

    from gui.plots.figure_dialog import FigureDialog
    from gui.plots.frame import PlotFrame
    from tests.benchmarks.measure import Stage

    stage = Stage()
    window, document = stage.window, stage.document
    (DOCS / "images").mkdir(exist_ok=True)

    def picture(name: str, place: str | None = None) -> None:
        if place:
            stage.run(lambda: window.go_to(place))
        window.guide.hide()
        stage.run(window.centralWidget().setFocus)
        window.grab().save(str(DOCS / "images" / f"{name}.png"))

    window.set_appearance("Light")
    picture("start")
    stage.run(lambda: window.storage.open_sample(SAMPLES["fruit"]))
    picture("data")
    stage.run(window.compare)
    picture("folds", "folds")
    document.set_focus("knn")
    picture("boundary", "boundary")
    stage.run(lambda: window.storage.open_sample(SAMPLES["screening"]))
    stage.run(window.compare)
    picture("threshold", "roc")
    stage.run(next(frame for frame in window.findChildren(PlotFrame) if frame.isVisible()).save.click)
    dialog = window.findChild(FigureDialog)
    dialog.grab().save(str(DOCS / "images" / "figure.png"))
    dialog.reject()
    customers().to_csv(path := Path(tempfile.mkdtemp(), "customers.csv"), index=False)
    stage.run(lambda: window.storage.open(path))
    stage.run(window.compare)
    picture("results")
    buttons = window.findChildren(QAbstractButton)
    stage.run(next(own for own in buttons if own.isVisible() and "blank rows" in own.text()).click)
    picture("calls")
    picture("report", "report")
    window.close()


if __name__ == "__main__":
    (DOCS / "classifiers.md").write_text(classifiers_page(), "utf-8")
    take_pictures()
