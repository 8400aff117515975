"""The ROC curves of several models in one plot."""

from functools import partial

from model.charts.curves import full_auc_label, roc_of
from model.charts.shapes import Line, Lines
from model.errors import InputError
from model.evaluate.added_value import Contest
from model.words import quoted


def curves(contest: Contest) -> Lines:
    index = contest.study.of_interest
    class_name = contest.study.dataset.class_names[index]
    scored, lines = contest.by_class.get(class_name, contest), list[Line]()
    for position, (label, model) in enumerate(scored.models.items()):
        if not model.sweep(index).is_defined:
            raise InputError(f"A curve needs tested rows both of {quoted(class_name)} and of other classes.")
        area, low, high = scored.score(label, "auc")
        # A legend cuts long labels at their end, so the figures come first.
        legend = f"AUC {area:.3f} ({low:.3f} to {high:.3f})  {label}"
        lines.append(
            Line(*model.sweep(index).roc(), position, legend, full_label=partial(full_auc_label, label, model, index))
        )
    source = "pooled" if model.pools_auc or len(model.folds) == 1 else "means of the folds"
    return roc_of(
        lines,
        f"ROC curves for {quoted(class_name)}" + (" against the rest" if contest.by_class else ""),
        f"All curves are of the same tested rows. The AUCs ({source}) have 95% intervals, which can overlap "
        "even where the paired difference is clear.",
    )
