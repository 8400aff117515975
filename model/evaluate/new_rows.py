"""Classifying rows that were not in the table, by a model that learned from all that were."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from model import metrics
from model.data.cells import unique_names
from model.data.dataset import Dataset
from model.data.headings import about_matches, with_matches_for
from model.data.matching import Matching
from model.data.misfits import Misfit, MisfitError, find_misfits
from model.data.new_values import match_new_rows, new_values, open_matches
from model.data.overlap import Overlap, Rows, find_overlap
from model.data.proposals import OpenMatches
from model.data.shaping.second import rules_met, with_computed
from model.data.table import Table
from model.decision import DecisionRule
from model.errors import InputError
from model.evaluate.cases import Cases
from model.evaluate.changes import Changes, rows_to_compare
from model.evaluate.ranking import Ranking
from model.evaluate.reasons import marked_words
from model.evaluate.reliance import Trial
from model.evaluate.row_warnings import row_warnings
from model.evaluate.scorecard import Scorecard
from model.evaluate.words import words_for_answer
from model.experiment.batches import predict_in_batches
from model.experiment.pool import Pool
from model.experiment.result import installed_versions
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS, predict_rows
from model.experiment.used_columns import used_columns
from model.experiment.wording import MarkedText
from model.learn.catalogue import title
from model.recipe import Conversion, Recipe
from model.watch import Watch
from model.words import counted, listed, percent, quoted

PROBE_ROWS = 50
MOST_ABOUT_FIT = 8


@dataclass(frozen=True, eq=False)
class Classified:
    table: Table
    classifier: str
    frame: pd.DataFrame  # The table's own columns, then `predicted`, the probabilities and `warning`.
    matching: pd.DataFrame
    scores: dict[str, float]  # If the rows hold the target.
    remarks: list[str]
    rows: np.ndarray  # Of the table.
    marked: Sequence[MarkedText] = ()  # The texts of a single row.
    advice: str = ""  # Where to stop, and what to expect.
    ranking: Ranking = field(kw_only=True)
    cautions: Sequence[str] = ()  # Reasons to doubt the answers, which stand apart from the remarks.
    open_matches: OpenMatches | None = None
    cases: Cases = field(kw_only=True)

    @property
    def given(self) -> pd.DataFrame:
        return self.frame.iloc[:, : len(self.table.columns)]

    @property
    def answers(self) -> pd.DataFrame:
        return self.frame.iloc[:, len(self.table.columns) :]

    @property
    def chances(self) -> list[str]:
        return [name for name in self.answers.columns if name.startswith("p_")]


def classify(
    card: Scorecard,
    table: Table,
    name: str | None,
    pool: Pool,
    watch: Watch,
    conversions: Mapping[str, Conversion] | None = None,
    matches: Mapping[str, str] | None = None,
) -> Classified:
    study, dataset, name = card.study, card.study.dataset, name or card.chosen
    if name is None:
        raise InputError("No classifier has finished. Compare again, and save the project.")
    if name not in card.predictions:
        raise InputError(
            f"There are no results for {name!r}. The compared classifiers are {listed(card.predictions, 20)}."
        )
    conversions = conversions or {}
    used = used_columns(card.result, name, pool, watch)
    watch.step(0.0, "Matching the columns")
    recipe = with_matches_for(study.draft.source.table, table, study.recipe, matches or {})
    table = with_computed(study.draft.table, table, recipe, used, conversions)
    matching = match_new_rows(dataset, study.draft.table, table, recipe, used, conversions)
    values = new_values(dataset, matching, len(table))
    new_texts = _recode_new_texts(card, matching, values)
    known = _training_rows(card)
    misfits = list(find_misfits(known.only(used), study.draft.table, table, matching, recipe, conversions))
    suspects = [misfit for misfit in misfits if misfit.can_refuse]
    trial = Trial(known, values, [misfit.column for misfit in suspects]) if suspects else None
    rules = rules_met(study.draft.table, table, recipe, conversions)
    outside = {rule: ~met for rule, met in rules.items() if met is not None}
    is_inside = np.logical_and.reduce([np.ones(len(table), bool), *(~rows for rows in outside.values())])
    target = matching.columns.get(study.target.name)
    actual = np.where(is_inside, -1 if target is None else target.places_among(dataset.class_names), -1)
    present = values[:, dataset.places(matching.columns)]
    watch.step(0.0, "Comparing the new rows with the training rows")
    overlap = _overlap(card, recipe, known.only(matching.columns), Rows(table, np.arange(len(table)), present, actual))
    compared = rows_to_compare(known, np.flatnonzero(is_inside), overlap.subjects)
    changes = Changes(study.draft.table, known, matching, values, compared, used, [own.column for own in misfits])
    # The trials' rows go along with the new ones, so that one fit serves all.
    trial_values = np.concatenate([changes.trial_values, trial.values if trial else values[:0]])
    asked = np.concatenate([values, trial_values]) if len(trial_values) else values
    doing = f"Classifying {counted(len(table), 'row')} with {title(name)}"
    answers = predict_in_batches(study.data, card.result.final_spec(name), asked, new_texts, pool, watch, doing)
    probabilities, moved, tried = np.split(answers, [len(values), len(values) + len(changes.trial_values)])
    if trial and (refused := trial.relied_on(tried)):
        raise MisfitError([misfit for misfit in suspects if misfit.column in refused])
    changes.judge(moved)
    rule = card.predictions[name].rule
    predicted = rule.decide(probabilities)
    warnings = row_warnings(known.only(used), values[:, dataset.places(used)], matching.unseen, outside)
    scores, sentence = _scored(actual, overlap, rule, probabilities)
    shared = _about_overlap(card, overlap, actual >= 0)
    cases = Cases.new(card, name, values, probabilities, {own: matching.columns[own] for own in used}, new_texts)
    words = marked_words(cases, dataset.class_names[predicted[0]], pool, watch) if len(table) == 1 else []
    cautions = [
        *_about_marked_rows(warnings, is_single=len(table) == 1),
        *changes.warnings,
        _about_fit(matching, misfits),
        *(found.message for found in matching.findings if found.severity == "warning" and found.kind != "converted"),
        *(
            f"{table.origin.name} lacks a column of the rule {rule}, so no row is checked against it."
            for rule in rules
            if rule not in outside
        ),
        shared,
        _about_versions(card, name, pool, watch),
    ]
    remarks = [
        words_for_answer(words),
        sentence,
        *table.origin.notes,
        *(found.message for found in about_matches(recipe, table.origin.name)),
        *changes.notes,
        *(found.message for found in matching.findings if found.severity == "note"),
    ]
    frame = _beside(table, np.arange(len(table)), dataset.class_names, predicted, probabilities).assign(
        warning=warnings
    )
    return Classified(
        table,
        name,
        frame,
        _matched(card, table, matching, changes, used),
        scores,
        list(filter(None, remarks)),
        np.arange(len(table)),
        words,
        ranking=Ranking.of(study, table, probabilities),
        cautions=list(filter(None, cautions)),
        open_matches=open_matches(study.draft.table, table, recipe),
        cases=cases,
    )


def _recode_new_texts(card: Scorecard, matching: Matching, values: np.ndarray) -> dict[int, list[str]]:
    """The texts that the table lacks, by feature. Their codes in `values` are moved past those of a test file."""
    found = {}
    for index, feature in enumerate(card.study.dataset.features):
        if feature.is_text and feature.column in matching.columns:
            known = card.study.draft.table[feature.column].distinct
            values[values[:, index] >= known, index] += len(feature.levels or ()) - known
            found[index] = matching.columns[feature.column].levels[known:]
    return found


def as_tested(card: Scorecard, name: str) -> Classified:
    """The table's own rows, each with the answer of the model that had not seen it."""
    study, own = card.study, card.predictions[name]
    first = np.unique(own.rows, return_index=True)[1]
    table, rows = study.tested_table, study.dataset.rows[own.rows[first]]
    frame = _beside(table, rows, study.dataset.class_names, own.predicted[first], own.probabilities[first])
    remarks = ["Each row was classified by a model that had not learned from it."]
    if len(rows) < len(table):
        remarks.append(
            f"The other {counted(len(table) - len(rows), 'row')} of the table were not tested, and are not listed."
        )
    ranking = Ranking.of(study, table, own.probabilities[first])
    return Classified(
        table,
        name,
        frame.assign(warning=""),
        pd.DataFrame(),
        own.scores,
        remarks,
        rows,
        ranking=ranking,
        cases=Cases.tested(card, name, own.rows[first]),
    )


def _beside(
    table: Table, rows: np.ndarray, classes: tuple[str, ...], predicted: np.ndarray, probabilities: np.ndarray
) -> pd.DataFrame:
    added = {"predicted": pd.Categorical.from_codes(predicted, classes)}
    added |= {f"p_{label}": own for label, own in zip(classes, probabilities.T, strict=True)}
    names = unique_names([*added, "warning", *table.names])[len(added) + 1 :]
    return pd.concat([table.frame(rows, np.arange(len(names))).set_axis(names, axis=1), pd.DataFrame(added)], axis=1)


def _training_rows(card: Scorecard) -> Dataset:
    dataset, rows = card.study.dataset, card.study.data.train_rows(ALL_ROWS)
    return Dataset(
        dataset.features, dataset.values[rows], dataset.classes[rows], dataset.class_names, dataset.rows[rows]
    )


def _about_marked_rows(warnings: pd.Series, is_single: bool) -> list[str]:
    if not (marked := int((warnings != "").sum())):
        return []
    if is_single:
        return [f"Treat this answer with care: {warnings[0]}."]
    return [f'The column "warning" marks {counted(marked, "row")} unlike the training rows.']


def _about_fit(matching: Matching, misfits: Sequence[Misfit]) -> str:
    """The user's overrides and the misfits that were let pass."""
    sentences = [
        found.message for found in matching.findings if (found.kind, found.severity) == ("converted", "warning")
    ]
    for misfit in misfits:
        sentences.append(
            f"{misfit.message} The classifier hardly relies on it." if misfit.can_refuse else misfit.message
        )
    if (more := len(sentences) - MOST_ABOUT_FIT) > 0:
        sentences[MOST_ABOUT_FIT:] = [f"There are such remarks on {counted(more, 'more column')}."]
    return " ".join(sentences)


def _overlap(card: Scorecard, recipe: Recipe, known: Dataset, new: Rows) -> Overlap:
    study = card.study
    return find_overlap(
        Rows(study.draft.table, known.rows, known.values, known.classes), new, recipe, study.draft.review
    )


def _about_overlap(card: Scorecard, overlap: Overlap, has_class: np.ndarray) -> str:
    sources = []
    if copies := int(overlap.is_copy.sum()):
        sources.append(f"{copies:,} of these very rows")
    if related := int((overlap.is_known_subject & ~overlap.is_copy & ~overlap.is_scored).sum()):
        column = quoted(card.study.draft.review.named("group")[0])
        sources.append(f"the subjects (in {column}) of {counted(related, 'further row' if copies else 'row')}")
    if not sources:
        return ""
    remark = f"The classifier has learned from {listed(sources)}, so its answers for them may be too good."
    if left_out := int((has_class & ~overlap.is_scored).sum()):
        remark += f" They are classified, but the scores leave out {counted(left_out, 'row')}."
    return remark


def _matched(card: Scorecard, table: Table, matching: Matching, changes: Changes, used: Sequence[str]) -> pd.DataFrame:
    uses = dict.fromkeys(card.study.dataset.columns, "not used by this classifier") | dict.fromkeys(used, "used")
    uses[card.study.target.name] = "scores the predictions"
    moves = changes.by_column()
    lines = [(source, name, uses.get(name, "used"), moves.get(name, "")) for name, source in matching.sources.items()]
    matched = set(matching.sources.values())
    lines += [(name, "", "copied to the output", "") for name in table.names if name not in matched]
    return pd.DataFrame(lines, columns=["In the new rows", "In the table", "Use", "Against the training rows"])


def _scored(
    actual: np.ndarray, overlap: Overlap, rule: DecisionRule, probabilities: np.ndarray
) -> tuple[dict[str, float], str]:
    known = (actual >= 0) & overlap.is_scored
    if not known.any():
        return {}, "No row is left to score." if (actual >= 0).any() else ""
    noun = "row" if known.sum() == (actual >= 0).sum() else "other row"
    scores = {key: metric.score(actual[known], probabilities[known], rule) for key, metric in metrics.METRICS.items()}
    others = ", ".join(
        f"{metrics.METRICS[key].in_text} {scores[key]:.3f}"
        for key in ("precision", "recall", "auc")
        if not np.isnan(scores[key])
    )
    return (
        scores,
        f"Of the {counted(int(known.sum()), noun)} with a known class, "
        f"{percent(scores['accuracy'])} are right ({others}).",
    )


def _about_versions(card: Scorecard, name: str, pool: Pool, watch: Watch) -> str:
    """Other library versions may fit another model. Stored probabilities show whether they do."""
    if card.result.versions == installed_versions():
        return ""
    study, fold = card.study, card.predictions[name].folds[0]
    probe = study.dataset.values[study.folds.test(fold)[:PROBE_ROWS]]
    (now,) = gather(
        study.data, [partial(predict_rows, card.result.spec_for_fold(name, fold), fold, probe)], pool, watch
    )
    change = np.abs(now - card.result.outcomes[name][fold].probabilities[:PROBE_ROWS]).max()
    if change < 0.01:
        return ""
    return (
        f"This version of Tenfold fits {title(name)} a little differently from the one that saved the project: "
        f"probabilities differ by up to {change:.2f}. Compare again to get scores that match."
    )
