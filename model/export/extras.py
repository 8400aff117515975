"""The further reports, which are written only when asked for. One that fails costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from model.evaluate import added_value, boundary, explain, overfitting, tree, words
from model.evaluate.cases import Cases
from model.evaluate.chosen_columns import chooses_columns, score_by_columns
from model.evaluate.odds_ratios import odds_ratios
from model.evaluate.participants import participants
from model.evaluate.reasons import explanation, marked_words
from model.evaluate.sample_size import sample_size
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.export import reports
from model.export.delimited import csv_writer
from model.export.documents import document_writer
from model.export.files import Writer, text_writer
from model.export.formats import FORMATS
from model.export.measures import MEASURE_FILES, measure_pieces
from model.learn.catalogue import entry_of, in_sentence
from model.report.assembly import Assembler
from model.text.flow import flow
from model.watch import StoppedError, Watch

EFFECTS_SHOWN = 5
_FILES: dict[str, tuple[str, ...]] = {
    "explain": (
        "importance.csv",
        "effects.csv",
        "coefficients.csv",
        "rules.csv",
        "mistakes.csv",
        "column_curve.csv",
        "words.csv",
    ),
    "curves": ("thresholds.csv", "calibration.csv", "learning_curve.csv", "setting_curve.csv"),
    "paper": (*MEASURE_FILES, "odds_ratios.csv", "equation.txt", "participants.csv", "flow.csv", "sample_size.csv"),
    "column_sets": ("column_sets.csv", "column_set_scores.csv"),
    "plane": ("boundary.csv",),
    "row": ("why.csv", "why_words.csv"),
}
EXTRA_FILES = tuple(name for names in _FILES.values() for name in names)
EXTRA_FILES += tuple(f"report{suffix}" for suffix in FORMATS)
# A file, the classifier that this piece of it is about, and how to work the piece out.
Piece = tuple[str, str, Callable[[], pd.DataFrame]]


@dataclass(frozen=True)
class Extras:
    explain: bool = False
    curves: bool = False
    plane: tuple[int, int] | None = None  # Two features to draw a boundary on.
    row: int | None = None  # A row of the dataset to explain.
    documents: tuple[str, ...] = ()  # The suffixes of the formats to write the report in.
    paper: bool = False
    column_sets: bool = False

    @property
    def names(self) -> list[str]:
        asked = [field for field in _FILES if getattr(self, field) is not None and getattr(self, field) is not False]
        return [name for field in asked for name in _FILES[field]] + [f"report{suffix}" for suffix in self.documents]


def extra_files(
    card: Scorecard, extras: Extras, folder: Path, decimal: str, pool: Pool, watch: Watch
) -> tuple[dict[Path, Writer], list[str]]:
    """The files that could be worked out, and a sentence on each piece that could not."""
    frames, failures = dict[str, list[pd.DataFrame]](), []
    for file, name, work_out in _pieces(card, extras, pool, watch):
        try:
            frame = work_out()
        except StoppedError:
            raise
        except Exception as error:
            failures.append(f"{file} has nothing on {in_sentence(name)}. {error or type(error).__name__}")
        else:
            frames.setdefault(file, []).append(frame)
    files = {folder / file: _writer(file, pieces, decimal) for file, pieces in frames.items()}
    if extras.documents and card.best is None:
        failures.append("No classifier has finished, so there is no report to read.")
    elif extras.documents:
        report = Assembler(card, pool).report(card.study.recipe.viewing.report, watch)
        files |= {folder / f"report{own}": document_writer(report, own, card, watch) for own in extras.documents}
        failures += report.problems
    return files, failures


def _writer(file: str, pieces: list[pd.DataFrame], decimal: str) -> Writer:
    if file.endswith(".txt"):
        return text_writer("".join(text for piece in pieces for text in piece["text"]))
    return csv_writer(pieces, decimal)


def _pieces(card: Scorecard, extras: Extras, pool: Pool, watch: Watch) -> Iterator[Piece]:
    if (best := card.best) is None:
        return
    names = [rival.name for rival in card.rivals]
    if extras.explain:
        yield from _explanations(card, names, pool, watch)
    if extras.curves:
        yield from _curves(card, names, pool, watch)
    if extras.paper:
        yield from _paper(card, names, pool, watch)
    if extras.column_sets:
        for name in names:
            yield from _column_sets(card, name, pool, watch)
    if plane := extras.plane:
        specs = [card.result.spec_for_split(best, 0)]
        yield (
            "boundary.csv",
            best,
            lambda: boundary.boundaries(card.study, specs, plane, None, 100, pool, watch)[0].frame(),
        )
    if extras.row is not None:
        yield from _why(card, best, extras.row, pool, watch)


def _paper(card: Scorecard, names: Sequence[str], pool: Pool, watch: Watch) -> Iterator[Piece]:
    yield from measure_pieces(card, pool, watch)
    yield from _about_the_data(card, card.chosen or names[0], watch)


def _about_the_data(card: Scorecard, name: str, watch: Watch) -> Iterator[Piece]:
    odds = cache(partial(odds_ratios, card.result, watch))
    yield "odds_ratios.csv", "logistic", lambda: odds().frame()
    yield "equation.txt", "logistic", lambda: pd.DataFrame({"text": [odds().text()]})
    yield "participants.csv", name, partial(participants, card.study, watch)
    yield "flow.csv", name, partial(flow, card.study)
    yield "sample_size.csv", name, partial(sample_size, card.predictions[name])


def _column_sets(card: Scorecard, name: str, pool: Pool, watch: Watch) -> Iterator[Piece]:
    contest = cache(partial(added_value.of_sets, card.result, name, pool, watch))
    yield "column_sets.csv", name, lambda: added_value.differences_frame(contest())
    yield "column_set_scores.csv", name, lambda: added_value.scores_frame(contest())


def _why(card: Scorecard, name: str, row: int, pool: Pool, watch: Watch) -> Iterator[Piece]:
    case = cache(partial(Cases.tested, card, name, np.array([row])))
    reasons = cache(lambda: explanation(case(), None, pool, watch))

    def marks() -> pd.DataFrame:
        first = reasons().iloc[0]
        frame = words.marks_frame(marked_words(case(), first["most_probable"], pool, watch))
        about = {key: first[key] for key in ("classifier", "row", "most_probable")}
        return frame.assign(**about)[[*about, *frame.columns]]

    yield "why.csv", name, reasons
    if words.has_text(card.study.dataset):
        yield "why_words.csv", name, marks


def _explanations(card: Scorecard, names: Sequence[str], pool: Pool, watch: Watch) -> Iterator[Piece]:
    result, dataset, best = card.result, card.study.dataset, names[0]
    importance = cache(lambda name: explain.importance(card, name, pool, watch))
    texts = {feature.column for feature in dataset.features if feature.is_text}

    def varied(column: str) -> list[int]:
        """A column of ticked options has no feature of its own name, but one for each option."""
        own = [index for index, feature in enumerate(dataset.features) if feature.column == column]
        return own[: 1 if dataset.features[own[0]].name == column else EFFECTS_SHOWN]

    def effects() -> pd.DataFrame:
        columns = [column for column in importance(best)["column"] if column not in texts]
        leading = [index for column in columns[:EFFECTS_SHOWN] for index in varied(column)]
        return pd.concat(explain.effect(result, best, index, pool, watch).drop(columns="position") for index in leading)

    def rules(name: str) -> pd.DataFrame:
        return reports.about(name, tree.rules(tree.grown_tree(result, name, pool, watch), dataset.class_names))

    for name in names:
        yield "importance.csv", name, partial(importance, name)
        if chooses_columns(name):
            yield "column_curve.csv", name, partial(score_by_columns, result, name, pool, watch)
        if entry_of(name).shows == "weights":
            yield "coefficients.csv", name, partial(explain.coefficients, result, name, pool, watch)
        elif entry_of(name).shows == "rules":
            yield "rules.csv", name, partial(rules, name)
    if texts:
        yield "words.csv", best, partial(words.word_weights, result, best, pool, watch)
    if len(texts) < len(dataset.features):
        yield "effects.csv", best, effects
    yield "mistakes.csv", best, partial(explain.mistakes, card)


def _curves(card: Scorecard, names: Sequence[str], pool: Pool, watch: Watch) -> Iterator[Piece]:
    def table(make: Callable[..., pd.DataFrame], name: str) -> pd.DataFrame:
        return reports.about(name, make(card.predictions[name]))

    for name in card.predictions:
        yield "thresholds.csv", name, partial(table, reports.threshold_table, name)
        yield "calibration.csv", name, partial(table, reports.calibration_table, name)
    for name in names:
        yield "learning_curve.csv", name, partial(overfitting.learning_curve, card.result, name, pool, watch)
        if overfitting.varied_settings(name):
            yield "setting_curve.csv", name, partial(overfitting.setting_curve, card.result, name, None, pool, watch)
