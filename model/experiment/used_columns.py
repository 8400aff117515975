"""The columns that a model for new rows reads. Its answers are the same whatever the others hold."""

from functools import partial

from model.experiment.pool import Pool
from model.experiment.result import Result
from model.experiment.run import gather
from model.experiment.tasks import columns_read
from model.learn.catalogue import FITTABLE, title
from model.watch import Watch


def used_columns(result: Result, name: str, pool: Pool, watch: Watch) -> list[str]:
    """In the table's order. `file_columns` turns computed ones into their inputs.

    It may take a fit, which the worker keeps for the predictions, so the window calls it in a job.
    """
    study, spec = result.study, result.final_spec(name)
    classifier = FITTABLE[spec.key]
    if not (study.data.options.best_columns or classifier.chooses_columns or classifier.shows == "rules"):
        return study.dataset.columns
    (read,) = gather(study.data, [partial(columns_read, spec)], pool, watch, f"Fitting {title(name)} to all rows")
    return [column for column in study.dataset.columns if column in read]
