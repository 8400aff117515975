"""Is the ensemble's score as honest as the others', and do chances of 80% come true? On noise, and on signal."""

import sys
from functools import partial

import numpy as np
import pandas as pd

from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.run import finish, gather
from model.experiment.tasks import ALL_ROWS, predict_rows
from model.metrics import auc
from model.watch import Watch
from tests.tables import patients, study_of

ROWS, NEW_ROWS = 200, 2_000


def trial(pool, shift, seed):
    """For each classifier: what the comparison says of it, and what it then does on new rows."""
    study = study_of(patients(ROWS, shift, one_in=3, seed=seed))
    card, new = Scorecard(finish(study, pool)), patients(NEW_ROWS, shift, one_in=3, seed=10_000 + seed)
    names, sick = [rival.name for rival in card.rivals], study.dataset.class_names.index("sick")
    values, is_sick = new.drop(columns="state").to_numpy(), (new["state"] == "sick").to_numpy()
    calls = [partial(predict_rows, card.result.final_spec(name), ALL_ROWS, values) for name in names]
    for name, answers in zip(names, gather(study.data, calls, pool, Watch()), strict=True):
        chances, scores, (low, high) = answers[:, sick], card.predictions[name].scores, card.intervals[name]["auc"]
        is_right, sureness = (chances >= 0.5) == is_sick, np.maximum(chances, 1 - chances)
        near = abs(sureness - 0.8) < 0.05
        yield {
            "classifier": name,
            "auc_excess": scores["auc"] - auc(is_sick, chances),
            "accuracy_excess": scores["accuracy"] - is_right.mean(),
            "covered": low <= auc(is_sick, chances) <= high,
            "beats_guessing": name in card.beats_guessing,
            "said_80": near.sum(),
            "came_true": is_right[near].sum(),
        }


def main(tables):
    with Pool() as pool:
        for kind, shift in (("noise", 0.0), ("signal", 0.8)):
            lines = pd.DataFrame([line for seed in range(tables) for line in trial(pool, shift, seed)])
            means, errors = lines.groupby("classifier").mean(), lines.groupby("classifier").sem()
            means["came_true"] /= means["said_80"]
            means.insert(1, "its_error", errors["auc_excess"])
            print(f"{kind}, {tables} tables\n{means.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
