"""The result at a glance: one sentence, three figures, and what must not be missed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from model.evaluate.estimates import Estimate
from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import entry_of, in_sentence
from model.metrics import METRICS, Metric
from model.recipe import BASELINE
from model.text import verdict, verdict_check, verdict_guessing, verdict_mistakes, verdict_winner, worth
from model.words import percent, quoted, sentence, shortened

COMPARING = "Comparing…"
WHILE_COMPARING = "The scores below change as folds finish. The verdict follows when all have."
NO_VERDICT = "There is no verdict."
STOPPED = "The run was stopped."
AFTER_STOPPING = (
    "There is no verdict, and the scores come from the folds that all classifiers finished. Press Compare to finish "
    "the rest."
)

NOT_PREDICTED = "{target} could not be predicted better than by guessing."
PREDICTED = "{target} can be predicted."
ONLY_RANKED = "Rows can be ranked by {target}, but the {metric} may be no better than guessing."
ALONE = "The figures are those of {classifier}."
BEST = "{classifier} does best."
BEST_SO_FAR = "{classifier} does best so far."
MAY_BE_LUCK = "The figures are those of {classifier}, and may be luck."

REPORT_CORRECTED = (
    "Report the {metric} of {score}, measured on {rows}. The leaderboard's {observed} is a little flattered, since "
    "the best of {count} also had the most luck."
)
REPORT_ROUNDED = "Report the {metric} of {score}, measured on {rows}. It is the leaderboard's {observed}, rounded."
REPORT_WORTH = "Report the {figure} with its range. The leaderboard scores all rows, not only those that you act on."
UNSEEN_ROWS = "unseen rows"
TEST_FILE = "the test file"

SIMPLER = "{classifier} may be just as good, and is easier to explain."
SIMPLER_FOR_NEW_ROWS = "{classifier} may be just as good and is easier to explain. New rows go to it."
FOR_NEW_ROWS = "New rows go to {classifier}."

FOUND = "{name} found (sensitivity, recall)"
LIKELY = "likely {low} to {high}"
GUESSING = "guessing:\N{NO-BREAK SPACE}{score}"
LONGEST_NAME = 40
LONGEST_CLASS = 16
_PERCENTAGES = ("accuracy", "balanced_accuracy", "precision", "recall", "specificity")
# Guessing finds all of a class or none, which is nothing to compare with.
_WITHOUT_GUESSING = ("precision", "recall", "specificity", "f1")


@dataclass(frozen=True)
class Figure:
    name: str
    value: str
    remark: str
    is_to_report: bool = False


@dataclass(frozen=True)
class Headline:
    lead: str
    figures: tuple[Figure, ...] = ()
    reading: str = ""  # Which figure to report, or why there is none.
    advice: str = ""
    cautions: str = ""


def headline(card: Scorecard) -> Headline:
    if card.result.is_live:
        return Headline(COMPARING, reading=WHILE_COMPARING)
    if not card.result.can_be_judged:
        return Headline(STOPPED, reading=AFTER_STOPPING)
    if (best := card.best) is None:
        return Headline(NO_VERDICT, reading=verdict.awaited(card) or verdict.ALL_FAILED)
    if len(np.unique(card.predictions[best].actual)) == 1:
        return Headline(NO_VERDICT, cautions=verdict.one_class_tested(card, best))
    on_scores = Headline(
        _lead(card, best), _figures(card, best), _what_to_report(card, best), _advice(card, best), _cautions(card)
    )
    return _on_worth(card, card.chosen or best, on_scores) if card.study.recipe.viewing.stakes.is_given else on_scores


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _lead(card: Scorecard, best: str) -> str:
    target = quoted(shortened(card.study.target.name, LONGEST_NAME))
    if not card.beats_guessing:
        return sentence(NOT_PREDICTED, target=target)
    claim = ONLY_RANKED if _may_be_guessing(card) else PREDICTED
    among_several = BEST if card.result.is_complete else BEST_SO_FAR
    winner = ALONE if len(card.rivals) == 1 else among_several
    return _joined(
        sentence(claim, target=target, metric=card.metric.in_text), sentence(winner, classifier=in_sentence(best))
    )


def _may_be_guessing(card: Scorecard) -> bool:
    """Guessing is beaten by the AUC, and the ranking score may tell another story."""
    metric = card.metric
    if metric.key in ("auc", *_WITHOUT_GUESSING):
        return False
    worst = min(metric.direction * end for end in card.expected_interval)
    return round(worst, 2) <= round(metric.direction * _guessed(card, metric), 2)


def _guessed(card: Scorecard, metric: Metric) -> float:
    if metric.key == "accuracy":
        return verdict_guessing.majority(card)[1]
    return 0.5 if metric.key == "auc" else card.predictions[BASELINE].scores[metric.key]


def _shown(metric: Metric, value: float) -> str:
    return percent(value) if metric.key in _PERCENTAGES else verdict_winner.two_decimals(value)


def _figures(card: Scorecard, best: str) -> tuple[Figure, ...]:
    """The ranking score comes first."""
    if card.study.positive is None:
        usual = ["accuracy", "balanced_accuracy", "auc"]
    elif card.study.recipe.viewing.threshold is None:
        usual = ["accuracy", "recall", "auc"]
    else:
        usual = ["accuracy", "recall", "precision"]
    scores = card.predictions[best].scores
    others = [key for key in usual if key != card.metric.key and not np.isnan(scores[key])]
    figures = [_figure(card, METRICS[key], scores[key], card.intervals[best][key]) for key in others[-2:]]
    if not np.isnan(card.corrected_score):
        first = _figure(card, card.metric, card.corrected_score, card.expected_interval)
        figures.insert(0, replace(first, is_to_report=True))
    return tuple(figures)


def _figure(card: Scorecard, metric: Metric, score: float, interval: tuple[float, float]) -> Figure:
    name, (low, high), remarks = metric.name, interval, []
    if metric.key == "recall" and (positive := card.study.positive) is not None:
        name = FOUND.format(name=quoted(shortened(card.study.dataset.class_names[positive], LONGEST_CLASS)))
    if not np.isnan(low):
        remarks.append(LIKELY.format(low=_shown(metric, low), high=_shown(metric, high)))
    if metric.key not in _WITHOUT_GUESSING and not np.isnan(guessed := _guessed(card, metric)):
        remarks.append(GUESSING.format(score=_shown(metric, guessed)))
    return Figure(name, _shown(metric, score), " · ".join(remarks))


def _what_to_report(card: Scorecard, best: str) -> str:
    metric, observed = card.metric, card.predictions[best].scores[card.metric.key]
    if np.isnan(card.corrected_score):
        return ""
    score = _shown(metric, card.corrected_score)
    return sentence(
        REPORT_ROUNDED if score == _shown(metric, observed) else REPORT_CORRECTED,
        metric=metric.in_text,
        score=score,
        rows=TEST_FILE if card.study.folds.scheme == "test" else UNSEEN_ROWS,
        observed=f"{observed:.3f}",
        count=len(card.rivals),
    )


def _advice(card: Scorecard, best: str) -> str:
    if not card.beats_guessing:
        return _joined(
            sentence(MAY_BE_LUCK, classifier=in_sentence(best)), verdict.rare_factor(card), verdict.awaited(card)
        )
    return _joined(_which_to_use(card, best), verdict_mistakes.at_threshold(card, best), verdict.awaited(card))


def _which_to_use(card: Scorecard, best: str) -> str:
    simplest = verdict_winner.simplest_of(card.as_good)
    is_default = card.chosen == card.recommended and card.chosen != card.study.pinned_classifier
    with_reason = verdict.for_new_rows(card) if is_default else ""
    for_new_rows = with_reason or sentence(FOR_NEW_ROWS, classifier=in_sentence(card.chosen or best))
    if entry_of(simplest).clarity == entry_of(best).clarity:
        return for_new_rows
    if simplest == card.chosen:
        return sentence(SIMPLER_FOR_NEW_ROWS, classifier=in_sentence(simplest))
    return _joined(sentence(SIMPLER, classifier=in_sentence(simplest)), for_new_rows)


def _cautions(card: Scorecard) -> str:
    return _joined(verdict_check.on_cautions(card.study), verdict.few_test_rows(card))


def _on_worth(card: Scorecard, name: str, on_scores: Headline) -> Headline:
    """Whoever works down a list wants to know how far to go, and what it brings."""
    valued = card.worth(name)
    plan, lead = valued.plan, worth.action(valued)
    doubt = "" if name in card.beats_guessing else verdict.on_the_ranking(card, name)
    cautions = _joined(doubt, worth.risk(plan.outlook), on_scores.cautions)
    if not plan.outlook.acted:
        advice = _joined(sentence(ALONE, classifier=in_sentence(card.best or name)), verdict.awaited(card))
        return replace(on_scores, lead=lead, advice=advice, cautions=cautions)
    figures = [
        Figure("Rows to act on", worth.whole(plan.outlook.acted), f"of {worth.batch_name(valued)}"),
        _expected("Expected finds", plan.outlook.finds, plan.at_random.finds, worth.whole),
    ]
    if np.isnan(plan.outlook.total.value):
        figures[-1] = to_report = replace(figures[-1], is_to_report=True)
        auc = card.predictions[name].scores["auc"]
        figures.append(_figure(card, METRICS["auc"], auc, card.intervals[name]["auc"]))
    else:
        total = _expected("Expected total", plan.outlook.total, plan.at_random.total, worth.amount)
        figures.append(to_report := replace(total, is_to_report=True))
    reading = REPORT_WORTH.format(figure=to_report.name.lower())
    return Headline(lead, tuple(figures), reading, verdict.awaited(card), cautions)


def _expected(name: str, estimate: Estimate, at_random: Estimate, shown: Callable[[float], str]) -> Figure:
    likely = LIKELY.format(low=shown(estimate.low), high=shown(estimate.high))
    return Figure(name, shown(estimate.value), f"{likely} · at random: {shown(at_random.value)}")
