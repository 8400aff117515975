"""Findings about the classes. They change no role."""

from collections.abc import Iterator

from model.data.check.finding import Finding, Remedy
from model.data.target import Target
from model.recipe import Recipe
from model.words import counted, listed, percent, quoted


def is_imbalanced(target: Target) -> bool:
    return bool(4 * target.counts.min() < target.counts.max())


def about_classes(target: Target, recipe: Recipe) -> Iterator[Finding]:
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
    if is_imbalanced(target):
        message = (
            f"The classes are uneven: always answering {quoted(target.names[counts.argmax()])} is right "
            f"{percent(counts.max() / counts.sum())} of the time, "
            f"and never finds {quoted(target.names[counts.argmin()])}."
        )
        if recipe.viewing.metric in (None, "auc"):
            message += " Classifiers are compared by AUC, which is not fooled by that."
            remedies = [Remedy("Rank by accuracy", None, {"metric": "accuracy"})]
        else:
            remedies = [Remedy("Rank by AUC", None, {"metric": None})]
        if len(counts) == 2 and not recipe.fitting.class_weights:
            positive = target.positive(recipe.viewing.positive if recipe.viewing.positive in target.names else None)
            share = float(f"{counts[positive] / counts.sum():.2g}")
            remedies.append(Remedy(f"Set the threshold to {share:g}", None, {"threshold": share}))
        label = "Stop weighting classes" if recipe.fitting.class_weights else "Weight the classes"
        remedies.append(Remedy(label, None, {"class_weights": not recipe.fitting.class_weights}))
        action = "ranked by AUC" if recipe.viewing.metric in (None, "auc") else "kept"
        yield Finding("imbalance", "warning", target.name, action, message, tuple(remedies))
