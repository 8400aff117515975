"""Working out a rule or a formula for all rows at once. True is 1, false is 0, and unknown is NaN."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc
import simpleeval

from model.data import dates, labels, numbers
from model.data.cells import as_texts
from model.data.column import Column, Ticks
from model.data.formulas.syntax import parse
from model.errors import InputError
from model.words import listed, number_label, quoted, shortened

Value = Column | str | float | np.ndarray


def _numbers(value: Value) -> np.ndarray:
    if isinstance(value, str):
        days = dates.parse(as_texts([value]), "dmy")
        if np.isnan(days[0]) or not value[:4].isdecimal():
            raise InputError(
                f"{quoted(value)} is text, so it cannot be calculated with. Write a number without quotation marks, "
                'and a date as "2024-12-31".'
            )
        return days
    if not isinstance(value, Column):
        return np.atleast_1d(np.asarray(value, float))
    if value.doubt:
        raise InputError(value.doubt, "--dates dmy or --dates mdy")
    if value.uncut is not None:
        return value.uncut
    if value.labels is None:
        return value.values
    of_levels = numbers.parse(value.labels, ".")
    if np.isnan(of_levels).any():
        example = value.labels[int(np.isnan(of_levels).argmax())].as_py()
        raise InputError(
            f"{quoted(value.name)} holds text, such as {quoted(example)}, so it can only be compared with = or in."
        )
    return np.append(of_levels, np.nan)[value.values]


def _is_missing(value: Value) -> np.ndarray:
    if isinstance(value, str):
        return np.array([False])
    return value.is_missing if isinstance(value, Column) else np.isnan(_numbers(value))


def _are_equal(left: Value, right: Value) -> np.ndarray:
    if isinstance(right, Column) and right.has_levels and not (isinstance(left, Column) and left.has_levels):
        left, right = right, left
    if isinstance(left, Column) and left.ticks is not None and isinstance(right, str | float):
        return _has_ticked(left, left.ticks, right if isinstance(right, str) else number_label(right))
    if isinstance(left, Column) and left.labels is not None:
        own = pc.utf8_lower(left.labels)
        if isinstance(right, Column) and right.labels is not None:
            places = pc.index_in(pc.utf8_lower(right.labels), own).fill_null(-2).to_numpy()
            return np.append(places, -2)[right.values] == np.append(pc.index_in(own, own).to_numpy(), -1)[left.values]
        if isinstance(right, str):
            wanted = left.spellings.get(right, right if left.kind == "text" else labels.tidy(right))
            # Case matters only where it tells two levels apart.
            matches = pc.equal(left.labels, wanted)
            if not pc.any(matches).as_py():
                matches = pc.equal(own, pc.utf8_lower(wanted))
            return np.append(matches.to_numpy(zero_copy_only=False), False)[left.values]
    return np.isclose(_numbers(left), _numbers(right), rtol=1e-14, atol=0)


def _has_ticked(column: Column, ticks: Ticks, option: str) -> np.ndarray:
    options = list(map(labels.match_key, ticks.options))
    if labels.match_key(option) not in options:
        raise InputError(
            f"{quoted(column.name)} has no option {quoted(option)}. "
            f"Its options are {listed(map(quoted, ticks.options), 12)}."
        )
    return np.append(ticks.chosen[:, options.index(labels.match_key(option))], False)[column.values].astype(bool)


def _calculating(function: Callable[..., Any]) -> Callable[..., np.ndarray]:
    def calculate(*values: Value) -> np.ndarray:
        result = np.asarray(function(*map(_numbers, values)), float)
        return np.where(np.isfinite(result), result, np.nan)

    return calculate


def _ordering(function: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable[..., np.ndarray]:
    return _calculating(lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, function(left, right)))


def _rounded(values: np.ndarray, digits: np.ndarray | int = 0) -> np.ndarray:
    """Halves go away from zero, as in a spreadsheet."""
    return np.sign(values) * np.floor(np.round(np.abs(values) * 10.0**digits, 9) + 0.5) / 10.0**digits


def _days(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return end - start


def _year(days: np.ndarray) -> np.ndarray:
    years = np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype("datetime64[Y]").astype(float) + 1970
    return np.where(np.isnan(days), np.nan, years)


def _of_one(function: np.ufunc) -> Callable[[np.ndarray], np.ndarray]:
    """Given a second argument, numpy would write its result into that column."""
    return lambda values: function(values)


_CALCULATIONS: dict[str, Callable[..., Any]] = {
    **{name: _of_one(getattr(np, name)) for name in ("abs", "log", "log10", "log2", "exp", "sqrt")},
    "round": _rounded,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "days": _days,
    "year": _year,
}
FUNCTIONS = {name: _calculating(function) for name, function in _CALCULATIONS.items()} | {"missing": _is_missing}
_OPERATORS = {
    ast.Add: _calculating(np.add),
    ast.Sub: _calculating(np.subtract),
    ast.Mult: _calculating(np.multiply),
    ast.Div: _calculating(np.divide),
    ast.Pow: _calculating(lambda base, power: np.where(np.isnan(base + power), np.nan, np.power(base, power))),
    ast.USub: _calculating(np.negative),
    ast.UAdd: _calculating(np.positive),
    ast.Not: _calculating(lambda values: np.where(np.isnan(values), np.nan, values == 0)),
    ast.Lt: _ordering(np.less),
    ast.LtE: _ordering(np.less_equal),
    ast.Gt: _ordering(np.greater),
    ast.GtE: _ordering(np.greater_equal),
}


def _joined(conditions: list[np.ndarray], decisive: bool) -> np.ndarray:
    """One false part decides an `and`, and one true part an `or`, whatever else is unknown."""
    decides = reduce(np.logical_or, (~np.isnan(own) & ((own != 0) == decisive) for own in conditions))
    is_unknown = reduce(np.logical_or, map(np.isnan, conditions))
    return np.where(decides, float(decisive), np.where(is_unknown, np.nan, float(not decisive)))


class _Evaluator(simpleeval.SimpleEval):
    """The library's `and`, `or` and comparisons ask for one truth, not for one in each row."""

    nodes: dict[type, Callable[[Any], Any]]

    def __init__(self, names: Mapping[str, Value], is_rule: bool) -> None:
        super().__init__(_OPERATORS, FUNCTIONS, names)
        kept = (ast.Name, ast.Constant, ast.UnaryOp, ast.BinOp, ast.Call)
        self.nodes = {kind: self.nodes[kind] for kind in kept} | {ast.BoolOp: self._logic, ast.Compare: self._chain}
        self._is_rule = is_rule

    def _logic(self, node: ast.BoolOp) -> np.ndarray:
        return _joined([_numbers(self._eval(part)) for part in node.values], isinstance(node.op, ast.Or))

    def _chain(self, node: ast.Compare) -> np.ndarray:
        pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
        return _joined([self._compare(sign, self._eval(left), right) for sign, (left, right) in pairs], False)

    def _compare(self, sign: ast.cmpop, left: Value, right: ast.expr) -> np.ndarray:
        if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](left, self._eval(right))
        is_list = isinstance(right, ast.Tuple) and isinstance(sign, ast.In | ast.NotIn)
        options = [self._eval(part) for part in (right.elts if isinstance(right, ast.Tuple) and is_list else [right])]
        is_equal = reduce(np.logical_or, (_are_equal(left, option) for option in options))
        holds = (is_equal == isinstance(sign, ast.Eq | ast.In)).astype(float)
        # A rule such as `withdrawn != "yes"` must keep the rows that leave the cell empty.
        is_unknown = reduce(np.logical_or, map(_is_missing, [left, *options])) & (not self._is_rule)
        return np.where(is_unknown, np.nan, holds)


@dataclass(frozen=True, eq=False)
class Evaluated:
    values: np.ndarray
    is_condition: bool


def evaluate(written: str, columns: Mapping[str, Column], is_rule: bool = False) -> Evaluated:
    parsed, shown = parse(written, columns), shortened(written.strip(), 80)
    if unknown := [name for name in parsed.functions if name not in FUNCTIONS]:
        raise InputError(f"There is no function {quoted(unknown[0])}. The functions are {listed(FUNCTIONS, 20)}.")
    if not parsed.columns:
        raise InputError(f"{shown} uses no column, so it would be the same for every row.")
    names: dict[str, Value] = {place: columns[name] for place, name in parsed.columns.items()}
    try:
        tree = ast.parse(parsed.code, mode="eval").body
        with np.errstate(all="ignore"):
            values = _numbers(_Evaluator(names | parsed.texts, is_rule).eval(parsed.code, tree))
    except (SyntaxError, TypeError, RecursionError, simpleeval.InvalidExpression):
        raise InputError(
            f"Tenfold cannot work out {shown}. Check its parentheses, that a sign stands between any two values, "
            "that each function has the right number of them, and that decimals have a point."
        ) from None
    is_condition = (
        isinstance(tree, ast.Compare | ast.BoolOp)
        or (isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not))
        or (isinstance(tree, ast.Call) and parsed.functions[0] == "missing")
    )
    return Evaluated(values, is_condition)
