"""How often the audit brings a trap's score back to the truth, and how often it troubles a clean table.

The headline is the best mean AUC of a small comparison. The truth is the headline of the same table, without the
audit, after the corrections of an analyst who knows how the table was made.
"""

import argparse
import math
import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import pandas as pd
import threadpoolctl

from model.evaluate.scorecard import Scorecard
from model.experiment.study import Study
from model.recipe import ColumnEdit, Validation
from tests.tables import audited_here, fitted_here, study_of
from tests.traps import CLEAN, TRAPS, Trap

CLASSIFIERS = ("logistic", "knn", "boosting")
VALIDATION = Validation(folds=5)
# With a few dozen groups, another deal alone moves the AUC by about 0.035, so those studies are dealt several times.
GROUPED_VALIDATION = Validation(folds=5, repeats=4)
TOLERANCE = 0.05
LOSS = 0.02


def start_worker():
    warnings.simplefilter("ignore")
    # For the libraries that load later.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpoolctl.threadpool_limits(1)


def headline(study):
    if study.dataset.groups is not None and study.folds.scheme == "folds":
        study = Study.of(replace(study.draft, recipe=study.recipe.but(validation=GROUPED_VALIDATION)))
    return max(rival.scores["auc"] for rival in Scorecard(fitted_here(study)).rivals)


def headline_after(study, known_study, known_headline):
    """The headline, without fitting again if the rows, columns and folds are those of a known study."""
    return known_headline if study.data.is_same_as(known_study.data) else headline(study)


def corrected(trap):
    """The analyst's study. Every role is given, so the data check decides nothing."""
    frame = trap.frame.drop(columns=list(trap.dropped_columns))
    roles = dict.fromkeys(frame.columns[:-1], "feature")
    if trap.groups is not None:
        frame.insert(0, "true group", trap.groups)
        roles["true group"] = "group"
    if trap.time is not None:
        roles[trap.time] = "time"
    columns = {name: ColumnEdit(role=role) for name, role in roles.items()}
    frame = frame.drop(index=list(trap.dropped_rows))
    return study_of(frame, CLASSIFIERS, validation=VALIDATION, columns=columns, copies_together=False)


def try_trap(kind, seed):
    trap = TRAPS[kind](seed)
    true_study, unaudited = corrected(trap), study_of(trap.frame, CLASSIFIERS, validation=VALIDATION)
    truth = headline(true_study)
    before = headline_after(unaudited, true_study, truth)
    audited, doubts = audited_here(unaudited)
    after = headline_after(audited, unaudited, before)
    figures = [after, *(doubt.cautious for doubt in doubts)]
    return {
        "seed": seed,
        "form": trap.form,
        "truth": truth,
        "headline": after,
        "harmful": before - truth > TOLERANCE,
        "holds": any(abs(figure - truth) <= TOLERANCE for figure in figures),
        # The side on which the nearest figure lies.
        "side": "high" if min(figures, key=lambda figure: abs(figure - truth)) > truth else "low",
        "doubts": described(doubts),
    }


def try_clean(kind, seed):
    frame = CLEAN[kind](seed)
    plain = corrected(Trap(frame, kind))
    truth = headline(plain)
    audited, doubts = audited_here(study_of(frame, CLASSIFIERS, validation=VALIDATION))
    loses = truth - headline_after(audited, plain, truth) >= LOSS
    return {"seed": seed, "loses": loses, "asked": bool(doubts), "kinds": [doubt.kind for doubt in doubts]}


def described(doubts):
    return ", ".join(f"{doubt.kind} {doubt.cautious:.2f} or {doubt.trusting:.2f}" for doubt in doubts) or "no doubt"


def trap_summary(tables):
    harmful = tables[tables["harmful"]]
    summary = f"{tables['holds'].mean():.1%} of {len(tables)} hold; {len(harmful)} are harmful"
    return f"{summary}, and {harmful['holds'].mean():.1%} of those hold" if len(harmful) else summary


def misses(tables):
    return [
        f"too {miss.side}: seed {miss.seed} ({miss.form}), {miss.headline:.2f} for {miss.truth:.2f}; {miss.doubts}"
        for miss in tables[~tables["holds"]].sort_values(["side", "seed"]).itertuples()
    ]


def clean_summary(tables):
    return f"{tables['loses'].mean():.1%} of {len(tables)} lose {LOSS} or more; {tables['asked'].mean():.1%} are asked"


def troubles(tables):
    seeds = {"lose": tables.loc[tables["loses"], "seed"]}
    for kind, asked in tables.explode("kinds").groupby("kinds"):
        seeds[f"asked about {kind}"] = asked["seed"].unique()
    return [f"{trouble}: seeds {', '.join(map(str, found))}" for trouble, found in seeds.items() if len(found)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=[*TRAPS, "clean"], help="traps, clean kinds, or clean for all")
    parser.add_argument("--tables", type=int, default=100, help="tables for each kind of trap, and as many clean ones")
    parser.add_argument("--first-seed", type=int, default=0, help="to draw tables that the audit was not tuned on")
    options = parser.parse_args()
    if unknown := set(options.kinds) - {*TRAPS, *CLEAN, "clean"}:
        parser.error(f"{min(unknown)} is not one of {', '.join([*TRAPS, *CLEAN])} or clean")
    trap_kinds = [kind for kind in TRAPS if kind in options.kinds]
    clean_kinds = [kind for kind in CLEAN if kind in options.kinds or "clean" in options.kinds]
    clean_each = math.ceil(options.tables * len(TRAPS) / len(CLEAN))
    parts = (
        ("All traps", trap_kinds, options.tables, try_trap, trap_summary, misses),
        ("All clean tables", clean_kinds, clean_each, try_clean, clean_summary, troubles),
    )
    with ProcessPoolExecutor(2, initializer=start_worker) as workers:
        for title, chosen, count, attempt, summary, details in parts:
            seeds, results = range(options.first_seed, options.first_seed + count), []
            for kind in chosen:
                tables = pd.DataFrame(workers.map(partial(attempt, kind), seeds))
                print(f"{kind}: {summary(tables)}", *details(tables), sep="\n  ", flush=True)
                results.append(tables)
            if results:
                print(f"{title}: {summary(pd.concat(results))}\n", flush=True)


if __name__ == "__main__":
    main()
