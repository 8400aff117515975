"""A formula as nested lists, `[operation, operand, …]`, for the calculator page to work out."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from model.data import dates, labels, numbers
from model.data.cells import as_texts
from model.data.column import Column
from model.data.formulas.expressions import evaluate
from model.data.formulas.syntax import parse, written_text
from model.words import number_label

Steps = list[Any]


def formula_steps(written: str, columns: Mapping[str, Column], named: Mapping[str, Sequence[int]]) -> Steps:
    """`named` has, for each column, the levels or options that may be named. The steps count among those only."""
    parsed = parse(written, columns)
    operands = {place: columns[name] for place, name in parsed.columns.items()}
    return _Translator(operands, parsed.texts, named).number(ast.parse(parsed.code, mode="eval").body)


@dataclass(frozen=True)
class _Translator:
    columns: dict[str, Column]
    texts: dict[str, str]
    named: Mapping[str, Sequence[int]]

    def number(self, node: ast.expr) -> Steps:
        match node:
            case ast.Constant(value):
                return ["constant", value]
            case ast.Name(place) if place in self.texts:
                return ["constant", float(dates.parse(as_texts([self.texts[place]]), "dmy")[0])]
            case ast.Name(place):
                return self._of_column(self.columns[place])
            case ast.Call(ast.Name("missing"), [operand]):
                return self._missing(operand)
            case ast.Call(ast.Name(function), operands):
                return [function, *map(self.number, operands)]
            case ast.UnaryOp(sign, operand):
                return [type(sign).__name__, self.number(operand)]
            case ast.BinOp(left, sign, right):
                return [type(sign).__name__, self.number(left), self.number(right)]
            case ast.BoolOp(sign, operands):
                return [type(sign).__name__, *map(self.number, operands)]
        assert isinstance(node, ast.Compare)
        pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
        return ["And", *(self._comparison(sign, left, right) for sign, (left, right) in pairs)]

    def _of_column(self, column: Column) -> Steps:
        if column.labels is None or column.uncut is not None:
            return ["number", column.name]
        return ["levelNumber", column.name, numbers.parse(column.labels, ".")[list(self.named[column.name])].tolist()]

    def _column(self, node: ast.expr) -> Column | None:
        return self.columns.get(node.id) if isinstance(node, ast.Name) else None

    def _with_levels(self, node: ast.expr) -> Column | None:
        column = self._column(node)
        return column if column is not None and column.has_levels else None

    def _text(self, node: ast.expr) -> str | None:
        return self.texts.get(node.id) if isinstance(node, ast.Name) else None

    def _missing(self, node: ast.expr) -> Steps:
        if self._text(node) is not None:
            return ["constant", 0]
        column = self._column(node)
        return ["missing", self.number(node)] if column is None else ["blank", column.name]

    def _comparison(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Steps:
        if not isinstance(sign, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            return [type(sign).__name__, self.number(left), self.number(right)]
        options = right.elts if isinstance(right, ast.Tuple) else [right]
        is_equal = ["Or", *(self._equality(left, option) for option in options)]
        holds = is_equal if isinstance(sign, ast.Eq | ast.In) else ["Not", is_equal]
        return ["unless", ["Or", *map(self._missing, [left, *options])], holds]

    def _equality(self, left: ast.expr, right: ast.expr) -> Steps:
        if self._with_levels(left) is None:
            left, right = right, left
        if (column := self._with_levels(left)) is not None:
            named, text = list(self.named[column.name]), self._text(right)
            if column.ticks is not None and isinstance(right, ast.Constant) and isinstance(right.value, float):
                text = number_label(right.value)
            if column.ticks is not None and text is not None:
                option = list(map(labels.match_key, column.ticks.options)).index(labels.match_key(text))
                return ["ticked", column.name, named.index(option)] if option in named else ["constant", 0]
            if (other := self._with_levels(right)) is not None:
                return ["sameLevel", column.name, other.name]
            if text is not None:
                matches = evaluate(f"x = {written_text(text)}", {"x": replace(column, values=np.array(named, int))})
                return ["levelIn", column.name, np.flatnonzero(matches.values).tolist()]
        return ["close", self.number(left), self.number(right)]
