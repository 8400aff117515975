"""A small neural network."""

from typing import Any

from model.learn.classifier import Classifier, Estimator, Setting, Training


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    from sklearn.neural_network import MLPClassifier

    training, note = training.at_most(100_000)
    model = MLPClassifier(
        (settings["units"],),
        alpha=settings["penalty"],
        # On few rows, whole-table steps converge far sooner.
        solver="lbfgs" if len(training) < 1_000 else "adam",
        learning_rate_init=0.003,
        max_iter=max(20, min(150, 1_000_000 // len(training))),
        tol=1e-3,
        random_state=training.seed,
    )
    if model.solver == "adam":
        # This solver divides the penalty by the rows of a batch, and the other by all rows.
        model.alpha *= 200 / len(training)
    model.fit(training.matrix, training.classes, training.weights)
    return Estimator(lambda matrix: training.smoothed(model.predict_proba(matrix), len(training)), note)


NEURAL = Classifier(
    "neural",
    "Neural network",
    "Combines the columns in one hidden layer of simple units, and classifies by those.",
    "hard",
    "scaled",
    _fit,
    (
        Setting("units", "Hidden units", "More units can follow more detail.", 64, 1, 1_000, tuning=(4, 16, 64, 128)),
        Setting(
            "penalty",
            "Penalty on weights",
            "Higher values guard against overfitting.",
            3.0,
            0,
            1_000,
            tuning=(0.1, 0.3, 1.0, 3.0, 10.0, 30.0),
        ),
    ),
    takes_article=True,
    cost=11,
    method="one hidden layer, penalised by ridge",
)
