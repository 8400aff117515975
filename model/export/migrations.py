"""From the manifest of an earlier project format to that of the next."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from model.data.labels import match_key

Json = dict[str, Any]

_SECTIONS_OF_FORMAT_2 = {
    "shaping": ("target", "columns", "left_out_rows", "left_out_classes", "copies_together"),
    "fitting": ("validation", "class_weights", "best_columns", "classifiers", "trials"),
    "viewing": ("positive", "metric", "threshold", "chosen"),
}


def _in_sections(recipe: Json) -> Json:
    sections = {name: {field: recipe[field] for field in fields} for name, fields in _SECTIONS_OF_FORMAT_2.items()}
    # Runs of that format were not calibrated, and their forests had 100 trees by default.
    sections["fitting"]["calibrate"] = False
    sections["fitting"]["classifiers"] = [
        spec | {"settings": {"trees": 100} | spec.get("settings", {})} if spec["key"] == "forest" else spec
        for spec in recipe["classifiers"]
    ]
    # Without columns all rows have one key, so the number of the copy is the row's position.
    rows = recipe["left_out_rows"]
    sections["shaping"]["left_out_rows"] = [{"columns": [], "keys": [""] * len(rows), "copies": rows}] if rows else []
    return sections | {"reading": recipe["reading"]}


def _manifest_from_1(manifest: Json) -> Json:
    tables = [table | {"style": table["style"] | {"first_rules_only": True}} for table in manifest["tables"]]
    return manifest | {"recipe": _in_sections(manifest["recipe"]), "tables": tables}


def _run_from_1(run: Json) -> Json:
    # The finding on uneven classes follows the viewing, so it is no longer stored.
    findings = [finding for finding in run["findings"] if finding["kind"] != "imbalance"]
    defaults = {"uncorrected_weights": run["recipe"]["class_weights"], "has_defaults_of_format_1": True}
    return run | {"recipe": _in_sections(run["recipe"]), "findings": findings, "plain_levels": True} | defaults


def positive_of_format_1(classes: Sequence[str], counts: Sequence[int]) -> str:
    """The class that 0.1.0 looked for, which it did not store. This copy of its guess must never change."""
    yes = {"yes", "y", "true", "t", "1", "positive", "pos", "present", "ja", "oui", "sí", "si", "sim", "да", "+"}
    no = {"no", "n", "false", "f", "0", "-1", "negative", "neg", "absent", "nein", "non", "não", "nee", "нет"}
    keys = [match_key(label).strip("'\"") for label in classes]
    if len(keys) == 2:
        for index, (own, other) in enumerate((keys, keys[::-1])):
            is_yes = own in yes and (own != "1" or other in no)
            if is_yes or re.fullmatch(rf"(?:not|non|no|un)[-_ ]?{re.escape(own)}", other):
                return classes[index]
        for index, key in enumerate(keys):
            if key in no - {"f", "n"} or key.endswith("negative"):
                return classes[1 - index]
    return classes[min(reversed(range(len(keys))), key=lambda at: (len(keys) > 2 and counts[at] < 10, counts[at]))]


# Runs migrate one by one, so that a damaged one costs only itself.
_STEPS: dict[int, tuple[Callable[[Json], Json], Callable[[Json], Json]]] = {1: (_manifest_from_1, _run_from_1)}
FORMAT = max(_STEPS) + 1


def migrated_manifest(manifest: Json) -> Json:
    for number in range(manifest["format"], FORMAT):
        manifest = _STEPS[number][0](manifest)
    return manifest


def migrated_run(run: Json, stored_format: int) -> Json:
    for number in range(stored_format, FORMAT):
        run = _STEPS[number][1](run)
    return run
