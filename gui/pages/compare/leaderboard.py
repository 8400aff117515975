"""The leaderboard, with the ranking metric's interval drawn."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem

from gui import theme
from gui.document import Document, Topic
from gui.help import glossary, show_topic
from gui.widgets.controls import STRETCH, Picker, column, framed, label, named, row, tooltip
from gui.widgets.panel import Panel
from gui.widgets.tables import DECORATION, DISPLAY, FOREGROUND, TOOLTIP, FrameModel, FrameView, Index
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import entry_of, title
from model.metrics import METRICS

INTERVAL, TRAINING, CLASSIFYING, CLARITY, NOTES = "95% interval", "Training", "Classifying", "Understandable", "Notes"
_TOPICS = {INTERVAL: "Interval", TRAINING: "Time", CLASSIFYING: "Time", CLARITY: "Understandable"}
_TOPICS |= {metric.term: metric.term for metric in METRICS.values()}
_USUAL = ("accuracy", "auc")
_INTERVAL_TEXT = "0.00–0.00"


def _frame(card: Scorecard, every_metric: bool) -> pd.DataFrame:
    ranking, lines = card.metric, []
    others = [METRICS[key] for key in (METRICS if every_metric else _USUAL) if key != ranking.key]
    for name in card.names:
        own = card.predictions.get(name)
        low, high = card.intervals.get(name, {}).get(ranking.key, (np.nan, np.nan))
        scores = [own.scores[metric.key] if own else np.nan for metric in (ranking, *others)]
        times = [own.mean(field) if own else np.nan for field in ("train_seconds", "predict_seconds")]
        note = _short_note(card, name) if card.result.status(name) == "running" else card.note(name)
        interval = "" if np.isnan(low) else f"{low:.2f}–{high:.2f}"
        lines.append([title(name), scores[0], interval, *scores[1:], *times, entry_of(name).clarity, note])
    headings = [
        "Classifier",
        ranking.term,
        INTERVAL,
        *(metric.term for metric in others),
        TRAINING,
        CLASSIFYING,
        CLARITY,
        NOTES,
    ]
    return pd.DataFrame(lines, columns=headings).drop(columns=[] if every_metric else [TRAINING, CLASSIFYING, CLARITY])


def _short_note(card: Scorecard, name: str) -> str:
    """The whole note is the tooltip, and stands below the table."""
    result = card.result
    if name in result.failures:
        return "Failed"
    if (scored := len(result.scored_folds(name))) < len(card.study.folds):
        return f"{scored} of {len(card.study.folds)} folds"
    if name in card.predictions and card.overfitting(name):
        return "Overfits"
    return "See note" if card.note(name) else ""


class _Model(FrameModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.card: Scorecard | None = None

    def text(self, row: int, column: int) -> str:
        if self.names[column] in (TRAINING, CLASSIFYING):
            seconds = self.cells(column)[row]
            return (
                "" if np.isnan(seconds) else f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, 1000 * seconds):.0f} ms"
            )
        if self.names[column] == NOTES and self.card:
            return _short_note(self.card, self.card.names[row])
        return super().text(row, column)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if self.card is None or role not in (DECORATION, TOOLTIP, FOREGROUND):
            return super().data(index, role)
        name, heading = self.card.names[index.row()], self.names[index.column()]
        if role == DECORATION:
            return theme.current().colour(name) if index.column() == 0 else None
        if role == FOREGROUND:
            return (
                theme.current().colour("contrast" if name in self.card.result.failures else "muted")
                if heading in (NOTES, INTERVAL)
                else None
            )
        for key, (low, high) in self.card.intervals.get(name, {}).items():
            if METRICS[key].term == heading and not np.isnan(low):
                return tooltip(f"{METRICS[key].name}: likely between {low:.3f} and {high:.3f}")
        return tooltip({"Classifier": entry_of(name).sentence, NOTES: self.card.note(name)}.get(heading, ""))


class _IntervalPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, _Model) and model.card is not None
        super().paint(painter, option, index)
        card, name, key = model.card, model.card.names[index.row()], model.card.metric.key
        spans = {
            each: card.intervals.get(each, {}).get(key, (own.scores[key],) * 2)
            for each, own in card.predictions.items()
        }
        if name not in spans or np.isnan(spans[name][0]):
            return
        lowest, highest, area = (
            np.nanmin(list(spans.values())),
            np.nanmax(list(spans.values())),
            option.rect.adjusted(option.fontMetrics.horizontalAdvance(_INTERVAL_TEXT) + 22, 0, -10, 0),
        )
        low, high, middle = (
            QPointF(area.left() + area.width() * (value - lowest) / max(highest - lowest, 1e-9), area.center().y() + 1)
            for value in (*spans[name], card.predictions[name].scores[key])
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for width, start, end in ((2.5, low, high), (9, middle, middle + QPointF(0.01, 0))):
            painter.setPen(QPen(theme.current().colour(name), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(start, end)
        painter.restore()


class _View(FrameView):
    grid: _Model
    wanted_width = 0

    def sizeHint(self) -> QSize:
        return QSize(self.wanted_width, self.minimumHeight())

    def fit(self, may_scroll: bool) -> None:
        """Makes room for every line and column."""
        last = len(self.grid.names) - 1
        self.setColumnWidth(0, self.columnWidth(0) + 2 * self.iconSize().width())
        self.setColumnWidth(2, self.fontMetrics().horizontalAdvance(_INTERVAL_TEXT) * 5 // 2)
        # As wide as a run's progress, so that the plots do not move when it ends.
        notes = [self.grid.text(line, last) for line in range(self.grid.rowCount())]
        notes_width = max(self.fontMetrics().horizontalAdvance(f"{text}xxx") for text in ("9 of 10 folds", *notes))
        self.setColumnWidth(last, notes_width)
        self.wanted_width = sum(map(self.columnWidth, range(last))) + notes_width + 2 * self.frameWidth()
        scroll_bar = self.horizontalScrollBar().sizeHint().height() if may_scroll else 0
        lines = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length()
        self.setFixedHeight(lines + 2 * self.frameWidth() + scroll_bar)
        self.updateGeometry()

    def fill_menu(self, menu: QMenu) -> None:
        super().fill_menu(menu)
        if self.grid.card and self.currentIndex().isValid():
            topic = entry_of(self.grid.card.names[self.currentIndex().row()]).name
            menu.addAction(f"About {topic}", lambda: show_topic(self, topic))


class RankingPanel(Panel):
    """A panel of its own, since it stays in sight while another tab hides the leaderboard."""

    watches = Topic.CARD | Topic.DRAFT

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = Picker("Rank by", letters=14)
        self.picker.picked.connect(lambda key: document.change(metric=key))
        self.setLayout(row(label("Rank by"), self.picker, spacing=10))

    def refresh(self) -> None:
        card = self.document.card
        self.picker.setEnabled(card is not None)
        self.picker.offer({key: metric.term for key, metric in METRICS.items()}, card.metric.key if card else None)


class LeaderboardPanel(Panel):
    watches = Topic.CARD | Topic.FOCUS | Topic.THEME
    fitted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view = _View("Leaderboard", _Model)
        self.view.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.view.setIconSize(QSize(10, 10))
        self.view.setItemDelegateForColumn(2, _IntervalPainter(self))
        self.view.selectionModel().currentChanged.connect(self._focus)
        self.view.horizontalHeader().sectionClicked.connect(self._explain)
        self.ranking, self.every = RankingPanel(document), named(QCheckBox("All scores"), "Show all scores")
        self.every.clicked.connect(self.refresh)
        self.options = framed(row(self.every, self.ranking, spacing=10))
        self.note = label(style="quiet", wrap=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(self.view, self.note, STRETCH, spacing=4))
        self._is_filling = False

    def refresh(self) -> None:
        card, view = self.document.card, self.view
        view.setVisible(card is not None)
        name = self.document.focus or ""
        note = card.note(name) if card and not card.result.is_live else ""
        self.note.setText(f"{title(name)}. {note}" if note else "")
        self.note.setVisible(bool(note))
        if card is None:
            self.fitted.emit()
            return
        self._is_filling = True
        if card is not view.grid.card or self.every.isChecked() != (TRAINING in view.grid.names):
            positive = None if card.study.positive is None else card.study.dataset.class_names[card.study.positive]
            tips = {heading: glossary()[topic] for heading, topic in _TOPICS.items()}
            tips |= {metric.term: f"{metric.plain}. {metric.explained(positive)}" for metric in METRICS.values()}
            view.grid.card = card
            view.present(_frame(card, self.every.isChecked()), tips)
            view.fit(may_scroll=self.every.isChecked())
        self.fitted.emit()
        view.selectRow(card.names.index(name))
        view.viewport().update()
        self._is_filling = False

    def _focus(self, index: Index) -> None:
        if self.view.grid.card and index.isValid():
            name = self.view.grid.card.names[index.row()]
            self.view.setProperty("topic", _TOPICS.get(self.view.grid.names[index.column()], entry_of(name).name))
            if not self._is_filling:
                self.document.set_focus(name)

    def _explain(self, position: int) -> None:
        if topic := _TOPICS.get(self.view.grid.names[position]):
            show_topic(self, topic)
