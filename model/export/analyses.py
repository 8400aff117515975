"""Reports of the analyses that need new fits."""

import pandas as pd

from model.evaluate import explain, overfitting, tree
from model.evaluate.scorecard import Scorecard
from model.experiment.pool import Pool
from model.export import reports
from model.export.delimited import Frames
from model.learn.catalogue import entry_of
from model.watch import Watch

EFFECTS_SHOWN = 5


def explanation_reports(card: Scorecard, pool: Pool, watch: Watch) -> dict[str, Frames]:
    result, names = card.result, [rival.name for rival in card.rivals]
    importances = [explain.importance(result, name, pool, watch) for name in names]
    features = [feature.name for feature in card.study.dataset.features]
    leading = [features.index(column) for column in importances[0]["column"][:EFFECTS_SHOWN]]
    found: dict[str, list[pd.DataFrame]] = {
        "importance": importances,
        "effects": [explain.effect(result, names[0], index, pool, watch).drop(columns="position") for index in leading],
        "mistakes": [explain.mistakes(card)],
        "coefficients": [],
        "rules": [],
    }
    for name in names:
        if entry_of(name).shows == "weights":
            found["coefficients"].append(explain.coefficients(result, name, pool, watch))
        elif entry_of(name).shows == "rules":
            rules = tree.rules(tree.grown_tree(result, name, pool, watch), card.study.dataset.class_names)
            rules.insert(0, "classifier", name)
            found["rules"].append(rules)
    return {name: frames for name, frames in found.items() if frames}


def curve_reports(card: Scorecard, pool: Pool, watch: Watch) -> dict[str, Frames]:
    result, names = card.result, [rival.name for rival in card.rivals]
    varied = [name for name in names if overfitting.varied_settings(name)]
    return {
        "thresholds": reports.for_each_classifier(reports.threshold_table)(card),
        "calibration": reports.for_each_classifier(reports.calibration_table)(card),
        "learning_curve": [overfitting.learning_curve(result, name, pool, watch) for name in names],
        "setting_curve": [overfitting.setting_curve(result, name, None, pool, watch) for name in varied],
    }
