"""A paragraph for the methods section of a paper."""

from model.evaluate import thresholds
from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.learn.catalogue import CATALOGUE, title
from model.learn.tuning import INNER_FOLDS
from model.recipe import BASELINE
from model.words import counted, listed, number_label, quoted

MOST_DATA_SENTENCES = 20


def scheme_name(study: Study) -> str:
    folds, validation = study.folds, study.recipe.fitting.validation
    return {
        "folds": f"stratified {folds.per_repeat}-fold cross-validation"
        + (f", repeated {folds.repeats} times" if folds.repeats > 1 else ""),
        "holdout": f"a stratified hold-out of {validation.holdout:.0%}",
        "loo": f"leave-one-{'' if study.dataset.groups is None else 'group-'}out cross-validation",
        "time": f"forward validation in time over {counted(folds.per_repeat, 'test period')}",
        "test": f"the separate test file {study.tested_table.origin.name}",
    }[folds.scheme]


def methods(card: Scorecard) -> str:
    versions = card.result.versions
    sentences = [*_data(card.study), *_training(card), *_statistics(card)]
    libraries = listed(f"{name} {versions[name]}" for name in ("scikit-learn", "lightgbm"))
    return " ".join([*sentences, f"The analysis ran in Tenfold {versions['tenfold']}, with {libraries}."])


def _data(study: Study) -> list[str]:
    target, review = study.target, study.draft.review
    sizes = listed((f"{name}: {count:,}" for name, count in zip(target.names, target.counts, strict=True)), 10)
    sentences = [
        f"We predicted {quoted(target.name)} ({sizes}) from {counted(len(study.dataset.columns), 'column')} in "
        f"{counted(len(target.rows), 'row')} of {study.draft.table.origin.name}."
    ]
    if left_out := len(study.draft.table) - len(target.rows):
        sentences.append(f"We excluded {counted(left_out, 'row')}, for a missing value or by choice.")
    for name, edit in study.recipe.shaping.columns.items():
        changes = [f"renamed {listed((f'{old} as {new}' for old, new in edit.renames), 8)}"] * bool(edit.renames)
        changes += [f"took {listed(edit.missing)} as missing"] * bool(edit.missing)
        changes += [f"cut the values at {listed(map(number_label, edit.cuts), 20)}"] * bool(edit.cuts)
        if changes and len(sentences) < MOST_DATA_SENTENCES:
            sentences.append(f"In {quoted(name)}, we {listed(changes)}.")
    if ignored := review.named("ignored"):
        sentences.append(f"We did not use {listed(map(quoted, ignored), 10)}.")
    return sentences


def _training(card: Scorecard) -> list[str]:
    study, recipe = card.study, card.study.recipe
    described = []
    for name, spec in study.specs.items():
        settings = CATALOGUE[spec.key].complete(spec.settings)
        details = "" if spec.tuned else ", ".join(f"{key} = {value}" for key, value in settings.items())
        if name != BASELINE and name in card.predictions:
            text = title(name)
            described.append(
                text[0].lower() + text[1:].replace(", tuned", " (tuned)") + (f" ({details})" if details else "")
            )
    sentences = [
        f"We compared {listed(described, 100)} with a baseline that predicts the class shares, using "
        f"{scheme_name(study)} (seed {recipe.fitting.validation.seed}) and the same splits for all."
    ]
    together = [f"rows with the same {quoted(name)}" for name in study.draft.review.named("group")]
    together += [
        "identical rows" for found in study.findings if (found.kind, found.action) == ("copied_rows", "grouped")
    ]
    if together and study.folds.scheme not in ("test", "time"):
        sentences.append(f"We kept {listed(together)} on one side of every split.")
    fills = listed(sorted({feature.fill for feature in study.dataset.features if feature.levels is None})) or "median"
    steps = [f"imputation ({fills}, with indicators)", "scaling", "the coding of categories"]
    steps += ["balanced class weights"] * recipe.fitting.class_weights
    steps += [f"the selection of {recipe.fitting.best_columns} columns by F statistic"] * bool(
        recipe.fitting.best_columns
    )
    if any(spec.tuned for spec in study.specs.values()):
        steps.append(
            f"tuning (up to {recipe.fitting.trials} trials, "
            f"successive halving over {INNER_FOLDS} inner folds, Brier score)"
        )
    sentences.append(f"Only the training part of each split informed {listed(steps)}.")
    for name, predictions in card.predictions.items():
        sentences += [
            f"{title(name)}: {note}" for note in dict.fromkeys(own.note for own in predictions.outcomes) if note
        ]
    return sentences


def _statistics(card: Scorecard) -> list[str]:
    study, names = card.study, card.study.dataset.class_names
    if not card.is_final:
        return ["The run was stopped early, and no significance tests were made."]
    best = card.rivals[0]
    scope = (
        "are unweighted means over classes" if study.positive is None else f"refer to {quoted(names[study.positive])}"
    )
    sentences = [
        f"Classifiers were ranked by {card.metric.in_text}. Precision, recall, F1 and specificity {scope}, and come "
        "from the pooled confusion matrix; AUC is "
        f"{'pooled' if best.pools_auc or len(best.folds) == 1 else 'the mean over folds'}."
    ]
    if study.recipe.viewing.threshold and study.positive is not None:
        sentences.append(thresholds.described(study.recipe.viewing.threshold, names[study.positive]))
    row_level = "row-level intervals (Wilson for proportions)"
    if best.has_fold_scores:
        sentences.append(
            f"The 95% intervals are the union of corrected t intervals (Nadeau and Bengio, 2003) and {row_level}. "
            "Classifiers were compared by the corrected paired t test,"
        )
    else:
        sentences.append(
            f"The 95% intervals are {row_level}. Classifiers were compared by a paired row-level test (McNemar's for "
            "accuracy on independent rows of one split, else a bootstrap),"
        )
    return [
        *sentences,
        "and with guessing by a one-sided Mann-Whitney test of the AUC, widened for shared training rows and for "
        "groups; each family had Holm's adjustment. The winner's score was corrected for selection by the bootstrap "
        "(Tsamardinos et al., 2018).",
    ]
