"""Which heading of a second table stands for each column of the first."""

from collections.abc import Mapping, Sequence

from model.data.cells import name_key
from model.data.check.finding import Finding, Remedy
from model.data.proposals import LackingColumnsError, OpenMatches, propose
from model.data.table import Table
from model.errors import InputError
from model.recipe import Recipe
from model.words import counted, listed, quoted

FORGET_MATCHES = Remedy("Forget all matches", None, {"test_matches": {}, "matches": {}})


def find_sources(first: Table, second: Table, recipe: Recipe) -> dict[str, str]:
    """The second table's headings, by the first table's names. A heading that the user matched serves only that."""
    if not (first.origin.has_header or second.origin.has_header):
        return _by_position(first, second, recipe)
    matches = {name: heading for name, heading in recipe.shaping.test_matches.items() if heading in second}
    taken = set(matches.values())
    by_key = {name_key(heading): heading for heading in second.names if heading not in taken}
    sources = {
        name: matches.get(name) or (name if name in second and name not in taken else by_key.get(name_key(name)))
        for name in first.names
    }
    return {name: source for name, source in sources.items() if source is not None}


def _by_position(first: Table, second: Table, recipe: Recipe) -> dict[str, str]:
    names = first.names
    if len(second.columns) == len(names) - 1:
        names = [name for name in names if name != recipe.target]
    if len(names) != len(second.columns):
        raise InputError(
            f"{second.origin.name} has {counted(len(second.columns), 'column')} and {first.origin.name} has "
            f"{len(names)}. Without column names they are matched by position, so they need the same columns."
        )
    return dict(zip(names, second.names, strict=True))


def require_columns(first: Table, second: Table, recipe: Recipe, needed: Sequence[str]) -> dict[str, str]:
    """The sources of all columns, or an error that proposes matches for the needed ones that are lacking."""
    sources = find_sources(first, second, recipe)
    if lacking := [name for name in needed if name not in sources]:
        headings = free_headings(second, sources)
        matches = OpenMatches(second.origin.name, propose(first, second, lacking, headings), headings, lacking)
        raise LackingColumnsError(first, second, matches)
    return sources


def free_headings(second: Table, sources: Mapping[str, str]) -> list[str]:
    taken = set(sources.values())
    return [heading for heading in second.names if heading not in taken]


def with_matches_for(first: Table, second: Table, recipe: Recipe, given: Mapping[str, str]) -> Recipe:
    """The recipe for reading this second table. Remembered matches never displace a column of the right name."""
    own_keys, headings = set(map(name_key, first.names)), {name_key(heading): heading for heading in second.names}
    remembered = {
        name: headings[key]
        for key, name in recipe.viewing.matches.items()
        if name in first and name_key(name) not in headings
        if key in headings and key not in own_keys and headings[key] not in given.values()
    }
    return recipe.but(test_matches=remembered | dict(given))


def remembering(recipe: Recipe, chosen: Mapping[str, str | None], headings: Sequence[str] = ()) -> Recipe:
    """With these matches kept for later files. They replace what was remembered of these columns and `headings`."""
    offered = set(map(name_key, headings))
    kept = {key: name for key, name in recipe.viewing.matches.items() if not (name in chosen and key in offered)}
    return recipe.but(matches=kept | {name_key(heading): name for name, heading in chosen.items() if heading})


def with_test_matches(recipe: Recipe, chosen: Mapping[str, str | None]) -> Recipe:
    matches = {name: heading for name, heading in chosen.items() if heading}
    earlier = {
        name: heading for name, heading in recipe.shaping.test_matches.items() if heading not in matches.values()
    }
    return remembering(recipe, chosen).but(test_matches=earlier | matches)


def about_matches(recipe: Recipe, file: str) -> list[Finding]:
    pairs = [f"{quoted(heading)} as {quoted(name)}" for name, heading in recipe.shaping.test_matches.items()]
    message = f"By your choice, Tenfold reads {listed(pairs)} in {file}."
    return [Finding("matched_columns", "note", "", "matched", message, (FORGET_MATCHES,))] if pairs else []
