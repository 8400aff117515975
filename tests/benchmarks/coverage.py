"""How often the 95% intervals hold the truth, and how often the verdict finds a winner.

The truth is the score, on 20,000 fresh rows, of the classifier that learned from the whole simulated table.
"""

import argparse
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pandas as pd
import threadpoolctl
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from model.evaluate.scorecard import Scorecard
from model.experiment.tasks import ALL_ROWS
from model.recipe import STANDARD
from tests.tables import fitted_here, patients, study_of, visits

FRESH_ROWS = 20_000
# Each maker takes a number of rows and a seed.
SETTINGS = {
    "small": (60, lambda rows, seed: patients(rows, 0.8, seed=seed)),
    "moderate signal": (200, lambda rows, seed: patients(rows, 0.5, seed=seed)),
    "rare class": (1_000, lambda rows, seed: patients(rows, 0.5, 20, seed)),
    "nearly separable": (150, lambda rows, seed: patients(rows, 2.4, seed=seed)),
    "grouped": (200, lambda rows, seed: visits(rows // 5, 5, 1.0, seed)),
    "noise": (80, lambda rows, seed: patients(rows, 0, seed=seed)),
    "noise, rare class": (400, lambda rows, seed: patients(rows, 0, 20, seed)),
    "noise, grouped": (200, lambda rows, seed: visits(rows // 5, 5, 0, seed)),
}


def simulate(setting, seed):
    warnings.simplefilter("ignore")
    threadpoolctl.threadpool_limits(1)
    rows, make = SETTINGS[setting]
    study = study_of(make(rows, seed), STANDARD, positive="sick", calibrate=False)
    card = Scorecard(fitted_here(study))
    lines = [{"classifier": rival.name, "winner": bool(card.beats_guessing)} for rival in card.rivals]
    if not setting.startswith("noise"):
        fresh = make(FRESH_ROWS, 10**6 + seed)
        values, is_sick = fresh[study.dataset.columns].to_numpy(), (fresh["state"] == "sick").to_numpy()
        for line in lines:
            name = line["classifier"]
            probabilities = study.data.model(study.specs[name], ALL_ROWS).predict(values)
            flagged = probabilities.argmax(1) == study.positive
            truths = {"accuracy": accuracy_score(is_sick, flagged), "f1": f1_score(is_sick, flagged)}
            truths["auc"] = roc_auc_score(is_sick, probabilities[:, study.positive])
            for key, truth in truths.items():
                low, high = card.intervals[name][key]
                line |= {key: low - 1e-9 <= truth <= high + 1e-9, f"{key} width": high - low}
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=list(SETTINGS))
    parser.add_argument("--tables", type=int, default=200, help="simulated tables for each setting")
    options = parser.parse_args()
    with ProcessPoolExecutor() as workers:
        for setting in options.settings:
            tables = workers.map(partial(simulate, setting), range(options.tables))
            each = pd.DataFrame(line for lines in tables for line in lines).groupby("classifier").mean()
            parts = [
                f"{key} {each[key].mean():.1%} (lowest {each[key].min():.1%}, {each[key].idxmin()}; "
                f"width {each[f'{key} width'].mean():.2f})"
                for key in ("accuracy", "f1", "auc")
                if key in each
            ]
            print(f"{setting}: a winner in {each['winner'].mean():.1%}", *parts, sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
