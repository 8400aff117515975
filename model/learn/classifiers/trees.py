"""One decision tree, a forest of them, and boosting."""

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
    """scikit-learn's trees, bagged here: its forest spends a third of the time on checking and cloning each."""
    from sklearn.tree import DecisionTreeClassifier

    rows, width = training.matrix.shape
    drawn = int(min(rows, max(1_000, 0.6 * rows), max(10_000, rows / 20)))
    random, trees = np.random.RandomState(training.seed), []
    tried = int(np.clip(settings["breadth"] * np.sqrt(width), 1, width))
    for _ in range(max(10, settings["trees"] // 4) if training.is_trial else settings["trees"]):
        bag, times = np.unique(random.randint(0, rows, drawn), return_counts=True)
        weights = times * (1.0 if training.weights is None else training.weights[bag])
        tree = DecisionTreeClassifier(min_samples_leaf=settings["leaf"], max_features=tried, random_state=random)
        trees.append(tree.fit(np.asfortranarray(training.matrix[bag]), training.classes[bag], weights, False))

    def predict(matrix: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(matrix), training.class_count))
        for tree in trees:
            # A bag can lack a rare class.
            known = slice(None) if tree.n_classes_ == training.class_count else tree.classes_
            votes[:, known] += tree.tree_.predict(matrix)
        return training.smoothed(votes / len(trees), len(trees))

    return Estimator(predict, "Each tree learned from a small sample of the rows." if drawn < 0.5 * rows else "")


def _fit_boosting(training: Training, settings: dict[str, Any]) -> Estimator:
    import lightgbm

    # Every round grows a tree for each class.
    training, note = training.at_most(max(20_000, 5_000_000 // training.class_count))
    (rows, width), binary = training.matrix.shape, training.class_count == 2
    parameters = {
        "objective": "binary" if binary else "multiclass",
        "num_class": 1 if binary else training.class_count,
        "learning_rate": settings["rate"],
        "num_leaves": settings["leaves"],
        "min_data_in_leaf": int(np.clip(rows // 25, 2, 20)),
        "min_data_in_bin": 1 if rows < 500 else 3,
        "min_gain_to_split": 0.01,
        # Unbounded, the first steps for a rare class are huge, and training diverges.
        "max_delta_step": 8.0,
        "lambda_l2": 0.01,
        "feature_fraction": float(np.clip(8 / width, 0.5 if width < 1_000 else 0.1, 1)),
        "max_bin": 63 if rows < 20_000 else 255,
        "histogram_pool_size": 128,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": training.seed,
        "verbose": -1,
    }
    data = lightgbm.Dataset(training.matrix, training.classes, weight=training.weights)
    booster = lightgbm.train(parameters, data, settings["rounds"], keep_training_booster=True)

    def predict(matrix: np.ndarray) -> np.ndarray:
        shares = np.asarray(booster.predict(matrix, num_threads=1))
        return np.column_stack([1 - shares, shares]) if binary else shares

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
        Setting("trees", "Trees", "More trees give steadier answers, and take longer.", 100, 10, 2_000),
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
