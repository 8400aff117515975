"""Writing reports from the window. What writes them is imported on use, since it would delay the start."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gui import dialogs, places
from gui.saver import Saver
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.export.files import write_files
from model.export.formats import FORMATS
from model.recipe import ReportChoices
from model.watch import Watch

if TYPE_CHECKING:
    from model.report.assembly import Assembler


class Reports(QObject):
    def __init__(self, saver: Saver) -> None:
        super().__init__(saver)
        self.saver, self.document, self.window = saver, saver.document, saver.window
        self._assembler: Assembler | None = None
        self.document.changed.connect(self._forget)

    @property
    def card(self) -> Scorecard | None:
        card = self.document.card
        return card if card and card.predictions and not card.result.is_running else None

    def _forget(self) -> None:
        """What has been worked out holds for as long as only the report's own choices change."""
        if self._assembler and not (self.card and _shows_the_same(self.card, self._assembler.card)):
            self._assembler = None

    def assembler(self, card: Scorecard) -> "Assembler":
        from model.report.assembly import Assembler

        self._forget()
        self._assembler = self._assembler or Assembler(card, self.document.pool)
        return self._assembler

    def folder(self) -> None:
        from model.export.extras import Extras, extra_files
        from model.export.folder import dated_folder, report_files

        if (card := self.card) and (
            parent := dialogs.folder_to_fill(self.window, "Where should the new folder of CSV reports go?")
        ):
            folder, decimal = dated_folder(parent, card.study.draft.table.origin.name), places.decimal_mark()
            extras, pool = Extras(column_sets=bool(card.study.recipe.viewing.column_sets)), self.document.pool

            def write(watch: Watch) -> None:
                further, failures = extra_files(card, extras, folder, decimal, pool, watch)
                write_files(report_files(card, folder, decimal) | further, (), watch)
                if failures:
                    raise InputError(f"The other reports are in {folder}. {' '.join(failures)}")

            self.saver.start(folder, write)

    def save(self, suffix: str) -> None:
        """The report as the Report page has it."""
        from model.export.documents import document_writer

        if (card := self.card) and card.best:
            assembler, choices = self.assembler(card), self.document.recipe.viewing.report
            self.saver.save(
                f"Save the report: {FORMATS[suffix]}",
                f"{Path(card.study.draft.table.origin.name).stem} report{suffix}",
                lambda watch: document_writer(assembler.report(choices, watch), suffix, card, watch),
            )


def _shows_the_same(card: Scorecard, other: Scorecard) -> bool:
    recipes = [own.study.recipe.but(report=ReportChoices()) for own in (card, other)]
    return card.result.outcomes is other.result.outcomes and recipes[0] == recipes[1]
