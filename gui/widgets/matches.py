"""The dialog in which the user says which of a file's headings stand for the table's columns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from gui.widgets.controls import Picker, label, row, scrolled
from gui.widgets.form_dialog import FormDialog
from model.data.proposals import OpenMatches
from model.errors import InputError
from model.words import listed, quoted, shortened

MOST_ASKED = 60  # More would stall the window. The others are asked for next.
Accept = Callable[[dict[str, str | None]], object]


def match_actions(parent: QWidget, matches: OpenMatches, accept: Accept) -> dict[str, Callable[[], object]]:
    return {"Match columns…": partial(ask_matches, parent, matches, accept)} if matches.headings else {}


def ask_matches(parent: QWidget, matches: OpenMatches, accept: Accept) -> None:
    form, pickers = QFormLayout(), dict[str, Picker]()
    form.setContentsMargins(0, 0, 0, 0)
    for name, proposal in list(matches.proposals.items())[:MOST_ASKED]:
        picker = pickers[name] = Picker(name, letters=20)
        nothing = "Choose…" if name in matches.required else "Not in this file"
        picker.offer({"": nothing} | {own: own for own in matches.headings}, proposal.heading if proposal else "")
        reason = label(proposal.reason if proposal else "", "quiet")
        picker.picked.connect(reason.clear)
        form.addRow(label(shortened(name, 60)), row(picker, reason, grow=reason))

    def match() -> None:
        chosen = {name: picker.value or None for name, picker in pickers.items()}
        if lacking := [quoted(name) for name in chosen if name in matches.required and not chosen[name]]:
            raise InputError(f"Choose a column for {listed(lacking)}.")
        headings = list(filter(None, chosen.values()))
        if twice := [heading for heading in headings if headings.count(heading) > 1]:
            raise InputError(f"{quoted(twice[0])} is chosen twice, but can stand for only one column.")
        accept(chosen)

    area = scrolled(form, "Columns to match")
    area.setMinimumSize(min(800, form.sizeHint().width() + 24), min(420, form.sizeHint().height() + 4))
    sentence = f"Which column of {matches.file} stands for each of these? The project remembers it for later files."
    FormDialog(parent, "Match columns", sentence, area, "Use these columns", match).open()
