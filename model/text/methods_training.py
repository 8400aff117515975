"""The methods text on the fitting: the classifiers, the splits, and what was learned from the training rows."""

from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.learn.catalogue import CATALOGUE, in_sentence, title
from model.learn.tuning import INNER_FOLDS
from model.recipe import BASELINE, ENSEMBLE, ModelSpec
from model.text.schemes import scheme_name
from model.words import counted, listed, quoted, sentence

COMPARED = (
    "We compared {classifiers} with a baseline that predicts the class shares, using {scheme} (seed {seed}) and the "
    "same splits for all."
)
NONE_COMPARED = "We used {scheme} (seed {seed}), but no classifier gave a result."
COPY = "{classifier} {copy}"
TUNED = "tuned"
WITH_SETTINGS = "{classifier} ({settings})"

KEPT_TOGETHER = "We kept {rows} on one side of every split."
ROWS_OF_A_GROUP = "rows with the same {column}"
COPIES = {"grouped": "identical rows", "clustered": "nearly identical rows", "in blocks": "blocks of neighbouring rows"}
IN_TURNS = (
    "Each period tested its new subjects, and in turn as many others as left half of the earlier rows for training; "
    "{rows} were tested in all."
)
SAME_SUBJECTS = "The same subjects could occur before and after a split, so the scores hold for their later rows."

LEARNED_FROM_TRAINING = "Only the training part of each split informed {steps}."
IMPUTATION = "imputation ({fills}, with indicators)"
FILLS = {"mean": "mean", "median": "median", "zero": "zero"}
SCALING = "scaling"
UNSCALED = "Numbers were centred but not scaled, so they kept their own units."
CODING = "the coding of categories"
VOCABULARY = "the vocabulary and weights of texts"
CLASS_WEIGHTS = "balanced class weights"
SELECTION = "the selection of {columns} by F statistic"
TUNING = "tuning (up to {trials} trials, successive halving over {folds} inner folds, Brier score)"

CORRECTED_WEIGHTS = (
    "To undo the weights' effect on the probabilities, each class's log-odds were shifted until the mean prediction "
    "for held-out training rows matched its share."
)
UNCORRECTED_WEIGHTS = "The probabilities were not corrected for the weights, and overstate rare classes."

ENSEMBLE_WEIGHTS = "The ensemble's weights were fitted to {source}."
RECALIBRATED = (
    "Where a likelihood ratio test found a classifier's probabilities miscalibrated on {source}, they were corrected "
    "by a logistic recalibration fitted there; this concerned {classifiers}."
)
OTHER_FOLDS = "the out-of-fold predictions of the other folds"
EARLIER_FOLDS = "the predictions for earlier periods"
INNER_PREDICTIONS = "the predictions for inner folds of the training rows"

TEXT = (
    "The text of {columns} was represented by TF-IDF of words, word pairs and groups of 2 to 5 letters that occur in "
    "at least two training rows. Logistic regression and the lasso used this sparse matrix, scaled by how well it "
    "predicted held-out training rows. The other classifiers used the class scores of a logistic regression on it, "
    "cross-fitted within the training part. A text that predicted no better than chance there was given no weight."
)

NOTE = "{classifier}: {note}"


def sentences(card: Scorecard) -> list[str]:
    return [
        _compared(card),
        _kept_together(card.study),
        _subjects_in_time(card.study),
        _learned_from_training(card.study),
        "" if card.study.recipe.fitting.scale_numbers else UNSCALED,
        _text(card.study),
        _weights(card.study),
        *_mixtures(card),
        *_notes(card),
    ]


def _compared(card: Scorecard) -> str:
    study = card.study
    scored = [spec for name, spec in study.specs.items() if name != BASELINE and name in card.predictions]
    return sentence(
        COMPARED if scored else NONE_COMPARED,
        classifiers=listed(map(_described, scored), 100),
        scheme=scheme_name(study),
        seed=study.recipe.fitting.validation.seed,
    )


def _described(spec: ModelSpec) -> str:
    classifier = CATALOGUE[spec.key]
    name = COPY.format(classifier=classifier.noun, copy=spec.copy) if spec.copy > 1 else classifier.noun
    values = classifier.complete(spec.settings)
    settings = [f"{setting.symbol or setting.key} = {values[setting.key]}" for setting in classifier.settings]
    facts = ", ".join(filter(None, [classifier.method, *([TUNED] if spec.tuned else settings)]))
    return WITH_SETTINGS.format(classifier=name, settings=facts) if facts else name


def _kept_together(study: Study) -> str:
    if not study.folds.keeps_groups_apart:
        return ""
    rows = [ROWS_OF_A_GROUP.format(column=quoted(name)) for name in study.draft.review.named("group")]
    rows += [COPIES[found.action] for found in study.findings if found.kind == "copied_rows" and found.action in COPIES]
    return sentence(KEPT_TOGETHER, rows=listed(rows)) if rows else ""


def _subjects_in_time(study: Study) -> str:
    folds = study.folds
    if folds.scheme != "time" or study.dataset.groups is None:
        return ""
    if not folds.keeps_groups_apart:
        return SAME_SUBJECTS
    return sentence(IN_TURNS, rows=counted(int((folds.assignment >= 0).sum()), "row"))


def _learned_from_training(study: Study) -> str:
    fitting = study.recipe.fitting
    fills = {feature.fill for feature in study.dataset.features if feature.levels is None} or {"median"}
    steps = [IMPUTATION.format(fills=listed(FILLS[fill] for fill in sorted(fills)))]
    steps += [SCALING, CODING] if fitting.scale_numbers else [CODING]
    if _text(study):
        steps.append(VOCABULARY)
    if fitting.class_weights:
        steps.append(CLASS_WEIGHTS)
    if fitting.best_columns:
        steps.append(SELECTION.format(columns=counted(fitting.best_columns, "column")))
    if any(spec.tuned for spec in study.specs.values()):
        steps.append(TUNING.format(trials=fitting.trials, folds=INNER_FOLDS))
    return sentence(LEARNED_FROM_TRAINING, steps=listed(steps, len(steps)))


def _text(study: Study) -> str:
    columns = [quoted(feature.name) for feature in study.dataset.features if feature.is_text]
    return sentence(TEXT, columns=listed(columns)) if columns else ""


def _weights(study: Study) -> str:
    if study.data.options.corrects_weights:
        return CORRECTED_WEIGHTS
    return UNCORRECTED_WEIGHTS if study.data.options.class_weights else ""


def _mixtures(card: Scorecard) -> list[str]:
    folds = card.study.folds
    source = INNER_PREDICTIONS if len(folds) == 1 else EARLIER_FOLDS if folds.scheme == "time" else OTHER_FOLDS
    corrected = [in_sentence(name) for name in card.predictions if card.is_recalibrated(name)]
    return [
        sentence(ENSEMBLE_WEIGHTS, source=source) if ENSEMBLE in card.predictions else "",
        sentence(RECALIBRATED, source=source, classifiers=listed(corrected, 100)) if corrected else "",
    ]


def _notes(card: Scorecard) -> list[str]:
    """What the fits had to say, such as that they learned from a sample."""
    return [
        sentence(NOTE, classifier=title(name), note=note)
        for name, predictions in card.predictions.items()
        for note in dict.fromkeys(outcome.note for outcome in predictions.outcomes)
        if note
    ]
