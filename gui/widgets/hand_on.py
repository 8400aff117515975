"""Saving the calculator page, once the user has seen which model it will hold."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gui.document import Document
from gui.saver import Saver
from gui.widgets.controls import label
from gui.widgets.form_dialog import FormDialog
from model.export.calculator import Calculator, calculator
from model.export.files import text_writer


def offer_calculator(parent: QWidget, document: Document) -> None:
    if (card := document.card) is None:
        return
    name = f"{card.study.target.name} calculator.html"

    def offer(made: Calculator) -> None:
        def save() -> None:
            Saver.of(parent).save("Save the calculator", name, lambda watch: text_writer(made.page))

        about_model, *about_page = made.remarks
        contents = label(" ".join(about_page), "quiet", wrap=True)
        FormDialog(parent, "A calculator to hand on", about_model, contents, "Save the page…", save).open()

    document.jobs.start("calculator", partial(calculator, card, None, document.pool), offer)
