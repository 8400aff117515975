"""Made-up tables for the tests and benchmarks."""

from pathlib import Path

import numpy as np
import pandas as pd

from model.data.read import read_pasted
from model.experiment.audit.trial import audited, further_doubts
from model.experiment.ledger import Ledger
from model.experiment.study import Draft, Source, Study
from model.experiment.tasks import fit_fold
from model.recipe import LeftOut, ModelSpec, Recipe

ROOT = Path(__file__).resolve().parent.parent


def patients(rows=200, shift=1.0, one_in=2, seed=0, columns=6):
    """Measurements `m0`, `m1`…; one row in `one_in` is sick, and shifted in the first three."""
    random = np.random.default_rng(seed)
    sick = random.permutation(rows) % one_in == 0
    values = random.normal(size=(rows, columns)) + shift * np.outer(sick, np.arange(columns) < 3)
    frame = pd.DataFrame(values.round(4), columns=[f"m{index}" for index in range(columns)])
    return frame.assign(state=np.where(sick, "sick", "well"))


def visits(subjects=40, each=5, shift=1.0, seed=0):
    """Several similar rows for each patient, who has one class."""
    people = patients(subjects, shift, seed=seed)
    frame = people.loc[people.index.repeat(each)].rename_axis("patient").reset_index()
    measured = frame.columns[1:-1]
    frame[measured] += np.random.default_rng([seed, 1]).normal(0, 0.4, (len(frame), len(measured))).round(4)
    return frame.round(4).assign(patient="P" + frame["patient"].astype(str))


def mixed(rows=300, seed=0, classes=2, numbers=4, categories=2):
    """Numbers and categories with a few gaps, and a class that depends on some of each."""
    random = np.random.default_rng(seed)
    columns = {f"n{index}": random.normal(50, 10, rows).round(2) for index in range(numbers)}
    levels = np.array(["north", "south", "east", "west", "centre"])
    columns |= {f"c{index}": levels[random.integers(0, 5, rows)] for index in range(categories)}
    score = columns["n0"] - columns["n1"] + 0.06 * (columns["n2"] - 50) ** 2 + 15 * (columns["c0"] == "south")
    ranks = (score + random.normal(0, 8, rows)).argsort().argsort()
    names = np.array(["no", "yes"] if classes == 2 else [f"kind {index}" for index in range(classes)])
    frame = pd.DataFrame(columns).assign(outcome=names[ranks * classes // rows])
    frame.loc[random.random(rows) < 0.03, "n1"] = np.nan
    return frame


def records(rows):
    """Thirty columns of all kinds, as a database would export them."""
    frame, random = mixed(rows, numbers=10, categories=8), np.random.default_rng(1)
    more = {f"ratio {index}": random.random(rows).round(6) for index in range(4)}
    more |= {f"count {index}": random.poisson(30, rows) for index in range(4)}
    more["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1_500, rows), "D")
    more["shop"] = np.char.add("Shop no. ", random.integers(0, 2_000, rows).astype(str))
    more["order"] = np.char.add("A", random.permutation(rows).astype(str))
    return frame.drop(columns="outcome").assign(**more, outcome=frame["outcome"])


def table_of(frame):
    return read_pasted(frame.to_csv(index=False))


def draft_of(frame, keys=None, test=None, **choices):
    """The last column is the target."""
    recipe = Recipe().but(**{"target": frame.columns[-1]} | choices)
    if keys is not None:
        recipe = recipe.but(classifiers=tuple(ModelSpec(key) if isinstance(key, str) else key for key in keys))
    table = table_of(frame)
    return Draft.of(Source(table, None if test is None else read_pasted(test.to_csv(index=False), like=table)), recipe)


def study_of(frame, keys=None, **choices):
    return Study.of(draft_of(frame, keys, **choices))


def fitted_here(study):
    """A result from this process, without workers."""
    ledger = Ledger(study, ())
    for data, tasks in ledger.lacking(study.specs):
        for spec, fold in tasks:
            ledger.enter(data, spec, fold, fit_fold(spec, fold, data))
    ledger.close(study.specs)
    return ledger.result(is_running=False)


def audited_here(study):
    """The audited study and its doubts, from this process."""

    def runner(data, calls):
        return [call(data) for call in calls]

    study = audited(study, runner)
    return study, [*study.draft.review.doubts, *further_doubts(study, runner)]


def at_positions(*rows):
    """Rows to leave out, by position."""
    return (LeftOut((), ("",) * len(rows), tuple(map(int, rows))),)
