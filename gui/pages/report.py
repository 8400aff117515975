"""The Report page: choose the audience, tick sections, read the report, and save it."""

from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QTextBrowser

from gui.document import Document, Topic
from gui.reports import Reports
from gui.saver import Saver
from gui.storage import Storage
from gui.widgets.controls import STRETCH, Picker, button, column, empty, framed, label, link, named, row, scrolled
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import ComputedPanel
from model.export.documents.page import PIXELS_PER_MM, report_page
from model.export.formats import FORMATS
from model.learn.catalogue import title
from model.recipe import ReportChoices
from model.report.assembly import Assembler, Picture, Report, usual_title
from model.report.outline import AUDIENCES, SECTIONS, chosen_sections
from model.watch import Watch

Preview = tuple[Report, str, dict[str, QImage]]


def _preview(assembler: Assembler, choices: ReportChoices, density: float, watch: Watch) -> Preview:
    report, images = assembler.report(choices, watch), dict[str, QImage]()

    def address_of(picture: Picture) -> str:
        width, address = round(picture.width_mm * PIXELS_PER_MM * density), f"figure:{len(images)}"
        images[address] = QImage.fromData(picture.png).scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        return address

    return report, report_page(report, address_of), images


class Page(ComputedPanel):
    watches = Topic.CARD | Topic.RECIPE

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self.report: Report | None = None
        self._shown: tuple[Assembler, ReportChoices] | None = None
        self.audience, self.classifier = (
            Picker("Audience"),
            Picker("Classifier to report", "It is also the one for new rows."),
        )
        self.audience.picked.connect(lambda audience: self._change(audience=audience, sections=None))
        self.classifier.picked.connect(lambda name: document.change(chosen=name))
        self.title = named(QLineEdit(), "Title")
        self.title.editingFinished.connect(lambda: self._change(title=self.title.text()))
        self.lines, self.boxes = column(spacing=2), dict[str, QCheckBox]()
        fields = (
            ("Written for", self.audience),
            ("Title", self.title),
            ("About", self.classifier),
            ("Sections", self.lines),
        )
        choices = column(*(column(label(text, "heading"), field, spacing=4) for text, field in fields), STRETCH)
        choices.setContentsMargins(0, 0, 8, 0)
        self.side = scrolled(choices, "Choices of the report")
        self.side.setFixedWidth(self.fontMetrics().horizontalAdvance("What can be predicted") + 90)
        self.preview = named(QTextBrowser(openLinks=False), "Preview")
        self.preview.setStyleSheet("QTextBrowser { background: white; color: #1c2430; }")
        self.preview.document().setDocumentMargin(28)
        self.preview.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.copying = framed(
            row(
                *(
                    link(f"Copy {name}", partial(self._copy, name.lower()), icon="content-copy")
                    for name in ("Methods", "Results")
                )
            )
        )
        self.set_body(column(row(STRETCH, self.copying), self.preview, spacing=4))
        first, *others = FORMATS
        saving = [button(f"{FORMATS[suffix]}…", partial(self._save, suffix)) for suffix in others]
        saving.append(
            button(f"Save as {FORMATS[first]}…", partial(self._save, first), "primary", icon="tray-arrow-down")
        )
        self.bar = framed(row(STRETCH, *saving))
        main = column(OutdatedNotice(document), self.stack, self.bar, spacing=16, grow=self.stack)
        self.setLayout(row(self.side, main, spacing=16, grow=main))

    @property
    def _reports(self) -> Reports:
        found = Saver.of(self).findChild(Reports)
        assert found is not None
        return found

    @property
    def _choices(self) -> ReportChoices:
        return self.document.recipe.viewing.report

    def _change(self, **changes: object) -> None:
        self.document.change(report=self._choices.but(**changes))

    def refresh(self) -> None:
        card, choices = self._reports.card, self._choices
        self.audience.offer(AUDIENCES, choices.audience)
        self.title.setText(choices.title)
        self._list_sections(choices)
        self.bar.setEnabled(bool(card and card.best))
        self.classifier.offer({own.name: title(own.name) for own in card.rivals} if card else {}, card and card.chosen)
        if card is None or card.best is None:
            self.report = self._shown = None
            self.give_up("Once a comparison has finished, its report stands here, ready for Word.")
            return
        self.title.setPlaceholderText(usual_title(card))
        assembler = self._reports.assembler(card)
        is_at_hand = self.has_content or self.document.jobs.is_busy(self.channel)
        if self._shown != (assembler, choices) or not is_at_hand:
            is_same_run = self._shown is not None and self._shown[0] is assembler
            self._shown = assembler, choices
            self.copying.setEnabled(False)
            self.compute(partial(_preview, assembler, choices, self.devicePixelRatioF()), self._display, is_same_run)

    def _list_sections(self, choices: ReportChoices) -> None:
        """A paper may take any section of the full record."""
        ticked, wanted = (
            chosen_sections(choices),
            {choices.audience, "manager" if choices.audience == "manager" else "record"},
        )
        offered = [key for key, section in SECTIONS.items() if wanted.intersection(section.audiences) or key in ticked]
        if offered != list(self.boxes):
            empty(self.lines)
            self.boxes = {key: named(QCheckBox(SECTIONS[key].heading), SECTIONS[key].heading) for key in offered}
            for box in self.boxes.values():
                box.clicked.connect(self._tick)
                self.lines.addWidget(box)
        for key, box in self.boxes.items():
            box.setChecked(key in ticked)

    def _tick(self) -> None:
        self._change(sections=tuple(key for key, box in self.boxes.items() if box.isChecked()))

    def _display(self, preview: Preview) -> None:
        self.report, page, images = preview
        scroll_bar = self.preview.verticalScrollBar()
        position = scroll_bar.value()
        self.preview.clear()
        for address, image in images.items():
            self.preview.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), image)
        self.preview.setHtml(page)
        scroll_bar.setValue(position)
        self.copying.setEnabled(self.report.audience != "manager")

    def _copy(self, paragraph: str) -> None:
        if self.report:
            QApplication.clipboard().setText(getattr(self.report, paragraph))

    def _save(self, suffix: str) -> None:
        self._change(title=self.title.text())
        self._reports.save(suffix)
