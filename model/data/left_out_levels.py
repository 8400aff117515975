"""Leaving out the rows with one level of a column. It is kept as a rule, so it is counted and reported as rules are."""

from collections.abc import Iterable

from model.data.formulas.syntax import written_name, written_text
from model.recipe import Recipe


def _rule(column: str, level: str) -> str:
    return f"{written_name(column)} != {written_text(level)}"


def is_left_out(recipe: Recipe, column: str, level: str) -> bool:
    return _rule(column, level) in recipe.shaping.rules


def leaving_out(recipe: Recipe, column: str, levels: Iterable[str], instead_of: Iterable[str] = ()) -> Recipe:
    """The levels in `instead_of` take part again, unless they are in `levels` too."""
    wanted = [_rule(column, level) for level in levels]
    dropped = {_rule(column, level) for level in instead_of}.difference(wanted)
    kept = [rule for rule in recipe.shaping.rules if rule not in dropped]
    return recipe.but(rules=tuple(dict.fromkeys([*kept, *wanted])))
