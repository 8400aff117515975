"""The name of a study's kind of validation, as it stands inside a sentence."""

from model.experiment.study import Study
from model.experiment.subgroups import site_column
from model.words import counted, quoted

FOLDS = "{dealt} {folds}-fold cross-validation"
REPEATED_FOLDS = "{dealt} {folds}-fold cross-validation, repeated {repeats} times"
HOLDOUT = "a stratified hold-out of {share:.0%}"
UNSTRATIFIED_HOLDOUT = "an unstratified hold-out of {share:.0%}"
LEAVE_ONE_OUT = "leave-one-out cross-validation"
LEAVE_ONE_GROUP_OUT = "leave-one-group-out cross-validation"
LEAVE_ONE_SITE_OUT = "leave-one-group-out cross-validation by {column}"
FORWARD = "forward validation in time over {periods}"
TEST_FILE = "the separate test file {file}"


def scheme_name(study: Study) -> str:
    folds = study.folds
    match folds.scheme:
        case "folds":
            template = REPEATED_FOLDS if folds.repeats > 1 else FOLDS
            dealt = "unstratified" if study.is_unstratified else "stratified"
            return template.format(dealt=dealt, folds=folds.per_repeat, repeats=folds.repeats)
        case "holdout":
            template = UNSTRATIFIED_HOLDOUT if study.is_unstratified else HOLDOUT
            return template.format(share=study.recipe.fitting.validation.holdout)
        case "loo" if site := site_column(study):
            return LEAVE_ONE_SITE_OUT.format(column=quoted(site))
        case "loo":
            return LEAVE_ONE_OUT if study.dataset.groups is None else LEAVE_ONE_GROUP_OUT
        case "time":
            return FORWARD.format(periods=counted(folds.per_repeat, "test period"))
        case "test":
            return TEST_FILE.format(file=study.tested_table.origin.name)
