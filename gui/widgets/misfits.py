"""The ways out where columns of a test file or of new rows do not fit the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from gui.widgets.controls import label, named, row
from gui.widgets.form_dialog import FormDialog
from model.data.misfits import MOST_DESCRIBED, Misfit, MisfitError
from model.recipe import Conversion
from model.words import number_label, quoted

Accept = Callable[[dict[str, Conversion]], object]


def misfit_actions(parent: QWidget, error: MisfitError, accept: Accept) -> dict[str, Callable[[], object]]:
    actions: dict[str, Callable[[], object]] = {
        f"Convert {quoted(misfit.column)}…": partial(_ask_conversion, parent, misfit, accept)
        for misfit in error.misfits[:MOST_DESCRIBED]
        if misfit.can_convert
    }
    as_they_are = {misfit.column: Conversion() for misfit in error.misfits}
    return actions | {
        "Use it as it is" if len(as_they_are) == 1 else "Use them as they are": partial(accept, as_they_are)
    }


def _ask_conversion(parent: QWidget, misfit: Misfit, accept: Accept) -> None:
    proposal = misfit.proposal
    factor = named(QLineEdit(number_label(proposal.factor) if proposal else ""), "Factor")
    offset = named(QLineEdit(number_label(proposal.offset) if proposal else "0"), "Offset")

    def convert() -> None:
        accept({misfit.column: Conversion.parse(*(field.text().replace(",", ".") for field in (factor, offset)))})

    fields = row(label("Multiply by"), factor, label("then add"), offset)
    FormDialog(parent, "Convert a column", misfit.message, fields, "Convert", convert).open()
