"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable


class StoppedError(Exception):
    """The user stopped work that has no partial result."""


class Watch:
    def __init__(self, on_progress: Callable[[float, str], None] | None = None) -> None:
        self.stopped = False
        self._on_progress = on_progress

    def stop(self) -> None:
        self.stopped = True

    def report(self, share: float, text: str) -> None:
        if self._on_progress:
            self._on_progress(share, text)

    def step(self, share: float, text: str) -> None:
        """Report, at a point where the work can be abandoned."""
        self.raise_if_stopped()
        self.report(share, text)

    def raise_if_stopped(self) -> None:
        if self.stopped:
            raise StoppedError
