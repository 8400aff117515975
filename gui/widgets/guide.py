"""The steps that lead through a sample."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from PySide6.QtWidgets import QPushButton, QTabWidget

from gui.document import Document, Topic
from gui.navigation import Place
from gui.widgets.banner import Banner
from model import RESOURCES
from model.recipe import Frozen, Recipe, Validation


class Step(Frozen, frozen=True, forbid_unknown_fields=True):
    """It says all that its text relies on, so it shows the same whichever way it is reached."""

    place: str  # A page, or a view of the Explore page.
    text: str
    tab: int = 0
    classifier: str = ""
    values: tuple[float, ...] = ()  # Of the main setting, in Boundary.
    validation: Validation = Validation()
    scale_numbers: bool = True
    known: tuple[str, ...] = ()  # Columns that the lesson vouches for, so that no question about them interrupts it.

    def applied_to(self, recipe: Recipe) -> Recipe:
        recipe = recipe.with_role(self.known, "feature")
        return recipe.but(validation=self.validation, scale_numbers=self.scale_numbers)


def lesson(key: str) -> list[Step]:
    return msgspec.toml.decode((RESOURCES / "help" / "lessons.toml").read_bytes(), type=dict[str, list[Step]])[key]


class Guide(Banner):
    def __init__(self, document: Document, go_to: Callable[[str], None], page: Callable[[Place], Any]) -> None:
        super().__init__()
        self.document, self.go_to, self.page = document, go_to, page
        self.steps: list[Step] = []
        document.changed.connect(self._wait_for_run)

    def offer(self, key: str) -> None:
        self.steps = lesson(key)
        text = f"This sample comes with a guide of {len(self.steps)} steps."
        self.tell(text, {"Guide me": partial(self.step, 0), "No, thanks": self.hide})

    def step(self, number: int) -> None:
        step, document = self.steps[number], self.document
        if step.place != Place.DATA:
            recipe = step.applied_to(document.recipe)
            has_changed = recipe != document.recipe
            document.edit(recipe)
            if has_changed or document.is_outdated or (document.card is None and not document.is_running):
                document.compare()
        document.set_focus(step.classifier)
        self._open(step)
        actions: dict[str, Callable[[], object]] = {"Back": partial(self.step, number - 1)} if number else {}
        actions |= {"Next": partial(self.step, number + 1)} if number + 1 < len(self.steps) else {}
        self.tell(f"{number + 1} of {len(self.steps)}.  {step.text}", actions | {"Close": self.hide})
        self._wait_for_run(Topic.RUNNING)

    def _open(self, step: Step) -> None:
        self.go_to(step.place)
        if step.place in set(Place):
            for tabs in self.page(Place(step.place)).findChildren(QTabWidget):
                tabs.setCurrentIndex(step.tab)
        elif step.place == "boundary":
            self.page(Place.EXPLORE).view(step.place).show_values(step.values)

    def _wait_for_run(self, topics: Topic) -> None:
        """The next step may set its own run beside this one."""
        for own in self.findChildren(QPushButton) if Topic.RUNNING in topics else ():
            if own.accessibleName() in ("Back", "Next"):
                own.setEnabled(not self.document.is_running)
