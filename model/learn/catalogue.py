"""Every classifier, simplest first. Forms, the command line, tuning, help and tests all read this."""

from model.errors import InputError
from model.learn.classifier import Classifier
from model.learn.classifiers import bayes, linear, neighbours, neural, svm, trees
from model.recipe import BASELINE, Choice, Recipe
from model.words import listed

BLEND = "blend"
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
        linear.LDA,
        trees.TREE,
        bayes.NAIVE_BAYES,
        neighbours.KNN,
        trees.FOREST,
        trees.BOOSTING,
        svm.SVM,
        neural.NEURAL,
        Classifier(
            BLEND, "Blend", "Averages the probabilities of all other chosen classifiers.", "hard", takes_article=True
        ),
    )
}


def entry(key: str) -> Classifier:
    if key not in CATALOGUE:
        raise InputError(f"There is no classifier {key!r}. The classifiers are {listed(CATALOGUE, 20)}.")
    return CATALOGUE[key]


def title(name: str) -> str:
    """`knn#2+tuned` is shown as `Nearest neighbours 2, tuned`."""
    plain, _, tuned = name.partition("+")
    key, _, copy = plain.partition("#")
    return f"{CATALOGUE[key].name} {copy}".strip() + ", tuned" * bool(tuned)


def in_sentence(name: str) -> str:
    """`the tuned random forest`, but `gradient boosting`: only some names take an article."""
    text = title(name.removesuffix("+tuned"))
    text = "tuned " * name.endswith("+tuned") + text[0].lower() + text[1:]
    return text if "#" in name or not entry_of(name).takes_article else f"the {text}"


def entry_of(name: str) -> Classifier:
    return CATALOGUE[name.partition("+")[0].partition("#")[0]]


def can_tune(choice: Choice) -> bool:
    return any(setting.tuning for setting in CATALOGUE[choice.key].settings)


def with_tuned(recipe: Recipe, names: list[str] | None = None) -> Recipe:
    """Tuned twins beside the named classifiers, or beside all."""
    twins = [
        choice.but(tuned=True)
        for choice in recipe.classifiers
        if not choice.tuned and can_tune(choice) and (names is None or choice.name in names)
    ]
    return recipe.but(classifiers=(*recipe.classifiers, *(twin for twin in twins if twin not in recipe.classifiers)))


def lineup(recipe: Recipe) -> dict[str, Choice]:
    """The classifiers to run, by name, with their settings checked. The baseline is always among them."""
    choices = {choice.name: choice for choice in (Choice(BASELINE), *recipe.classifiers)}
    for choice in choices.values():
        entry(choice.key).complete(choice.settings)
    if not members(choices):
        raise InputError("Choose at least one classifier that learns: the baseline and the blend do not.")
    if not 2 <= recipe.trials <= 1_000:
        raise InputError(f"The number of trials must be from 2 to 1,000, not {recipe.trials}.")
    return choices


def members(choices: dict[str, Choice]) -> list[Choice]:
    """What a blend is made of."""
    return [choice for choice in choices.values() if CATALOGUE[choice.key].fit]
