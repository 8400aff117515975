"""One offline HTML page that classifies a typed case, with a linear model or the tree."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from model import RESOURCES, VERSION
from model.errors import InputError
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.experiment.portable import Portable, portable_model
from model.experiment.run import gather
from model.export.calculator.fields import FEWEST_NAMED, Fields
from model.learn.catalogue import entry_of, in_sentence, title
from model.metrics import METRICS
from model.text.one_case import rule_in_words
from model.text.schemes import scheme_name
from model.watch import Watch
from model.words import capitalised, counted, listed, quoted

MEASURES_OF_TWO = ("auc", "accuracy", "recall", "specificity", "precision")
MEASURES_OF_MORE = ("auc", "accuracy", "balanced_accuracy")


@dataclass(frozen=True)
class Calculator:
    classifier: str
    page: str
    remarks: list[str]  # For the one who hands it on.


def calculator(card: Scorecard, wanted: str | None, pool: Pool, watch: Watch) -> Calculator:
    """With the wanted classifier if that can be handed on, and else with the best one that can."""
    wanted = wanted or card.chosen
    if wanted is None:
        raise InputError("No classifier has finished. Compare again, and save the project.")
    if wanted not in card.predictions:
        raise InputError(
            f"There are no results for {wanted!r}. The compared classifiers are {listed(card.predictions, 20)}."
        )
    fields = Fields(card.study)
    obstacles = {wanted: f"{title(wanted)} cannot be handed on: only the linear models and the tree fit on a page."}
    candidates = [rival.name for rival in card.rivals if entry_of(rival.name).shows]
    for name in sorted(candidates, key=lambda name: name != wanted):
        call = partial(portable_model, card.result.final_spec(name), fields.codes)
        (portable,) = gather(card.study.data, [call], pool, watch, f"Fitting {title(name)} to all rows")
        if portable.model is None:
            obstacles[name] = _reads_text(card, name, portable)
            continue
        columns = fields.behind({card.study.dataset.features[index].column for index in portable.features})
        remarks = [_scored(card, name), *_about_contents(fields, columns)]
        if name != wanted:
            remarks[0] = f"{obstacles[wanted]} {_scored(card, wanted)} Of those that can, the best is "
            remarks[0] += f"{in_sentence(name)}. {_scored(card, name)}"
        return Calculator(name, _page(card, name, portable, fields, columns), remarks)
    if not candidates:
        raise InputError(f"{obstacles[wanted]} Compare again with logistic regression, the lasso or the tree.")
    reasons = " ".join(obstacles[name] for name in dict.fromkeys([wanted, candidates[0]]) if name in obstacles)
    raise InputError(f"{reasons} Ignore the text, and compare again.")


def _reads_text(card: Scorecard, name: str, portable: Portable) -> str:
    features = (card.study.dataset.features[index] for index in portable.features)
    texts = listed(quoted(feature.column) for feature in features if feature.is_text)
    return (
        f"{title(name)} cannot be handed on: it reads the text in {texts}, so the page would have to hold words from "
        "your rows, which can include names."
    )


def _score(card: Scorecard, name: str, key: str) -> tuple[str, str]:
    low, high = card.intervals[name][key]
    return f"{card.predictions[name].scores[key]:.3f}", "" if np.isnan(low) else f"{low:.3f} to {high:.3f}"


def _scored(card: Scorecard, name: str) -> str:
    score, interval = _score(card, name, card.metric.key)
    within = f" (95% interval {interval})" if interval else ""
    return f"The tested {card.metric.in_text} of {in_sentence(name)} is {score}{within}."


def _about_contents(fields: Fields, columns: list[str]) -> list[str]:
    asked = [name for name in columns if name not in fields.formulas]
    remarks = [f"The page asks for {counted(len(asked), 'value')}, works offline, and holds no row of your table."]
    if rare := [name for name in columns if fields.table[name].kind != "text" and fields.withholds(name)]:
        remarks.append(
            f"It does not name values of {listed(map(quoted, rare))} that fewer than {FEWEST_NAMED} cases have. It "
            "takes them as never seen, so for such a case its answer can differ from Tenfold's."
        )
    return remarks


def _page(card: Scorecard, name: str, portable: Portable, fields: Fields, columns: list[str]) -> str:
    import jinja2

    study, predictions = card.study, card.predictions[name]
    classes, rule = study.dataset.class_names, predictions.rule
    keys = dict.fromkeys([card.metric.key, *(MEASURES_OF_MORE if rule.positive is None else MEASURES_OF_TWO)])
    data = {
        "classes": classes,
        "columns": [fields.described(column) for column in columns],
        "features": {index: fields.reading(index) for index in portable.features},
        "model": portable.model,
        "rule": {
            "positive": rule.positive,
            "threshold": rule.threshold,
            "shares": None if rule.shares is None else rule.shares.tolist(),
            "tippingPoint": None if rule.positive is None else rule.tipping_point,
        },
    }
    case = "a class" if rule.positive is None else quoted(classes[rule.positive])
    measures = [
        (METRICS[key].name, METRICS[key].sentence.format(case=case), *_score(card, name, key))
        for key in keys
        if not np.isnan(predictions.scores[key])
    ]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return environment.from_string((RESOURCES / "calculator.html").read_text("utf-8")).render(
        target=study.target.name,
        classifier=capitalised(in_sentence(name)),
        learned=counted(len(fields.rows), "row"),
        scheme=scheme_name(study),
        measures=measures,
        rule=rule_in_words(rule, classes),
        rules=fields.harmless_rules,
        has_other_rules=len(fields.harmless_rules) < len(study.recipe.shaping.rules),
        is_unproven=name not in card.beats_guessing,
        version=VERSION,
        data=data,
        script=(RESOURCES / "calculator.js").read_text("utf-8"),
    )
