"""The methods text on the scores, the threshold, the intervals and the tests."""

from model.evaluate.scorecard import Scorecard
from model.text import thresholds
from model.words import quoted, sentence

STOPPED = "The run was stopped early, and no significance tests were made."

RANKED = "Classifiers were ranked by {metric}."
SCORES_OF_ONE_CLASS = (
    "Precision, recall, F1 and specificity refer to {positive}, and come from the pooled confusion matrix; {auc}."
)
SCORES_OF_ALL_CLASSES = (
    "Precision, recall, F1 and specificity are unweighted means over classes, and come from the pooled confusion "
    "matrix; {auc}."
)
POOLED_AUC = "AUC is pooled"
MEAN_AUC = "AUC is the mean over folds"

INTERVALS_FROM_FOLDS = (
    "The 95% intervals are the union of corrected t intervals (Nadeau and Bengio, 2003) and row-level intervals "
    "(Wilson for proportions)."
)
INTERVALS_FROM_ROWS = "The 95% intervals are row-level intervals (Wilson for proportions)."

TESTS_FROM_FOLDS = (
    "Classifiers were compared by the corrected paired t test, and with guessing by a one-sided Mann-Whitney test of "
    "the AUC, widened for shared training rows and for groups; each family had Holm's adjustment."
)
TESTS_FROM_ROWS = (
    "Classifiers were compared by a paired row-level test (McNemar's for accuracy on independent rows of one split, "
    "else a bootstrap), and with guessing by a one-sided Mann-Whitney test of the AUC, widened for shared training "
    "rows and for groups; each family had Holm's adjustment."
)
TEST_OF_ONLY_ONE = (
    "The classifier was compared with guessing by a one-sided Mann-Whitney test of the AUC, widened for shared "
    "training rows and for groups."
)
SELECTED_IN_TABLE = (
    "The default classifier for new rows was chosen by {folds}-fold cross-validation within the training table."
)
CORRECTED_WINNER = "The winner's score was corrected for selection by the bootstrap (Tsamardinos et al., 2018)."


def sentences(card: Scorecard) -> list[str]:
    if card.result.is_running or not card.result.is_complete:
        return [STOPPED]
    if not card.rivals:
        return []
    return [
        sentence(RANKED, metric=card.metric.in_text),
        _scores(card),
        thresholds.described(card.rivals[0]),
        SELECTED_IN_TABLE.format(folds=len(selection.study.folds))
        if (selection := card.result.selection) and selection.has_curves
        else "",
        INTERVALS_FROM_FOLDS if card.rivals[0].has_fold_scores else INTERVALS_FROM_ROWS,
        *_tests(card),
    ]


def _scores(card: Scorecard) -> str:
    best, positive = card.rivals[0], card.study.positive
    auc = POOLED_AUC if best.pools_auc or len(best.folds) == 1 else MEAN_AUC
    if positive is None:
        return sentence(SCORES_OF_ALL_CLASSES, auc=auc)
    return sentence(SCORES_OF_ONE_CLASS, positive=quoted(card.study.dataset.class_names[positive]), auc=auc)


def _tests(card: Scorecard) -> list[str]:
    if len(card.rivals) == 1:
        return [TEST_OF_ONLY_ONE]
    return [TESTS_FROM_FOLDS if card.rivals[0].has_fold_scores else TESTS_FROM_ROWS, CORRECTED_WINNER]
