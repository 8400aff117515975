"""The result in a few plain sentences."""

import numpy as np

from model.evaluate.scorecard import Scorecard, simplicity
from model.learn.catalogue import entry_of, in_sentence
from model.learn.classifier import CLARITIES
from model.metrics import METRICS
from model.words import capitalised, counted, listed, percent, quoted, spelled

FEW_TEST_ROWS = 100
_SHARES = ("accuracy", "balanced_accuracy", "precision", "recall", "specificity")


def verdict(card: Scorecard) -> str:
    if card.result.is_running:
        return ""
    if not card.result.is_complete:
        return (
            "The run was stopped, so there is no verdict. The scores come from the folds that all classifiers "
            "finished. Compare again to finish the rest."
        )
    if card.best is None:
        return "No classifier could be fitted, so there is no verdict. The reasons stand beside their names."
    if len(np.unique(card.rivals[0].actual)) == 1:
        only, accuracy = card.study.dataset.class_names[card.rivals[0].actual[0]], card.rivals[0].scores["accuracy"]
        return (
            f"All tested rows are {quoted(only)}, so nothing shows whether a classifier can tell the classes apart. "
            f"{capitalised(in_sentence(card.best))} got {percent(accuracy)} of them right, but always answering "
            f"{quoted(only)} would get them all. Test on rows of every class."
        )
    if card.beats_guessing:
        sentences = [_against_guessing(card), _expectation(card, card.best), _rivals(card, card.best)]
        sentences.append(_few_test_rows(card) or _at_threshold(card, card.best) or _weakest_class(card, card.best))
    else:
        sentences = ["No classifier could be shown to do better than guessing.", _guessing(card)]
        sentences += [_could_still_be(card, card.best), _few_test_rows(card)]
    return " ".join(filter(None, [*sentences, _data_check(card)]))


def _about(share: float) -> str:
    return "nearly all" if share > 0.995 else f"about {percent(share)} of"


def _value(key: str, value: float) -> str:
    if key in _SHARES:
        return percent(value)
    return f"{min(value, 0.999):.3f}" if 0.985 < value < 1 else f"{value:.2f}"


def _range(card: Scorecard, name: str, key: str, shift: float = 0.0) -> str:
    (low, high), metric = card.intervals[name][key], METRICS[key]
    low, high = max(metric.low, min(low, low + shift)), min(metric.high, max(high, high + shift))
    return f"{_value(key, low)} to {_value(key, high)}"


def _majority(card: Scorecard) -> tuple[str, float]:
    """The baseline's answer, and how often it is right."""
    study = card.study
    common = int(study.target.counts.argmax())
    return quoted(study.target.names[common]), float(np.mean(card.rivals[0].actual == common))


def _against_guessing(card: Scorecard) -> str:
    winners, rivals = len(card.beats_guessing), len(card.rivals)
    if rivals == 1 or winners == 1:
        who = f"{capitalised(in_sentence(card.beats_guessing[0]))} tells"
    else:
        who = (
            ("Both" if rivals == 2 else f"All {spelled(rivals)}")
            if winners == rivals
            else f"{spelled(winners).capitalize()} of the {spelled(rivals)}"
        )
        who += " classifiers tell"
    answer, share = _majority(card)
    return (
        f"{who} the classes apart better than guessing; "
        f"always answering {answer} gets {percent(share)} of the rows right."
    )


def _expectation(card: Scorecard, best: str) -> str:
    scores, metric = card.predictions[best].scores, card.metric
    shift = card.corrected_score - scores[metric.key]
    luck = "allowing for the luck of coming first, " * bool(abs(shift) >= 0.005)
    lead = f"{capitalised(in_sentence(best))} scored best: {luck}expect it" if len(card.rivals) > 1 else "Expect it"
    if metric.key == "accuracy":
        text = f"{lead} to get {_about(card.corrected_score)} new rows right "
        text += f"(likely {_range(card, best, 'accuracy', shift)})"
        return text + (", which is no more than guessing gets." if card.corrected_score <= _majority(card)[1] else ".")
    if np.isnan(card.corrected_score):
        return f"{lead} to get {_about(scores['accuracy'])} new rows right."
    if metric.key == "auc":
        positive = card.study.positive
        pair = "a row that is in a class above a row that is not"
        if positive is not None:
            own, other = (quoted(card.study.dataset.class_names[index]) for index in (positive, 1 - positive))
            pair = f"a row of {own} above a row of {other}"
        low, high = card.intervals[best]["auc"]
        aim = f"rank {pair} about {percent(card.corrected_score)} of the time "
        aim += f"(likely {percent(max(0, low + shift))} to {percent(high)}; guessing does so half the time)"
    else:
        aim = f"score about {_value(metric.key, card.corrected_score)} for {quoted(metric.plain.lower())} "
        aim += f"({metric.in_text}; likely {_range(card, best, metric.key, shift)})"
    return f"{lead} to {aim}, and to get {_about(scores['accuracy'])} new rows right."


def _rivals(card: Scorecard, best: str) -> str:
    if len(card.rivals) == 1:
        return ""
    close = [pair for pair in card.between if pair.first == best and pair.verdict == "unclear"]
    if not close:
        return "It is clearly ahead of " + ("the other one." if len(card.rivals) == 2 else "all the others.")
    names = [pair.second for pair in close]
    who = (
        capitalised(listed(map(in_sentence, names)))
        if len(names) <= 3
        else capitalised(f"{spelled(len(names))} others")
    )
    if len(names) == len(card.rivals) - 1 > 3:
        who = f"The other {spelled(len(names))}"
    text = f"{who} could not be told apart from it"
    gaps = [abs(pair.difference) + pair.margin for pair in close]
    if (gap := float(np.nanmax([0, *gaps]))) > 0:
        points = counted(max(1, round(100 * min(gap, 1))), "percentage point")
        size = points if card.metric.key in (*_SHARES, "auc") else f"{gap:.2g}"
        text += f", though {'it' if len(names) == 1 else 'some'} may be up to {size} worse"
        if len(names) == 1:
            text = text.replace(", though it may", ", but may")
    simplest = min([best, *names], key=lambda name: (CLARITIES.index(entry_of(name).clarity), simplicity(name)))
    if entry_of(simplest).clarity == "hard":
        return text + "."
    return (
        f"{text}; {in_sentence(simplest)} is the {'simpler of the two' if len(names) == 1 else 'simplest of them all'}."
    )


def _at_threshold(card: Scorecard, best: str) -> str:
    threshold, positive = card.study.recipe.viewing.threshold, card.study.positive
    if threshold is None or positive is None:
        return ""
    confusion, name = card.predictions[best].confusion.round().astype(int), card.study.dataset.class_names[positive]
    (found, alarms), (cases, others) = (
        confusion[[positive, 1 - positive], positive],
        confusion.sum(1)[[positive, 1 - positive]],
    )
    flattered = " (a little flattered, since the threshold was chosen on these results)" * (threshold.rule == "dragged")
    return (
        f"With your threshold, {in_sentence(best)} finds {found:,} of the {cases:,} rows of {quoted(name)}, and "
        f"wrongly flags {alarms:,} of the {others:,} others{flattered}."
    )


def _weakest_class(card: Scorecard, best: str) -> str:
    predictions, names = card.predictions[best], card.study.dataset.class_names
    recalls, sizes = predictions.class_scores["recall"], predictions.confusion.sum(1)
    worst = int(np.nanargmin(recalls))
    who, size = capitalised(in_sentence(best)), round(sizes[worst])
    if recalls[worst] == 1:
        return f"{who} made no mistake in any class."
    if size < 30:
        found = f"{round(recalls[worst] * size) or 'none'} of its {size} rows" if size > 1 else "not its only row"
    else:
        found = f"{percent(recalls[worst]) if recalls[worst] else 'none'} of those rows"
    text = f"{who} is weakest on {quoted(names[worst])}, where it finds {found}".replace("finds not", "misses")
    if worst == card.study.positive and card.metric.key == "auc":
        share = card.study.target.counts[worst] / len(card.study.target.rows)
        sweep = predictions.sweep(worst)
        at = sweep.index_at(float(f"{share:.2g}"))
        if sweep.recall[at] > recalls[worst] + 0.05:
            text += (
                f"; flagging every row with a probability of {share:.2g} or more would find "
                f"{percent(sweep.recall[at])}, and {percent(sweep.precision[at])} of the flags would be right"
            )
    return text + "."


def _guessing(card: Scorecard) -> str:
    answer, share = _majority(card)
    if share < 0.7:
        return f"Always answering {answer} gets {percent(share)} of the rows right."
    return (
        f"An accuracy of {percent(share)} is what guessing gets here: always answering {answer} is right that often, "
        "and finds no row of any other class."
    )


def _could_still_be(card: Scorecard, best: str) -> str:
    key = "auc" if card.metric.key == "auc" and not np.isnan(card.predictions[best].scores["auc"]) else "accuracy"
    score, high = card.predictions[best].scores[key], card.intervals[best][key][1]
    who = f"The highest scorer, {in_sentence(best)}," if len(card.rivals) > 1 else capitalised(in_sentence(best))
    did = f"got {percent(score)} right"
    if key == "auc":
        did = f"put rows of different classes in the right order {percent(score)} of the time, where guessing gets 50%"
    return f"{who} {did}; that may be luck, but its true figure could be as high as {percent(high)}."


def _few_test_rows(card: Scorecard) -> str:
    rows = len(card.rivals[0].rows)
    if len(card.study.folds) > 1 or rows >= FEW_TEST_ROWS:
        return ""
    advice = "cross-validation tests every row, and would tell more"
    if card.study.folds.scheme != "holdout":
        advice = "more test rows would tell more"
    return f"With only {counted(rows, 'test row')}, a single row moves the score by {percent(1 / rows)}; {advice}."


def _data_check(card: Scorecard) -> str:
    def columns(kind: str, action: str) -> list[str]:
        return [quoted(found.column) for found in card.study.findings if (found.kind, found.action) == (kind, action)]

    changes = []
    if names := columns("restates_target", "ignored"):
        changes.append(f"left out {listed(names, 3)} for giving the answer away")
    if names := columns("identifier", "ignored"):
        changes.append(f"left out {listed(names, 3)} for merely labelling the rows")
    if card.study.folds.scheme not in ("test", "time"):
        if names := columns("repeated_subjects", "grouped"):
            changes.append(f"kept all rows of one subject in {names[0]} on the same side of each test")
        if columns("copied_rows", "grouped"):
            changes.append("kept identical rows on the same side of each test")
    cautions = []
    if names := [name for kind in ("restates_target", "identifier") for name in columns(kind, "kept")]:
        cautions.append(f"you chose to use {listed(names, 3)}, which may make the scores far too good")
    if (
        columns("copied_rows", "kept")
        or columns("repeated_subjects", "kept")
        or columns("repeated_subjects", "ignored")
    ):
        cautions.append("related rows were allowed on both sides of the test, which may make the scores too good")
    if columns("repeated_subjects", "split by time"):
        cautions.append("the same subjects occur before and after each test, so new subjects may fare worse")
    if columns("unseen_class", "kept"):
        cautions.append("the test file has a class that the table lacks, whose rows all count as mistakes")
    if columns("test_overlap", "kept"):
        cautions.append("the test file overlaps the training table, which may make the scores too good")
    if names := columns("suspicious_column", "kept"):
        verb = "tells" if len(names) == 1 else "each tell"
        cautions.append(
            f"{listed(names, 3)} alone {verb} nearly everything, so make sure that this is known beforehand"
        )
    parts = [f"to keep the test fair, Tenfold {', and '.join(changes)}"] * bool(changes)
    parts += [f"note that {', and '.join(cautions)}"] * bool(cautions)
    return capitalised("; ".join(parts)) + "." if parts else ""
