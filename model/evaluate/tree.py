"""A decision tree in the user's terms: as nodes to draw, and as rules to read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.data.dataset import Dataset
from model.errors import InputError
from model.evaluate.cases import value_label
from model.evaluate.explain import parameters
from model.experiment.pool import Pool
from model.experiment.result import Result
from model.learn.catalogue import title
from model.learn.prepare import Term
from model.watch import Watch
from model.words import percent


@dataclass(frozen=True)
class Node:
    answer: int
    share: float  # Of its rows that are in that class.
    rows: int
    branches: tuple[tuple[str, "Node"], ...] = ()  # Each with the condition that leads to it.

    def ends(self, depth: int) -> int:
        """How many leaves it has when it is cut off at this depth."""
        return sum(child.ends(depth - 1) for _, child in self.branches) if self.branches and depth else 1


def grown_tree(result: Result, name: str, pool: Pool, watch: Watch) -> Node:
    model = parameters(result, name, pool, watch)
    if (tree := model.tree) is None:
        raise InputError(f"{title(name)} is not a single tree. Choose the decision tree.")

    def node(index: int, possible: dict[int, list[int]]) -> Node:
        answer = tree["answer"][index]
        leaf = Node(
            int(model.classes[answer]), float(tree["shares"][index, answer]), int(tree["n_node_samples"][index])
        )
        if tree["children_left"][index] < 0:
            return leaf
        column, cut = int(tree["feature"][index]), tree["threshold"][index]
        term, branches = model.terms[column], []
        for child, is_left in ((tree["children_left"][index], True), (tree["children_right"][index], False)):
            codes = [code for code in possible.get(column, range(len(term.levels or ()))) if (code <= cut) == is_left]
            condition = _condition(result.study.dataset, term, cut, is_left, codes)
            branches.append((condition, node(child, possible | {column: codes})))
        return Node(leaf.answer, leaf.share, leaf.rows, tuple(branches))

    return node(0, {})


def _condition(dataset: Dataset, term: Term, cut: float, is_left: bool, codes: list[int]) -> str:
    if term.levels is None:
        feature = dataset.features[term.feature]
        limit = percent(cut) if feature.is_text else value_label(feature, cut * term.scale + term.centre)
        return f"{term.name} {'≤' if is_left else '>'} {limit}"
    levels = [term.levels[code] for code in codes]
    common = [level for level in levels if level != "(rare values)"] or levels
    return f"{term.name} is {' or '.join(common)}"


def rules(root: Node, class_names: tuple[str, ...]) -> pd.DataFrame:
    """One for each leaf, those that cover most rows first."""

    def leaves(node: Node, path: tuple[str, ...]) -> Iterator[tuple[str, str, float, int]]:
        if not node.branches:
            yield " and ".join(path) or "(always)", class_names[node.answer], node.share, node.rows
        for condition, child in node.branches:
            yield from leaves(child, (*path, condition))

    frame = pd.DataFrame(leaves(root, ()), columns=["if", "then", "share", "rows"])
    return frame.iloc[np.argsort(-frame["rows"].to_numpy(), kind="stable")].reset_index(drop=True)
