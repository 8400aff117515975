"""From options to a recipe."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from model.cli.stakes import stakes_of
from model.data.edits import edited_column, edited_table, parsed_cuts, unedited_column
from model.data.left_out_levels import leaving_out
from model.data.misfits import EVERY_COLUMN
from model.data.table import Table
from model.errors import InputError
from model.learn.catalogue import entry, with_tuned
from model.recipe import (
    BASELINE,
    ColumnEdit,
    Conversion,
    Formula,
    ModelName,
    ModelSpec,
    Reading,
    Recipe,
    ReportChoices,
    Subgrouping,
    Threshold,
)
from model.report.outline import chosen_sections
from model.words import listed, quoted

_UNSET = Reading()


def reading_of(options: Namespace, base: Reading = _UNSET) -> Reading:
    chosen = {field: value for field in Reading.__struct_fields__ if (value := getattr(options, field)) is not None}
    given = {field: value for field, value in chosen.items() if value is not False}
    return base.but(**given).but(missing=(*base.missing, *options.missing))


def table_recipe(options: Namespace, source: Table, base: Recipe) -> Recipe:
    """The choices that `inspect` and `run` share, on top of those in `base`."""
    recipe = base.but(rules=(*base.shaping.rules, *options.where))
    for text in options.compute:
        name, _, formula = text.partition("=")
        if not formula.strip():
            raise InputError(f"--compute needs a name, = and a formula, not {text!r}.")
        recipe = recipe.with_formula(
            Formula(" ".join(name.split()).removeprefix("[").removesuffix("]"), formula.strip())
        )
    # Only the names are needed here, and a formula may have to wait for the repairs of its inputs.
    computed = (replace(source.columns[0], name=formula.name) for formula in recipe.shaping.formulas)
    table = replace(source, columns=(*source.columns, *computed))
    if options.target is not None:
        recipe = recipe.with_target(table.find(options.target))
    target = recipe.target
    recipe = recipe.but(
        positive=recipe.viewing.positive if options.positive is None else options.positive,
        copies_together=recipe.shaping.copies_together and not options.split_copies,
        same_subjects=recipe.shaping.same_subjects or options.same_subjects,
    )
    if both := set(options.trust) & set(options.distrust):
        raise InputError(f"{min(both)} is given to both --trust and --distrust. Give it to one of them.")
    recipe = recipe.but(**dict.fromkeys(options.trust, "trusting"), **dict.fromkeys(options.distrust, "cautious"))
    roles: dict[Any, list[str]] = {"feature": options.use, "ignored": options.ignore}
    roles |= {role: [name] for role, name in (("group", options.group), ("time", options.time)) if name}
    given: dict[str, str] = {}
    for role, wanted in roles.items():
        for name in map(table.find, wanted):
            if name == target or given.setdefault(name, role) != role:
                raise InputError(f"{quoted(name)} is given two roles. A column can have only one.")
            recipe = recipe.with_role([name], role)
    if both := set(map(table.find, options.fill_down)) & set(map(table.find, options.leave_empty)):
        raise InputError(f"{quoted(min(both))} is given to both --fill-down and --leave-empty. Give it to one of them.")
    for wanted, changes in (
        (options.keep_codes, {"codes": ()}),
        (options.keep_spellings, {"keep_spellings": True}),
        (options.as_written, {"as_written": True}),
        (options.fill_down, {"fill_down": True}),
        (options.leave_empty, {"fill_down": False}),
    ):
        recipe = recipe.with_columns(list(map(table.find, wanted)), **changes)
    for name, kind in _by_column(options.kind, table, "--kind", ("number", "category", "options", "date", "text")):
        recipe = recipe.with_columns([name], kind=kind)
    for name, way in _by_column(options.fill, table, "--fill", ("median", "mean", "zero")):
        recipe = recipe.with_columns([name], fill=way)
    for name, value in _by_column(options.missing_in, table, "--missing-in"):
        recipe = recipe.with_columns([name], missing=(*recipe.column(name).missing, value))
    for name, cuts in _by_column(options.cut, table, "--cut"):
        recipe = recipe.with_columns([name], cuts=parsed_cuts(cuts, "--cut"))
    for text in options.leave_out_level:
        recipe = _without_level(recipe, text, edited_table(source, recipe))
    return _with_class_edits(recipe, options, source) if options.rename or options.leave_out else recipe


def _without_level(recipe: Recipe, text: str, table: Table) -> Recipe:
    # A level such as >=65 holds the sign as well, so the first part that names a column decides.
    splits = ((text[:place], text[place + 1 :]) for place, letter in enumerate(text) if letter == "=")
    name, level = next((pair for pair in splits if pair[0] in table), None) or _pair(text, "--leave-out-level")
    column = table[table.find(name)]
    if column.name == recipe.target:
        raise InputError(f"{quoted(column.name)} is the column to predict. Leave out a class with --leave-out.")
    if column.kind != "category":
        raise InputError(f"{quoted(column.name)} is not read as categories. Choose rows by it with --where.")
    if level not in column.levels:
        raise InputError(
            f"{quoted(column.name)} has no level {quoted(level)}. "
            f"Its levels are {listed(map(quoted, column.levels), 12)}."
        )
    return leaving_out(recipe, column.name, [level])


def _with_class_edits(recipe: Recipe, options: Namespace, table: Table) -> Recipe:
    if recipe.target is None:
        raise InputError("--rename and --leave-out need --target.")
    column, edit = unedited_column(table, recipe, recipe.target), recipe.column(recipe.target)

    def check(names: Sequence[str], edit: ColumnEdit) -> None:
        levels = edited_column(column, edit, table.style, as_classes=True).levels
        for name in names:
            if name not in levels:
                raise InputError(
                    f"{quoted(column.name)} has no class {quoted(name)}. "
                    f"Its classes are {listed(map(quoted, levels), 12)}."
                )

    given = dict(_pair(text, "--rename") for text in options.rename)
    check(list(given), edit.but(renames=()))
    renames = tuple((dict(edit.renames) | given).items())
    check(options.leave_out, edit.but(renames=renames))
    left_out = (*recipe.shaping.left_out_classes, *options.leave_out)
    return recipe.with_columns([column.name], renames=renames).but(left_out_classes=left_out)


def run_recipe(options: Namespace, table: Table, base: Recipe) -> Recipe:
    def given(**choices: Any) -> dict[str, Any]:
        return {field: value for field, value in choices.items() if value is not None}

    validation = base.fitting.validation.but(**given(repeats=options.repeats, seed=options.seed))
    if options.holdout is not None:
        validation = validation.but(scheme="holdout", holdout=options.holdout)
    elif options.folds == "loo":
        validation = validation.but(scheme="loo")
    elif options.folds is not None:
        validation = validation.but(scheme="folds", folds=options.folds)
    if options.repeats not in (None, 1) and (validation.scheme != "folds" or options.test):
        raise InputError("--repeats deals folds anew, so it cannot go with --holdout, --test or --folds loo.")
    if options.unstratified:
        if validation.scheme == "loo" or options.test or options.time:
            raise InputError("--unstratified deals rows at random, so it cannot go with --time, --test or --folds loo.")
        validation = validation.but(stratified=False)
    if options.time and options.test:
        raise InputError("--time and --test are two ways to choose the test rows. Give one of them.")
    if (options.convert or options.as_is or options.match) and not options.test:
        raise InputError("--match, --convert and --as-is are about the columns of a test file, so they need --test.")
    goals: dict[Any, float | None] = {"fixed": options.threshold, "recall": options.recall}
    goals |= {"precision": options.precision, "cost": options.cost}
    goals |= {"specificity": options.specificity, "youden": options.youden}
    threshold = next((Threshold(rule, value) for rule, value in goals.items() if value is not None), None)
    recipe = table_recipe(options, table, base).but(
        validation=validation,
        subgroups=_subgroupings(options.by, table, base),
        class_weights=options.weights or base.fitting.class_weights,
        calibrate=base.fitting.calibrate and not options.uncalibrated,
        scale_numbers=base.fitting.scale_numbers and not options.unscaled,
        **given(best_columns=options.best_columns, trials=options.trials, metric=options.metric, threshold=threshold),
        **given(prevalence=options.prevalence),
    )
    recipe = recipe.but(report=_report_choices(options, base.viewing.report))
    recipe = recipe.but(stakes=stakes_of(options, recipe.viewing.stakes))
    if recipe.target is None:
        lost = f" The one that {options.like.name} predicts is not in this table." if options.like else ""
        raise InputError(f"Name the column to predict with --target.{lost}")
    if options.classifiers is not None:
        recipe = recipe.but(classifiers=())
        for key in filter(None, map(str.strip, options.classifiers.split(","))):
            if key != BASELINE:
                recipe = recipe.with_copy_of(ModelSpec(entry(ModelName.parse(key).key if "#" in key else key).key))
    for text in options.set:
        recipe = _with_setting(recipe, text)
    return with_tuned(recipe) if options.tune else recipe


def _report_choices(options: Namespace, base: ReportChoices) -> ReportChoices:
    usual = "paper" if options.paper else base.audience if options.like else "record"
    choices = base.but(title=options.title or base.title)
    if (audience := options.audience or usual) != base.audience:
        choices = choices.but(audience=audience, sections=None)
    if options.sections is not None:
        choices = choices.but(sections=tuple(filter(None, map(str.strip, options.sections.split(",")))))
    # An unknown section is refused before anything is fitted.
    chosen_sections(choices)
    return choices


def conversions_of(options: Namespace, table: Table) -> dict[str, Conversion]:
    """`table` is the training table, whose names and positions count."""
    conversions = {table.find(name): Conversion() for name in options.as_is if name != EVERY_COLUMN}
    for name, text in _by_column(options.convert, table, "--convert"):
        if name in conversions:
            raise InputError(f"{quoted(name)} is given to --convert or --as-is twice. Give it once.")
        conversions[name] = Conversion.parse(*text.split(",", 1))
    return conversions


def matches_of(options: Namespace, table: Table, second: Table) -> dict[str, str]:
    """`table` is the training table as it was read, since a computed column needs its inputs."""
    matches: dict[str, str] = {}
    for text in options.match:
        # Either name may itself hold an equals sign.
        splits = ((text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == "=")
        name, heading = next((pair for pair in splits if pair[0] in table), None) or _pair(text, "--match")
        name, heading = table.find(name.strip()), second.find(heading.strip())
        if name in matches or heading in matches.values():
            raise InputError(f"{quoted(name if name in matches else heading)} is given to --match twice. Give it once.")
        matches[name] = heading
    if matches and not (table.origin.has_header or second.origin.has_header):
        raise InputError("--match needs column names. Without them, columns are matched by position.")
    return matches


def _with_setting(recipe: Recipe, text: str) -> Recipe:
    path, value = _pair(text, "--set")
    name, _, key = path.partition(".")
    choices = {choice.name: choice for choice in recipe.fitting.classifiers}
    if name not in choices:
        raise InputError(f"--set {text} names no chosen classifier. Those are {listed(choices, 20)}.")
    choice = choices[name]
    return recipe.with_spec(choice.but(settings=choice.settings | {key: entry(choice.key).complete({key: value})[key]}))


def _pair(text: str, option: str) -> tuple[str, str]:
    left, _, right = text.rpartition("=")
    if not left or not right:
        raise InputError(f"{option} needs two parts with = between them, not {text!r}.")
    return left, right


def _by_column(texts: list[str], table: Table, option: str, allowed: Sequence[str] = ()) -> Iterator[tuple[str, str]]:
    for text in texts:
        name, value = _pair(text, option)
        if allowed and value not in allowed:
            raise InputError(f"{option} takes one of {listed(allowed)}, not {value!r}.")
        yield table.find(name), value


def _subgroupings(texts: list[str], table: Table, base: Recipe) -> tuple[Subgrouping, ...]:
    """A project's columns are passed over where this table lacks them."""
    names = {*table.names, *(formula.name for formula in base.shaping.formulas)}
    inherited = (own for own in base.viewing.subgroups if own.column in names)
    return (*inherited, *(_subgrouping(text, table) for text in texts))


def _subgrouping(text: str, table: Table) -> Subgrouping:
    """The column is looked for later, since only a test file may have it."""
    if text in table or "=" not in text:
        return Subgrouping(text)
    name, cuts = _pair(text, "--by")
    return Subgrouping(name, parsed_cuts(cuts, "--by"))
