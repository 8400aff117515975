"""One decision tree, a forest of them, and boosting."""

from dataclasses import replace
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training


def _fit_tree(training: Training, settings: dict[str, Any]) -> Estimator:
    from sklearn.tree import DecisionTreeClassifier

    training, note = training.at_most(300_000)
    model = DecisionTreeClassifier(
        max_depth=settings["depth"],
        min_samples_leaf=settings["leaf"],
        min_impurity_decrease=settings["pruning"] * np.log10(len(training)) / 3 / len(training),
        random_state=training.seed,
    ).fit(training.matrix, training.classes, training.weights)
    by_node = training.smoothed(model.tree_.value[:, 0], model.tree_.n_node_samples[:, None])
    return Estimator(lambda matrix: by_node[model.apply(matrix)], note, tree=model.tree_)


def _fit_forest(training: Training, settings: dict[str, Any]) -> Estimator:
    rows, width = training.matrix.shape
    drawn = int(min(rows, max(1_000, 0.6 * rows), max(10_000, rows / 20)))
    random, trees = np.random.RandomState(training.seed), []
    tried = int(np.clip(settings["breadth"] * np.sqrt(width), 1, width))
    for _ in range(max(10, settings["trees"] // 4) if training.is_trial else settings["trees"]):
        times = np.bincount(random.randint(0, rows, drawn))
        bag = np.flatnonzero(times)
        weights = times[bag] * (1.0 if training.weights is None else training.weights[bag])
        sample = replace(training, matrix=training.matrix[bag], classes=training.classes[bag], weights=weights)
        trees.append(grown_tree(sample, training.class_count, tried, settings["leaf"], random))

    def predict(matrix: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(matrix), training.class_count))
        for tree in trees:
            votes += tree.predict(matrix)
        return training.smoothed(votes / len(trees), len(trees))

    return Estimator(predict, "Each tree learned from a small sample of the rows." if drawn < 0.5 * rows else "")


def grown_tree(sample: Training, class_count: int, tried: int, leaf: int, random: np.random.RandomState) -> Any:
    """What `DecisionTreeClassifier.fit` builds. Its checks of the input take as long as a small tree."""
    from sklearn.tree import _criterion, _splitter, _tree

    class_counts = np.array([class_count], np.intp)
    splitter = _splitter.BestSplitter(_criterion.Gini(1, class_counts), tried, leaf, 0.0, random, None)
    tree = _tree.Tree(sample.matrix.shape[1], class_counts, 1)
    builder = _tree.DepthFirstTreeBuilder(splitter, 2 * leaf, leaf, 0.0, 2**31 - 1, 0.0)
    builder.build(tree, np.asfortranarray(sample.matrix), sample.classes[:, None].astype(float), sample.weights, None)
    return tree


def boosted(training: Training, rounds: int, parameters: dict[str, Any]) -> Any:
    import lightgbm

    binary = training.class_count == 2
    common = {
        "objective": "binary" if binary else "multiclass",
        "num_class": 1 if binary else training.class_count,
        "min_data_in_bin": 1 if len(training) < 500 else 3,
        "min_gain_to_split": 0.01,
        "histogram_pool_size": 128,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": training.seed,
        "verbose": -1,
    }
    data = lightgbm.Dataset(training.matrix, training.classes, weight=training.weights)
    return lightgbm.train(common | parameters, data, rounds, keep_training_booster=True)


def both_classes(shares: np.ndarray) -> np.ndarray:
    """With two classes, LightGBM speaks only of the second."""
    return np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares


def _fit_boosting(training: Training, settings: dict[str, Any]) -> Estimator:
    # Every round grows a tree for each class.
    training, note = training.at_most(max(20_000, 5_000_000 // training.class_count))
    rows, width = training.matrix.shape
    parameters = {
        "learning_rate": settings["rate"],
        "num_leaves": settings["leaves"],
        "min_data_in_leaf": int(np.clip(rows // 25, 2, 20)),
        # Unbounded, the first steps for a rare class are huge, and training diverges.
        "max_delta_step": 8.0,
        "lambda_l2": 0.01,
        "feature_fraction": float(np.clip(8 / width, 0.5 if width < 1_000 else 0.1, 1)),
        "max_bin": 63 if rows < 20_000 else 255,
    }
    booster = boosted(training, settings["rounds"], parameters)

    def predict(matrix: np.ndarray) -> np.ndarray:
        return both_classes(booster.predict(matrix, num_threads=1))

    return Estimator(predict, note, gains=booster.feature_importance("gain"))


def _leaf(default: int, tuning: tuple[int, ...]) -> Setting:
    sentence = "The fewest training rows that an answer may rest on. Higher values guard against overfitting."
    return Setting("leaf", "Smallest leaf", sentence, default, 1, 10_000, tuning=tuning)


TREE = Classifier(
    "tree",
    "Decision tree",
    "Asks a series of yes-or-no questions about single columns.",
    "easy",
    "coded",
    _fit_tree,
    (
        Setting(
            "depth",
            "Most questions (depth)",
            "The most questions in a row.",
            30,
            1,
            100,
            tuning=(1, 2, 3, 4, 6, 8, 12, 30),
        ),
        _leaf(2, (1, 2, 5, 10, 20)),
        Setting(
            "pruning",
            "Pruning",
            "How much a question must help to be kept. At 0, the tree grows until it fits every row.",
            1.5,
            0,
            100,
            tuning=(0.0, 0.5, 1.5, 3.0),
        ),
    ),
    shows="rules",
    takes_article=True,
    cost=2,
)

FOREST = Classifier(
    "forest",
    "Random forest",
    "Grows many different decision trees, and lets them vote.",
    "hard",
    "coded",
    _fit_forest,
    (
        _leaf(1, (1, 2, 4, 8, 16)),
        Setting(
            "breadth",
            "Columns tried",
            "How many columns each question may choose from, in multiples of the square root of their number.",
            1.0,
            0.1,
            100,
            tuning=(0.5, 1.0, 1.5, 2.5),
        ),
        Setting("trees", "Trees", "More trees give steadier answers, and take longer.", 60, 10, 2_000),
    ),
    takes_article=True,
    cost=10,
)

BOOSTING = Classifier(
    "boosting",
    "Gradient boosting",
    "Adds small trees one by one, each correcting the mistakes of those before (LightGBM).",
    "hard",
    "coded",
    _fit_boosting,
    (
        Setting("rounds", "Rounds", "How many trees are added.", 70, 1, 5_000, tuning=(20, 40, 70, 150)),
        Setting(
            "rate", "Step size", "How much each tree may correct.", 0.15, 0.001, 1, tuning=(0.04, 0.08, 0.15, 0.25)
        ),
        Setting("leaves", "Leaves", "The size of each tree.", 31, 2, 1_000, tuning=(3, 6, 12, 31)),
    ),
    cost=6,
)
