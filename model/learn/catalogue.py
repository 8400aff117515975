"""Every classifier, simplest first. Forms, the command line, tuning, help and tests all read this."""

from model.errors import InputError
from model.learn.classifier import Classifier
from model.learn.classifiers import bayes, ensembles, lasso, linear, neighbours, neural, svm, trees
from model.recipe import BASELINE, ENSEMBLE, Fitting, ModelName, ModelSpec, Recipe
from model.words import listed

CATALOGUE = {
    classifier.key: classifier
    for classifier in (
        Classifier(
            BASELINE,
            "Baseline (guessing)",
            "Always answers with the most common class. A useful classifier must do better.",
            "easy",
            cost=0,
            takes_article=True,
        ),
        linear.LOGISTIC,
        lasso.LASSO,
        linear.LDA,
        trees.TREE,
        bayes.NAIVE_BAYES,
        neighbours.KNN,
        trees.FOREST,
        trees.BOOSTING,
        svm.SVM,
        neural.NEURAL,
        ensembles.BLEND,
        ensembles.WEIGHTED,
    )
}
FITTABLE = CATALOGUE | ensembles.OWN_MEMBERS


def entry(key: str) -> Classifier:
    if key not in CATALOGUE:
        raise InputError(f"There is no classifier {key!r}. The classifiers are {listed(CATALOGUE, 20)}.")
    return CATALOGUE[key]


def entry_of(name: str) -> Classifier:
    return CATALOGUE[ModelName.parse(name).key]


def title(name: str) -> str:
    """`knn#2+tuned` is shown as `Nearest neighbours 2, tuned`."""
    key, copy, tuned = ModelName.parse(name)
    numbered = f"{CATALOGUE[key].name} {copy}" if copy > 1 else CATALOGUE[key].name
    return f"{numbered}, tuned" if tuned else numbered


def in_sentence(name: str) -> str:
    """`the tuned random forest`, but `gradient boosting`: only some names take an article."""
    key, copy, tuned = ModelName.parse(name)
    classifier = CATALOGUE[key]
    words = ["the"] if classifier.takes_article and copy == 1 else []
    words += ["tuned", classifier.noun] if tuned else [classifier.noun]
    return " ".join([*words, str(copy)] if copy > 1 else words)


def can_tune(spec: ModelSpec) -> bool:
    return any(setting.tuning for setting in CATALOGUE[spec.key].settings)


def with_tuned(recipe: Recipe, names: list[str] | None = None) -> Recipe:
    """Tuned twins beside the named classifiers, or beside all."""
    twins = [
        spec.but(tuned=True)
        for spec in recipe.fitting.classifiers
        if not spec.tuned and can_tune(spec) and (names is None or spec.name in names)
    ]
    return recipe.but(
        classifiers=(*recipe.fitting.classifiers, *(twin for twin in twins if twin not in recipe.fitting.classifiers))
    )


def lineup(fitting: Fitting) -> dict[str, ModelSpec]:
    """The classifiers to run, by name, checked and complete. The baseline is always among them."""
    chosen = [
        spec.but(trials=fitting.trials if spec.tuned else 0) for spec in (ModelSpec(BASELINE), *fitting.classifiers)
    ]
    for spec in chosen:
        entry(spec.key).complete(spec.settings)
    learning = [spec for spec in chosen if CATALOGUE[spec.key].fit]
    if not learning and not any(spec.key == ENSEMBLE for spec in chosen):
        raise InputError("Choose at least one classifier that learns: the baseline and the blend do not.")
    if not 2 <= fitting.trials <= 1_000:
        raise InputError(f"The number of trials must be from 2 to 1,000, not {fitting.trials}.")

    def completed(spec: ModelSpec) -> ModelSpec:
        ensemble = CATALOGUE[spec.key].ensemble
        if ensemble and not ensemble.members(learning):
            raise InputError("The blend averages other classifiers. Choose at least one beside the ensemble.")
        calibrated = fitting.calibrate and spec.key not in (BASELINE, ENSEMBLE)
        return spec.but(members=ensemble.members(learning) if ensemble else (), calibrated=calibrated)

    return {spec.name: completed(spec) for spec in chosen}


def usual_weights(spec: ModelSpec) -> tuple[float, ...]:
    """Empty for all but an ensemble whose weights are fitted."""
    ensemble = FITTABLE[spec.key].ensemble
    return ensemble.usual_weights if ensemble else ()
