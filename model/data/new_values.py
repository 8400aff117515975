"""New rows as feature values, where the model needs only some of the table's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from model.data.dataset import Dataset
from model.data.encode import feature_values, refuse_doubts
from model.data.formulas.syntax import parse
from model.data.headings import find_sources, free_headings
from model.data.matching import Matching, match_columns
from model.data.proposals import OpenMatches, Proposal, propose
from model.data.shaping.second import file_columns
from model.data.table import Table
from model.recipe import Conversion, Recipe


def match_new_rows(
    dataset: Dataset,
    first: Table,
    second: Table,
    recipe: Recipe,
    used: Sequence[str],
    conversions: Mapping[str, Conversion],
) -> Matching:
    """Unused columns that the rows bring along help to recognise training rows, but cause no remark or refusal."""
    sources, unused = find_sources(first, second, recipe), set(dataset.columns) - set(used)
    needed = [name for name in dataset.columns if name not in unused or name in sources]
    # A converted column that only a formula or a rule uses is matched too, so that the remarks name it.
    optional = [*filter(None, [recipe.target]), *conversions]
    matching = match_columns(first, second, recipe, needed, optional, conversions=conversions)
    refuse_doubts(matching.columns[name] for name in used)
    return replace(
        matching,
        columns={name: column for name, column in matching.columns.items() if not (name in unused and column.doubt)},
        unseen={name: rows for name, rows in matching.unseen.items() if name not in unused},
        findings=[finding for finding in matching.findings if finding.column not in unused],
    )


def open_matches(first: Table, second: Table, recipe: Recipe) -> OpenMatches | None:
    """The matches in use, which the user may change, and those that rules or scoring could still do with."""
    sources, matched = find_sources(first, second, recipe), recipe.shaping.test_matches
    ruled = [name for rule in recipe.shaping.rules for name in parse(rule, first.by_name).columns.values()]
    lacking = [
        name for name in file_columns(first, recipe, [*ruled, *filter(None, [recipe.target])]) if name not in sources
    ]
    headings = free_headings(second, sources)
    proposals = propose(first, second, lacking, headings)
    # New rows seldom have the target, so its absence alone is no reason to ask.
    if not matched and not (headings and any(proposals[name] or name != recipe.target for name in lacking)):
        return None
    chosen = {name: Proposal(heading, "your choice") for name, heading in matched.items()}
    return OpenMatches(second.origin.name, {**chosen, **proposals}, [*matched.values(), *headings])


def new_values(dataset: Dataset, matching: Matching, row_count: int) -> np.ndarray:
    """Rows by all of the dataset's features. Those of absent columns are missing."""
    present = [name for name in dataset.columns if name in matching.columns]
    values = feature_values([matching.columns[name] for name in present], np.arange(row_count))
    if values.shape[1] == len(dataset.features):
        return values
    widened = np.full((row_count, len(dataset.features)), np.nan, order="F")
    widened[:, dataset.places(present)] = values
    return widened
