"""The verdict on where the best classifier goes wrong: at the user's threshold, or in its weakest class."""

import numpy as np

from model.evaluate.scorecard import Scorecard
from model.learn.catalogue import in_sentence
from model.words import percent, quoted, sentence

AT_THRESHOLD = (
    "With your threshold, {classifier} finds {found:,} of the {cases:,} rows of {name}, and wrongly flags {alarms:,} "
    "of the {others:,} others."
)
AT_DRAGGED_THRESHOLD = (
    "With your threshold, {classifier} finds {found:,} of the {cases:,} rows of {name}, and wrongly flags {alarms:,} "
    "of the {others:,} others (a little flattered, since the threshold was chosen on these results)."
)

NO_MISTAKE = "{classifier} made no mistake in any class."
WEAKNESS = "{weakness}."
WEAKNESS_WITH_REMEDY = (
    "{weakness}; flagging every row with a probability of {threshold:.2g} or more would find {recall}, and "
    "{precision} of the flags would be right."
)
MISSES_ONLY_ROW = "{classifier} is weakest on {name}, where it misses its only row"
FINDS_NONE_OF_FEW = "{classifier} is weakest on {name}, where it finds none of its {size} rows"
FINDS_SOME_OF_FEW = "{classifier} is weakest on {name}, where it finds {found} of its {size} rows"
FINDS_NONE_OF_MANY = "{classifier} is weakest on {name}, where it finds none of those rows"
FINDS_SOME_OF_MANY = "{classifier} is weakest on {name}, where it finds {recall} of those rows"

# Below this, a percentage would look more exact than it is.
MANY_ROWS = 30
WORTHWHILE_RECALL = 0.05


def at_threshold(card: Scorecard, best: str) -> str:
    threshold, positive = card.study.recipe.viewing.threshold, card.study.positive
    if threshold is None or positive is None:
        return ""
    confusion, negative = card.predictions[best].confusion.round().astype(int), 1 - positive
    return sentence(
        AT_DRAGGED_THRESHOLD if threshold.rule == "dragged" else AT_THRESHOLD,
        classifier=in_sentence(best),
        name=quoted(card.study.dataset.class_names[positive]),
        found=confusion[positive, positive],
        cases=confusion[positive].sum(),
        alarms=confusion[negative, positive],
        others=confusion[negative].sum(),
    )


def weakest_class(card: Scorecard, best: str) -> str:
    study, predictions = card.study, card.predictions[best]
    worst = int(np.nanargmin(predictions.class_scores["recall"]))
    recall, size = predictions.class_scores["recall"][worst], round(predictions.confusion[worst].sum())
    if recall == 1:
        return sentence(NO_MISTAKE, classifier=in_sentence(best))
    weakness = _weakness(best, study.dataset.class_names[worst], recall, size)
    if worst == study.positive and card.metric.key == "auc":
        share = study.target.counts[worst] / len(study.target.rows)
        sweep = predictions.sweep(worst)
        at = sweep.index_at(float(f"{share:.2g}"))
        if sweep.recall[at] > recall + WORTHWHILE_RECALL:
            return sentence(
                WEAKNESS_WITH_REMEDY,
                weakness=weakness,
                threshold=share,
                recall=percent(sweep.recall[at]),
                precision=percent(sweep.precision[at]),
            )
    return sentence(WEAKNESS, weakness=weakness)


def _weakness(best: str, class_name: str, recall: float, size: int) -> str:
    found = round(recall * size)
    if size >= MANY_ROWS:
        template = FINDS_SOME_OF_MANY if recall else FINDS_NONE_OF_MANY
    elif size > 1:
        template = FINDS_SOME_OF_FEW if found else FINDS_NONE_OF_FEW
    else:
        template = MISSES_ONLY_ROW
    return template.format(
        classifier=in_sentence(best), name=quoted(class_name), found=found, size=size, recall=percent(recall)
    )
