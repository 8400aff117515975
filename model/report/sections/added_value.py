"""Whether some columns add anything to others. The window and the command line use the same words and tables."""

import math

from model.charts.added_value import curves
from model.evaluate.added_value import Contest, of_sets
from model.learn.catalogue import in_sentence
from model.metrics import METRICS, Metric
from model.report import formats
from model.report.blocks import Block, Content, Figure, Table
from model.report.subject import Subject
from model.text.schemes import scheme_name
from model.words import capitalised, listed, quoted, spelled

DECIMALS = 3


def added_value(subject: Subject) -> Content:
    if not subject.card.study.recipe.viewing.column_sets:
        return Content()
    contest = of_sets(subject.card.result, subject.name, subject.pool, subject.watch)
    blocks: list[Block] = [scores_table(contest), differences_table(contest)]
    if not math.isnan(next(iter(contest.models.values())).class_scores["auc"][contest.study.of_interest]):
        blocks.append(Figure(curves(contest)))
    return Content(blocks, _methods(contest, subject.name), sets_result(contest))


def sets_result(contest: Contest) -> str:
    name = next(iter(contest.models.values())).name
    return f"With {in_sentence(name)}, {_result(contest, _metrics(contest)[0])}"


def runs_result(contest: Contest) -> str:
    metric = leading_metric(contest)
    if contest.is_paired:
        return capitalised(_result(contest, metric))
    scores = [
        f"{formats.with_interval(*contest.score(label, metric.key), DECIMALS)} for {quoted(label)}"
        for label in contest.models
    ]
    return (
        f"The {metric.in_text} was {listed(scores)}. The runs were tested on different folds, so there is no paired "
        "test: a gap between them may be the luck of the deal."
    )


def leading_metric(contest: Contest) -> Metric:
    """Of two runs: the one that the later is ranked by, where both have it."""
    *_, later = contest.models.values()
    metric = later.study.metric
    is_defined = not any(math.isnan(model.scores[metric.key]) for model in contest.models.values())
    return metric if is_defined else METRICS["accuracy"]


def runs_table(contest: Contest) -> Table:
    """A column for each run, and one for their paired difference if they have the same folds."""
    rows = []
    for key in dict.fromkeys((leading_metric(contest).key, "accuracy", "auc", "balanced_accuracy", "brier")):
        cells = [formats.with_interval(*contest.score(label, key), DECIMALS) for label in contest.models]
        for first, second in contest.pairs:
            gap = contest.difference(first, second, key)
            cells += [formats.with_interval(gap.value, gap.low, gap.high, DECIMALS), formats.p_value(gap.p_value)]
        rows.append([METRICS[key].term, *cells])
    headings = ["Measure (95% CI)", *contest.models]
    return Table("Scores of both runs", [*headings, "Difference", "p"] if contest.is_paired else headings, rows)


def _result(contest: Contest, metric: Metric) -> str:
    """Each model against the first."""
    first, *others = contest.models
    where = " in the test file" if contest.study.folds.scheme == "test" else ""
    score = formats.number(contest.models[first].scores[metric.key], DECIMALS)
    sentences = [f"the {metric.in_text}{where} was {score} for {quoted(first)}."]
    for other in others:
        gap = contest.difference(first, other, metric.key)
        value, low, high = (formats.number(own, DECIMALS) for own in (gap.value, gap.low, gap.high))
        finding = "not clearly different"
        if gap.low > 0 or gap.high < 0:
            finding = "better" if gap.value * metric.direction > 0 else "worse"
        p_value = formats.p_value(gap.p_value)
        p_value = p_value.replace("<", "< ") if "<" in p_value else f"= {p_value}"
        score = formats.number(contest.models[other].scores[metric.key], DECIMALS)
        sentences.append(
            f"For {quoted(other)} it was {score}, which was {finding} "
            f"(difference {value}, 95% CI {low} to {high}, p {p_value})."
        )
    return " ".join(sentences)


def _methods(contest: Contest, name: str) -> str:
    study, model = contest.study, next(iter(contest.models.values()))
    start = f"{capitalised(in_sentence(name))} was fitted to each of {spelled(len(contest.models))} sets of columns"
    if study.folds.scheme == "test":
        design = f"{start}, fixed, and then tested on the same rows of {scheme_name(study)}."
    else:
        design = f"{start}, with the same rows and the same splits ({scheme_name(study)})."
    source = f"a paired bootstrap of the tested {'rows' if study.dataset.groups is None else 'groups of rows'}"
    if model.has_fold_scores:
        source = f"the more cautious of the corrected resampled t-test (Nadeau and Bengio) and {source}"
    return f"{design} Intervals and two-sided p-values of the differences came from {source}."


def _metrics(contest: Contest) -> list[Metric]:
    """The AUC comes first, where it is defined."""
    model = next(iter(contest.models.values()))
    keys = dict.fromkeys(("auc", contest.study.metric.key, "brier"))
    return [METRICS[key] for key in keys if not math.isnan(model.scores[key])]


def scores_table(contest: Contest) -> Table:
    metrics = _metrics(contest)
    rows = [
        [label, listed(model.study.dataset.columns, 30)]
        + [formats.with_interval(*contest.score(label, metric.key), DECIMALS) for metric in metrics]
        for label, model in contest.models.items()
    ]
    headings = ["Set", "Columns", *(f"{metric.term} (95% CI)" for metric in metrics)]
    return Table("Performance of each set of columns", headings, rows, f"Tested with {scheme_name(contest.study)}.", 2)


def differences_table(contest: Contest) -> Table:
    measures = [(contest, metric.key, metric.term) for metric in _metrics(contest)]
    measures += [(own, "auc", f"AUC, {name} against the rest") for name, own in contest.by_class.items()]
    rows = []
    for first, second in contest.pairs:
        for own, key, term in measures:
            gap = own.difference(first, second, key)
            estimate = formats.with_interval(gap.value, gap.low, gap.high, DECIMALS)
            rows.append([f"{second} minus {first}", term, estimate, formats.p_value(gap.p_value)])
    return Table(
        "Paired differences between the sets of columns",
        ["Comparison", "Measure", "Difference (95% CI)", "p"],
        rows,
        "A lower Brier score is better. The p-values are not adjusted for the number of comparisons.",
        2,
    )
