"""The support vector machine, with probabilities calibrated on rows that it did not learn from."""

from collections.abc import Callable
from typing import Any

import numpy as np

from model.learn.classifier import Classifier, Estimator, Setting, Training
from model.learn.nearest import squared_distances
from model.splits import inner_folds, stratified_sample

MOST_EXACT_ROWS = 25_000
MOST_APPROXIMATED_ROWS = 100_000
LANDMARKS, ROWS_AT_ONCE = 800, 2_000
Margins = Callable[[np.ndarray], np.ndarray]


def _fit(training: Training, settings: dict[str, Any]) -> Estimator:
    approximate = settings["kernel"] == "rbf" and len(training) > MOST_EXACT_ROWS
    training, note = training.at_most(MOST_APPROXIMATED_ROWS)
    if approximate:
        note = f"Approximated, as a least-squares SVM on {LANDMARKS} landmark rows (Nyström). {note}".strip()
    gamma = settings["gamma"] / (training.matrix.shape[1] * float(training.matrix.var()) or 1)

    def fit(part: Training) -> Margins:
        return _machine(part, settings, gamma, approximate)

    final = fit(training)
    margins, tested = [], []
    for train, test in _calibration_folds(training):
        margins.append(fit(training.subset(train))(training.matrix[test]))
        tested.append(test)
    if not tested:
        margins, tested = [final(training.matrix)], [np.arange(len(training))]
    calibrated = _calibration(np.concatenate(margins), training.subset(np.concatenate(tested)), training.class_count)
    return Estimator(lambda matrix: calibrated(final(matrix)), note)


def _calibration_folds(training: Training) -> list[tuple[np.ndarray, np.ndarray]]:
    """A calibration has one or two parameters, so on a large table a part of the rows settles it."""
    classes, small = training.classes, len(training) < 500
    folds = inner_folds(classes, training.groups, 2 if training.is_trial or not small else 3, training.seed)
    if not small and np.bincount(classes).min() >= 100:
        folds = folds[:1]

    def sample(rows: np.ndarray, size: int) -> np.ndarray:
        return rows[stratified_sample(classes[rows], size, training.seed)]

    pairs = []
    for train, test in folds:
        # A class with a single row or group has to stay in training.
        lacking = ~np.isin(classes[test], classes[train])
        if not lacking.all():
            learned = sample(np.union1d(train, test[lacking]), max(3_000, len(classes) // 5))
            pairs.append((learned, sample(test[~lacking], max(1_500, len(classes) // 20))))
    return pairs


def _machine(training: Training, settings: dict[str, Any], gamma: float, approximate: bool) -> Margins:
    from sklearn import svm

    data = training.matrix, training.classes, training.weights
    if settings["kernel"] == "linear":
        return svm.LinearSVC(C=settings["c"], random_state=training.seed).fit(*data).decision_function
    if not approximate:
        # Each duel of two among many classes is small, and shrinking it costs more than it saves.
        shrinks = training.class_count == 2
        machine = svm.SVC(C=settings["c"], gamma=gamma, tol=0.01, cache_size=500, shrinking=shrinks).fit(*data)
        return lambda matrix: np.concatenate(
            [margins_of(machine, part) for part in np.array_split(matrix, 1 + len(matrix) // 500)]
        )
    return on_landmarks(training, gamma, 0.5 / settings["c"])


def on_landmarks(training: Training, gamma: float, ridge: float) -> Margins:
    """What `Nystroem` and `RidgeClassifier` give together, in a third of the time: the features are never whitened."""
    from scipy.linalg import solve

    landmarks = training.matrix[np.random.RandomState(training.seed).permutation(len(training))[:LANDMARKS]]

    def kernel(rows: np.ndarray) -> np.ndarray:
        """With a last column of ones, for the intercept."""
        ends = np.ones((len(rows), len(landmarks) + 1))
        ends[:, :-1] = np.exp(-gamma * squared_distances(rows, landmarks))
        return ends

    wanted = np.arange(training.class_count)[1 if training.class_count == 2 else 0 :]
    roots = np.ones((len(training), 1)) if training.weights is None else np.sqrt(training.weights)[:, None]
    targets = np.where(training.classes[:, None] == wanted, roots, -roots)
    # Equal landmarks would make the penalty singular.
    penalty = np.exp(-gamma * squared_distances(landmarks.astype(float), landmarks.astype(float)))
    squares = np.pad(ridge * (penalty + 1e-6 * np.eye(len(landmarks))), (0, 1))
    sums = np.zeros((len(squares), len(wanted)))
    for part in np.array_split(np.arange(len(training)), 1 + len(training) // ROWS_AT_ONCE):
        features = kernel(training.matrix[part])
        features *= roots[part]
        squares += features.T @ features
        sums += features.T @ targets[part]
    weights = solve(squares, sums, assume_a="sym")
    weights = weights[:, 0] if len(wanted) == 1 else weights
    return lambda matrix: np.concatenate(
        [kernel(part) @ weights for part in np.array_split(matrix, 1 + len(matrix) // ROWS_AT_ONCE)]
    )


def margins_of(machine: Any, matrix: np.ndarray) -> np.ndarray:
    """Like `decision_function`, but several times faster, as matrix products.

    With more than two classes, each gets the margin of its worst duel, which unlike a count of wins is continuous.
    """
    from sklearn.metrics.pairwise import rbf_kernel

    kernel = rbf_kernel(matrix.astype(float), machine.support_vectors_, gamma=machine.gamma)
    count = len(machine.classes_)
    if count == 2:
        return kernel @ machine.dual_coef_[0] + machine.intercept_[0]
    # A class's support vectors have a coefficient for each other class, in order.
    borders = np.cumsum(machine.n_support_)[:-1]
    blocks = zip(np.split(kernel, borders, axis=1), np.split(machine.dual_coef_, borders, axis=1), strict=True)
    sums = np.stack([own @ coefficients.T for own, coefficients in blocks], axis=1)
    first, second = np.triu_indices(count, 1)
    duels = np.full((len(matrix), count, count), np.inf)
    duels[:, first, second] = sums[:, first, second - 1] + sums[:, second, first] + machine.intercept_
    duels[:, second, first] = -duels[:, first, second]
    return duels.min(2)


def _calibration(margins: np.ndarray, held_out: Training, class_count: int) -> Margins:
    """Platt's sigmoid for two classes, and a softmax with one fitted temperature for more."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax, softmax
    from sklearn.linear_model import LogisticRegression

    if class_count == 2 and len(np.unique(held_out.classes)) == 2:
        sigmoid = LogisticRegression(C=10).fit(margins[:, None], held_out.classes, held_out.weights)
        if sigmoid.coef_[0, 0] < 0.01:
            # By bad luck the slope can point the wrong way, which would turn the machine's ranking upside down.
            sigmoid.intercept_ += (sigmoid.coef_[0] - 0.01) * margins.mean()
            sigmoid.coef_[:] = 0.01
        return lambda new: sigmoid.predict_proba(new[:, None])

    def scores(values: np.ndarray) -> np.ndarray:
        return values if values.ndim == 2 else np.column_stack([-values, values])

    def loss(log_sharpness: float) -> float:
        logs = log_softmax(np.exp(log_sharpness) * scores(margins), axis=1)
        # One row's worth of doubt keeps perfect separation from giving certainty.
        return -logs[np.arange(len(logs)), held_out.classes].sum() - logs.mean()

    sharpness = np.exp(minimize_scalar(loss, bounds=(-5, 5), options={"xatol": 0.01}).x)
    return lambda new: softmax(sharpness * scores(new), axis=1)


SVM = Classifier(
    "svm",
    "Support vector machine",
    "Draws the border that leaves the widest margin between the classes.",
    "hard",
    "scaled",
    _fit,
    (
        Setting(
            "c",
            "Strictness (C)",
            "Higher values bend the border further to get training rows right.",
            1.0,
            0.001,
            10_000,
            tuning=(0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
            symbol="C",
        ),
        Setting(
            "gamma",
            "Detail (gamma)",
            "Higher values let the border follow single rows. 1 is the usual value for this number of columns.",
            1.0,
            0.001,
            1_000,
            tuning=(0.05, 0.2, 0.5, 1.0, 2.0, 4.0),
        ),
        Setting(
            "kernel", "Kernel", "rbf gives curved borders, and linear straight ones.", "rbf", options=("rbf", "linear")
        ),
    ),
    takes_article=True,
    cost=12,
    method="probabilities calibrated within the training part",
)
