"""From the manifest of an earlier project format to that of the next."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

_SECTIONS_OF_FORMAT_2 = {
    "shaping": ("target", "columns", "left_out_rows", "left_out_classes", "copies_together"),
    "fitting": ("validation", "class_weights", "best_columns", "classifiers", "trials"),
    "viewing": ("positive", "metric", "threshold", "chosen"),
}


def _in_sections(recipe: Json) -> Json:
    sections = {name: {field: recipe[field] for field in fields} for name, fields in _SECTIONS_OF_FORMAT_2.items()}
    return sections | {"reading": recipe["reading"]}


def _manifest_from_1(manifest: Json) -> Json:
    return manifest | {"recipe": _in_sections(manifest["recipe"])}


def _run_from_1(run: Json) -> Json:
    # The finding on uneven classes follows the viewing, so it is no longer stored.
    findings = [finding for finding in run["findings"] if finding["kind"] != "imbalance"]
    return run | {"recipe": _in_sections(run["recipe"]), "findings": findings}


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
