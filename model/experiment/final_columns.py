"""The columns that the models for new rows keep. One more fit finds them, so that reports need none."""

from collections.abc import Sequence
from functools import partial

from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import attempt
from model.experiment.tasks import BEST_COLUMNS, final_columns
from model.experiment.worker import Failure
from model.watch import StoppedError, Watch


def choosers(result: Result) -> dict[str, str]:
    """Whatever chose columns in every scored fold, with a classifier whose outcomes record them."""
    found: dict[str, str] = {}
    for name, outcomes in result.outcomes.items():
        by_fold = [outcomes[fold].columns for fold in result.scored_folds(name)]
        for chooser in (name, BEST_COLUMNS):
            if by_fold and all(chooser in columns for columns in by_fold):
                found.setdefault(chooser, name)
    return found


def find_final_columns(
    result: Result, earlier: Sequence[Result], pool: Pool, watch: Watch
) -> dict[str, tuple[str, ...]]:
    study, columns = result.study, dict[str, tuple[str, ...]]()
    wanted = {chooser: study.specs.get(chooser) for chooser in choosers(result)}
    for other in earlier:
        if other.study.data.key == study.data.key and other.versions == result.versions:
            for chooser, spec in wanted.items():
                if chooser in other.final_columns and other.study.specs.get(chooser) == spec:
                    columns[chooser] = other.final_columns[chooser]
    lacking = [chooser for chooser in wanted if chooser not in columns]
    if not lacking or watch.stopped:
        return columns
    calls = [partial(final_columns, wanted[chooser]) for chooser in lacking]
    try:
        answers = attempt(study.data, calls, pool, watch, "Choosing columns from all rows")
    except StoppedError:
        return columns
    return columns | {name: own for name, own in zip(lacking, answers, strict=True) if not isinstance(own, Failure)}
