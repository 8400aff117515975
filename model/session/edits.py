"""Changes of a recipe that touch several choices at once, so that none is left pointing at nothing."""

from model.data.shaping.renewal import carried_over
from model.data.table import Table
from model.data.target import Target, guess_target
from model.recipe import Reading, Recipe, Shaping


def first_recipe(table: Table, reading: Reading) -> Recipe:
    return Recipe(reading).but(target=guess_target(table))


def for_reread_table(recipe: Recipe, before: Table, table: Table, reading: Reading) -> tuple[Recipe, Table]:
    is_other_sheet = table.origin.sheet != before.origin.sheet and not table.by_name.keys() & before.by_name.keys()
    if is_other_sheet or table.origin.is_turned != before.origin.is_turned:
        # Nothing that was chosen for another sheet, or for the table before it was turned, is missed here.
        recipe = recipe.but(shaping=Shaping(), positive=None, threshold=None)
    recipe, table = carried_over(recipe, before, table)
    return recipe.with_target(recipe.target or guess_target(table)).but(reading=reading), table


def with_level_names(recipe: Recipe, column: str, names: dict[str, str], target: Target | None) -> Recipe:
    """`names` has the new name of each level of the file. The class looked for and its threshold follow a renaming."""
    before, viewing = dict(recipe.column(column).renames), recipe.viewing
    if target and target.name == column and (viewing.positive or viewing.threshold):
        positive = target.names[target.positive(viewing.positive)]
        renamed = [new for level, new in names.items() if before.get(level, level) == positive]
        recipe = recipe.but(positive=renamed[0] if renamed else positive)
    return recipe.with_columns([column], renames=tuple((level, new) for level, new in names.items() if level != new))
