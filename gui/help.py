"""Offline help: a glossary, opened at the term at hand."""

import html
import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListWidget, QPushButton, QTextBrowser, QWidget

from gui.text_size import scaled
from gui.widgets.controls import column, link, named, row
from model import RESOURCES
from model.learn.catalogue import CATALOGUE
from model.metrics import METRICS
from model.splits import SCHEMES

FIRST_TOPIC = "Getting started"


@cache
def glossary() -> dict[str, str]:
    terms = tomllib.loads((RESOURCES / "help" / "terms.toml").read_text("utf-8"))
    terms |= dict(SCHEMES.values())
    for metric in METRICS.values():
        terms[metric.term] = f"{metric.plain}. {metric.explained()}"
        if "{case}" in metric.sentence:
            terms[metric.term] += (
                "\n\nWith two classes, it speaks of the one you are looking for. With more, it is the mean over all."
            )
    for classifier in CATALOGUE.values():
        settings = [
            f"{setting.name}: {setting.help} The default is {setting.default}." for setting in classifier.settings
        ]
        terms[classifier.name] = "\n\n".join([classifier.sentence, f"Understandable: {classifier.clarity}.", *settings])
    return {FIRST_TOPIC: terms[FIRST_TOPIC]} | dict(sorted(terms.items(), key=lambda item: item[0].casefold()))


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tenfold help")
        self.search = named(QLineEdit(placeholderText="Find a term"), "Find a term")
        self.terms = named(QListWidget(), "Terms")
        self.text = named(QTextBrowser(), "Explanation")
        self.terms.addItems(list(glossary()))
        self.terms.setFixedWidth(scaled(230))
        self.text.document().setDocumentMargin(14)
        self.terms.currentTextChanged.connect(self._explain)
        self.search.textChanged.connect(self._filter)
        self.setLayout(row(column(self.search, self.terms), self.text, margin=12, grow=self.text))
        self.resize(760, 480)

    def _explain(self, term: str) -> None:
        paragraphs = "".join(f"<p>{html.escape(part)}</p>" for part in glossary()[term].split("\n\n"))
        self.text.setHtml(f"<h2>{html.escape(term)}</h2>{paragraphs}")

    def _filter(self, wanted: str) -> None:
        for position, (term, text) in enumerate(glossary().items()):
            self.terms.setRowHidden(position, wanted.casefold() not in f"{term} {text}".casefold())
        if found := [position for position in range(self.terms.count()) if not self.terms.isRowHidden(position)]:
            self.terms.setCurrentRow(self.terms.currentRow() if self.terms.currentRow() in found else found[0])
            self._explain(self.terms.currentItem().text())
        else:
            self.text.setPlainText("No entry has that word.")


def show_topic(origin: QWidget, topic: str) -> None:
    top = origin.window()
    window = (
        top
        if isinstance(top, HelpWindow)
        else top.findChild(HelpWindow, options=Qt.FindChildOption.FindDirectChildrenOnly) or HelpWindow(top)
    )
    window.search.clear()
    window.terms.setCurrentRow(list(glossary()).index(topic))
    window.show()
    window.raise_()


def show_topic_at_focus(window: QWidget) -> None:
    """A widget names its term in the property `topic`."""
    widget = QApplication.focusWidget()
    while widget is not None and not widget.property("topic"):
        widget = widget.parentWidget()
    show_topic(window, widget.property("topic") if widget else FIRST_TOPIC)


def help_button(topic: str) -> QPushButton:
    button = named(link("?", lambda: show_topic(button, button.property("topic"))), f"Help on {topic}")
    button.setProperty("topic", topic)
    button.setToolTip("What does this mean?")
    return button
