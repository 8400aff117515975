"""The Folds page: which rows each round tests, and how it scored."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QTabWidget

from gui.document import Document, Topic
from gui.plots.fold_map import FoldMapPlot
from gui.plots.frame import PlotFrame
from gui.plots.heatmap import HeatmapPlot
from gui.storage import Storage
from gui.widgets.controls import column, framed, label, named, row
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import ComputedPanel
from gui.widgets.tables import FrameView
from model.charts import maps
from model.charts.shapes import FoldMap, Heatmap
from model.evaluate.predictions import Predictions
from model.experiment.study import Study
from model.experiment.subgroups import fold_labels, left_out_column
from model.learn.catalogue import in_sentence
from model.metrics import METRICS
from model.words import quoted

MOST_COUNTED_CLASSES = 30


class Page(ComputedPanel):
    """It shows the folds as they are now chosen, so they can be looked at before any run."""

    watches = Topic.DRAFT | Topic.CARD | Topic.FOCUS | Topic.THEME

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self.setProperty("topic", "Cross-validation")
        self.plot, self.table, self.heading = (
            FoldMapPlot(),
            FrameView("Rows and scores of each round"),
            label(style="heading", wrap=True),
        )
        self.figure = PlotFrame(self.plot)
        self.study: Study | None = None
        self.plot.clicked.connect(self.table.selectRow)
        self.table.selectionModel().selectionChanged.connect(self._select)
        self.counts, self.tabs = PlotFrame(HeatmapPlot()), named(QTabWidget(), "Rounds")
        named(self.tabs.tabBar(), "Rounds")
        self.tabs.addTab(framed(column(self.counts, margin=4)), "Class counts")
        self.tabs.addTab(framed(column(self.heading, self.table, margin=4, grow=self.table)), "Scores")
        body = row(spacing=16)
        body.addWidget(self.figure, 1)
        body.addWidget(self.tabs, 1)
        self.set_body(body)
        self.setLayout(column(OutdatedNotice(document), self.stack, grow=self.stack))

    def refresh(self) -> None:
        study, card = self.document.study, self.document.card
        if study is None:
            self.give_up("The folds show here once the table can be compared.")
            return
        scored = (
            card.predictions.get(self.document.focus or "") if card and card.study.data.key == study.data.key else None
        )
        self.compute(
            lambda watch: (study, scored, maps.fold_map(study), maps.fold_counts(study), _rounds(study, scored)),
            self._display,
            study is self.study,
        )

    def _display(self, outcome: tuple[Study, Predictions | None, FoldMap, Heatmap, pd.DataFrame]) -> None:
        self.study, scored, chart, counts, frame = outcome
        self.counts.present(counts)
        self.figure.present(chart)
        self.table.present(frame)
        self.table.setColumnWidth(0, min(150, self.table.columnWidth(0)))
        self.heading.setText(
            f"The scores of {in_sentence(scored.name)}" if scored else "Press Compare to see each round's scores"
        )

    def _select(self) -> None:
        if self.study is not None and len(rounds := self.table.selected()[0]):
            folds = self.study.folds
            if len(rounds) > 1:
                text = f"tested in {len(rounds)} rounds"
            elif left_out_column(self.study):
                text = f"tested when {quoted(fold_labels(self.study)[rounds[0]])} was left out"
            else:
                text = f"tested in round {folds.label(rounds[0])}"
            self.document.select_tested(self.study, np.concatenate([folds.test(index) for index in rounds]), text)


def _rounds(study: Study, scored: Predictions | None) -> pd.DataFrame:
    folds, dataset, counts = study.folds, study.dataset, maps.class_counts(study)
    frame = pd.DataFrame({"Left out" if left_out_column(study) else "Round": fold_labels(study)})
    frame["Learned from"] = [len(folds.train(index)) for index in range(len(folds))]
    frame["Tested"] = counts.sum(1)
    if scored is not None:
        for key in dict.fromkeys((study.metric.key, "accuracy", "auc", "f1")):
            frame[METRICS[key].term] = pd.Series(scored.fold_scores[key], scored.folds)
    by_class = pd.DataFrame(counts, columns=list(map(quoted, dataset.class_names)))
    return pd.concat([frame, by_class.iloc[:, :MOST_COUNTED_CLASSES]], axis=1)
