"""Why a classifier answers as it does, under the user's own column names."""

from functools import partial

import numpy as np
import pandas as pd

from model.data.correlated import correlated_sets
from model.errors import InputError
from model.evaluate.cases import value_label
from model.evaluate.chosen_columns import chooses_columns
from model.evaluate.scorecard import Scorecard
from model.evaluate.words import has_text, word_weights
from model.experiment import probes
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import gather
from model.experiment.tasks import ALL_ROWS
from model.learn.catalogue import entry_of, title
from model.metrics import defined_mean
from model.watch import Watch
from model.words import listed, quoted

MOST_EFFECT_POINTS = 25
WORDS_BESIDE_COLUMNS = 12


def importance(card: Scorecard, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """Correlated columns would cover for each other, so they are shuffled together and share their set's figures.

    The spread is the standard deviation over the folds, or over the shuffles of a single split.
    """
    study, result, predictions = card.study, card.result, card.predictions[name]
    sets = correlated_sets([study.draft.table[column] for column in study.dataset.columns], study.target)
    calls = [
        partial(
            probes.shuffled_losses,
            result.spec_for_split(name, index),
            index,
            study.metric.key,
            predictions.rule_for_fold(index),
            sets,
        )
        for index in range(probes.scored_rounds(study.specs[name], study.data))
    ]
    answers, lines = gather(study.data, calls, pool, watch, "Shuffling columns"), []
    for columns in sets:
        if losses := [answer[columns] for answer in answers if columns in answer]:
            values = np.array(losses[0] if len(losses) == 1 else [np.mean(fold) for fold in losses])
            mean = float(defined_mean(values))
            spread = float(np.sqrt(defined_mean((values - mean) ** 2)))
            lines += [(name, column, mean, spread, _set_name(columns)) for column in columns]
    frame = pd.DataFrame(lines, columns=["classifier", "column", "importance", "spread", "set"])
    return frame.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _set_name(columns: tuple[str, ...]) -> str:
    """Empty for a column that was shuffled alone."""
    return listed(columns, 2) if len(columns) > 1 else ""


def effect(result: Result, name: str, index: int, pool: Pool, watch: Watch) -> pd.DataFrame:
    """`position` is the value as a number, for drawing."""
    study, feature = result.study, result.study.dataset.features[index]
    if feature.is_text:
        raise InputError(f"{quoted(feature.name)} is free text, which has no values to go through. See Words instead.")
    values = study.dataset.values[study.data.train_rows(ALL_ROWS), index]
    grid, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(grid) > MOST_EFFECT_POINTS and feature.levels is None:
        grid = np.unique(np.nanquantile(values, np.linspace(0.02, 0.98, MOST_EFFECT_POINTS), method="nearest"))
    elif len(grid) > MOST_EFFECT_POINTS:
        grid = np.sort(grid[np.argsort(-counts, kind="stable")[:MOST_EFFECT_POINTS]])
    if not len(grid):
        raise InputError(f"{feature.name} has no values among the rows that are used.")
    call = partial(probes.mean_probabilities, result.final_spec(name), index, grid)
    (means,) = gather(study.data, [call], pool, watch, "Varying the column")
    labels = [value_label(feature, value) for value in grid]
    columns = {"classifier": name, "column": feature.name, "value": labels, "position": grid}
    return pd.DataFrame(
        columns | {f"p_{label}": own for label, own in zip(study.dataset.class_names, means.T, strict=True)}
    )


def parameters(result: Result, name: str, pool: Pool, watch: Watch) -> probes.ModelParameters:
    call = partial(probes.parameters, result.final_spec(name))
    return gather(result.study.data, [call], pool, watch, "Fitting to all rows")[0]


def coefficients(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """`weight` is for one standard deviation of a number, so that weights compare; the odds ratio is for one unit."""
    model, study = parameters(result, name, pool, watch), result.study
    if model.linear is None:
        raise InputError(
            f"{title(name)} has no weights to show. Choose logistic regression or the linear discriminant."
        )
    weights, classes = model.linear[0] * [term.factor for term in model.terms], model.classes.tolist()
    if len(weights) == 1:
        shown = study.of_interest if study.of_interest in classes else classes[1]
        weights, classes = weights if shown == classes[1] else -weights, [shown]
    # Only differences between the levels of a category mean anything, so each is set against the most common one.
    terms, scales, features = [], [], study.dataset.features
    first_of, kept, references = dict[int, int](), [], []
    for position, term in enumerate(model.terms):
        is_level = features[term.feature].levels is not None and not features[term.feature].is_text
        first = first_of.setdefault(term.feature, position)
        # A level without a factor is one of many that do not differ beyond luck.
        if term.factor and (not is_level or position != first):
            against = model.terms[first].name.removeprefix(f"{features[term.feature].name} = ")
            terms.append(f"{term.name} (not {against})" if is_level else term.name)
            scales.append(term.scale)
            kept.append(position)
            references.append(first if is_level else -1)
    weights = weights[:, kept] - np.pad(weights, ((0, 0), (0, 1)))[:, references]
    spreads = np.array([model.terms[position].spread for position in kept])
    words = _word_terms(result, name, pool, watch)
    frames = [
        pd.DataFrame(
            {"classifier": name, "class": study.dataset.class_names[index], "term": terms, "weight": own * spreads}
            | {"weight_per_unit": own / scales, "odds_ratio": np.exp(np.clip(own / scales, -700, 700))}
        )
        for index, own in zip(classes, weights.astype(float), strict=True)
    ]
    if len(words):
        own_words = (words[words["class"] == study.dataset.class_names[index]] for index in classes)
        frames = [_with_words(frame, own) for frame, own in zip(frames, own_words, strict=True)]
    frames = [own.sort_values("weight", key=abs, ascending=False, kind="stable") for own in frames]
    frame = pd.concat(frames, ignore_index=True).assign(note="Shrunk towards no effect; see odds_ratios.csv (--paper)")
    if chooses_columns(name) and frame["weight"].any():
        return frame[(frame["weight"] != 0).groupby(frame["term"]).transform("any")].reset_index(drop=True)
    return frame


def _word_terms(result: Result, name: str, pool: Pool, watch: Watch) -> pd.DataFrame:
    """The leading words, as lines among the coefficients of a model that weighs each word."""
    if not has_text(result.study.dataset) or entry_of(name).form != "sparse":
        return pd.DataFrame()
    words = word_weights(result, name, pool, watch)
    weights = words["weight"].astype(float)
    terms = [f"{column} has {quoted(word)}" for column, word in zip(words["column"], words["word"], strict=True)]
    return words[["classifier", "class"]].assign(
        term=terms, weight=weights, weight_per_unit=weights, odds_ratio=np.exp(weights.clip(-700, 700))
    )


def _with_words(columns: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Beside other columns only the strongest words, which would otherwise crowd them out."""
    strongest = words.sort_values("weight", key=abs, ascending=False)[:WORDS_BESIDE_COLUMNS]
    return pd.concat([columns, strongest]) if len(columns) else words


def mistakes(card: Scorecard) -> pd.DataFrame:
    """The rows that most classifiers get wrong, worst first. The index is the dataset's row."""
    dataset = card.study.dataset
    tested, wrong, belief = np.zeros((3, len(dataset)))
    for rival in card.rivals:
        tested += np.bincount(rival.rows, minlength=len(dataset))
        wrong += np.bincount(rival.rows, rival.predicted != rival.actual, len(dataset))
        belief += np.bincount(rival.rows, rival.probabilities[np.arange(len(rival.rows)), rival.actual], len(dataset))
    rows = np.flatnonzero(2 * wrong > tested)
    rows = rows[np.lexsort((belief[rows] / tested[rows], -wrong[rows] / tested[rows]))]
    place, votes = np.full(len(dataset), len(rows)), np.zeros((len(rows) + 1, dataset.class_count))
    place[rows] = np.arange(len(rows))
    for rival in card.rivals:
        np.add.at(votes, (place[rival.rows], rival.predicted), rival.predicted != rival.actual)
    names = np.array(dataset.class_names, object)
    columns = {
        "row": dataset.rows[rows] + 1,
        "actual": names[dataset.classes[rows]],
        "taken_for": names[votes[:-1].argmax(1)],
    }
    shares = {"share_wrong": wrong[rows] / tested[rows], "probability_of_actual": belief[rows] / tested[rows]}
    return pd.DataFrame(columns | shares, index=rows)
