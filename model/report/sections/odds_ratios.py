"""Odds ratios, with their figure and the full equation."""

import math

import pandas as pd

from model.charts.odds_ratios import forest, term_label
from model.charts.shapes import Forest
from model.evaluate.odds_ratios import LARGEST_RATIO, OddsRatios, odds_ratios
from model.report import formats
from model.report.blocks import Block, Content, Figure, Paragraph, Table
from model.report.subject import Subject
from model.words import counted, listed, quoted

MOST_QUOTED = 3


def odds_ratios_section(subject: Subject) -> Content:
    study, odds = subject.card.study, odds_ratios(subject.card.result, subject.watch)
    wanted, lines = study.dataset.class_names[study.of_interest], _lines(odds)
    name = wanted if wanted in odds.fits else next(iter(odds.fits))
    own = lines[lines["class"] == name]
    chart = forest(own, name, study.dataset.class_names.index(name))
    blocks: list[Block] = [odds_table(odds)]
    if not all(map(math.isnan, chart.values)):
        blocks.append(Figure(chart))
    blocks += [Paragraph(" ".join(odds.equation(each))) for each in odds.fits]
    blocks.append(Paragraph(odds.how_to_use, is_small=True))
    return Content(blocks, _methods(odds, study.folds.scheme == "test"), _results(own, name))


def odds_forests(odds: OddsRatios, classes: tuple[str, ...]) -> dict[str, Forest]:
    """By class."""
    lines = _lines(odds)
    return {name: forest(lines[lines["class"] == name], name, classes.index(name)) for name in odds.fits}


def odds_table(odds: OddsRatios) -> Table:
    lines, has_many = _lines(odds), len(odds.fits) > 1
    lines["p"] = lines["p_value"].map(formats.p_value)
    headings = {"label": "Column", "text": "Odds ratio (95% CI)", "p": "p"}
    headings = {"class": "Class"} | headings if has_many else headings
    which = "each class against the rest" if has_many else quoted(next(iter(odds.fits)))
    fit = f"Logistic regression on {counted(odds.rows, 'row')}, with {_intervals(odds)}."
    return Table(
        f"Adjusted odds ratios for {quoted(odds.target)}: {which}",
        list(headings.values()),
        lines[list(headings)].to_numpy().tolist(),
        " ".join([fit, "Each odds ratio holds the other columns constant.", *odds.notes]),
        text_columns=len(headings) - 2,
    )


def _lines(odds: OddsRatios) -> pd.DataFrame:
    frame = odds.frame()
    texts = map(_estimate, frame["step_odds_ratio"], frame["step_low"], frame["step_high"])
    return frame.assign(label=[term_label(term) for term in odds.design.terms] * len(odds.fits), text=list(texts))


def _estimate(ratio: float, low: float, high: float) -> str:
    if math.isnan(ratio):
        return "No estimate"
    if math.isnan(low) or math.isnan(high):
        start = f"<{1 / LARGEST_RATIO:f}" if math.isnan(low) else formats.number(low)
        end = f">{LARGEST_RATIO:,.0f}" if math.isnan(high) else formats.number(high)
        return f"{formats.number(ratio)} ({start} to {end})"
    return formats.with_interval(ratio, low, high, 3 if high - low < 0.1 else 2)


def _intervals(odds: OddsRatios) -> str:
    groups = next(iter(odds.fits.values())).group_count
    return f"cluster-robust Wald intervals ({groups:,} groups)" if groups else "Wald intervals"


def _methods(odds: OddsRatios, has_test_file: bool) -> str:
    rows = "development rows" if has_test_file else "rows"
    each = ", for each class against the rest" if len(odds.fits) > 1 else ""
    sentences = [
        f"We estimated adjusted odds ratios by unpenalised logistic regression on all {odds.rows:,} {rows}{each}, "
        f"with {_intervals(odds)}."
    ]
    if any(fit.is_firth for fit in odds.fits.values()):
        sentences.append("Where the classes separated, we used Firth's correction.")
    if odds.design.fills:
        sentences.append(f"Missing values were taken as {listed(odds.design.fills)}.")
    if odds.is_selected:
        sentences.append("The columns were chosen on the same rows, which the intervals do not allow for.")
    return " ".join(sentences)


def _results(lines: pd.DataFrame, name: str) -> str:
    clear = lines[lines["p_value"] < 0.05].dropna(subset="step_odds_ratio").nsmallest(MOST_QUOTED, "p_value")
    if clear.empty:
        return f"No adjusted odds ratio for {quoted(name)} differed clearly from 1."
    ratios = "; ".join(f"{text} for {label}" for label, text in zip(clear["label"], clear["text"], strict=True))
    return f"The clearest adjusted odds ratios for {quoted(name)}, with 95% intervals, were: {ratios}."
