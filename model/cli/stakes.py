"""The options that say what a find is worth, and how many rows can be acted on."""

import argparse

from model.errors import InputError
from model.recipe import Stakes
from model.recipe.viewing import MOST_AT_STAKE


def add_stakes(command: argparse.ArgumentParser, with_batch: bool) -> None:
    add = command.add_argument_group("what it is worth").add_argument
    add("--find-value", type=float, metavar="AMOUNT", help="what it brings to act on a row of the class looked for")
    add("--action-cost", type=float, metavar="AMOUNT", help="what it costs to act on any row (default 0)")
    add("--capacity", type=int, metavar="N", help="act on N rows at most")
    if with_batch:
        add("--batch", type=int, metavar="N", help="out of N rows; default: the blank rows, or as many as are tested")
    command.set_defaults(batch=None)


def stakes_of(options: argparse.Namespace, base: Stakes) -> Stakes:
    """The options, on top of a project's choices."""
    given = {}
    for field, option, value, least in (
        ("value", "--find-value", options.find_value, 0.01),
        ("cost", "--action-cost", options.action_cost, 0),
        ("capacity", "--capacity", options.capacity, 1),
        ("batch", "--batch", options.batch, 1),
    ):
        if value is not None:
            if not least <= value <= MOST_AT_STAKE:
                raise InputError(f"{option} takes a number from {least} to {MOST_AT_STAKE:,}, not {value}.")
            given[field] = value
    stakes = base.but(**given)
    if "cost" in given and stakes.value is None:
        raise InputError("--action-cost is weighed against the value of a find, so it needs --find-value.")
    if "batch" in given and not stakes.is_given:
        raise InputError("--batch needs --capacity or --find-value.")
    return stakes
