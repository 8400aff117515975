"""Findings about the classes. They change no role."""

from collections.abc import Iterator

from model.data.check.finding import Finding, Remedy
from model.data.target import Target
from model.recipe import Recipe
from model.words import counted, listed, percent, quoted


def is_imbalanced(target: Target) -> bool:
    return bool(4 * target.counts.min() < target.counts.max())


def about_rare_classes(target: Target, recipe: Recipe) -> Iterator[Finding]:
    counts = target.counts
    rare = [index for index, count in enumerate(counts) if count < recipe.fitting.validation.folds]
    if rare:
        names = tuple(target.names[index] for index in rare)
        sizes = listed(f"{quoted(target.names[index])} has only {counted(counts[index], 'row')}" for index in rare)
        one = len(rare) == 1
        message = (
            f"{sizes}. {'It is' if one else 'They are'} kept, but {'its' if one else 'their'} scores are unreliable."
        )
        remedy = Remedy(
            f"Leave {'it' if one else 'them'} out", None, {"left_out_classes": recipe.shaping.left_out_classes + names}
        )
        yield Finding("rare_class", "warning", target.name, "kept", message, (remedy,) * (len(counts) - len(rare) > 1))


def with_imbalance(findings: list[Finding], target: Target | None, recipe: Recipe) -> list[Finding]:
    """Adds the one finding that depends on how the results are viewed."""
    if target is None or not is_imbalanced(target):
        return findings
    return sorted([*findings, _about_imbalance(target, recipe)], key=lambda finding: finding.severity != "warning")


def _about_imbalance(target: Target, recipe: Recipe) -> Finding:
    counts, is_weighted, by_auc = target.counts, recipe.fitting.class_weights, recipe.viewing.metric in (None, "auc")
    message = (
        f"The classes are uneven: always answering {quoted(target.names[counts.argmax()])} is right "
        f"{percent(counts.max() / counts.sum())} of the time, and never finds {quoted(target.names[counts.argmin()])}."
    )
    if by_auc:
        message += " Classifiers are compared by AUC, which is not fooled by that."
        remedies = [Remedy("Rank by accuracy", None, {"metric": "accuracy"})]
    else:
        remedies = [Remedy("Rank by AUC", None, {"metric": None})]
    if len(counts) == 2 and not is_weighted:
        share = float(f"{counts[target.positive(recipe.viewing.positive)] / counts.sum():.2g}")
        remedies.append(Remedy(f"Set the threshold to {share:g}", None, {"threshold": share}))
    label = "Stop weighting classes" if is_weighted else "Weight the classes"
    remedies.append(Remedy(label, None, {"class_weights": not is_weighted}))
    return Finding("imbalance", "warning", target.name, "ranked by AUC" if by_auc else "kept", message, tuple(remedies))
