"""The reports that follow from a result without any new fit. Their names and columns are a contract."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
import numpy as np
import pandas as pd

from model.data.check.doubt import ROW_DOUBTS, Doubt
from model.data.check.finding import Finding
from model.evaluate import curves, tables
from model.evaluate.chosen_columns import choices
from model.evaluate.predictions import Predictions
from model.evaluate.scorecard import Scorecard
from model.evaluate.subgroups import subgroup_table
from model.experiment.result import installed_versions
from model.experiment.study import Draft, Study
from model.experiment.subgroups import fold_labels, left_out_column, shown_subgroups
from model.export.delimited import Frames
from model.learn.catalogue import CATALOGUE
from model.metrics import METRICS
from model.text.doubts import wording
from model.text.methods import scheme_name

_TIMES = ("train_seconds", "predict_seconds")
_CLASS_SCORES = ("precision", "recall", "f1", "specificity", "auc")


def summary(card: Scorecard) -> pd.DataFrame:
    lines = []
    for name in card.names:
        line: dict[str, object] = {"classifier": name, "status": card.result.status(name), "note": card.note(name)}
        if predictions := card.predictions.get(name):
            line |= predictions.scores | {field: predictions.mean(field) for field in ("train_accuracy", *_TIMES)}
            for key, (low, high) in card.intervals.get(name, {}).items():
                line |= {f"{key}_low": low, f"{key}_high": high}
        lines.append(line | {"corrected_score": card.corrected_score if name == card.best else np.nan})
    scores = [key + end for key in METRICS for end in ("", "_low", "_high")]
    return pd.DataFrame(
        lines, columns=["classifier", "status", *scores, "train_accuracy", *_TIMES, "corrected_score", "note"]
    )


def class_table(predictions: Predictions) -> pd.DataFrame:
    columns = {"class": predictions.study.dataset.class_names, "support": predictions.confusion.sum(1)}
    return pd.DataFrame(columns | {key: predictions.class_scores[key] for key in _CLASS_SCORES})


def fold_table(predictions: Predictions) -> pd.DataFrame:
    folds = predictions.study.folds
    repeats, numbers = np.divmod(predictions.folds, folds.per_repeat)
    columns = {"repeat": repeats + 1, "fold": numbers + 1}
    columns |= {
        "train_rows": np.array([len(folds.train(fold)) for fold in predictions.folds]),
        "test_rows": predictions.sizes,
    }
    times = {
        field: [getattr(outcome, field) for outcome in predictions.outcomes] for field in ("train_accuracy", *_TIMES)
    }
    frame = pd.DataFrame(columns | predictions.fold_scores | times)
    if left_out_column(predictions.study):
        frame["left_out"] = np.array(fold_labels(predictions.study), object)[predictions.folds]
    return frame


def confusion_table(predictions: Predictions) -> pd.DataFrame:
    names = np.array(predictions.study.dataset.class_names, object)
    cells = {"actual": np.repeat(names, len(names)), "predicted": np.tile(names, len(names))}
    return pd.DataFrame(cells | {"count": predictions.confusion.ravel()})


def _curves(
    columns: Sequence[str], points: Callable[[Predictions, int], Sequence[np.ndarray]]
) -> Callable[[Predictions], pd.DataFrame]:
    def table(predictions: Predictions) -> pd.DataFrame:
        names = np.array(predictions.study.dataset.class_names, object)
        classes = [index for index in predictions.scored_classes if predictions.sweep(index).is_defined]
        each = [np.column_stack(points(predictions, index)) for index in classes]
        frame = pd.DataFrame(np.concatenate(each) if each else None, columns=list(columns))
        frame.insert(0, "class", np.repeat(names[classes], [len(own) for own in each]))
        return frame

    return table


def _threshold_points(predictions: Predictions, index: int) -> list[np.ndarray]:
    sweep = predictions.sweep(index)
    return [
        values[sweep.shown[1:]] for values in (sweep.thresholds, sweep.precision, sweep.recall, sweep.share_flagged)
    ]


roc_table = _curves(("fpr", "tpr"), lambda predictions, index: predictions.sweep(index).roc())
threshold_table = _curves(("threshold", "precision", "recall", "share_flagged"), _threshold_points)
calibration_table = _curves(
    ("probability", "share", "rows"),
    lambda own, index: curves.calibration(own.actual == index, own.probabilities[:, index]),
)


def about(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """Puts the classifier's name first in every line."""
    frame.insert(0, "classifier", name)
    return frame


def for_each_classifier(table: Callable[[Predictions], pd.DataFrame]) -> Callable[[Scorecard], Frames]:
    return lambda card: (about(name, table(predictions)) for name, predictions in card.predictions.items())


def _tested(study: Study, rows: np.ndarray, folds: np.ndarray) -> dict[str, object]:
    dataset, (repeats, numbers) = study.dataset, np.divmod(folds, study.folds.per_repeat)
    actual = pd.Categorical.from_codes(dataset.classes[rows], dataset.class_names)
    return {"row": dataset.rows[rows] + 1, "repeat": repeats + 1, "fold": numbers + 1, "actual": actual}


def folds(card: Scorecard) -> pd.DataFrame:
    assignment = card.study.folds.assignment
    repeats, rows = np.nonzero(assignment >= 0)
    return pd.DataFrame(_tested(card.study, rows, repeats * card.study.folds.per_repeat + assignment[repeats, rows]))


def predictions(card: Scorecard) -> Iterator[pd.DataFrame]:
    study, names, table = card.study, card.study.dataset.class_names, card.study.tested_table
    labelling = [found.column for found in study.findings if found.kind in ("identifier", "repeated_subjects")]
    labelling = [name for name in dict.fromkeys(labelling + study.draft.review.named("group")) if name in table]
    for name, own in card.predictions.items():
        order = np.lexsort((own.rows, own.repeat_of_fold[own.fold_of_row]))
        rows = own.rows[order]
        columns = _tested(study, rows, np.array(own.folds)[own.fold_of_row[order]])
        columns |= {"classifier": name, "predicted": pd.Categorical.from_codes(own.predicted[order], names)}
        columns |= {f"p_{label}": own.probabilities[order, index] for index, label in enumerate(names)}
        columns |= {f"id_{label}": table[label].texts(study.dataset.rows[rows]).to_pandas() for label in labelling}
        yield pd.DataFrame(columns)


def columns(draft: Draft) -> pd.DataFrame:
    roles, reasons = draft.review.roles, draft.review.reasons
    lines = [
        (
            column.name,
            column.kind,
            roles[column.name],
            column.missing_count,
            column.distinct,
            reasons.get(column.name, ""),
        )
        for column in draft.table.columns
    ]
    return pd.DataFrame(lines, columns=["column", "kind", "role", "missing", "distinct", "reason"])


def findings(found: Sequence[Finding]) -> pd.DataFrame:
    fields = ["kind", "severity", "column", "action", "message"]
    return pd.DataFrame([[getattr(finding, field) for field in fields] for finding in found], columns=fields)


def doubts(raised: Sequence[Doubt], target: str) -> pd.DataFrame:
    lines = [
        (
            doubt.kind,
            "; ".join(doubt.columns),
            wording(doubt, target).question,
            doubt.assumed,
            doubt.cautious,
            doubt.trusting,
        )
        for doubt in raised
    ]
    return pd.DataFrame(lines, columns=["kind", "columns", "question", "assumed", "cautious", "trusting"])


def settings(draft: Draft, card: Scorecard | None = None) -> pd.DataFrame:
    recipe, table, target = draft.recipe, draft.table, draft.review.target
    values: dict[str, object] = {"file": table.origin.name, "read_as": table.how_read(), "rows": len(table)}
    values |= {
        "target": recipe.target or "",
        "positive": target.names[target.positive(recipe.viewing.positive)] if target else "",
    }
    values["seed"] = recipe.fitting.validation.seed
    if card:
        study = card.study
        values |= {"rows_used": len(study.target.rows), "validation": scheme_name(study), "ranked_by": card.metric.key}
        values |= {"class_weights": recipe.fitting.class_weights, "best_columns": recipe.fitting.best_columns or "all"}
        values["calibrated"] = "; ".join(filter(card.is_recalibrated, study.specs)) or "none"
        values["stratified"] = study.folds.scheme in ("folds", "holdout") and not study.is_unstratified
        values["scaled"] = recipe.fitting.scale_numbers
        if recipe.shaping.same_subjects:
            values["same_subjects"] = True
        if recipe.fitting.class_weights:
            values["weights_corrected"] = study.data.options.corrects_weights
        if study.data.options.corrects_weights and not recipe.viewing.threshold:
            values["decision"] = "highest probability / class share"
            if study.positive is not None:
                values |= {f"{own.name}.threshold": own.rule.tipping_point for own in card.rivals}
        if recipe.viewing.threshold:
            values["threshold_rule"] = recipe.viewing.threshold.rule
            values |= {f"{name}.threshold": own.threshold for name, own in card.predictions.items()}
        if recipe.viewing.prevalence is not None:
            values["prevalence"] = recipe.viewing.prevalence
        if (stakes := recipe.viewing.stakes).is_given:
            values |= {f"stakes.{key}": own for key, own in msgspec.structs.asdict(stakes).items() if own is not None}
        values["classifier_for_new_rows"] = card.chosen or ""
        for name, spec in study.specs.items():
            own = CATALOGUE[spec.key].complete(spec.settings)
            values |= {
                f"{name}.{key}": value for key, value in ({"trials": spec.trials} if spec.trials else own).items()
            }
    values |= {f"edit.{name}": msgspec.json.encode(edit).decode() for name, edit in recipe.shaping.columns.items()}
    if recipe.shaping.left_out_classes or recipe.shaping.left_out_rows:
        values |= {
            "left_out_classes": "; ".join(recipe.shaping.left_out_classes),
            "left_out_rows": sum(len(left_out.keys) for left_out in recipe.shaping.left_out_rows),
        }
    values |= {f"rule.{number}": rule for number, rule in enumerate(recipe.shaping.rules, 1)}
    values |= {f"formula.{formula.name}": formula.text for formula in recipe.shaping.formulas}
    values |= {f"answer.{kind}": answer for kind in ROW_DOUBTS if (answer := getattr(recipe.shaping, kind))}
    values |= card.result.versions if card else installed_versions()
    return pd.DataFrame({"name": list(values), "value": list(map(str, values.values()))})


def tuning(card: Scorecard) -> pd.DataFrame:
    per_repeat = card.study.folds.per_repeat
    lines = [
        (name, fold // per_repeat + 1, fold % per_repeat + 1, key, str(value))
        for name in card.names
        for fold, outcome in sorted(card.result.outcomes[name].items())
        for key, value in outcome.settings.items()
    ]
    return pd.DataFrame(lines, columns=["classifier", "repeat", "fold", "setting", "value"])


# Long ones are worked out only while they are written.
STANDARD_REPORTS: dict[str, Callable[[Scorecard], Frames]] = {
    "summary": summary,
    "per_class": for_each_classifier(class_table),
    "per_fold": for_each_classifier(fold_table),
    "confusion": for_each_classifier(confusion_table),
    "comparisons": tables.comparisons,
    "predictions": predictions,
    "folds": folds,
    "roc": for_each_classifier(roc_table),
    "columns": lambda card: columns(card.study.draft),
    "findings": lambda card: findings(card.study.findings),
    "doubts": lambda card: doubts(card.result.doubts, card.study.target.name),
    "settings": lambda card: settings(card.study.draft, card),
}


def standard_reports(card: Scorecard) -> dict[str, Frames]:
    reports = {name: report(card) for name, report in STANDARD_REPORTS.items()}
    if any(spec.trials for spec in card.study.specs.values()):
        reports["tuning"] = tuning(card)
    if chosen := choices(card.result):
        reports["chosen_columns"] = pd.concat(choice.frame() for choice in chosen.values())
    if card.predictions and (subgroups := shown_subgroups(card.study)):
        reports["subgroups"] = for_each_classifier(lambda own: subgroup_table(own, subgroups))(card)
    if card.chosen and card.study.recipe.viewing.stakes.is_given:
        reports |= {"worth": card.worth(card.chosen).summary(), "worth_curve": card.worth(card.chosen).curve()}
    return reports


def inspection_reports(draft: Draft) -> dict[str, Frames]:
    return {"columns": columns(draft), "findings": findings(draft.findings), "settings": settings(draft)}
