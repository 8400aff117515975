"""The answer: one sentence and three large figures, with the full verdict on request."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from gui.document import Document, Topic
from gui.widgets.controls import STRETCH, column, framed, label, link, named, row, set_icon
from gui.widgets.panel import Panel
from model.text.headline import COMPARING, WHILE_COMPARING, Figure, Headline, headline
from model.text.verdict import verdict

WAITING = Headline(
    "Nothing has been compared yet.",
    reading="Press Compare to learn whether the outcome can be predicted, how well, and by which classifier.",
)


class FigureTile(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.value, self.name, self.remark = label(style="figure"), label(wrap=True), label(style="quiet", wrap=True)
        self.mark = label("The one to report", "heading")
        words = column(STRETCH, self.mark, self.name, self.remark, STRETCH, spacing=0)
        self.setLayout(row(self.value, words, grow=words))
        self.setContentsMargins(8, 4, 8, 4)

    def present(self, figure: Figure) -> None:
        self.value.setText(figure.value)
        self.name.setText(figure.name)
        self.remark.setText(figure.remark)
        self.mark.setVisible(figure.is_to_report)
        self.setObjectName("notice" if figure.is_to_report else "")
        self.style().polish(self)


class VerdictPanel(Panel):
    watches = Topic.CARD | Topic.RUNNING

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.lead, self.tiles = label(style="lead", wrap=True), [FigureTile() for _ in range(3)]
        self.reading, self.advice = label(style="quiet", wrap=True), label(wrap=True)
        self.cautions, self.text = label(wrap=True), label(wrap=True)
        self.warning = framed(column(self.cautions, margin=8), "warning")
        self.more = link("More", self._unfold, "The full verdict")
        self.more.setCheckable(True)
        heading, figures = row(self.lead, self.more, grow=self.lead), row()
        heading.setAlignment(self.more, Qt.AlignmentFlag.AlignTop)
        for tile in self.tiles:
            figures.addWidget(tile, 1)
        lines = column(heading, figures, self.reading, self.advice, self.warning, self.text, spacing=6)
        lines.setContentsMargins(16, 8, 16, 12)
        self.setLayout(column(framed(lines, "card")))

    def refresh(self) -> None:
        if (card := self.document.card) is not None:
            shown = headline(card)
        else:
            shown = Headline(COMPARING, reading=WHILE_COMPARING) if self.document.is_running else WAITING
        self.lead.setText(shown.lead)
        for position, tile in enumerate(self.tiles):
            tile.setVisible(position < len(shown.figures))
        for tile, figure in zip(self.tiles, shown.figures, strict=False):
            tile.present(figure)
        for line, text in ((self.reading, shown.reading), (self.advice, shown.advice)):
            line.setText(text)
            line.setVisible(bool(text))
        self.cautions.setText(shown.cautions)
        self.warning.setVisible(bool(shown.cautions))
        self.text.setText(verdict(card, with_doubts=False) if card else "")
        self.more.setVisible(bool(shown.figures))
        self._unfold()

    def _unfold(self) -> None:
        is_open = self.more.isChecked() and not self.more.isHidden()
        text = "Less" if is_open else "More"
        named(self.more, text).setText(text)
        set_icon(self.more, "chevron-up" if is_open else "chevron-down")
        self.text.setVisible(is_open)
