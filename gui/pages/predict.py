"""The Predict page: classify new rows from a file, the clipboard or a form."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from gui import dialogs, places
from gui.document import Document, Topic
from gui.explore.case import CasePanel
from gui.explore.list_reasons import ListReasons
from gui.saver import Saver
from gui.storage import Reader, Storage, clipboard_table, read_or_ask, read_with_options
from gui.widgets.answers import AnswersView
from gui.widgets.blank_rows import BlankRowsButton
from gui.widgets.case_form import ask_case
from gui.widgets.controls import STRETCH, Picker, button, column, empty, framed, label, link, named, row
from gui.widgets.hand_on import offer_calculator
from gui.widgets.marked_text import MarkedTexts
from gui.widgets.matches import ask_matches, match_actions
from gui.widgets.misfits import misfit_actions
from gui.widgets.outdated import OutdatedNotice
from gui.widgets.panel import ComputedPanel
from gui.widgets.remarks import Remarks
from gui.widgets.stop_line import StopLine
from gui.widgets.tables import FrameView
from model.data.headings import remembering
from model.data.misfits import MisfitError
from model.data.proposals import LackingColumnsError, OpenMatches
from model.data.read import read_pasted, read_table
from model.data.table import Table
from model.errors import InputError
from model.evaluate.blank_rows import blank_table
from model.evaluate.new_rows import Classified, as_tested, classify
from model.export.answers import answers_writer
from model.learn.catalogue import title
from model.recipe import Conversion, Reading
from model.text import thresholds
from model.text.one_case import why_this_answer
from model.text.stopped_list import with_stop
from model.watch import Watch
from model.words import counted, percent, quoted

NO_STOP = "To see how far down the list it pays to act, say what a find is worth."


class Page(ComputedPanel):
    watches = Topic.CARD

    def __init__(self, document: Document, storage: Storage) -> None:
        super().__init__(document)
        self._refuse = partial(storage.refuse, choose=self._choose)
        self.new_rows: Table | None = None
        self.classified: Classified | None = None
        self._read_by: tuple[Reader, Reading] | None = None
        self._typed: dict[str, str] = {}
        self._conversions: dict[str, Conversion] = {}
        self.take_back = link("Take back", self._take_back, "Forget your conversions and overrides for these rows")
        self._wants_own_rows = self._wants_blank_rows = False
        self.blank_rows = BlankRowsButton(document)
        self.classifier = Picker("Classifier for new rows", "It learns from all rows of your table first.", 32)
        self.classifier.picked.connect(lambda name: document.change(chosen=name))
        self.inputs = [
            button("Open new rows…", self._choose, icon="folder-open-outline"),
            button(
                "Paste",
                self.paste,
                tip="Use rows that you copied in a spreadsheet, with their column names",
                icon="content-paste",
            ),
            button("Type one case…", self._ask_case, icon="form-textbox"),
            button(
                "Rank this table's rows",
                self._rank,
                tip="Each row's answer from the comparison, likeliest first",
                icon="sort-descending",
            ),
        ]
        self.hand_on = link(
            "A calculator to hand on…",
            partial(offer_calculator, self, document),
            "Save one offline page that classifies a typed case, without your rows",
            icon="calculator-variant-outline",
        )
        self.heading, self.remarks = label(style="lead", wrap=True), Remarks()
        self.change_matches = link("Match columns…", self._change_matches, "Say which heading stands for a column")
        self.texts = MarkedTexts()
        self.stop_line = StopLine(document)
        self.save, self.options = (
            button("Save as a workbook…", partial(self._save, ".xlsx", ".csv"), "primary", icon="tray-arrow-down"),
            link("Reading options…", self._change_reading),
        )
        self.save_csv = button("Save as CSV…", partial(self._save, ".csv", ".tsv"))
        self.order = Picker("Order of the rows", "The saved file has this order too.", 24)
        self.order.picked.connect(self._sort)
        self.rows, self.matching, tabs = (
            AnswersView(),
            FrameView("How the columns were matched"),
            QTabWidget(),
        )
        self.reasons = ListReasons(document, self.rows)
        self.reasons.found.connect(self._show)
        self.order.picked.connect(self.reasons.reorder)
        named(named(tabs, "New rows").tabBar(), "New rows")
        self.why = column()
        tabs.addTab(framed(column(self.rows, self.why, grow=self.why)), "Predictions")
        tabs.addTab(self.matching, "How the columns were matched")
        tabs.setCornerWidget(framed(row(self.options, self.change_matches, self.take_back, self.order)))
        self.set_body(
            column(self.heading, self.stop_line, self.remarks.warnings, self.texts, tabs, self.remarks, grow=tabs)
        )
        self.stack.currentChanged.connect(self._allow_saving)
        self._allow_saving()
        sources = row(self.blank_rows, *self.inputs, STRETCH)
        outputs = row(self.classifier, self.hand_on, STRETCH, self.save_csv, self.save)
        self.setLayout(column(OutdatedNotice(document), sources, self.stack, outputs, spacing=16, grow=self.stack))
        document.changed.connect(self._forget)

    def _allow_saving(self) -> None:
        for saving in (self.save, self.save_csv):
            saving.setEnabled(self.has_content)

    def _forget(self, topics: Topic) -> None:
        if Topic.TABLE in topics:
            self.new_rows, self.classified, self._read_by, self._typed = None, None, None, {}
            self._wants_own_rows = self._wants_blank_rows = False
            self.refresh()

    def refresh(self) -> None:
        self.reasons.follow(None, is_ranked=False)
        card, table = self.document.card, self.new_rows
        ready = card is not None and card.best is not None and not card.result.is_running
        for widget in (*self.inputs, self.classifier, self.hand_on):
            widget.setEnabled(ready)
        self.options.setVisible(self._read_by is not None)
        if card is None or not ready:
            self.give_up("Once a comparison has finished, its best classifier can classify new rows here.")
            return
        wanted = quoted(card.study.dataset.class_names[card.study.of_interest])
        self.order.offer({False: "In the order of the file", True: f"Most likely {wanted} first"})
        self.classifier.offer(
            {
                rival.name: f"{title(rival.name)} (recommended)"
                if rival.name == card.recommended
                else title(rival.name)
                for rival in card.rivals
            },
            card.chosen,
        )
        if self._wants_own_rows:
            self.compute(lambda watch: as_tested(card, card.chosen or ""), self._display)
        elif table is None and not self._wants_blank_rows:
            self.give_up(
                "Open, paste or drop a table of new rows, or type one case.\nIt needs the columns that the "
                "classifier uses, in any order."
            )
        else:
            pool, conversions = self.document.pool, self._conversions

            def work(watch: Watch) -> Classified:
                rows = blank_table(card.study) if table is None else table
                classified = classify(card, rows, None, pool, watch, conversions)
                return with_stop(classified, card.worth(classified.classifier))

            self.compute(work, self._display)

    def ways_out_of(self, error: Exception) -> dict[str, Callable[[], object]]:
        return self._repairs(error) | ({"Reading options…": self._change_reading} if self._read_by else {})

    def _repairs(self, error: Exception) -> dict[str, Callable[[], object]]:
        if isinstance(error, LackingColumnsError):
            if self.new_rows is not None and self.new_rows.origin.format == "form":
                # Another classifier may use columns that the form did not ask for.
                return {"Complete the case…": self._ask_case}
            return match_actions(self, error.matches, partial(self._match, error.matches))
        if isinstance(error, MisfitError):
            # A wrong match may be the cause.
            matches = {
                key: name for key, name in self.document.recipe.viewing.matches.items() if name not in error.columns
            }
            has_match = matches != self.document.recipe.viewing.matches
            forget = {"Forget the match": partial(self.document.change, matches=matches)} if has_match else {}
            return misfit_actions(self, error, self._convert) | forget
        if self._conversions:
            return {"Take back the conversions": self._take_back}
        return {"Choose another file…": self._choose}

    def _change_matches(self) -> None:
        if self.classified and (matches := self.classified.open_matches):
            ask_matches(self, matches, partial(self._match, matches))

    def _match(self, asked: OpenMatches, chosen: dict[str, str | None]) -> None:
        self.document.edit(remembering(self.document.recipe, chosen, asked.headings))

    def _convert(self, conversions: dict[str, Conversion]) -> None:
        self._conversions = self._conversions | conversions
        self.refresh()

    def _take_back(self) -> None:
        self._conversions = {}
        self.refresh()

    def _display(self, classified: Classified) -> None:
        self._show(classified)
        self.reasons.follow(classified, bool(self.order.value))
        is_one_case = len(classified.frame) == 1
        self.order.setVisible(not is_one_case)
        empty(self.why)
        # A text's marked words are its explanation already.
        has_chart = is_one_case and not classified.marked
        self.rows.setMaximumHeight(6 * self.fontMetrics().height() if has_chart else self.maximumHeight())
        if has_chart:
            self.why.addWidget(CasePanel(self.document, *self.reasons.case(0)))

    def _show(self, classified: Classified) -> None:
        self.classified, frame, card = classified, classified.frame, self.document.card
        assert card is not None
        heading = (
            f"{title(classified.classifier)} classified {counted(len(frame), 'row')} of {classified.table.origin.name}."
        )
        if len(frame) == 1:
            answer = frame["predicted"].iloc[0]
            heading = (
                f"{title(classified.classifier)} answers {quoted(answer)}, "
                f"with a probability of {percent(frame[f'p_{answer}'].iloc[0])}."
            )
            classes, rule = card.study.dataset.class_names, card.predictions[classified.classifier].rule
            chances = frame[[f"p_{name}" for name in classes]].to_numpy()[0]
            heading = f"{heading} {why_this_answer(rule, classes, chances)}".strip()
        self.heading.setText(heading)
        self.take_back.setVisible(bool(self._conversions) and not self._wants_own_rows)
        threshold = thresholds.described(card.predictions[classified.classifier])
        self.remarks.present(classified.cautions, list(filter(None, [threshold, *classified.remarks])))
        self.change_matches.setVisible(classified.open_matches is not None)
        self.stop_line.advice.setText(classified.advice or NO_STOP)
        self.stop_line.setVisible(len(frame) > 1 or bool(classified.advice))
        self.texts.present(classified.marked)
        self.matching.present(classified.matching)
        self._sort()

    def _sort(self) -> None:
        if self.classified is not None:
            self.rows.show_answers(self.classified, bool(self.order.value))

    def _choose(self) -> None:
        if path := dialogs.file_to_open(self, "Open new rows", dialogs.TABLES):
            self.open(path)

    def open(self, path: Path) -> None:
        self._read(partial(read_table, path))

    def paste(self) -> None:
        try:
            self._read(partial(read_pasted, clipboard_table()))
        except InputError as error:
            self.document.failed.emit(error)

    def _read(self, read: partial[Table]) -> None:
        if card := self.document.card:
            reader = partial(read, like=card.study.draft.source.table)
            read_or_ask(self, self.document, reader, partial(self._take, reader), Reading(), self._refuse)

    def _change_reading(self) -> None:
        if self._read_by is not None:
            reader, reading = self._read_by
            read_with_options(self, self.document, reader, partial(self._take, reader), reading)

    def _take(self, reader: Reader | None, table: Table, reading: Reading) -> None:
        self.new_rows, self._read_by = table, (reader, reading) if reader else None
        self._wants_own_rows, self._wants_blank_rows, self._conversions = False, False, {}
        self.document.act(lambda session: session.protect(table.origin))
        self.refresh()

    def predict_blank_rows(self) -> None:
        self.new_rows, self._conversions = None, {}
        self._list_rows(blank=True)

    def _rank(self) -> None:
        self._list_rows(blank=False)

    def _list_rows(self, blank: bool) -> None:
        self._wants_own_rows, self._wants_blank_rows, self._read_by = not blank, blank, None
        self.refresh()
        self.order.setCurrentIndex(1)

    def _ask_case(self) -> None:
        ask_case(self, self.document, self._typed, lambda table: self._take(None, table, Reading()))

    def _save(self, suffix: str, other_suffix: str) -> None:
        if classified := self.reasons.listed:
            finished = self.reasons.finished_list()
            name = f"{Path(classified.table.origin.name).stem} predictions{suffix}"
            if path := dialogs.file_to_save(self, "Save the predictions", name, (other_suffix,)):
                ranked, decimal = bool(self.order.value), places.decimal_mark()
                Saver.of(self).write(path, lambda watch: answers_writer(path, finished(watch), ranked, decimal, watch))
