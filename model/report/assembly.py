"""From the chosen sections to a report with numbered tables and drawn figures, ready for any format."""

import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

from model.charts.drawing import FigureStyle, render
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.recipe import Audience, ReportChoices
from model.report.blocks import Block, Bullets, Content, Figure, Paragraph, Table
from model.report.outline import METHODS, RESULTS, SECTIONS, chosen_sections, usual_sections
from model.report.subject import Subject
from model.text.methods import methods_by_topic
from model.text.schemes import scheme_name
from model.watch import Watch
from model.words import counted

DPI = 300
SHORT_PARAGRAPH = 350  # In letters.
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    png: bytes
    width_mm: float

    @property
    def height_mm(self) -> float:
        width, height = struct.unpack(">II", self.png[16:24])
        return self.width_mm * height / width


Printed = Paragraph | Bullets | Table | Picture


@dataclass(frozen=True, eq=False)
class Report:
    audience: Audience
    title: str
    subtitle: str
    parts: dict[str, list[Printed]]  # By heading.
    methods: str
    results: str
    problems: list[str]  # Why sections are missing.

    @property
    def blocks(self) -> Iterator[Printed]:
        return (block for blocks in self.parts.values() for block in blocks)


def printable(text: str) -> str:
    """Without the control characters that no document may hold."""
    return _FORBIDDEN_IN_XML.sub(" ", text)


def usual_title(card: Scorecard) -> str:
    return f"Predicting {card.study.target.name}"


def _in_paragraphs(texts: Iterable[str]) -> list[str]:
    paragraphs: list[str] = []
    for text in filter(None, texts):
        if paragraphs and len(paragraphs[-1]) < SHORT_PARAGRAPH:
            paragraphs[-1] += f" {text}"
        else:
            paragraphs.append(text)
    return paragraphs


class Assembler:
    """For one scored run. It keeps what it has worked out, so that another title or choice of sections is quick."""

    def __init__(self, card: Scorecard, pool: Pool) -> None:
        if card.best is None or card.chosen is None:
            raise InputError("No classifier has finished, so there is nothing to report.")
        self.card, self.name, self.pool = card, card.chosen, pool
        self._contents: dict[str, Content | InputError] = {}
        self._pictures: dict[Figure, Picture] = {}

    def report(self, choices: ReportChoices, watch: Watch) -> Report:
        keys, study = chosen_sections(choices), self.card.study
        sources = [key for key in keys if SECTIONS[key].content]
        if not sources and keys:
            # Methods or Results alone speak of all that a paper holds.
            sources = [key for key in usual_sections("paper") if SECTIONS[key].content]
        contents, problems = {}, []
        for position, key in enumerate(sources):
            watch.step(position / len(sources), f"Writing the report: {SECTIONS[key].heading}")
            content = self._content(key, watch)
            if isinstance(content, InputError):
                problems.append(f"{SECTIONS[key].heading}: {content}")
                content = Content([Paragraph(str(content), is_small=True)])
            contents[key] = content
        paragraphs = {
            METHODS: [*methods_by_topic(self.card), *_in_paragraphs(own.methods for own in contents.values())],
            RESULTS: _in_paragraphs(own.results for own in contents.values()),
        }
        contents |= {key: Content(list(map(Paragraph, own))) for key, own in paragraphs.items()}
        texts = {key: "\n".join(own) for key, own in paragraphs.items()}
        numbers: dict[type, Iterator[int]] = {Table: count(1), Figure: count(1)}
        parts = {
            SECTIONS[key].heading: [self._printed(block, numbers, watch) for block in contents[key].blocks]
            for key in keys
            if contents[key].blocks
        }
        facts = study.draft.table.origin.name, counted(len(study.target.rows), "row"), scheme_name(study)
        subtitle = " · ".join([*facts, date.today().isoformat()])
        title = choices.title.strip() or usual_title(self.card)
        return Report(choices.audience, title, subtitle, parts, texts[METHODS], texts[RESULTS], problems)

    def _content(self, key: str, watch: Watch) -> Content | InputError:
        if key not in self._contents and (work_out := SECTIONS[key].content):
            try:
                self._contents[key] = work_out(Subject(self.card, self.name, self.pool, watch))
            except InputError as error:
                self._contents[key] = error.with_traceback(None)
        return self._contents[key]

    def _printed(self, block: Block, numbers: dict[type, Iterator[int]], watch: Watch) -> Printed:
        if isinstance(block, Table):
            return replace(block, title=f"Table {next(numbers[Table])}. {block.title}")
        if not isinstance(block, Figure):
            return block
        if block not in self._pictures:
            watch.step(0.95, "Drawing the figures")
            png = render(block.chart, FigureStyle(width_mm=block.width_mm, dpi=DPI, with_title=False), ".png")
            self._pictures[block] = Picture(block.chart.title, block.chart.caption, png, block.width_mm)
        stop = "" if block.chart.title.endswith((".", "?")) else "."
        return replace(self._pictures[block], title=f"Figure {next(numbers[Figure])}. {block.chart.title}{stop}")
