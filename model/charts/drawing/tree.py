"""The top of a decision tree, from left to right."""

from itertools import count

from matplotlib.patches import FancyBboxPatch, Patch

from model.charts.drawing.sheet import LINE_HEIGHT, Sheet
from model.charts.shapes import Tree
from model.evaluate.tree import Node
from model.words import counted, percent, quoted

DEEPEST, NARROWEST_BOX_EMS, TEXT_SCALE = 4, 9.5, 0.9


def _describe(sheet: Sheet, chart: Tree, node: Node, condition: str, room: float) -> str:
    answer = quoted(chart.class_names[node.answer])
    parts = (condition, 3), (f"{answer} in {percent(node.share)} of {counted(node.rows, 'row')}", 3)
    return "\n".join(sheet.lettering.fitted(text, room, lines, TEXT_SCALE) for text, lines in parts)


def draw_tree(sheet: Sheet, chart: Tree) -> None:
    axes, em, depth = sheet.axes, sheet.em, 1
    while depth < DEEPEST and chart.root.ends(depth + 1) > chart.root.ends(depth):
        if sheet.room / (depth + 2) < NARROWEST_BOX_EMS * em:
            break
        depth += 1
    gap, padding = 1.2 * em, 0.35 * em
    width = (sheet.room - 2 - depth * gap) / (depth + 1)
    slots = count()
    boxes: list[tuple[Node, int, float, str]] = []

    def place(node: Node, condition: str, level: int) -> float:
        """Gives the node's height, counted in slots."""
        children = [place(child, text, level + 1) for text, child in node.branches] if level < depth else []
        middle = (children[0] + children[-1]) / 2 if children else next(slots)
        fork = (level + 1) * (width + gap) - gap / 2
        for child in children:
            axes.plot([fork - gap / 2, fork, fork, fork + gap / 2], [middle, middle, child, child], color="0.4", lw=0.6)
        boxes.append((node, level, middle, _describe(sheet, chart, node, condition, width - 2 * padding)))
        return middle

    place(chart.root, "All rows", 0)
    line = LINE_HEIGHT * TEXT_SCALE * em
    slot = max(len(text.splitlines()) for *_, text in boxes) * line + 3.5 * padding
    for node, level, middle, text in boxes:
        left, height = level * (width + gap), (len(text.splitlines()) * line + 2 * padding) / slot
        box = FancyBboxPatch(
            (left, middle - height / 2),
            width,
            height,
            "round,pad=0,rounding_size=2",
            mutation_aspect=1 / slot,
            facecolor=sheet.colour(node.answer, 0.06 + 0.24 * node.share**3),
            edgecolor="black" if sheet.style.greyscale else sheet.colour(node.answer),
            linewidth=0.7,
            linestyle="--" if node.branches and level == depth else "-",
        )
        axes.add_patch(box)
        axes.text(left + padding, middle, text, size=em * TEXT_SCALE, va="center", in_layout=False)
    if any(node.branches and level == depth for node, level, *_ in boxes):
        sheet.add_key(Patch(facecolor="white", edgecolor="black", lw=0.7, ls="--"), "Has further questions")
    ends = chart.root.ends(depth)
    axes.set(xlim=(-1, sheet.room - 1), ylim=(ends - 0.5, -0.5))
    axes.set_axis_off()
    sheet.arrange(lambda width: ends * slot)
