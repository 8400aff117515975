"""Overfitting, and explanations."""

from typing import Any

import numpy as np
import pandas as pd

from model.charts.shapes import Band, Bars, BarSet, Chart, Line, Lines, Tree, for_and_against, symbol
from model.data.dataset import Feature
from model.errors import InputError
from model.evaluate import overfitting
from model.evaluate.scorecard import Scorecard
from model.evaluate.tree import Node, rules
from model.learn.catalogue import entry_of, in_sentence, title
from model.learn.classifier import Setting
from model.metrics import Metric
from model.words import counted, listed, percent, quoted

MOST_BARS = 22
SHORTEST_BAR = 0.01  # Of the longest. A shorter one could not be seen.
WORDS_AGAINST = 5
MOST_SPELLED_SETS = 2


def _signed(values: pd.Series, wanted: str, classes: tuple[str, ...]) -> dict[str, Any]:
    """The bars and the legend of what speaks for a class or against it."""
    index = classes.index(wanted)
    pro, contra = for_and_against(index, len(classes))
    against = f"For {quoted(classes[1 - index])}" if len(classes) == 2 else f"Against {quoted(wanted)}"
    return {
        "sets": [BarSet(values.to_numpy(), [pro if value >= 0 else contra for value in values])],
        "meanings": {pro: f"For {quoted(wanted)}", contra: against},
    }


def _top(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    return frame[:MOST_BARS], f" The first {MOST_BARS} of {len(frame):,} are shown." * (len(frame) > MOST_BARS)


def gaps(card: Scorecard) -> Bars:
    frame = overfitting.gaps(card)
    large = [in_sentence(name) for name in frame["classifier"][frame["remark"] != ""]]
    return Bars(
        title="Accuracy on rows learned from, and on new rows",
        caption="A classifier that does much better on the rows that it learned from has partly memorised them "
        "(overfitting). Only the score on new rows counts. "
        + (f"The gap is large for {listed(large)}." if large else "No gap is large.")
        + (" Both bars are without your threshold." if card.study.recipe.viewing.threshold else ""),
        frame=lambda: frame,
        labels=list(map(title, frame["classifier"])),
        sets=[
            BarSet(frame[key].to_numpy(), [tint] * len(frame), text)
            for key, tint, text in (("train", "faint", "Rows learned from"), ("test", "accent", "New rows"))
        ],
        x_label="Accuracy",
    )


def _train_and_test(frame: pd.DataFrame, x: np.ndarray, metric: Metric, **texts: Any) -> Lines:
    name, (train, test, spread) = frame["classifier"].iloc[0], frame[["train", "test", "spread"]].to_numpy().T
    known = ~np.isnan(test)
    low, high = (np.clip(test + side * spread, metric.low, metric.high)[known] for side in (-1, 1))
    return Lines(
        frame=lambda: frame,
        lines=[
            Line(x, train, "faint", "Rows learned from", 1.6, dashed=True, symbol="s"),
            Line(x, test, name, "New rows", symbol="o"),
        ],
        bands=(Band(x[known], low, high, name, "Spread over folds"),) if known.sum() > 1 else (),
        y_label=metric.name,
        **texts,
    )


def learning_curve(frame: pd.DataFrame, name: str, metric: Metric) -> Lines:
    return _train_and_test(
        frame,
        frame["rows"].to_numpy(float),
        metric,
        title=f"{title(name)}: would more rows help?",
        caption="If the score on new rows is still improving at the right edge, more rows would help. "
        "If both lines have "
        "met and levelled off, better columns or a more flexible classifier would. The band is the spread over folds.",
        x_label="Rows learned from",
    )


def setting_curve(frame: pd.DataFrame, name: str, setting: Setting, metric: Metric) -> Lines:
    return _train_and_test(
        frame,
        np.arange(len(frame), dtype=float),
        metric,
        title=f"{title(name)}: the effect of one setting",
        caption=f"{setting.help} Where the lines part, it overfits. Picking the peak by eye flatters its score; "
        "Tune, beside the list of classifiers, picks fairly.",
        x_label=setting.name,
        ticks={float(place): f"{value:g}" for place, value in enumerate(frame["value"])},
    )


def importance(frame: pd.DataFrame, name: str, metric: Metric) -> Bars:
    bars = frame[(frame["set"] == "") | ~frame["set"].duplicated()]
    telling = bars[bars["importance"] > SHORTEST_BAR * max(0, bars["importance"].max())]
    top, cut = _top(telling if len(telling) else bars[:1])
    idle = frame["column"][~frame["column"].isin(telling["column"]) & ~frame["set"].isin(set(telling["set"]) - {""})]
    if len(idle):
        cut += f" Shuffling loses next to nothing for {listed(map(quoted, idle), 4)}."
    sets = [frame["column"][frame["set"] == own] for own in top["set"] if own]
    unnamed = [listed(columns, 12) for columns in sets if len(columns) > 2][:MOST_SPELLED_SETS]
    together = " Columns that say much the same are shuffled together, and share a bar." if sets else ""
    together += "".join(f" One set is {names}." for names in unnamed)
    return Bars(
        title=f"{title(name)}: the columns that it relies on",
        caption="Each bar is what the score on tested rows loses when that column is shuffled; "
        "the whisker is its spread "
        f"over folds.{together}{cut}",
        frame=lambda: frame,
        labels=[own or column for own, column in zip(top["set"], top["column"], strict=True)],
        sets=[BarSet(top["importance"].to_numpy(), ["accent"] * len(top), spreads=top["spread"].to_numpy())],
        x_label=f"Loss in {metric.in_text} when shuffled",
    )


def effect(frame: pd.DataFrame, name: str, feature: Feature, classes: tuple[str, ...], wanted: int) -> Chart:
    values = frame[f"p_{classes[wanted]}"].to_numpy()
    texts: dict[str, Any] = {
        "title": f"{title(name)}: the effect of {quoted(feature.name)}",
        "caption": "The mean probability that it would give if every row had this value and were otherwise unchanged. "
        "This shows what the classifier does, not what causes what.",
        "frame": lambda: frame.drop(columns="position"),
    }
    if feature.levels is not None:
        bars = [BarSet(values, [wanted] * len(frame))]
        return Bars(
            labels=list(frame["value"]), sets=bars, x_label=f"Probability of {quoted(classes[wanted])}", **texts
        )
    x, shown = frame["position"].to_numpy(), range(len(classes)) if 2 < len(classes) <= 8 else [wanted]
    lines = [
        Line(
            x,
            frame[f"p_{classes[at]}"].to_numpy(),
            at,
            classes[at],
            2.6 if at == wanted else 1.2,
            symbol=symbol(at),
        )
        for at in shown
    ]
    ticks = dict(list(zip(x, frame["value"], strict=True))[:: max(1, len(x) // 4)]) if feature.is_date else None
    return Lines(lines=lines, x_label=feature.name, y_label="Probability", ticks=ticks, **texts)


def weights(frame: pd.DataFrame, name: str, wanted: str, classes: tuple[str, ...]) -> Bars:
    if frame.empty:
        raise InputError(f"Nothing speaks for {quoted(wanted)} more than luck would, so there are no weights to show.")
    top, cut = _top(frame)
    return Bars(
        title=f"{title(name)}: what speaks for {quoted(wanted)}",
        caption="Bars to the right make the class more likely, and those to the left less. Numbers are weighed by "
        "their typical spread, so that bars compare. In the table, an odds ratio is the factor by which one unit more "
        "multiplies the odds. These are shrunk towards 1, which helps to predict. "
        f"For a paper, take those under Odds ratios.{cut}",
        frame=lambda: frame,
        labels=list(top["term"]),
        x_label="Weight",
        **_signed(top["weight"], wanted, classes),
    )


def words(frame: pd.DataFrame, name: str, wanted: str, classes: tuple[str, ...]) -> Bars:
    if frame.empty:
        raise InputError("The words of the text tell no more about the class than luck would, so none has any weight.")
    own = frame[frame["class"] == wanted].sort_values("weight", ascending=False, kind="stable")
    top = pd.concat([own[own["weight"] > 0][: MOST_BARS - WORDS_AGAINST], own[own["weight"] < 0][-WORDS_AGAINST:]])
    labels = top["word"] if frame["column"].nunique() == 1 else top["column"] + ": " + top["word"]
    reader = "" if entry_of(name).form == "sparse" else " They are from the linear model that reads the text for it."
    return Bars(
        title=f"{title(name)}: the words that speak for {quoted(wanted)}",
        caption="Words to the right make the class more likely, and those to the left less. Each bar is what the word "
        f"adds to the log-odds in a text of the usual length.{reader}",
        frame=lambda: own,
        labels=list(labels),
        x_label="Weight",
        **_signed(top["weight"], wanted, classes),
    )


def reasons(frame: pd.DataFrame, name: str, actual: str | None, classes: tuple[str, ...], row_name: str) -> Bars:
    sizes, first = frame["contribution"].abs(), frame.iloc[0]
    telling = frame[sizes >= SHORTEST_BAR * sizes.max()]
    top, cut = _top(telling)
    if len(telling) < len(frame):
        cut += f" Left out for adding next to nothing: {counted(len(frame) - len(telling), 'column')}."
    answer = first["predicted"]
    decided = "" if answer == first["most_probable"] else f" It answers {quoted(answer)}."
    if decided and first["probability"] >= 0.5:
        decided = f" By the threshold or class weights, it answers {quoted(answer)}."
    known = "" if actual is None else f" The actual class is {quoted(actual)}."
    return Bars(
        title=f"{title(name)} on {row_name}: {quoted(first['most_probable'])} with a probability of "
        f"{percent(first['probability'])}.{decided}{known}",
        caption="Each bar is what this value adds to the log-odds, against the values of other rows: 0.7 doubles the "
        f"odds. Bars to the right speak for {quoted(first['most_probable'])}, and those to the left against it.{cut}",
        frame=lambda: frame,
        labels=[f"{column} = {value}" for column, value in zip(top["column"], top["value"], strict=True)],
        x_label=f"Contribution to the log-odds of {quoted(first['most_probable'])}",
        **_signed(top["contribution"], first["most_probable"], classes),
    )


def tree(root: Node, name: str, classes: tuple[str, ...]) -> Tree:
    return Tree(
        title=f"{title(name)}, grown on all rows",
        caption="Start on the left, and follow the condition that holds. "
        "Each box gives an answer, and how many of its "
        "rows are in that class. A dashed box has further questions, which the rules list.",
        frame=lambda: rules(root, classes),
        root=root,
        class_names=classes,
    )
