"""The steps that lead through a sample."""

import tomllib
from collections.abc import Callable
from functools import partial

from gui.document import Document
from gui.navigation import Place
from gui.widgets.banner import Banner
from model import RESOURCES


def lesson(key: str) -> list[dict[str, str]]:
    return tomllib.loads((RESOURCES / "help" / "lessons.toml").read_text("utf-8"))[key]


class Guide(Banner):
    def __init__(self, document: Document, go_to: Callable[[str], None]) -> None:
        super().__init__()
        self.document, self.go_to = document, go_to
        self.steps: list[dict[str, str]] = []

    def offer(self, key: str) -> None:
        self.steps = lesson(key)
        text = f"This sample comes with a guide of {len(self.steps)} steps."
        self.tell(text, {"Guide me": partial(self.step, 0), "No, thanks": self.hide})

    def step(self, number: int) -> None:
        step, document = self.steps[number], self.document
        if step["place"] != Place.DATA and document.card is None and not document.is_running:
            document.compare()
        if "classifier" in step:
            document.set_focus(step["classifier"])
        self.go_to(step["place"])
        actions: dict[str, Callable[[], object]] = {"Back": partial(self.step, number - 1)} if number else {}
        actions |= {"Next": partial(self.step, number + 1)} if number + 1 < len(self.steps) else {}
        self.tell(f"{number + 1} of {len(self.steps)}.  {step['text']}", actions | {"Close": self.hide})
