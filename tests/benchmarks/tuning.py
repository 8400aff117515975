"""Tuned against untuned, and against scikit-learn's nested `RandomizedSearchCV` on all cores.

    python -m tests.benchmarks.tuning FILE TARGET [FILE TARGET ...]

The peer gets the same outer folds, ranges and number of trials, with five inner folds.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import (
    compose,
    ensemble,
    impute,
    linear_model,
    model_selection,
    neighbors,
    pipeline,
    preprocessing,
    svm,
    tree,
)

from model.data.read import read_table
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.run import finish
from model.experiment.study import Draft, Source, Study
from model.learn.catalogue import CATALOGUE, with_tuned
from model.recipe import ModelSpec, Recipe
from model.watch import Watch


def peers(width):
    """Each estimator, with its names for Tenfold's settings."""
    ranges = {key: {own.key: list(own.tuning) for own in CATALOGUE[key].settings} for key in CATALOGUE}
    tried = sorted({int(np.clip(breadth * width**0.5, 1, width)) for breadth in ranges["forest"]["breadth"]})
    boosting = {"max_iter": "rounds", "learning_rate": "rate", "max_leaf_nodes": "leaves"}
    return {
        "logistic": (linear_model.LogisticRegression(max_iter=5_000), {"C": ranges["logistic"]["c"]}),
        "knn": (
            neighbors.KNeighborsClassifier(),
            {"n_neighbors": ranges["knn"]["k"], "weights": ["uniform", "distance"]},
        ),
        "tree": (
            tree.DecisionTreeClassifier(random_state=0),
            {"max_depth": ranges["tree"]["depth"], "min_samples_leaf": ranges["tree"]["leaf"]},
        ),
        "svm": (svm.SVC(), {"C": ranges["svm"]["c"], "gamma": [gamma / width for gamma in ranges["svm"]["gamma"]]}),
        "forest": (
            ensemble.RandomForestClassifier(random_state=0),
            {"min_samples_leaf": ranges["forest"]["leaf"], "max_features": tried},
        ),
        "boosting": (
            ensemble.HistGradientBoostingClassifier(random_state=0),
            {name: ranges["boosting"][key] for name, key in boosting.items()},
        ),
    }


def nested_search(study, key):
    dataset = study.dataset
    numbers = [index for index, feature in enumerate(dataset.features) if feature.levels is None]
    prepare = compose.make_column_transformer(
        (pipeline.make_pipeline(impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler()), numbers),
        remainder=preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    estimator, ranges = peers(len(dataset.features))[key]
    search = model_selection.RandomizedSearchCV(
        pipeline.Pipeline([("prepare", prepare), ("model", estimator)]),
        {f"model__{name}": values for name, values in ranges.items()},
        n_iter=study.recipe.fitting.trials,
        random_state=0,
    )
    folds = [(study.folds.train(index), study.folds.test(index)) for index in range(len(study.folds))]
    return np.mean(
        model_selection.cross_val_predict(search, dataset.values, dataset.classes, cv=folds, n_jobs=-1)
        == dataset.classes
    )


def compare(path, target, keys, with_peer, pool):
    table = read_table(Path(path))
    recipe = Recipe().but(target=table.find(target), classifiers=tuple(map(ModelSpec, keys)))
    study, started = Study.of(Draft.of(Source(table), with_tuned(recipe))), time.perf_counter()
    scores = Scorecard(finish(study, pool, Watch())).predictions
    line = {"table": Path(path).stem, "seconds": time.perf_counter() - started}
    for name, ending in (("untuned", ""), ("tuned", "+tuned")):
        line |= {
            f"{name} {metric}": np.mean([scores[key + ending].scores[metric] for key in keys])
            for metric in ("accuracy", "log_loss")
        }
    if with_peer:
        started = time.perf_counter()
        line["peer accuracy"] = np.mean([nested_search(study, key) for key in keys])
        line["peer seconds"] = time.perf_counter() - started
    print(", ".join(f"{key} {value:.3f}" if key != "table" else value for key, value in line.items()), flush=True)
    return line


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", metavar="FILE TARGET")
    parser.add_argument("--classifiers", default="logistic,knn,tree,svm,forest,boosting")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with Pool() as pool:
        pairs = zip(options.tables[::2], options.tables[1::2], strict=True)
        lines = [
            compare(path, target, options.classifiers.split(","), not options.no_peer, pool) for path, target in pairs
        ]
    print(pd.DataFrame(lines).mean(numeric_only=True).round(3).to_string())


if __name__ == "__main__":
    main()
