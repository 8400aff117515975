"""From `--columns` to named sets of columns."""

from collections.abc import Iterator, Sequence

from model.data.cells import name_key
from model.data.table import Table
from model.errors import InputError
from model.recipe import ColumnSet
from model.words import quoted


def with_given_sets(before: Sequence[ColumnSet], texts: Sequence[str], table: Table) -> tuple[ColumnSet, ...]:
    """A given set takes the place of an earlier one of its name."""
    given = [_parsed(text, table) for text in texts]
    sets = list(before)
    for earlier in before:
        if again := next((own for own in given if own.name.casefold() == earlier.name.casefold()), None):
            sets[sets.index(earlier)] = again
            given.remove(again)
    return (*sets, *given)


def _parsed(text: str, table: Table) -> ColumnSet:
    """The name ends at the first =, so that columns may hold more of them."""
    name, _, columns = text.partition("=")
    starts_with_column = any("=" in own and f"{text},".startswith(f"{own},") for own in table.names)
    if not name.strip() or not columns.strip() or starts_with_column:
        raise InputError(f'--columns needs a name, = and columns, such as "clinic=Age,BMI", not {text!r}.')
    return ColumnSet(" ".join(name.split()), tuple(dict.fromkeys(_columns(columns.split(","), table))))


def _columns(pieces: list[str], table: Table) -> Iterator[str]:
    """Neighbouring pieces are one column where the table has such a name."""
    with_commas = {_key(name.split(",")): name for name in table.names if "," in name}
    plain = {name_key(name) for name in table.names}
    while pieces:
        length = next((count for count in range(len(pieces), 1, -1) if _key(pieces[:count]) in with_commas), 1)
        taken, pieces = pieces[:length], pieces[length:]
        if length > 1:
            name = with_commas[_key(taken)]
            if plain.issuperset(_key(taken)):
                raise InputError(
                    f"In --columns, {quoted(name)} can be one column or {length}. Give their positions instead of "
                    f"their names; that of the one column is {list(table.names).index(name) + 1}."
                )
            yield name
        elif taken[0].strip():
            yield table.find(taken[0].strip())


def _key(pieces: Sequence[str]) -> tuple[str, ...]:
    return tuple(name_key(piece.strip()) for piece in pieces)
