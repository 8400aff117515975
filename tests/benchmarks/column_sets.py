"""How often the interval of a difference between sets of columns holds the truth, and a useless column seems useful.

The truth is the difference, on 20,000 fresh rows, between the two models that learned from the whole simulated table.
"""

import argparse
import time
from functools import cache

import pandas as pd
import threadpoolctl
from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

from model.evaluate.added_value import Contest
from model.experiment.column_sets import narrowed
from model.experiment.tasks import ALL_ROWS
from tests.tables import fitted_here, patients, study_of, visits

FRESH_ROWS = 20_000
SETS = {"known": ["m0", "m1"], "useful": ["m0", "m1", "m2"], "useless": ["m0", "m1", "m3"]}
# Each maker takes a number of rows and a seed.
SETTINGS = {
    "independent": (200, lambda rows, seed: patients(rows, 0.7, seed=seed)),
    "grouped": (300, lambda rows, seed: visits(rows // 5, 5, 0.8, seed)),
}


@cache
def fresh_rows(setting):
    return SETTINGS[setting][1](FRESH_ROWS, 10**6)


def true_scores(result, fresh):
    study, is_sick = result.study, (fresh["state"] == "sick").to_numpy()
    model = study.data.model(result.final_spec("logistic"), ALL_ROWS)
    risks = model.predict(fresh[study.dataset.columns].to_numpy())[:, study.positive]
    return {
        "auc": roc_auc_score(is_sick, risks),
        "accuracy": accuracy_score(is_sick, risks > 0.5),
        "brier": brier_score_loss(is_sick, risks),
    }


def simulate(setting, seed):
    rows, make = SETTINGS[setting]
    study = study_of(make(rows, seed), ["logistic"], positive="sick")
    assert (study.dataset.groups is not None) == (setting == "grouped")
    results = {label: fitted_here(narrowed(study, columns)) for label, columns in SETS.items()}
    truths = {label: true_scores(result, fresh_rows(setting)) for label, result in results.items()}
    contest = Contest({label: (result, "logistic") for label, result in results.items()})
    for added in ("useful", "useless"):
        for key, truth in truths[added].items():
            gap = contest.difference("known", added, key)
            yield {
                "setting": setting,
                "added": added,
                "metric": key,
                "covered": gap.low <= truth - truths["known"][key] <= gap.high,
                "called useful": gap.high < 0 if key == "brier" else gap.low > 0,
                "width": gap.high - gap.low,
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=85, help="no table is begun after this much CPU time")
    seconds, lines, seed = parser.parse_args().seconds, [], 0
    threadpoolctl.threadpool_limits(1)
    while not seed or time.process_time() < seconds:
        lines += [line for setting in SETTINGS for line in simulate(setting, seed)]
        seed += 1
    print(f"{seed} tables for each setting")
    print(pd.DataFrame(lines).groupby(["setting", "added", "metric"]).mean().round(3).to_string())


if __name__ == "__main__":
    main()
