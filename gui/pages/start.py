"""What shows while nothing is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton

from gui.document import Topic
from gui.storage import Storage
from gui.widgets.controls import STRETCH, button, column, empty, framed, label, link, row
from gui.widgets.panel import Panel
from model.data.samples import CREDITS, SAMPLES, Sample
from model.words import shortened

MOST_RECENT_SHOWN = 4


class StartPage(Panel):
    watches = Topic.TABLE

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage.document)
        self.storage, self.recent = storage, row(spacing=12)
        self.open = button("Open a table…", storage.choose_and_open, "primary", icon="folder-open-outline")
        self.paste = button("Paste", storage.paste, tip="Use cells that you copied in a spreadsheet")
        texts = [
            label("Drop a spreadsheet here", "heading"),
            label("One row for each case. CSV, Excel, OpenDocument, SPSS, Stata, ARFF or Parquet.", "quiet"),
        ]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        drop = framed(column(*texts, row(STRETCH, self.open, self.paste, STRETCH), margin=30, spacing=10), "drop")
        tiles, self.samples = QGridLayout(), {key: self._tile(sample) for key, sample in SAMPLES.items()}
        for position, tile in enumerate(self.samples.values()):
            tiles.addWidget(tile, *divmod(position, 3))
        promise = label(
            "Which method predicts your data best, and how far can you trust it? Nothing leaves this computer.", "quiet"
        )
        page = framed(
            column(
                label("Tenfold", "title"),
                promise,
                drop,
                self.recent,
                label("Or learn with a sample", "heading"),
                tiles,
                label(CREDITS, "quiet"),
                spacing=12,
            )
        )
        page.setFixedWidth(880)
        self.setLayout(column(STRETCH, row(STRETCH, page, STRETCH), STRETCH))

    def _tile(self, sample: Sample) -> QPushButton:
        tile = button("", partial(self.storage.open_sample, sample), "tile")
        tile.setAccessibleName(f"Sample: {sample.title}")
        texts = label(sample.title, "heading"), label(sample.teaches, "quiet", wrap=True)
        for text in texts:
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        tile.setLayout(column(*texts, STRETCH, margin=12, spacing=3))
        tile.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 32)
        return tile

    def refresh(self) -> None:
        empty(self.recent)
        if paths := self.storage.recent()[:MOST_RECENT_SHOWN]:
            self.recent.addWidget(label("Recent", "heading"))
            for path in paths:
                self.recent.addWidget(link(shortened(path.name, 26), partial(self.storage.open, path), str(path)))
            self.recent.addStretch()
