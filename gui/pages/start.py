"""What shows while nothing is open."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy

from gui import icons, text_size
from gui.document import Topic
from gui.storage import Storage
from gui.widgets.controls import STRETCH, Symbol, button, column, empty, framed, label, link, row, scrolled
from gui.widgets.panel import Panel
from model import RESOURCES
from model.data.samples import CREDITS, SAMPLES, Sample
from model.words import shortened

MOST_RECENT_SHOWN = 4
WIDEST = 960
PROMISE = "Which method predicts your data best, and how far can you trust it?"
SAMPLE_ICONS = {
    "fruit": "food-apple-outline",
    "moons": "moon-waning-crescent",
    "rare": "scale-unbalanced",
    "screening": "test-tube",
    "noise": "dice-multiple-outline",
    "tumours": "microscope",
}


class StartPage(Panel):
    watches = Topic.TABLE | Topic.THEME

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage.document)
        self.storage, self.recent = storage, row(spacing=16)
        self.open = button("Open a table…", storage.choose_and_open, "primary", icon="folder-open-outline")
        self.paste = button(
            "Paste", storage.paste, tip="Use cells that you copied in a spreadsheet", icon="content-paste"
        )
        logo = Symbol(3.6, QIcon(str(RESOURCES / "icon.svg")))
        name = column(STRETCH, label("Tenfold", "title"), label(PROMISE, "quiet"), STRETCH, spacing=0)
        private = row(Symbol(1.2, icons.icon("lock-outline", "muted")), label("Nothing leaves this computer", "quiet"))
        invitation = column(
            row(STRETCH, Symbol(2.8, icons.icon("table-arrow-down", "accent")), STRETCH),
            row(STRETCH, label("Drop a spreadsheet here", "lead"), STRETCH),
            row(
                STRETCH,
                label("One row for each case. CSV, Excel, OpenDocument, SPSS, Stata, ARFF or Parquet.", "quiet"),
                STRETCH,
            ),
        )
        drop = framed(column(invitation, row(STRETCH, self.open, self.paste, STRETCH), margin=24, spacing=16), "drop")
        tiles, self.samples = QGridLayout(), {key: _Tile(sample, storage) for key, sample in SAMPLES.items()}
        tiles.setSpacing(8)
        for position, tile in enumerate(self.samples.values()):
            tiles.addWidget(tile, *divmod(position, 3))
        samples = column(label("Or learn with a sample", "heading"), tiles, label(CREDITS, "quiet", wrap=True))
        self.sheet = framed(column(row(logo, name, STRETCH, private), drop, self.recent, samples, spacing=16))
        centred = row(STRETCH, self.sheet, STRETCH)
        centred.setStretchFactor(self.sheet, 100)
        self.setLayout(column(scrolled(column(STRETCH, centred, STRETCH), "Start")))

    def refresh(self) -> None:
        self.sheet.setMaximumWidth(text_size.scaled(WIDEST))
        empty(self.recent)
        if paths := self.storage.recent()[:MOST_RECENT_SHOWN]:
            self.recent.addWidget(label("Recent", "heading"))
            for path in paths:
                reopen = partial(self.storage.open, path)
                self.recent.addWidget(link(shortened(path.name, 22), reopen, str(path), "history"))
            self.recent.addStretch()


class _Tile(QPushButton):
    def __init__(self, sample: Sample, storage: Storage) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(f"Sample: {sample.title}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)
        self.clicked.connect(lambda: storage.open_sample(sample))
        symbol = Symbol(2, icons.icon(SAMPLE_ICONS.get(sample.key, "school-outline"), "accent"))
        title, teaches = label(sample.title, "heading"), label(sample.teaches, "quiet", wrap=True)
        for part in (symbol, title, teaches):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        texts = column(title, teaches, STRETCH, spacing=4)
        self.setLayout(row(symbol, texts, margin=12, spacing=12, grow=texts))

    def sizeHint(self) -> QSize:
        return QSize(200, 3 * self.fontMetrics().lineSpacing() + 32)
